"""How a gesture was made: where, how large, how far turned, how fast and how neatly."""

import math

from tdg_runtime.core.geometry.vectors import diagonal, distance, length_of, middle
from tdg_runtime.core.interface import Measures
from tdg_runtime.core.machine import Matrix, width

HALF_NEAT = 0.06  # the score that gets a neatness of 0.5: that of an ordinary attempt
STOPS = 24  # evenly spaced points at which the two paths are compared to find the angle
# The example is taken as reversed only if it fits this many times better that way. A line fits both
# ways equally, and its angle must not flip by chance.
BACKWARDS = 1.2


def fill_measures(
    points: Matrix, example: Matrix, seconds: float, score: float, out: Measures
) -> None:
    """There must be points. `example` may have none."""
    out.x, out.y = middle(points, 0), middle(points, 1) if width(points) > 1 else 0.0
    out.size, out.seconds = diagonal(points), seconds
    out.speed = length_of(points) / seconds if seconds > 0 else 0.0
    out.neatness, out.angle = HALF_NEAT / (HALF_NEAT + score), 0.0
    if 2 <= width(points) <= 3 and length_of(points) > 0 and length_of(example) > 0:
        along, across = _fit(points, example, False)
        back_along, back_across = _fit(points, example, True)
        if math.hypot(back_along, back_across) > BACKWARDS * math.hypot(along, across):
            along, across = back_along, back_across
        out.angle = math.degrees(math.atan2(across, along))


def _fit(points: Matrix, example: Matrix, backwards: bool) -> tuple[float, float]:
    """The cosine and sine of the rotation that best aligns the example, both scaled by the fit."""
    length, example_length = length_of(points), length_of(example)
    along = across = sum_x = sum_y = sum_u = sum_v = 0.0
    for stop in range(STOPS):
        share = stop / (STOPS - 1)
        x, y = _level_place(points, share * length)
        u, v = _level_place(example, (1 - share if backwards else share) * example_length)
        along, across = along + u * x + v * y, across + u * y - v * x
        sum_x, sum_y, sum_u, sum_v = sum_x + x, sum_y + y, sum_u + u, sum_v + v
    # Subtracting the sums centres each path on its mean.
    return (
        along - (sum_u * sum_x + sum_v * sum_y) / STOPS,
        across - (sum_u * sum_y - sum_v * sum_x) / STOPS,
    )


def _level_place(points: Matrix, arc: float) -> tuple[float, float]:
    """The offset from a path's start to the point at `arc`: in x and y or, in 3D, in z and x."""
    a, b = (0, 1) if width(points) == 2 else (2, 0)
    i, step = 1, distance(points[1], points[0])
    while arc > step and i < len(points) - 1:
        arc, i, step = arc - step, i + 1, distance(points[i + 1], points[i])
    before, after, share = points[i - 1], points[i], min(arc / step, 1.0) if step else 0.0
    return (
        before[a] + share * (after[a] - before[a]) - points[0][a],
        before[b] + share * (after[b] - before[b]) - points[0][b],
    )
