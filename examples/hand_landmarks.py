"""Feeds another hand tracker's landmarks to a `hand` pack.

`tracked` stands in for the tracker, and is synthetic. With a real one, keep `as_point` and `main`.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tdg_runtime import GesturePack, Runtime

WIDTH, HEIGHT = 640, 480


class Landmark(NamedTuple):
    """x and z are fractions of the picture's width. y is a fraction of its height, and grows downwards."""

    x: float
    y: float
    z: float


def as_point(landmarks: Sequence[Landmark]) -> list[float]:
    """Every coordinate must be in one unit, with y up."""
    return [value for each in landmarks for value in (each.x, -each.y * HEIGHT / WIDTH, each.z)]


def tracked(fingers: Sequence[int]) -> Iterator[list[Landmark]]:
    """A second of rest, then `fingers` curl and open again, then rest: 30 frames a second."""
    for frame in range(90):
        curl = math.sin(math.pi * min(max(frame / 30 - 1, 0), 1)) * 0.7
        bends = (
            (finger, joint, curl * joint * (finger in fingers))
            for finger in range(5)
            for joint in range(4)
        )
        yield [Landmark(0.5, 0.8, 0)] + [
            Landmark(
                0.42 + 0.04 * finger,
                0.6 - 0.05 * joint * math.cos(bend),
                -0.04 * joint * math.sin(bend),
            )
            for finger, joint, bend in bends
        ]


def main() -> None:
    pack = GesturePack("hand")
    for name, fingers in (("grab", range(5)), ("beckon", [1])):
        pack.add(name, [as_point(hand) for hand in tracked(fingers)])
    runtime = Runtime(pack)
    for frame, hand in enumerate([*tracked([1]), *tracked(range(5))]):
        runtime.push(as_point(hand), frame / 30)  # when the tracker sees no hand, push nothing
        for gesture in runtime.update(frame / 30):
            print(gesture.name)


if __name__ == "__main__":
    main()
