"""Follow the Leader (Taranta 2020, 12.1.2 and 7.3)."""

from collections.abc import Iterator

from tdg_games.follow_the_leader.rules import LeaderRules, LeaderSettings
from tdg_games.follow_the_leader.view import THEME, PondView, poster
from tdg_games.kit.game import Game
from tdg_games.kit.hand import Hand


def bot(rules: LeaderRules, hand: Hand) -> Iterator[None]:
    while True:
        if request := rules.request:
            yield from hand.wait(0.3)
            yield from hand.draw(
                rules.pack.examples(request.gesture)[0], hand.place, 240, held=not rules.continuous
            )
            yield from hand.wait(0.5)
        else:
            hand.move(hand.place.lerp(rules.leader.place, 0.16))
            yield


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
    modes={"Play": {}, "Play with no button": {"continuous": True}, "Short round": {"short": True}},
)
