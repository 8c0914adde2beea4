"""Maps callers' source names to the numbers that the core uses."""

import itertools
import re
import zlib
from collections.abc import Hashable
from typing import Any

from tdg_runtime.core import interface as tdg
from tdg_runtime.native import core

# Each touch is a source of its own: "finger 0.3" in pygame, "touch 1" in an engine, "tuio/7".
_TOUCH = re.compile(r"(finger -?\d+\.|touch |.*/)-?[\d.]+")
_CHECKED_AT_ONCE = 2  # old names checked for each new one, so that the table cannot keep growing

CLOCK_FAULTS = {
    tdg.EVENT_CLOCK_TOO_FAST: "The times of source {!r} run far faster than seconds do, so no gesture "
    "can be found. If they are milliseconds, as from pygame.time.get_ticks(), divide them by 1000.",
    tdg.EVENT_CLOCK_TOO_SLOW: "The times of source {!r} run far slower than seconds do, so no gesture "
    "can be found. Give seconds, as from time.perf_counter().",
    tdg.EVENT_CLOCKS_APART: "push and update are on different clocks: the times of source {!r} differ "
    "from update's by {:+,.1f} s. Give both the same clock, in seconds, or pass own_clocks=True.",
}


class SourceNumbers(dict[Hashable, int]):
    """Numbers each new name. Once it is large, it drops names that the core has forgotten."""

    def __init__(self, handle: Any) -> None:
        self.names: dict[int, Hashable] = {}
        self._handle, self._counter = handle, itertools.count()

    def __missing__(self, name: Hashable) -> int:
        for _ in range(_CHECKED_AT_ONCE if len(self) > tdg.MOST_SOURCES else 0):
            oldest = self.names.pop(number := next(iter(self.names)))
            if core.knows_source(self._handle, number):
                self.names[number] = oldest
            else:
                del self[oldest]
        number = self[name] = next(self._counter)
        self.names[number] = name
        return number


def surface_of(source: Hashable) -> int:
    """An id shared by all touches of one screen, or 0 for a source that is not a touch."""
    touch = _TOUCH.fullmatch(source) if isinstance(source, str) else None
    return 1 + zlib.crc32(touch[1].encode(errors="replace")) if touch else 0
