"""Frames the symbol of the arm that will strike first, and draws it."""

from collections.abc import Iterator

from pygame import Vector2

from tdg_games.kit.hand import Hand
from tdg_games.lemarchand.rules import BoxRules


def bot(rules: BoxRules, hand: Hand) -> Iterator[None]:
    while True:
        yield from hand.react()
        if not (seen := [arm for arm in rules.arms if arm.advance > 0.1 or arm.is_boss]):
            continue
        name = min(seen, key=lambda arm: (1 - arm.advance) * arm.seconds).request.gesture
        if rules.box.framed != name:
            yield from hand.glide(rules.box.place_of(name))
            hand.move(rules.box.place_of(name))
            yield from hand.tap()
        if rules.target:
            yield from hand.trace(
                hand.plan(rules.pack, rules.target.request, Vector2(1060, 560), 180)
            )
