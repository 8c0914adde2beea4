"""Pitch Pipe on its own, to steady a cursor or a controller."""

import weakref
from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np

from tdg_runtime.core.interface import MOST_DIMENSIONS
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.settings import Filter, Settings

OBJECTIVES = ("tracking", "smoothness")


class Steadier:
    """Removes jitter from points of `dimensions` coordinates, tuning itself to their noise."""

    def __init__(
        self,
        dimensions: int = 2,
        filter: Filter = "one-euro",
        objective: Literal["tracking", "smoothness"] = "tracking",
    ) -> None:
        if not (isinstance(dimensions, int) and 0 < dimensions <= MOST_DIMENSIONS):
            raise InputError(f"dimensions must be from 1 to {MOST_DIMENSIONS}, not {dimensions!r}.")
        if objective not in OBJECTIVES:
            raise InputError(unknown("objective", objective, OBJECTIVES))
        kind = get_args(Filter).index(Settings(filter=filter).filter)
        self._handle = check(core.open_filter(dimensions, kind, objective == "tracking"))
        weakref.finalize(self, core.close_filter, self._handle).atexit = False
        self._arguments = dimensions, filter, objective
        self._point, self._out = np.zeros(dimensions), np.zeros(dimensions + 1)
        self.noise = 0.0
        """The deviation of the noise on each axis, as measured so far."""

    def __getstate__(self) -> tuple[Any, ...]:
        state = np.empty(core.save_filter(self._handle, None, 0))
        core.save_filter(self._handle, pointer(state), len(state))
        return self._arguments, self.noise, state

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        Steadier.__init__(self, *saved[0])
        _, self.noise, state = saved
        check(core.load_filter(self._handle, pointer(state), len(state)))

    def update(self, point: Iterable[float]) -> tuple[float, ...]:
        """Take a sample, and return it steadied. One with NaN or infinity gets the last result."""
        try:
            self._point[:] = np.reshape(tuple(point), self._point.shape)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"Expected a point of {len(self._point)} numbers, not {point!r}."
            ) from None
        core.steady(self._handle, pointer(self._point), pointer(self._out))
        *steadied, self.noise = self._out.tolist()
        return tuple(steadied)

    def jump(self) -> None:
        """Start afresh from the next point, keeping what is known of the device."""
        core.restart_filter(self._handle)
