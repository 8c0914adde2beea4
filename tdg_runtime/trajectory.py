"""Geometry of paths, in any dimension.

A path is `points` (n, m) with `arcs` (n,), the distance travelled up to each point.
"""

import math
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.compiled import kernel
from tdg_runtime.strokes import LARGEST

NO_WRAP = -1  # the index mask of a path that is not in a ring buffer


class Path(NamedTuple):
    points: Floats
    arcs: Floats

    @classmethod
    def through(cls, points: Floats) -> "Path":
        """The path through a copy of `points`, without repeated or unusable ones."""
        points = np.array(points, np.float64, order="C")
        arcs = np.empty(len(points))
        count, _ = trace(points, arcs, 0.0)
        return cls(points[:count], arcs[:count])

    @property
    def length(self) -> float:
        length: float = self.arcs.item(-1)
        return length

    @property
    def diagonal(self) -> float:
        """The diagonal of the bounding box."""
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    def at(self, shares: Floats) -> Floats:
        """The points at `shares` (any shape) of the way along, with a last axis of coordinates."""
        position = np.interp(shares * self.length, self.arcs, np.arange(len(self.arcs)))
        before = np.minimum(position.astype(int), len(self.arcs) - 2)
        start, end = self.points[before], self.points[before + 1]
        return np.asarray(start + (position - before)[..., None] * (end - start))


def unit(vectors: Floats) -> Floats:
    """Scale vectors along the last axis to length 1. Zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def arcs_of(points: Floats) -> Floats:
    """The distance travelled to each of (n, m) points. Unlike a `Path`, it keeps repeated ones."""
    return np.asarray(np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])


def integrate(steps: Floats) -> Floats:
    """Turn (count, n, m) steps into (count, n + 1, m) paths from the origin."""
    return np.concatenate([np.zeros_like(steps[:, :1]), steps.cumsum(axis=1)], axis=1)


@kernel
def trace(points: Floats, arcs: Floats, jitter: float) -> tuple[int, int]:
    """Pack the distinct, usable points at the front, and fill in their arcs.

    A step must be longer than `jitter` times the path's reach, so noise and idling add no length.
    Returns how many were kept, and how many were unusable.
    """
    reach, origin = 0.0, 0
    for i in range(0, len(points) if jitter else 0, max(len(points) // 16, 1)):
        away = 0.0
        for axis in range(points.shape[1]):
            away += (points[i, axis] - points[origin, axis]) ** 2
        if away < LARGEST**2:
            reach = max(reach, away)
        elif reach == 0:
            origin = i
    kept = unusable = 0
    for i in range(len(points)):
        previous = max(kept - 1, 0)
        size = step = 0.0
        for axis in range(points.shape[1]):
            size += points[i, axis] ** 2
            step += (points[i, axis] - points[previous, axis]) ** 2
        if not size < LARGEST**2:
            unusable += 1
        elif kept == 0 or step > jitter * jitter * reach:
            arcs[kept] = arcs[previous] + math.sqrt(step) if kept else 0.0
            if kept != i:
                for axis in range(points.shape[1]):
                    points[kept, axis] = points[i, axis]
            kept += 1
    return kept, unusable


@kernel
def locate(arcs: Floats, mask: int, first: int, last: int, arc: float) -> int:
    """The index, from `first` to `last - 1`, of the segment that holds `arc`."""
    while last - first > 1:
        middle = (first + last) // 2
        if arcs[middle & mask] <= arc:
            first = middle
        else:
            last = middle
    return first


@kernel
def resample(
    points: Floats,
    arcs: Floats,
    mask: int,
    first: int,
    last: int,
    start: float,
    end: float,
    out: Floats,
) -> None:
    """Fill `out` with evenly spaced points from arc `start` to arc `end`.

    Only indices `first` to `last` are read, each through `mask`, so the path may be a ring buffer.
    """
    segment = locate(arcs, mask, first, last, start)
    spacing = (end - start) / (len(out) - 1)
    for i in range(len(out)):
        arc = start + i * spacing
        while segment < last - 1 and arcs[(segment + 1) & mask] < arc:
            segment += 1
        a, b = segment & mask, (segment + 1) & mask
        share = (arc - arcs[a]) / max(arcs[b] - arcs[a], 1e-300)
        for axis in range(out.shape[1]):
            out[i, axis] = points[a, axis] + share * (points[b, axis] - points[a, axis])
