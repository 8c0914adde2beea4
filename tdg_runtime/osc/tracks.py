"""One remote source: its clock, and its stroke if it has one open."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.osc.packets import Refused

LONGEST_STROKE = 20_000  # points
STROKE_SECONDS = 30.0
STROKE_SILENCE = 5.0
RESTART = 1.0  # a time further back than this is from a new clock, and not a late packet
# Points that carry no time are stamped on arrival. Those that come together get equal stamps.
TICK = 1 / 120


@dataclass
class Track:
    heard: float
    """When its last packet arrived."""
    stroke: list[tuple[float, list[float]]] | None = None
    began: float = 0.0
    latest: float = -math.inf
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

    def close(self) -> tuple[Floats, Floats]:
        """The times and points of its stroke, in the order that they were sent."""
        samples, self.stroke = sorted(self.stroke or [], key=lambda sample: sample[0]), None
        return np.array([t for t, _ in samples]), np.array(
            [point for _, point in samples], np.float64
        )
