"""One source's continuous input: screened as it arrives, and spotted when there is time."""

import math

from tdg_runtime.core.geometry.space import Player, Space, sample_distance
from tdg_runtime.core.geometry.strays import ABRUPT, RETURN
from tdg_runtime.core.geometry.vectors import copy, squared_distance
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.spotting.arbiter import SHARED
from tdg_runtime.core.spotting.backlog import BREAK, RESET, SAMPLE, Backlog, Item
from tdg_runtime.core.spotting.spotter import NO_FINDING, Finding, Spotter

SHORTEST_INTERVAL = 0.0075  # seconds; samples that come faster add nothing to a hand's movement
CLOCK_RESTART = 1.0  # a timestamp that is further back than this comes from a new clock
LONGEST_SILENCE = 0.9  # no gesture spans a longer time without samples
DROPOUT = 0.2  # seconds; nor a shorter one, if tracking was lost or the hand went far in it
JUMP, JUMP_AFTER_DROPOUT = 6.0, 1.5  # times the longest recent step
STEP_DECAY = 0.99  # of the longest recent step, at each shorter one
FORGET = 60.0  # seconds without samples, after which a source starts from nothing
LATEST_TIME = 1e13  # seconds; past this, a float cannot tell one frame from the next
REPLAY = 10.0  # seconds that a new pack goes back over, which is longer than nearly any gesture
UNDECIDED = 0.7  # seconds of those in which a gesture may have ended and not yet been reported
GLINT = 0.06  # seconds for which a stray sample may stand, or be repeated
ROOM = 6  # items: two samples, each after a break; then a break and a reset to end it


class Stream:
    active: bool = False
    """Whether it has a spotter. Nothing else may be called while it has none."""
    spotter: Spotter
    backlog: Backlog
    now: float = -math.inf
    """The time up to which the backlog is known to be complete."""
    seen: float = -math.inf
    """The time of the last usable sample."""
    lost: bool = False
    """Whether an unusable one has come since."""
    _previous: Vector
    _has_previous: bool = False
    _stamp: float = -math.inf
    _kept: float = -math.inf
    _longest_step: float = 0.0
    _last_step: float = 0.0
    _doubted: Vector
    """A sample that came abruptly. The next one shows whether it was a stray."""
    _doubt: Item
    _in_doubt: bool = False
    _doubt_jump: float = JUMP
    _overflowed: bool = False
    _reached: float = -math.inf
    """The time that the spotter has got to."""
    _history: int = 0
    """The first position that is on the same clock as that."""
    _replayed: int = 0
    """The position up to which an earlier spotter had already worked."""
    _delivered_end: float = -math.inf
    _stale_before: float = -math.inf
    _covered_until: float = -math.inf

    def __init__(self, owner: Owner, dimensions: int) -> None:
        self.backlog, self._previous = Backlog(self, dimensions), new(self, Vector, dimensions)
        self._doubted = new(self, Vector, dimensions)
        self._doubt = Item(SAMPLE, 0.0, 0.0, 0.0, Player(0.0, False))

    @property
    def waiting(self) -> int:
        return self.backlog.written - self.backlog.read

    @property
    def unseen(self) -> int:
        """How many wait that no spotter has had."""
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

    def push(self, sample: Vector, t: float, player: Player) -> None:
        if not self.backlog.has_room(ROOM):
            self.backlog.grow()
        silence, later, self._stamp = t - self.seen, t > self._stamp, t
        if -CLOCK_RESTART < silence < 0:
            t = self.seen
        elif silence > FORGET:
            self.end()
        elif silence < 0 or silence > LONGEST_SILENCE or (self.lost and silence > DROPOUT):
            self._interrupt()
        self.seen, self.lost = t, False

        if self._in_doubt:
            self._settle_doubt(sample, t)
        if not self._has_previous:
            self._keep(Item(SAMPLE, t, 0.0, 0.0, player), sample, JUMP)
            return
        too_soon = later and t - self._kept < SHORTEST_INTERVAL
        if self._in_doubt or too_soon or squared_distance(sample, self._previous) == 0:
            return
        space = self.spotter.model.vocabulary.space
        moved = sample_distance(space.device, sample, self._previous)
        item = Item(SAMPLE, t, moved, t - self._kept, player)
        jump = JUMP_AFTER_DROPOUT if silence > DROPOUT else JUMP
        abrupt = 0 < ABRUPT * self._last_step < moved and moved > self._longest_step
        if abrupt and space.device.may_stray:
            copy(sample, self._doubted)
            self._doubt, self._doubt_jump, self._in_doubt = item, jump, True
        else:
            self._keep(item, sample, jump)

    def end(self) -> None:
        """From here on, behave as a new source would. `push` has left room for this."""
        if self.seen > -math.inf:
            self._interrupt()
            self._mark(RESET)
        self.seen = -math.inf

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
        """Begin afresh."""
        self.spotter, self.active, self.seen = spotter, True, -math.inf
        self._has_previous = self._overflowed = self._in_doubt = False
        self._longest_step = 0.0
        self.backlog.read = self.backlog.written
        self._forget_the_past(self.backlog.read)

    def change_spotter(self, spotter: Spotter) -> None:
        """Have a new pack's spotter go over the latest samples, so that no gesture is lost.

        It finds what the old one has already delivered too, and `_is_news` leaves that out.
        """
        old, backlog = self.spotter, self.backlog
        stale_before = (max(self._reached, self.now) if self.idle else self._reached) - UNDECIDED
        if old.arbiter.count or old.arbiter.busy:
            stale_before = min(stale_before, old.trail.time_at(old.arbiter.earliest_arc()))
        if backlog.read >= self._replayed:  # or the old spotter was itself still catching up
            self._replayed, self._stale_before = backlog.read, stale_before
        self._covered_until, self.spotter = self._delivered_end, spotter
        # The room that `push` has left for `end` must stay free.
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

    def _settle_doubt(self, sample: Vector, t: float) -> None:
        """Keep the doubted sample, unless the path has come straight back from it."""
        doubt, device = self._doubt, self.spotter.model.vocabulary.space.device
        if t - doubt.t < GLINT and squared_distance(sample, self._doubted) == 0:
            return
        self._in_doubt = False
        if t - doubt.t > DROPOUT or (
            sample_distance(device, sample, self._previous) > RETURN * doubt.moved
        ):
            self._keep(doubt, self._doubted, self._doubt_jump)

    def _keep(self, item: Item, sample: Vector, jump: float) -> None:
        """Queue it, after a break if it has moved by over `jump` times the longest recent step."""
        moved, longest = item.moved, self._longest_step
        if 0 < jump * longest < moved and moved > _least_jump(self.spotter.model.vocabulary.space):
            self._interrupt()
            item = Item(SAMPLE, item.t, 0.0, 0.0, item.player)
        else:
            self._longest_step = moved if moved > longest else longest * STEP_DECAY
        copy(sample, self._previous)
        self._has_previous, self._kept, self._last_step = True, item.t, item.moved
        self.backlog.append(item, sample)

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
        """Work towards ending the path. True once all that was complete has been reported."""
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
        """What follows `position` may be on another clock."""
        self._history = position
        self._reached = self._delivered_end = self._stale_before = self._covered_until = -math.inf

    def _interrupt(self) -> None:
        if self._has_previous:
            self._mark(BREAK)
        self._has_previous, self._in_doubt, self._longest_step = False, False, 0.0

    def _mark(self, kind: int) -> None:
        self.backlog.append(
            Item(kind, self._kept, 0.0, 0.0, Player(0.0, False)), self._previous[:0]
        )


def _least_jump(space: Space) -> float:
    """A still body's steps are tiny, and the first of a snap is no jump."""
    return space.size * math.sqrt(space.device.dimensions / 3) / 2
