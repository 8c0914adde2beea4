"""Pitch Pipe on its own, to steady a cursor or a controller."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from tdg_runtime.errors import InputError, unknown
from tdg_runtime.filtering.pitch_pipe import PitchPipe
from tdg_runtime.settings import Filter, Settings
from tdg_runtime.strokes import LARGEST

OBJECTIVES = ("tracking", "smoothness")


class Steadier:
    """Removes jitter from points of `dimensions` coordinates, as strongly as their noise calls for."""

    def __init__(
        self,
        dimensions: int = 2,
        filter: Filter = "one-euro",
        objective: Literal["tracking", "smoothness"] = "tracking",
    ) -> None:
        if not (isinstance(dimensions, int) and 0 < dimensions <= 512):
            raise InputError(f"dimensions must be from 1 to 512, not {dimensions!r}.")
        if objective not in OBJECTIVES:
            raise InputError(unknown("objective", objective, OBJECTIVES))
        self._pipe = PitchPipe(
            dimensions, None, Settings(filter=filter).filter, objective == "tracking"
        )
        self._point = np.zeros(dimensions)
        self.noise = self._pipe.update(self._point)  # compiles the kernels
        """The deviation of the noise on each axis, as measured so far."""
        self._pipe.reset()

    def update(self, point: Iterable[float]) -> tuple[float, ...]:
        """Take a sample, and return it steadied. One with NaN or infinity gets the last result."""
        try:
            self._point[:] = np.reshape(tuple(point), self._point.shape)
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"Expected a point of {len(self._point)} numbers, not {point!r}."
            ) from None
        if np.abs(self._point).max() < LARGEST:
            self.noise = self._pipe.update(self._point)
        return tuple(self._pipe.smoothed.tolist())

    def jump(self) -> None:
        """Start afresh from the next point, keeping what is known of the device."""
        self._pipe.interrupt()
