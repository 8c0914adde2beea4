"""Notices timestamps that are in the wrong unit, or from another clock than the frames'.

Either mistake would otherwise find no gestures and give no warning. Each check needs many samples
in a row, so that a slow device, a pause or a restarted clock does not set it off.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import Owner

NO_FAULT = -1  # no fault
RUN = 20  # suspect samples or frames in a row that make a fault: a third of a second at 60 Hz
# A step of this many seconds is suspect. Timestamps in milliseconds step by at least 1.
LEAP = 0.9
FAST_SPAN = 700.0  # such steps must add up to this many seconds, which is 0.7 s if they are ms
# A step under this many seconds is suspect. Timestamps a thousand times too small never step by more.
CRAWL = 0.002
SLOW_SPAN = 0.9  # real seconds for which such steps must go on
# The clock must be off by this factor. A wrong unit gives 1,000, and slow motion only 10.
WRONG_RATE = 100.0
# Seconds by which a sample's time may differ from its frame's. A camera lags by a fifth of that.
FURTHEST_APART = 1.0


class ClockCheck:
    """Follows one source's timestamps."""

    fault: int
    """`NO_FAULT`, or the kind of event to report. It stays set until the caller sets it back."""
    offset: float
    """With `EVENT_CLOCKS_APART`, the seconds by which the samples are ahead of the frames."""
    _stamp: float
    _real: float
    _first_stamp: float
    _first_real: float
    _frame: float
    _framed_stamp: float
    _suspicion: int
    _ticks: int
    _samples: int
    _frames_apart: int
    _fresh: bool

    def __init__(self, owner: Owner) -> None:
        self.reset()

    def reset(self) -> None:
        self.fault = self._suspicion = NO_FAULT
        self._stamp = self._real = self._first_stamp = self._first_real = math.nan
        self._frame = self._framed_stamp = math.nan
        self._ticks = self._samples = self._frames_apart = 0
        self._fresh, self.offset = False, 0.0

    def sample(self, stamp: float, real: float) -> None:
        """`real` is the time on a clock that is known to count seconds."""
        self._fresh = True
        self._samples += 1
        step = stamp - self._stamp
        if 0 <= step < CRAWL and (step == 0 or real == self._real):
            # The same tick, or the same frame.
            return
        suspicion = NO_FAULT
        if step >= LEAP:
            suspicion = tdg.EVENT_CLOCK_TOO_FAST
        elif 0 < step < CRAWL and step * WRONG_RATE < real - self._real:
            suspicion = tdg.EVENT_CLOCK_TOO_SLOW
        if suspicion != self._suspicion or suspicion == NO_FAULT:
            self._suspicion, self._ticks, self._samples = suspicion, 0, 0
            self._first_stamp, self._first_real = stamp, real
        self._stamp, self._real = stamp, real
        self._ticks += 1
        span, passed = stamp - self._first_stamp, real - self._first_real
        if suspicion == tdg.EVENT_CLOCK_TOO_FAST and self._ticks >= RUN and span >= FAST_SPAN:
            self.fault = tdg.EVENT_CLOCK_TOO_FAST if span > WRONG_RATE * passed else self.fault
            self._suspicion = NO_FAULT
        elif (
            suspicion == tdg.EVENT_CLOCK_TOO_SLOW
            and self._samples >= RUN // 2
            and passed >= SLOW_SPAN
        ):
            self.fault, self._suspicion = tdg.EVENT_CLOCK_TOO_SLOW, NO_FAULT

    def frame(self, now: float) -> None:
        """`now` should be on the samples' clock."""
        if self._fresh and math.isfinite(now):
            # Compare with the previous frame, since a sample may have waited through a slow one.
            late = self._stamp < self._frame - FURTHEST_APART
            early = self._stamp > now + FURTHEST_APART
            onwards = self._stamp >= self._framed_stamp
            self._frames_apart = self._frames_apart + 1 if (late or early) and onwards else 0
            if self._frames_apart >= RUN:
                self.fault, self.offset, self._frames_apart = (
                    tdg.EVENT_CLOCKS_APART,
                    self._stamp - now,
                    0,
                )
            self._framed_stamp = self._stamp
        self._frame, self._fresh = now, False
