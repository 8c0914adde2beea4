"""Follows a little behind and a little astray, and answers each call."""

from collections import deque
from collections.abc import Iterator

from pygame import Vector2

from tdg_games.follow_the_leader.rules import LeaderRules
from tdg_games.kit.app import FPS
from tdg_games.kit.hand import Hand

# How far it trails the leader, as a share of its reaction time; 1.5 times as far if no beats are
# marked.
LAG = 0.2
WANDER = 9  # pixels of random drift for each unit of its sloppiness


def bot(rules: LeaderRules, hand: Hand) -> Iterator[None]:
    seen: deque[Vector2] = deque(maxlen=FPS)
    astray = Vector2()

    def follow() -> None:
        nonlocal astray
        seen.append(Vector2(rules.leader.place))
        lag = round(hand.skill.reaction * LAG * FPS * (1 if rules.beat_places else 1.5))
        astray = astray * 0.95 + Vector2(
            *hand.rng.normal(0, 0.31 * WANDER * hand.skill.sloppiness, 2)
        )
        hand.move(hand.place.move_towards(seen[max(len(seen) - 1 - lag, 0)] + astray, 20))

    while True:
        if not rules.request:
            follow()
            yield
            continue
        yield from hand.react()
        if request := rules.request:
            strokes = hand.plan(rules.pack, request, hand.place, 220)
            yield from hand.trace(strokes, held=not rules.continuous)
            yield from hand.wait(0.5 * rules.continuous)
        seen.clear()
