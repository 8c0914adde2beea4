"""One remote source: its clock, and its stroke if it has one open."""

import math
from array import array
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from tdg_runtime.clocks import ClockCheck
from tdg_runtime.formats.streams import Samples
from tdg_runtime.osc.packets import Refused

LONGEST_STROKE = 20_000  # points
STROKE_SECONDS = 30.0
STROKE_SILENCE = 5.0
RESTART = 1.0  # a time further back than this is from a new clock, and not a late packet
# Points that carry no time are stamped on arrival. Those that come together get equal stamps.
TICK = 1 / 120


class OpenStroke:
    """Kept as flat numbers, so that little is left to do when its last packet comes."""

    def __init__(self) -> None:
        self._times, self._coordinates = array("d"), array("d")
        self.dimensions = 0

    def __len__(self) -> int:
        return len(self._times)

    @property
    def start(self) -> list[float]:
        return self._coordinates[: self.dimensions].tolist()

    def add(self, t: float, point: list[float]) -> None:
        self._times.append(t)
        self._coordinates.extend(point)
        self.dimensions = len(point)

    def samples(self) -> Samples:
        """In the order that they were sent."""
        times = np.array(self._times)
        order = times.argsort(kind="stable")
        points = np.array(self._coordinates).reshape(len(times), self.dimensions)
        return Samples(times[order], points.take(order, axis=0))


@dataclass
class Track:
    heard: float
    """When its last packet arrived."""
    stroke: OpenStroke | None = None
    began: float = 0.0
    latest: float = -math.inf
    player: tuple[float, bool] = (0.0, False)
    """Its heading in degrees, and whether it is mirrored."""
    clock: ClockCheck = field(default_factory=ClockCheck)
    warned: float = -math.inf
    """When its sender was last told of a wrong clock."""
    _offset: float | None = None
    _recent: deque[tuple[float, list[float]]] = field(default_factory=lambda: deque(maxlen=8))

    def stamp(self, sent: float | None, point: list[float], now: float) -> float:
        """Put a point on the bridge's clock, keeping the sender's own intervals."""
        self.heard = now
        if sent is None:
            self.latest = now // TICK * TICK
            return self.latest
        if not math.isfinite(sent):
            raise Refused("NaN or infinity")
        self.clock.sample(sent, now)
        if self._offset is None or sent + self._offset < self.latest - RESTART:
            # A new clock carries on from the old one, so that time never runs backwards.
            self._offset = max(now, self.latest) - sent
        t = sent + self._offset
        if (t, point) in self._recent:
            raise Refused("repeated")
        self._recent.append((t, point))
        if t < self.latest and self.stroke is None:  # a stroke is put in order when it ends
            raise Refused("late")
        self.latest = max(t, self.latest)
        return t

    def abandoned(self, now: float) -> bool:
        """Whether the end of its stroke must have been lost."""
        return self.stroke is not None and (
            now - self.heard > STROKE_SILENCE or now - self.began > STROKE_SECONDS
        )
