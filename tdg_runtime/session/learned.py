"""The pack that the core is using, to turn its indices back into names and examples."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from tdg_runtime.arrays import Floats, Ints
from tdg_runtime.core import interface as tdg
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack


class LearnedPack:
    """Valid only until the core next changes its pack."""

    def __init__(self, handle: Any, taught: GesturePack, dimensions: int) -> None:
        self.taught, self.names = taught, taught.names
        """`taught` is the pack as it was given, without confirmed attempts."""
        self._handle, self._dimensions = handle, dimensions

    @cached_property
    def pack(self) -> GesturePack:
        """A copy of `taught`, plus the confirmed attempts."""
        pack = self.taught.copy()
        for gesture, name in enumerate(self.names):
            for index in range(len(pack.examples(name)), core.example_count(self._handle, gesture)):
                pack.add_checked(name, self.example(gesture, index))
        return pack

    def example(self, gesture: int, index: int) -> Example:
        own = self.taught.examples(self.names[gesture])
        if index < len(own):
            return own[index]
        size = tdg.Size()
        check(core.example_size(self._handle, gesture, index, size))
        points, times, breaks = self.read(
            partial(core.example_samples, self._handle, gesture, index), size
        )
        points.flags.writeable = times.flags.writeable = False
        return Example(
            tuple(np.split(points, breaks)), tuple(np.split(times, breaks)) if size.timed else None
        )

    def read(
        self, copy_out: Callable[..., int], size: tdg.Size | tdg.Event
    ) -> tuple[Floats, Floats, Ints]:
        """The points, times and breaks that one of the core's functions copies out."""
        count, cuts = size.count, size.breaks
        points = np.empty((count, self._dimensions))
        times = np.empty(count)
        breaks = np.empty(cuts, np.int64)
        check(copy_out(pointer(points), pointer(times), count, pointer(breaks), cuts))
        return points, times, breaks
