"""Samples as a device gave them, in one or more strokes."""

import math

from tdg_runtime.core.geometry.strays import is_stray
from tdg_runtime.core.geometry.vectors import copy, copy_rows, usable
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new, release, width


class Ink:
    count: int = 0
    _times: Vector
    _points: Matrix
    _breaks: Ints
    _break_count: int = 0

    def __init__(self, owner: Owner, capacity: int, dimensions: int) -> None:
        self._times, self._breaks = new(self, Vector, capacity), new(self, Ints, capacity)
        self._points = new(self, Matrix, capacity, dimensions)

    @property
    def times(self) -> Vector:
        return self._times[: self.count]

    @property
    def points(self) -> Matrix:
        return self._points[: self.count]

    @property
    def breaks(self) -> Ints:
        """The indices at which its later strokes begin."""
        return self._breaks[: self._break_count]

    def clear(self) -> None:
        self.count = self._break_count = 0

    def reserve(self, capacity: int) -> None:
        if capacity <= len(self._times):
            return
        capacity += capacity // 2
        times, breaks = new(self, Vector, capacity), new(self, Ints, capacity)
        points = new(self, Matrix, capacity, width(self._points))
        copy(self.times, times)
        copy_rows(self.points, points)
        copy_ints(self.breaks, breaks)
        release(self._times)
        release(self._breaks)
        release(self._points)
        self._times, self._breaks, self._points = times, breaks, points

    def append(self, t: float, point: Vector) -> None:
        """The caller must have reserved room."""
        self._times[self.count] = t
        copy(point, self._points[self.count])
        self.count += 1

    def extend(self, times: Vector, points: Matrix, breaks: Ints) -> None:
        """Add more strokes, without their unusable samples. `times` may be empty."""
        self.reserve(self.count + len(points))
        for stroke in range(len(breaks) + 1):
            start, stop = stroke_span(breaks, len(points), stroke)
            before = self.count
            for i in range(start, stop):
                t = times[i] if len(times) else 0.0
                if usable(points[i]) and math.isfinite(t):
                    self.append(t, points[i])
            if 0 < before < self.count:
                self._breaks[self._break_count] = before
                self._break_count += 1

    def drop_strays(self) -> None:
        """Remove stray samples. No two strays are neighbours, so no stroke is left empty."""
        times, points, breaks = self.times, self.points, self.breaks
        for stroke in range(len(breaks) + 1):
            start, stop = stroke_span(breaks, len(points), stroke)
            for i in range(start, stop):
                if is_stray(points[start:stop], i - start):
                    times[i] = math.nan  # marked first, as each is judged by its neighbours
        self.count = stroke = 0
        for i in range(len(points)):
            if stroke < len(breaks) and breaks[stroke] == i:
                breaks[stroke], stroke = self.count, stroke + 1
            if not math.isnan(times[i]):
                self.append(times[i], points[i])

    def halve(self) -> None:
        """Keep every other sample of a single stroke."""
        count, self.count = self.count, 0
        for i in range(0, count, 2):
            self.append(self._times[i], self._points[i])

    def drop_before(self, first: int) -> None:
        """Keep the samples of a single stroke from an index on."""
        count, self.count = self.count, 0
        for i in range(first, count):
            self.append(self._times[i], self._points[i])

    def sink_latest(self, reach: float) -> None:
        """Move the newest sample back into time order.

        If it is over `reach` seconds older than the one before, the clock has restarted, so it stays.
        """
        times, points, i = self._times, self._points, self.count - 1
        if i and times[i - 1] - times[i] > reach:
            return
        while i and 0 < times[i - 1] - times[i] <= reach:
            times[i], times[i - 1] = times[i - 1], times[i]
            for axis in range(width(points)):
                points[i][axis], points[i - 1][axis] = points[i - 1][axis], points[i][axis]
            i -= 1


def stroke_span(breaks: Ints, count: int, stroke: int) -> tuple[int, int]:
    """The start and stop of one stroke among `count` samples."""
    return breaks[stroke - 1] if stroke else 0, breaks[stroke] if stroke < len(breaks) else count


def copy_ints(source: Ints, target: Ints) -> None:
    for i in range(len(source)):
        target[i] = source[i]
