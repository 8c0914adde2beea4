"""Follow the Leader (Taranta 2020, 12.1.2 and 7.3)."""

from tdg_games.follow_the_leader.arcade import DanceRules
from tdg_games.follow_the_leader.bot import bot
from tdg_games.follow_the_leader.rules import LeaderRules, LeaderSettings
from tdg_games.follow_the_leader.view import THEME, PondView, poster
from tdg_games.kit.game import Arcade, Game

GAME = Game(
    name="follow-the-leader",
    title="Follow the Leader",
    blurb=(
        "Keep up with the firefly as it writes on the pond. When a gesture is called, draw it "
        "and hurry back."
    ),
    theme=THEME,
    pack="town",
    settings=LeaderSettings,
    rules=LeaderRules,
    view=PondView,
    poster=poster,
    bot=bot,
    modes={"Collect": {}, "No button": {"continuous": True}, "Short round": {"short": True}},
    arcade=Arcade(
        DanceRules,
        "shapes",
        "Five dances, each quicker than the last.",
        "The pond is alight",
        "Your light went out",
    ),
)
