"""One source's continuous input: its backlog, worked off by a spotter when there is time."""

import math

from tdg_runtime.core.machine import Owner
from tdg_runtime.core.spotting.backlog import RESET, SAMPLE, Backlog, Item
from tdg_runtime.core.spotting.candidates import SHARED
from tdg_runtime.core.spotting.intake import CLOCK_RESTART, Intake
from tdg_runtime.core.spotting.spotter import NO_FINDING, Finding, Spotter

# Seconds of past input that a new pack goes back over; longer than nearly any gesture.
REPLAY = 10.0
# After a swap, a gesture is still reported if it ended within this many seconds before, since the old pack
# may not have decided on it yet. Lower loses gestures at a swap; higher reports stale ones.
UNDECIDED = 0.7


class Stream:
    active: bool = False
    """Whether it has a spotter. Nothing else may be called while it has none."""
    spotter: Spotter
    backlog: Backlog
    intake: Intake
    now: float = -math.inf
    """The time up to which the backlog is known to be complete."""
    _overflowed: bool = False
    _reached: float = -math.inf
    """The time of the last sample that the spotter has processed."""
    _history: int = 0
    """The earliest backlog position that may be replayed: after any clock restart or dropped sample."""
    _replayed: int = 0
    """The backlog position that the previous spotter had reached."""
    _delivered_end: float = -math.inf
    _stale_before: float = -math.inf
    _covered_until: float = -math.inf

    def __init__(self, owner: Owner, dimensions: int) -> None:
        self.backlog = Backlog(self, dimensions)
        self.intake = Intake(self, self.backlog, dimensions)

    @property
    def waiting(self) -> int:
        return self.backlog.written - self.backlog.read

    @property
    def unseen(self) -> int:
        """How many waiting items are new, and not being replayed after a swap."""
        return self.backlog.written - max(self.backlog.read, self._replayed)

    @property
    def idle(self) -> bool:
        due = self.spotter.due
        return not (
            self.waiting
            or self._overflowed
            or self.spotter.busy
            or (due <= self.now and due < math.inf)
        )

    def shed(self) -> int:
        """Drop the oldest item that waits. Returns 1 if it was a sample."""
        backlog, self._overflowed = self.backlog, True
        self._history = backlog.read = max(backlog.read, self._replayed) + 1
        return int(backlog.item(backlog.read - 1).kind == SAMPLE)

    def work(self) -> Finding:
        """Do one small piece of work, if it is not `idle`."""
        spotter, backlog = self.spotter, self.backlog
        if spotter.busy:
            spotter.work()
        elif self._overflowed:
            self._overflowed = not self._break()
        elif not self.waiting:
            self.spotter.fire(False)
        else:
            item = backlog.item(backlog.read)
            if item.kind == SAMPLE:
                self._take_sample(item)
            elif item.kind == RESET or self._break():
                backlog.read += 1
                if item.kind == RESET:
                    spotter.reset()
                    self._forget_the_past(backlog.read)
        found, spotter.found = spotter.found, NO_FINDING
        return found if found.candidate.template >= 0 and self._is_news(found) else NO_FINDING

    def start(self, spotter: Spotter) -> None:
        """Start with this spotter, and discard all earlier input."""
        self.spotter, self.active, self._overflowed = spotter, True, False
        self.intake.start(spotter.model.vocabulary.space)
        self.backlog.read = self.backlog.written
        self._forget_the_past(self.backlog.read)

    def change_spotter(self, spotter: Spotter) -> None:
        """Have a new pack's spotter go over the latest samples, so that no gesture is lost.

        It also finds gestures that the old one has already delivered, which `_is_news` filters out.
        """
        old, backlog = self.spotter, self.backlog
        stale_before = (max(self._reached, self.now) if self.idle else self._reached) - UNDECIDED
        if old.arbiter.count or old.arbiter.busy:
            stale_before = min(stale_before, old.trail.time_at(old.arbiter.earliest_arc()))
        # If the old spotter was itself still replaying, keep the limits from that swap.
        if backlog.read >= self._replayed:
            self._replayed, self._stale_before = backlog.read, stale_before
        self._covered_until, self.spotter = self._delivered_end, spotter
        self.intake.space = spotter.model.vocabulary.space
        # Keep two backlog items free, for the break and reset that `Intake.end` adds.
        first, last = (
            max(self._history, backlog.oldest, backlog.written + 2 - backlog.capacity),
            backlog.read,
        )
        while first < last:
            middle = (first + last) >> 1
            first, last = (
                (middle + 1, last)
                if backlog.item(middle).t < self._reached - REPLAY
                else (first, middle)
            )
        backlog.read, self._reached = last, -math.inf

    def _take_sample(self, item: Item) -> None:
        spotter, backlog = self.spotter, self.backlog
        if spotter.trail.breaks_for(item.player) and not self._break():
            return
        spotter.trail.orient(item.player)
        if spotter.due <= item.t:
            self.spotter.fire(False)
            return
        if item.t < self._reached - CLOCK_RESTART:
            self._forget_the_past(backlog.read)
        self._reached = item.t
        spotter.consume(backlog.sample(backlog.read), item.t, item.moved, item.duration)
        backlog.read += 1

    def _break(self) -> bool:
        """Do one piece of ending the path. True once every pending gesture is decided and it has ended."""
        self.spotter.holds.interrupt()
        if self.spotter.due < math.inf:
            self.spotter.fire(True)
            return False
        self.spotter.interrupt()
        return True

    def _is_news(self, found: Finding) -> bool:
        well_inside = found.start + 2 * SHARED * (found.end - found.start)
        if found.end < self._stale_before or well_inside < self._covered_until:
            return False
        self._delivered_end = found.end
        return True

    def _forget_the_past(self, position: int) -> None:
        """Rule out replaying anything before `position`, since what follows may be on another clock."""
        self._history = position
        self._reached = self._delivered_end = self._stale_before = self._covered_until = -math.inf
