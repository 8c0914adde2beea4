"""Checks one source's samples as they arrive: breaks the path at gaps and jumps, drops strays, and
thins fast input.
"""

import math

from tdg_runtime.core.geometry.space import Player, Space, sample_distance
from tdg_runtime.core.geometry.strays import ABRUPT, RETURN
from tdg_runtime.core.geometry.vectors import copy, squared_distance
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.spotting.backlog import BREAK, RESET, SAMPLE, Backlog, Item

# Seconds; samples that come sooner are dropped. They add work, but no detail of a hand's movement.
SHORTEST_INTERVAL = 0.0075
CLOCK_RESTART = 1.0  # seconds; a timestamp that goes back further means that the clock restarted
LONGEST_SILENCE = 0.9  # seconds without samples that always break the path
# Seconds without samples that break the path if tracking was lost, or the hand moved far meanwhile.
DROPOUT = 0.2
# A step this many times the longest recent one breaks the path. Lower cuts gestures that start
# sharply; higher takes a jump of the tracker for movement.
JUMP = 6.0
JUMP_AFTER_DROPOUT = 1.5  # the same after a gap of over DROPOUT
STEP_DECAY = 0.99  # each shorter step multiplies the longest recent one by this, so it is forgotten
FORGET = 60.0  # seconds without samples, after which all that was learned of a source is dropped
LATEST_TIME = 1e13  # seconds; past this, a float cannot tell one frame from the next
STRAY_REPEAT_SECONDS = 0.06  # a tracker may repeat a stray sample for this long, as one stray
# Free backlog items that `push` needs: two samples with a break before each, and the break and
# reset that `end` adds.
ROOM = 6


class Intake:
    """Call `start` before the first `push`."""

    space: Space
    seen: float = -math.inf
    """The time of the last usable sample."""
    lost: bool = False
    """Whether an unusable sample has come since then."""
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
    _backlog: Backlog

    def __init__(self, owner: Owner, backlog: Backlog, dimensions: int) -> None:
        self._backlog, self._previous = backlog, new(self, Vector, dimensions)
        self._doubted = new(self, Vector, dimensions)
        self._doubt = Item(SAMPLE, 0.0, 0.0, 0.0, Player(0.0, False))

    def start(self, space: Space) -> None:
        self.space, self.seen, self._longest_step = space, -math.inf, 0.0
        self._has_previous = self._in_doubt = False

    def push(self, sample: Vector, t: float, player: Player) -> None:
        if not self._backlog.has_room(ROOM):
            self._backlog.grow()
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
        space = self.space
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
        """End the path and forget the device, as for a new source. `push` has left backlog room for this."""
        if self.seen > -math.inf:
            self._interrupt()
            self._mark(RESET)
        self.seen = -math.inf

    def _settle_doubt(self, sample: Vector, t: float) -> None:
        """Keep the doubted sample, unless the path has come straight back from it."""
        doubt, device = self._doubt, self.space.device
        if t - doubt.t < STRAY_REPEAT_SECONDS and squared_distance(sample, self._doubted) == 0:
            return
        self._in_doubt = False
        if t - doubt.t > DROPOUT or (
            sample_distance(device, sample, self._previous) > RETURN * doubt.moved
        ):
            self._keep(doubt, self._doubted, self._doubt_jump)

    def _keep(self, item: Item, sample: Vector, jump: float) -> None:
        """Queue it, after a break if it has moved by over `jump` times the longest recent step."""
        moved, longest = item.moved, self._longest_step
        if 0 < jump * longest < moved and moved > _least_jump(self.space):
            self._interrupt()
            item = Item(SAMPLE, item.t, 0.0, 0.0, item.player)
        else:
            self._longest_step = moved if moved > longest else longest * STEP_DECAY
        copy(sample, self._previous)
        self._has_previous, self._kept, self._last_step = True, item.t, item.moved
        self._backlog.append(item, sample)

    def _interrupt(self) -> None:
        if self._has_previous:
            self._mark(BREAK)
        self._has_previous, self._in_doubt, self._longest_step = False, False, 0.0

    def _mark(self, kind: int) -> None:
        self._backlog.append(
            Item(kind, self._kept, 0.0, 0.0, Player(0.0, False)), self._previous[:0]
        )


def _least_jump(space: Space) -> float:
    """The shortest step that can be a jump, from the body's size.

    A still body's steps are tiny, so without this the first step of a quick move would be one.
    """
    return space.size * math.sqrt(space.device.dimensions / 3) / 2
