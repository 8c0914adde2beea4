"""Finds where a recording's movement begins and ends."""

import math

from tdg_runtime.core.geometry.vectors import TINY
from tdg_runtime.core.machine import Matrix, width

# Trimming stops where the path is this far from its end, as a share of the furthest that it gets.
# Higher trims larger fidgets, but may cut the gesture at a slow corner.
DEPARTURE = 0.15
# Slower than this share of the typical speed is idle. Higher also trims a gesture's slow start.
CRAWL = 0.12
FEWEST_POINTS = 8  # a shorter recording is not trimmed


def active_span(points: Matrix) -> tuple[int, int]:
    """The start and stop of the points without the stillness and fidgeting at either end."""
    count = len(points)
    if count < FEWEST_POINTS:
        return 0, count
    squares = total = 0.0
    for i in range(count - 1):
        speed = _smoothed_distance(points, i, i + 1)
        squares, total = squares + speed * speed, total + speed
    crawl = CRAWL * squares / max(total, TINY)  # weighted by distance, so rests do not lower it
    start, stop = _waiting(points, 0, 1, crawl), count - _waiting(points, count - 1, -1, crawl)
    return (start, stop) if stop - start >= 3 else (0, count)


def _waiting(points: Matrix, end: int, way: int, crawl: float) -> int:
    """How many idle points there are from index `end`, going in direction `way` (1 or -1)."""
    furthest = 0.0
    for i in range(len(points)):
        furthest = max(furthest, _smoothed_distance(points, end, i))
    waited = 0
    for i in range(len(points) - 1):
        here = end + way * i
        if _smoothed_distance(points, end, here) >= DEPARTURE * furthest:
            break
        if _smoothed_distance(points, here, here + way) < crawl:
            waited = i
    return waited


def _smoothed_distance(points: Matrix, i: int, j: int) -> float:
    """The distance between two points, each first averaged with its neighbours."""
    last, squared = len(points) - 1, 0.0
    a, b, c = points[max(i - 1, 0)], points[i], points[min(i + 1, last)]
    u, v, w = points[max(j - 1, 0)], points[j], points[min(j + 1, last)]
    for axis in range(width(points)):
        squared += ((a[axis] - u[axis]) + 2 * (b[axis] - v[axis]) + (c[axis] - w[axis])) ** 2
    return math.sqrt(squared) / 4
