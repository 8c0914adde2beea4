"""Angular Douglas-Peucker (7.1.6): the few points that carry a path's shape."""

import math

from tdg_runtime.core.geometry.vectors import clamp
from tdg_runtime.core.machine import Ints, Matrix, Vector


def simplify(points: Matrix, tolerance: float, kept: Ints) -> int:
    """Fill `kept` with the indices of the points that matter, and return how many there are.

    It gives up and returns 0 if they do not fit.
    """
    kept[0], kept[1], count, segment = 0, len(points) - 1, 2, 0
    while segment < count - 1:
        start, end = kept[segment], kept[segment + 1]
        split, largest = -1, tolerance
        for i in range(start + 1, end):
            weight = _weight(points[start], points[i], points[end], largest)
            if weight > largest:
                split, largest = i, weight
        if split < 0:
            segment += 1
        elif count == len(kept):
            return 0
        else:
            for later in range(count, segment + 1, -1):
                kept[later] = kept[later - 1]
            kept[segment + 1], count = split, count + 1
    return count


def _weight(start: Vector, point: Vector, end: Vector, to_beat: float) -> float:
    """How much of a corner `point` is (eq. 7.19). Returns 0 early if that cannot exceed `to_beat`."""
    before = after = along = 0.0
    for axis in range(len(point)):
        incoming, outgoing = point[axis] - start[axis], end[axis] - point[axis]
        before, after = before + incoming * incoming, after + outgoing * outgoing
        along += incoming * outgoing
    # Measured to the segment, not its line, so closed and retraced paths are split too.
    chord, reach = before + after + 2 * along, before + along
    squared = before - reach**2 / chord if 0 < reach < chord else min(before, after)
    if not squared > to_beat * to_beat or not before * after > 0:
        return 0.0
    return math.sqrt(squared) * math.acos(clamp(along / math.sqrt(before * after), -1, 1)) / math.pi
