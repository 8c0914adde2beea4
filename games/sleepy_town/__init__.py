"""Sleepy Town (Taranta 2020, 12.1.3)."""

from tdg_games.kit.game import Arcade, Game
from tdg_games.sleepy_town.arcade import NightsRules
from tdg_games.sleepy_town.bot import bot
from tdg_games.sleepy_town.rules import TownRules, TownSettings
from tdg_games.sleepy_town.scenery import THEME
from tdg_games.sleepy_town.view import TownView, poster

GAME = Game(
    name="sleepy-town",
    title="Sleepy Town",
    blurb=(
        "Nobody here has slept for a week, and they are cross. Run rings round them, and draw "
        "the spell in the golden bubble."
    ),
    theme=THEME,
    pack="town",
    settings=TownSettings,
    rules=TownRules,
    view=TownView,
    poster=poster,
    bot=bot,
    arcade=Arcade(
        NightsRules,
        "shapes",
        "Four nights, and then the Mayor.",
        "The town sleeps",
        "Leopold fainted",
    ),
)
