"""Plays either mode as a person would: one spell at a time, with a dash when cornered."""

from collections.abc import Iterator

import numpy as np
from pygame import Vector2

from tdg_games.kit.hand import Hand
from tdg_games.sleepy_town.rules import HALO, TownRules

SIZE = 150  # pixels across the spells that it draws
CORNERED = 75  # it runs when a citizen is within this many pixels
RUNS_EVERY = 5.0  # the fewest seconds between two escapes


def bot(rules: TownRules, hand: Hand) -> Iterator[None]:
    def run_to(place: Vector2) -> Iterator[None]:
        yield from hand.glide(rules.leopold.place - rules.camera, 0.25)
        hand.move(rules.leopold.place - rules.camera)
        hand.button(True)
        yield from hand.glide(place - rules.camera, 0.4)
        hand.button(False)
        yield from hand.wait(0.3)

    def clearance(place: Vector2) -> float:
        return min((each.place.distance_to(place) for each in rules.awake), default=999)

    yield from run_to(rules.leopold.place + Vector2(200, 20))
    ran = rules.now
    while True:
        yield from hand.react()
        leopold, aimed = rules.leopold.place, rules.aimed
        wants_pack = rules.health < 60 and rules.health_packs
        if rules.now - ran > RUNS_EVERY and (wants_pack or clearance(leopold) < CORNERED):
            ways = (leopold + Vector2(230, 0).rotate(angle) for angle in range(0, 360, 45))
            ways_out = [each for each in ways if rules.town.is_open(each)] or [leopold]
            yield from run_to(
                rules.health_packs[-1] if wants_pack else max(ways_out, key=clearance)
            )
            ran = rules.now
        elif aimed and aimed.place.distance_to(leopold) > 480:
            yield from run_to(leopold.move_towards(aimed.place, 200))
        elif aimed and aimed.lured_until < rules.now:
            center = aimed.place.move_towards(leopold, 40) - rules.camera
            strokes = hand.plan(rules.pack, aimed.request, center, SIZE)
            start, halo = Vector2(*strokes[0][0]), leopold - rules.camera
            shift = start.move_towards(halo, min(start.distance_to(halo) - HALO - 25, 0)) - start
            yield from hand.trace([each + np.array(shift) for each in strokes])
