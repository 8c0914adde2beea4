"""Angular Douglas-Peucker (Taranta 2020, 7.1.6): the few points that carry a path's shape."""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.compiled import kernel
from tdg_runtime.trajectory import Path


def corners(path: Path, tolerance: float, most: int) -> np.typing.NDArray[np.bool_]:
    """Mark at most `most` points to keep. `tolerance` is a share of the path's diagonal."""
    keep = np.zeros(len(path.points), np.bool_)
    while simplify(path.points, tolerance * path.diagonal, keep) > most:
        tolerance *= 1.3
    return keep


@kernel
def simplify(points: Floats, tolerance: float, keep: np.typing.NDArray[np.bool_]) -> int:
    """Set `keep` for the points that matter, and return how many there are."""
    last = len(points) - 1
    for i in range(len(points)):
        keep[i] = i == 0 or i == last
    count, start = 2, 0
    while start < last:
        end = start + 1
        while not keep[end]:
            end += 1
        split, largest = -1, tolerance
        for i in range(start + 1, end):
            before = after = dot = 0.0
            for axis in range(points.shape[1]):
                incoming = points[i, axis] - points[start, axis]
                outgoing = points[end, axis] - points[i, axis]
                before += incoming * incoming
                after += outgoing * outgoing
                dot += incoming * outgoing
            if before == 0 or after == 0:
                continue
            # Measured to the segment, not its line, so closed and retraced paths are split too.
            chord, along = before + after + 2 * dot, before + dot
            squared = min(before, after) if not 0 < along < chord else before - along**2 / chord
            angle = math.acos(max(-1.0, min(1.0, dot / math.sqrt(before * after))))
            distance = math.sqrt(max(squared, 0.0)) * angle / math.pi  # eq. 7.19
            if distance > largest:
                split, largest = i, distance
        if split < 0:
            start = end
        else:
            keep[split] = True
            count += 1
    return count
