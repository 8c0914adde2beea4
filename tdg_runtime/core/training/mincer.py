"""Mincer and splicing (9.2): near misses, made with part of another gesture.

A gesture is given as `STEPS` equal steps, scaled to a box of side 1.
"""

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import TINY, dot, longest_side
from tdg_runtime.core.machine import Matrix, Vector, inlined, width
from tdg_runtime.core.training.random import Random

STEPS = 128
MOST_REFLECTIONS = 3  # random reflections that turn a donor; more add cost with many axes


def fill_steps(path: Path, points: Matrix, steps: Matrix) -> None:
    """`points` is scratch space, one longer than `steps`."""
    path.resample(0.0, path.length, points)
    scale = 1 / max(longest_side(path.rows), TINY)
    for i in range(STEPS):
        for axis in range(width(steps)):
            steps[i][axis] = (points[i + 1][axis] - points[i][axis]) * scale


def mince(own: Matrix, donor: Matrix, chance: Random, out: Matrix) -> None:
    """Fill `out`, after its first point, with `own` in which a run of steps is replaced by the donor's."""
    # 2D gestures are dense in detail, so a shorter replacement changes them as much (9.2.2).
    narrowest = 1 if width(own) <= 2 else STEPS // 3
    graft = chance.between(narrowest, narrowest + 2 * STEPS // 3)
    first, backwards = chance.between(0, STEPS - graft + 1), chance.sign() < 0
    for i in range(STEPS):
        grafted = (
            donor[2 * first + graft - 1 - i if backwards else i]
            if first <= i < first + graft
            else own[i]
        )
        _add_step(out, i, grafted)


def splice(own: Matrix, donor: Matrix, chance: Random, out: Matrix) -> None:
    """Fill `out`, after its first point, with a random piece of `own` and then of the donor (9.2.1)."""
    kept = chance.between(STEPS // 4, 3 * STEPS // 4)
    own_first, donor_first = chance.between(0, STEPS - kept + 1), chance.between(0, kept + 1)
    for i in range(STEPS):
        _add_step(out, i, own[own_first + i] if i < kept else donor[donor_first + i - kept])


def turn_at_random(own: Matrix, chance: Random, normal: Vector, out: Matrix) -> None:
    """Make a donor for a pack's only gesture: the gesture itself, randomly rotated or reflected."""
    axes, sign = width(own), chance.sign()
    shift = chance.between(0, axes) if axes > MOST_REFLECTIONS + 1 else 0
    for i in range(STEPS):
        for axis in range(axes):
            out[i][axis] = sign * own[i][(axis + shift) % axes]
    for _ in range(min(axes - 1, MOST_REFLECTIONS)):
        for axis in range(axes):
            normal[axis] = chance.normal()
        to_image = 2 / max(dot(normal, normal), TINY)
        for i in range(STEPS):
            along = dot(out[i], normal) * to_image
            for axis in range(axes):
                out[i][axis] -= along * normal[axis]


@inlined
def _add_step(points: Matrix, index: int, step: Vector) -> None:
    for axis in range(len(step)):
        points[index + 1][axis] = points[index][axis] + step[axis]
