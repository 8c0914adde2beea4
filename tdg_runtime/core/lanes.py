"""`Lanes`: a number for each of 16 templates, so that one instruction serves them all.

Arithmetic on `Lanes` reads as it would on a float, and compiles to whatever vector unit the
processor has. Left to itself, a compiler vectorises few of the loops in dynamic programming.
As in `machine.py`, the bodies here run only when the core is interpreted.
"""

from typing import Any

import numpy as np

WIDTH = 16
FAR = 1e30  # a cost that never wins; unlike infinity, it can be subtracted from itself


class Lanes:
    """16 floats, immutable. The second operand of any operation may also be a plain number."""

    def __init__(self, values: Any) -> None:
        self.values = np.asarray(values, np.float32)

    def __getitem__(self, lane: int) -> float:
        return float(self.values[lane])

    def __add__(self, other: "Operand") -> "Lanes":
        return _apply(np.add, self, other)

    def __sub__(self, other: "Operand") -> "Lanes":
        return _apply(np.subtract, self, other)

    def __mul__(self, other: "Operand") -> "Lanes":
        return _apply(np.multiply, self, other)

    def __truediv__(self, other: "Operand") -> "Lanes":
        return _apply(np.divide, self, other)


Operand = Lanes | float


def _apply(operation: Any, *operands: Operand) -> Lanes:
    with np.errstate(all="ignore"):
        return Lanes(operation(*(splat(each).values for each in operands)))


def splat(number: Operand) -> Lanes:
    """The same number in every lane."""
    return number if isinstance(number, Lanes) else Lanes(np.full(WIDTH, number))


def lane_numbers() -> Lanes:
    return Lanes(np.arange(WIDTH))


def set_lane(array: Any, index: int, lane: int, number: float) -> None:
    """Change one lane of `array[index]`."""
    array[index] = Lanes(np.where(np.arange(WIDTH) == lane, number, array[index].values))


def if_less(a: Operand, b: Operand, then: Operand, otherwise: Operand) -> Lanes:
    return _apply(lambda a, b, *choices: np.where(a < b, *choices), a, b, then, otherwise)


def minimum(a: Operand, b: Operand) -> Lanes:
    return if_less(a, b, a, b)


def maximum(a: Operand, b: Operand) -> Lanes:
    return if_less(a, b, b, a)


def root(lanes: Lanes) -> Lanes:
    return _apply(np.sqrt, lanes)


def any_less(a: Operand, b: Operand) -> bool:
    """Whether `a < b` in any lane."""
    return bool((splat(a).values < splat(b).values).any())


def smallest(lanes: Lanes) -> float:
    return float(lanes.values.min())
