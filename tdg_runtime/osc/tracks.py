"""One remote source: its clock, and its stroke if it has one open."""

import math
from collections import deque
from dataclasses import dataclass, field

from tdg_runtime.core.spotting.intake import CLOCK_RESTART
from tdg_runtime.osc.packets import Refused
from tdg_runtime.session import Session

LONGEST_STROKE = 20_000  # points
STROKE_SECONDS = 30.0  # a stroke that lasts longer is dropped, as its end must have been lost
STROKE_SILENCE = 5.0  # so is one that gets no packet for this many seconds
# Points without a time are stamped on arrival, rounded down to this many seconds, so that those
# that arrive together get equal stamps.
TICK = 1 / 120


@dataclass
class OpenStroke:
    began: float
    session: Session | None = None
    """The session that holds its points. `None` until the first arrives."""
    count: int = 0


@dataclass
class Track:
    heard: float
    """When its last packet arrived."""
    stroke: OpenStroke | None = None
    latest: float = -math.inf
    warned: float = -math.inf
    """When its sender was last told of a wrong clock."""
    place: list[float] = field(default_factory=list)
    """The sum of its relative motion."""
    last_motion: tuple[float, list[float]] | None = None
    carried: bool = False
    """Whether `move_body` is in effect, so that its samples are relative to a body."""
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
        if self._offset is None or sent + self._offset < self.latest - CLOCK_RESTART:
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

    def moved(self, motion: list[float]) -> list[float]:
        """The position after `motion`. The caller updates `place` once the point is accepted."""
        if len(self.place) != len(motion):
            return motion
        return [at + step for at, step in zip(self.place, motion, strict=True)]

    def abandoned(self, now: float) -> bool:
        """Whether the end of its stroke must have been lost."""
        return self.stroke is not None and (
            now - self.heard > STROKE_SILENCE or now - self.stroke.began > STROKE_SECONDS
        )
