"""What the matchers compare: a path's directions, shape, proportions, posture and size."""

import math

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Space
from tdg_runtime.core.geometry.vectors import distance
from tdg_runtime.core.machine import Matrix, Owner, SingleMatrix, Vector, inlined, new

TRAVEL, EXTENT, POSTURE = range(3)
# Weight of a difference in a body's mean posture. Higher tells apart the same move made in
# different postures, but rejects more of people's variation.
POSTURE_WEIGHT = 0.25
# An axis counts as at least this share of the widest when a path is stretched. Lower would magnify
# the wobble of a flat path.
FLATTEST = 0.5
# Turning is measured over this share of a path. With less, a corner that the hand rounds looks like
# a curve.
BEND_SPAN = 0.08
# A mean squared bend this small is only wobble. Adding it gives a straight line an angularity of 1.
SLIGHT_BEND = 0.03
# Straightness is measured in this many steps. With more, pixel jags would count as detour.
LINE_STEPS = 16
_LEAST = 1e-60  # keeps a divisor from being 0, and its inverse root within a 32-bit float


class Query:
    """A path in the form that is compared, whatever its position and size. One is reused for many paths."""

    features: SingleMatrix
    """For each step, its direction and then its midpoint.

    They are scaled so that the squared distance between two steps is the whole local cost,
    because for unit vectors `1 - cos` is half of the squared distance.
    """
    outline: SingleMatrix
    """Three rows: TRAVEL and EXTENT along each axis, as unit vectors, and a body's mean POSTURE."""
    size: float = 0.0
    """The logarithm of the path's size. For a body, that size is relative to the body's."""
    steps: int
    axes: int
    _space: Space
    _direction_weight: float
    _shape_weight: float
    _stretch: float
    _points: Matrix
    _low: Vector
    _high: Vector
    _centre: Vector
    _travel: Vector
    _variance: Vector

    def __init__(
        self,
        owner: Owner,
        space: Space,
        steps: int,
        direction_weight: float,
        shape_weight: float,
        stretch: float,
    ) -> None:
        self._space, self.steps, self.axes = space, steps, space.axes
        self._direction_weight, self._shape_weight, self._stretch = (
            direction_weight,
            shape_weight,
            stretch,
        )
        self.features = new(self, SingleMatrix, steps, 2 * space.axes)
        self.outline = new(self, SingleMatrix, POSTURE + 1, space.axes)
        self._points = new(self, Matrix, steps + 1, space.axes)
        sums = new(self, Matrix, 5, space.axes)
        self._low, self._high, self._centre = sums[0], sums[1], sums[2]
        self._travel, self._variance = sums[3], sums[4]

    def angularity(self) -> float:
        """1 for a path that turns evenly, as a circle does, and more if it turns only at corners."""
        mean, mean_square = self.bends(max(round(BEND_SPAN * self.steps), 1))
        return (mean_square + SLIGHT_BEND) / (mean * mean + SLIGHT_BEND)

    def bends(self, span: int) -> tuple[float, float]:
        """The mean and the mean square of the change in unit direction over `span` steps."""
        return self._bends(span, 2) if self.axes == 2 else self._bends(span, self.axes)

    @inlined
    def _bends(self, span: int, axes: int) -> tuple[float, float]:
        first, stop = span // 2, self.steps - span - span // 2  # ends often have small hooks
        total = squares = 0.0
        for i in range(first, stop):
            before, after, squared = self.features[i], self.features[i + span], 0.0
            for axis in range(axes):
                squared += 2 * (after[axis] - before[axis]) ** 2
            total, squares = total + math.sqrt(squared), squares + squared
        return total / max(stop - first, 1), squares / max(stop - first, 1)

    def line(self, direction: Vector) -> float:
        """Set `direction` to the unit vector from start to end. Returns the share of the length
        that is detour.
        """
        points, length, before = self._points, 0.0, 0
        for i in range(1, LINE_STEPS + 1):
            index = i * self.steps // LINE_STEPS
            length, before = length + distance(points[before], points[index]), index
        chord = distance(points[0], points[self.steps])
        for axis in range(self.axes):
            direction[axis] = (points[self.steps][axis] - points[0][axis]) / max(chord, _LEAST)
        return 1 - chord / max(length, _LEAST)

    def describe(self, path: Path) -> None:
        self.describe_span(path, 0.0, path.length)

    def describe_span(self, path: Path, start: float, end: float) -> None:
        """Describe the part of a path from arc `start` to arc `end`."""
        path.resample(start, end, self._points)
        if len(self._space.front):
            self._space.turn(self._points, -self._space.heading_of(self._points))
        if self.axes == 2:  # a constant axis count lets the compiler unroll the 2D case
            self._measure(2)
            self._set_features(2, self._set_outline())
        else:
            self._measure(self.axes)
            self._set_features(self.axes, self._set_outline())

    @inlined
    def _measure(self, axes: int) -> None:
        points, steps, low, high = self._points, self.steps, self._low, self._high
        centre, travel, variance = self._centre, self._travel, self._variance
        for axis in range(axes):
            low[axis] = high[axis] = points[0][axis]
            centre[axis] = travel[axis] = variance[axis] = 0.0
        for i in range(steps):
            before, after = points[i], points[i + 1]
            for axis in range(axes):
                a, b = before[axis], after[axis]
                low[axis], high[axis] = min(low[axis], b), max(high[axis], b)
                centre[axis] += a + b
                travel[axis] += abs(b - a)
        for axis in range(axes):
            centre[axis] /= 2 * steps
        for i in range(steps):
            before, after = points[i], points[i + 1]
            for axis in range(axes):
                variance[axis] += ((before[axis] + after[axis]) / 2 - centre[axis]) ** 2

    def _set_outline(self) -> float:
        """Returns the path's spread once it is stretched, and leaves each axis's stretch in `_low`."""
        spread = widest = travel = extent = body = 0.0
        first_joint = 3 if self._space.device.has_joints else self.axes
        for axis in range(self.axes):
            spread, widest = spread + self._variance[axis], max(widest, self._variance[axis])
            travel += self._travel[axis] ** 2
            extent += (self._high[axis] - self._low[axis]) ** 2
        for axis in range(first_joint, self.axes):
            body += self._centre[axis] ** 2
        self.size = math.log(max(spread / self.steps / (body if body else 1.0), _LEAST)) / 2
        to_travel, to_extent = (
            1 / math.sqrt(max(travel, _LEAST)),
            1 / math.sqrt(max(extent, _LEAST)),
        )
        to_posture = math.sqrt(POSTURE_WEIGHT / max(body, _LEAST))
        for axis in range(self.axes):
            self.outline[TRAVEL][axis] = self._travel[axis] * to_travel
            self.outline[EXTENT][axis] = (self._high[axis] - self._low[axis]) * to_extent
            self._low[axis] = 1.0
        for axis in range(first_joint, self.axes):
            self.outline[POSTURE][axis] = self._centre[axis] * to_posture
        if self._stretch and widest:
            spread = 0.0
            for axis in range(self.axes):
                flatness = max(math.sqrt(self._variance[axis] / widest), FLATTEST)
                self._low[axis] = math.pow(flatness, -self._stretch)
                spread += self._variance[axis] * self._low[axis] ** 2
        return spread

    @inlined
    def _set_features(self, axes: int, spread: float) -> None:
        points, centre, stretch = self._points, self._centre, self._low
        to_shape = math.sqrt(self._shape_weight * self.steps / max(spread, _LEAST))
        # A step that folds back on itself has no direction, and rounding must not give it one.
        shortest, weight = max(spread * 1e-14, _LEAST), self._direction_weight / 2
        for i in range(self.steps):
            before, after, step, squared = points[i], points[i + 1], self.features[i], 0.0
            for axis in range(axes):
                squared += ((after[axis] - before[axis]) * stretch[axis]) ** 2
            to_direction = math.sqrt(weight / max(squared, shortest)) if weight else 0.0
            for axis in range(axes):
                a, b = before[axis], after[axis]
                step[axis] = (b - a) * stretch[axis] * to_direction
                step[axes + axis] = ((a + b) / 2 - centre[axis]) * stretch[axis] * to_shape
