"""The standard collector (Taranta 2020, 12.1.1): prompt, draw, keep or retry."""

from collections.abc import Iterator

from pygame import Vector2

from tdg_games.kit.game import Game
from tdg_games.kit.hand import Hand
from tdg_games.kit.rules import Settings
from tdg_games.kit.theme import DEFAULT_THEME
from tdg_games.standard.rules import KEEP, RETRY, CollectorRules
from tdg_games.standard.view import CollectorView, poster


def bot(rules: CollectorRules, hand: Hand) -> Iterator[None]:
    while rules.request:
        yield from hand.draw(rules.pack.examples(rules.request.gesture)[0], Vector2(640, 400), 300)
        yield from hand.click(Vector2((RETRY if hand.rng.random() < 0.1 else KEEP).center))


GAME = Game(
    name="standard",
    title="The Collector",
    blurb="Draw each gesture at your leisure. Keep it, or try again. There is no clock.",
    theme=DEFAULT_THEME,
    pack="town",
    settings=Settings,
    rules=CollectorRules,
    view=CollectorView,
    poster=poster,
    bot=bot,
)
