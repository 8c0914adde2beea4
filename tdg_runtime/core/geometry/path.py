"""A path: points in any dimension, and the distance travelled up to each, which is its arc."""

import math

from tdg_runtime.core.geometry.vectors import (
    TINY,
    copy,
    diagonal,
    squared_distance,
    usable,
)
from tdg_runtime.core.interface import LARGEST
from tdg_runtime.core.machine import Matrix, Owner, Vector, inlined, new, release, width

NO_WRAP = -1
REACH_PROBES = 16  # about this many points are sampled to estimate a path's reach


class Path:
    """Its points have the indices `first` to `last`, and are stored at `index & mask`."""

    points: Matrix
    arcs: Vector
    first: int = 0
    last: int = -1
    mask: int = NO_WRAP
    """For a ring buffer, one less than its capacity, which is a power of two."""

    def __init__(self, owner: Owner, capacity: int, axes: int) -> None:
        self.points, self.arcs = new(self, Matrix, capacity, axes), new(self, Vector, capacity)

    @property
    def count(self) -> int:
        return self.last - self.first + 1

    @property
    def length(self) -> float:
        return self.arc(self.last)

    @property
    def rows(self) -> Matrix:
        """All the points. Not for a ring buffer."""
        return self.points[: self.count]

    @property
    def diagonal(self) -> float:
        return diagonal(self.rows)

    @inlined
    def arc(self, index: int) -> float:
        return self.arcs[index & self.mask]

    @inlined
    def point(self, index: int) -> Vector:
        return self.points[index & self.mask]

    def reserve(self, capacity: int) -> None:
        """Make room for this many points. The current points may be discarded."""
        if capacity > len(self.arcs):
            capacity += capacity // 2
            points, arcs = (
                new(self, Matrix, capacity, width(self.points)),
                new(self, Vector, capacity),
            )
            release(self.points)
            release(self.arcs)
            self.points, self.arcs, self.last = points, arcs, -1

    def trace(self, samples: Matrix, jitter: float = 0.0) -> int:
        """Rebuild the path from `samples`, which may be its own points. Returns how many were unusable.

        A step must be longer than `jitter` times the path's reach, so noise and idling add no length.
        """
        points, arcs = self.points, self.arcs
        least = least_squared_step(samples, jitter)
        kept = unusable = 0
        for i in range(len(samples)):
            sample = samples[i]
            step = squared_distance(sample, points[kept - 1]) if kept else math.inf
            if not step < LARGEST * LARGEST and not usable(sample):
                unusable += 1
            elif step > least:
                arcs[kept] = arcs[kept - 1] + math.sqrt(step) if kept else 0.0
                copy(sample, points[kept])
                kept += 1
        self.last = kept - 1
        return unusable

    def measure(self, count: int) -> bool:
        """Compute the arcs of the `count` points that are already in `points`. Faster than `trace`.

        Returns False if a point repeats or is unusable, and the caller must then use `trace`.
        """
        points, arcs, distinct = self.points, self.arcs, True
        for i in range(count):
            step = squared_distance(points[i], points[i - 1]) if i else 0.0
            arcs[i] = arcs[i - 1] + math.sqrt(step) if i else 0.0
            distinct &= i == 0 or 0 < step < LARGEST * LARGEST
        self.last = count - 1
        return distinct

    def locate(self, arc: float) -> int:
        """The index of the point that begins the step containing `arc`."""
        first, last = self.first, self.last
        while last - first > 1:
            middle = (first + last) >> 1
            if self.arc(middle) <= arc:
                first = middle
            else:
                last = middle
        return first

    def point_at(self, share: float, out: Vector) -> None:
        """The point that is `share` of the way along."""
        arc = share * self.length
        self._interpolate(self.locate(arc), arc, out, len(out))

    def resample(self, start: float, end: float, out: Matrix) -> None:
        """Fill `out` with evenly spaced points from arc `start` to arc `end`."""
        if width(out) == 2:  # a constant axis count lets the compiler unroll the 2D case
            self._resample(start, end, out, 2)
        else:
            self._resample(start, end, out, width(out))

    @inlined
    def _resample(self, start: float, end: float, out: Matrix, axes: int) -> None:
        step, spacing = self.locate(start), (end - start) / (len(out) - 1)
        for i in range(len(out)):
            arc = start + i * spacing
            while step < self.last - 1 and self.arc(step + 1) < arc:
                step += 1
            self._interpolate(step, arc, out[i], axes)

    @inlined
    def _interpolate(self, step: int, arc: float, out: Vector, axes: int) -> None:
        a, b = self.point(step), self.point(step + 1)
        share = (arc - self.arc(step)) / max(self.arc(step + 1) - self.arc(step), TINY)
        for axis in range(axes):
            out[axis] = a[axis] + share * (b[axis] - a[axis])


def least_squared_step(samples: Matrix, jitter: float) -> float:
    """The square of `jitter` times the path's reach: its furthest distance from its start."""
    reach, origin = 0.0, 0
    for i in range(0, len(samples) if jitter else 0, max(len(samples) // REACH_PROBES, 1)):
        away = squared_distance(samples[i], samples[origin])
        if away < LARGEST * LARGEST:
            reach = max(reach, away)
        elif reach == 0:
            origin = i
    return jitter * jitter * reach
