"""Any other address that carries numbers, such as a phone's sensor."""

import re

from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.pack_reloader import MOST_SOURCES
from tdg_runtime.osc.packets import Message
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender

# As in /accel/x, /accel_x, /accelX or /accx.
_AXIS = re.compile(r"(.{0,200}?)[/_.-]?([xyzw])", re.IGNORECASE)
_ORDER = "xyzw"


class Floats(Dialect):
    """Each address is a source. Addresses that carry one axis each are combined into one source."""

    prefixes = ("/",)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._axes: dict[str, dict[str, float]] = {}
        self._fresh: dict[str, set[str]] = {}
        """For each source, the axes that have come since its last point."""

    def handle(self, message: Message) -> None:
        numbers = message.numbers()
        split = len(numbers) == 1 and self.packs.dimensions != 1
        if split and (named := _AXIS.fullmatch(message.address)):
            self._take_axis(named[1] or "/", named[2].lower(), numbers[0])
        else:
            self.router.point(message.address, numbers)

    def _take_axis(self, source: str, axis: str, value: float) -> None:
        if source not in self._axes and len(self._axes) >= MOST_SOURCES:
            oldest = next(iter(self._axes))
            del self._axes[oldest], self._fresh[oldest]
        axes, fresh = self._axes.setdefault(source, {}), self._fresh.setdefault(source, set())
        try:
            if axis in fresh:  # a repeated axis starts the next point
                self._send(source)
        finally:
            axes[axis] = value
            fresh.add(axis)
        if len(fresh) == self.packs.dimensions:
            self._send(source)

    def _send(self, source: str) -> None:
        self._fresh[source].clear()
        axes = self._axes[source]
        self.router.point(source, [axes[each] for each in _ORDER if each in axes])
