"""Lemarchand's Prototype (Taranta 2020, 5.4)."""

from tdg_games.kit.game import Arcade, Game
from tdg_games.lemarchand.arcade import SiegeRules
from tdg_games.lemarchand.bot import bot
from tdg_games.lemarchand.rules import BoxRules, BoxSettings
from tdg_games.lemarchand.sprites import THEME
from tdg_games.lemarchand.view import BoxView, poster

GAME = Game(
    name="lemarchand",
    title="Lemarchand's Prototype",
    blurb=(
        "Arms reach for the box. Turn it until its window frames the symbol on a hand, then draw "
        "that symbol to banish it."
    ),
    theme=THEME,
    pack="lemarchand",
    settings=BoxSettings,
    rules=BoxRules,
    view=BoxView,
    poster=poster,
    bot=bot,
    modes={"Short round": {"short": True}, "Collect all": {}},
    arcade=Arcade(
        SiegeRules,
        "lemarchand",
        "Four sieges, and then the Engineer.",
        "The box is sealed",
        "The box is broken",
    ),
)
