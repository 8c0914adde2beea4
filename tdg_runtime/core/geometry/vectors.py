"""Arithmetic on points of any dimension, and on lists of numbers."""

import math

from tdg_runtime.core.interface import LARGEST
from tdg_runtime.core.machine import Matrix, Vector, inlined, width

TINY = 1e-300  # keeps a divisor from being 0


@inlined
def copy(source: Vector, target: Vector) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inlined
def fill(target: Vector, value: float) -> None:
    for i in range(len(target)):
        target[i] = value


def copy_rows(source: Matrix, target: Matrix) -> None:
    for i in range(len(source)):
        copy(source[i], target[i])


@inlined
def dot(a: Vector, b: Vector) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inlined
def squared_distance(a: Vector, b: Vector) -> float:
    total = 0.0
    for i in range(len(a)):
        total += (a[i] - b[i]) ** 2
    return total


@inlined
def distance(a: Vector, b: Vector) -> float:
    return math.sqrt(squared_distance(a, b))


@inlined
def usable(point: Vector) -> bool:
    """False for NaN, infinity and whatever else only a faulty device would give."""
    return dot(point, point) < LARGEST * LARGEST


@inlined
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def length_of(points: Matrix) -> float:
    length = 0.0
    for i in range(1, len(points)):
        length += distance(points[i], points[i - 1])
    return length


def bounds(points: Matrix, axis: int) -> tuple[float, float]:
    low = high = points[0][axis]
    for i in range(len(points)):
        low, high = min(low, points[i][axis]), max(high, points[i][axis])
    return low, high


def extent(points: Matrix, axis: int) -> float:
    low, high = bounds(points, axis)
    return high - low


def middle(points: Matrix, axis: int) -> float:
    low, high = bounds(points, axis)
    return (low + high) / 2


def longest_side(points: Matrix) -> float:
    """The longest side of the bounding box."""
    side = 0.0
    for axis in range(width(points)):
        side = max(side, extent(points, axis))
    return side


def diagonal(points: Matrix) -> float:
    """The diagonal of the bounding box."""
    squared = 0.0
    for axis in range(width(points)):
        squared += extent(points, axis) ** 2
    return math.sqrt(squared)


def centre_and_radius(points: Matrix, centre: Vector) -> float:
    """Set `centre` to the mean point, and return the root mean square distance from it."""
    fill(centre, 0.0)
    share = 1 / len(points)
    for i in range(len(points)):
        for axis in range(len(centre)):
            centre[axis] += points[i][axis] * share
    squared = 0.0
    for i in range(len(points)):
        squared += squared_distance(points[i], centre)
    return math.sqrt(squared * share)


def sort(values: Vector) -> None:
    """Shell sort, which needs no memory."""
    gap = len(values)
    while gap > 1:
        gap = gap * 4 // 9 if gap > 2 else 1
        for i in range(gap, len(values)):
            value, slot = values[i], i
            while slot >= gap and values[slot - gap] > value:
                values[slot] = values[slot - gap]
                slot -= gap
            values[slot] = value


def quantile(values: Vector, share: float) -> float:
    """Sorts `values` in place. It must not be empty."""
    sort(values)
    place = share * (len(values) - 1)
    below = int(place)
    above = min(below + 1, len(values) - 1)
    return values[below] + (place - below) * (values[above] - values[below])


def evenly(i: int, chosen: int, count: int) -> int:
    """The `i`th of `chosen` indices that are spread evenly from 0 to `count - 1`."""
    return round(i * (count - 1) / (chosen - 1)) if chosen > 1 else 0
