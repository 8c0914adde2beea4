"""Converts callers' points and times into validated arrays of our own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.arrays import Floats
from tdg_runtime.core.interface import LARGEST
from tdg_runtime.errors import InputError

# A stroke is (n, m) numbers in any container, such as a list of pygame.Vector2.
Points = ArrayLike | Sequence[Any]


@dataclass(frozen=True, eq=False)
class Example:
    """One performance of a gesture, as it was recorded. Its arrays are read-only."""

    strokes: tuple[Floats, ...]
    """Each has shape (n, m)."""
    times: tuple[Floats, ...] | None = None
    """Seconds, with shape (n,) for each stroke."""

    @property
    def points(self) -> Floats:
        """All the strokes, joined."""
        return np.concatenate(self.strokes)

    @property
    def clock(self) -> Floats:
        """A time for each of `points`, from 0. If it has none, they are taken to come at 60 Hz."""
        times = np.concatenate(self.times) if self.times else np.arange(len(self.points)) / 60
        return np.asarray(times - times[0])


def _as_arrays(values: Points, ndim: int, expected: str) -> list[Floats]:
    """Copy one `ndim`-dimensional array, or a sequence of them, into a list of arrays."""
    try:
        try:
            whole = np.array(values, np.float64, order="C")
        except ValueError:  # parts of different lengths
            arrays = [np.array(part, np.float64, order="C") for part in values]  # type: ignore[union-attr]
        else:
            arrays = list(whole) if whole.ndim == ndim + 1 else [whole]
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"Expected {expected}: {error}.") from None
    arrays = [array for array in arrays if array.size]
    for array in arrays:
        if array.ndim != ndim or array.shape[1:] != arrays[0].shape[1:]:
            raise InputError(f"Expected {expected}, but found an array of shape {array.shape}.")
    return arrays


def as_strokes(points: Points) -> list[Floats]:
    """Copy a stroke, or a sequence of strokes, leaving out the empty ones."""
    return _as_arrays(
        points, 2, "points of equal length, such as [(x, y), ...], or a list of such strokes"
    )


def check_dimensions(strokes: Sequence[Floats], dimensions: int) -> None:
    if strokes and strokes[0].shape[1] != dimensions:
        raise InputError(
            f"The pack's points have {dimensions} coordinates, but these have {strokes[0].shape[1]}."
        )


def as_example(points: Points, times: ArrayLike | None) -> Example:
    """Copy points and their times, without the samples that hold NaN or infinity."""
    strokes = as_strokes(points)
    lengths = [len(stroke) for stroke in strokes]
    keep = [(np.abs(stroke) < LARGEST).all(axis=1) for stroke in strokes]
    clocks = None
    if times is not None and strokes:
        clocks = _as_arrays(
            times, 1, "times as a list of seconds, or one such list for each stroke"
        )
        if [len(clock) for clock in clocks] not in (lengths, [sum(lengths)]):
            raise InputError(
                f"There are {[len(clock) for clock in clocks]} times for {lengths} points."
            )
        clocks = np.split(np.concatenate(clocks), np.cumsum(lengths)[:-1])
        keep = [rows & np.isfinite(clock) for rows, clock in zip(keep, clocks, strict=True)]

    def kept(arrays: list[Floats]) -> tuple[Floats, ...]:
        parts = tuple(array[rows] for array, rows in zip(arrays, keep, strict=True) if rows.any())
        for part in parts:
            part.flags.writeable = False
        return parts

    return Example(kept(strokes), None if clocks is None else kept(clocks))
