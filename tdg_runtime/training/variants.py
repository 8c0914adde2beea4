"""The ways of performing an example that its gesture's options allow."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.idle import active_span
from tdg_runtime.jobs import breathe
from tdg_runtime.matching.vocabulary import Variant
from tdg_runtime.options import Options
from tdg_runtime.space.space import Player, Space
from tdg_runtime.strokes import Example
from tdg_runtime.trajectory import Path

TURNS = STARTS = 16
_ROUND = np.linspace(0, 1, 129)


def ways(example: Example, options: Options) -> list[tuple[Player, int, float]]:
    """Each is a player, a direction and a starting point. The first is the example as it is."""
    single, fewer = len(example.strokes) == 1, 4 * (options.any_rotation and options.any_start)
    turns = TURNS - fewer if options.any_rotation else 1
    starts = STARTS - fewer if options.any_start and single else 1
    return [
        (Player(math.tau * turn / turns, mirrored), direction, start / starts)
        for turn, mirrored, direction, start in product(
            range(turns),
            (False, True)[: 1 + options.either_hand],
            (1, -1)[: 1 + (options.any_direction and single)],
            range(starts),
        )
    ]


def variants(
    name: str, number: int, example: Example, options: Options, space: Space
) -> Iterator[Variant]:
    samples = example.points
    if space.jitter and len(example.strokes) == 1:
        samples = samples[active_span(space.points(samples))]
    for player, direction, start in ways(example, options):
        breathe()
        path = space.path(samples[::direction], player)
        if len(path.arcs) < 2:  # it holds a pose, and its path only fills its place
            path = Path.through(path.points + np.array([[0.0], [1.0]]))
        elif start:
            path = Path.through(
                Path.through(np.r_[path.points, path.points[:1]]).at((_ROUND + start) % 1)
            )
        strokes: list[Floats] = [path.points]
        if len(example.strokes) > 1:
            strokes = [space.points(np.array(stroke), player) for stroke in example.strokes]
        yield Variant(name, example, number, path, strokes)
