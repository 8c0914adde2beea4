"""One source's raw samples: screened as they arrive, and queued until there is time for them."""

import math
from collections import deque
from collections.abc import Iterator

from tdg_runtime.arrays import Floats
from tdg_runtime.clocks import ClockCheck
from tdg_runtime.jobs import breathe
from tdg_runtime.space.space import Player
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.spotting.model import Model
from tdg_runtime.spotting.spotter import Spotter
from tdg_runtime.spotting.trail import Trail

SHORTEST_INTERVAL = 0.0075  # samples that come faster add nothing to a hand's movement
CLOCK_RESTART = 1.0  # a timestamp that is further back than this comes from a new clock
LONGEST_SILENCE = 0.9  # no gesture spans a longer time without samples
DROPOUT = 0.2  # seconds; nor a shorter one, if tracking was lost or the hand went far in it
JUMP, JUMP_AFTER_DROPOUT = 6.0, 1.5  # times the longest recent step
STEP_DECAY = 0.99
FORGET = 60.0  # seconds without samples, after which a source starts from nothing

# Queued in place of a sample.
_BREAK, _RESET = "break", "reset"
Sample = tuple[tuple[float, ...], float, float, float]


class Source:
    def __init__(self, spotter: Spotter) -> None:
        space = spotter.model.vocabulary.space
        self.spotter, self._distance = (
            spotter,
            spotter.model.vocabulary.device.distance(space.dimensions),
        )
        # A still body's steps are tiny, and the first of a snap is no jump.
        self._least_jump = space.size * math.sqrt(space.dimensions / 3) / 2
        self.successor: Spotter | None = None
        """Takes over from `spotter` as soon as that is between two samples."""
        self.lag: float | None = 0.0
        """How far its own clock is behind the caller's, or `None` right after a sample."""
        self.queue: deque[Sample | str | Player] = deque()
        self.now = -math.inf
        """The time up to which the queue is known to be complete."""
        self.seen = -math.inf
        """The time of the last usable sample."""
        self.lost = False
        self.clock = ClockCheck()
        self._player = Player()
        self._shed = False
        self._stamp = self._kept = -math.inf
        self._previous: tuple[float, ...] | None = None
        self._longest_step = 0.0
        self.work = self._work().__next__
        """Does a small piece of work at each call. Returns True when nothing is left to do."""

    def push(self, values: tuple[float, ...], t: float) -> None:
        silence, thinned = t - self.seen, t > self._stamp
        self._stamp = t
        if -CLOCK_RESTART < silence < 0:
            t = self.seen
        elif silence < 0 or silence > LONGEST_SILENCE or (self.lost and silence > DROPOUT):
            if silence > FORGET:
                self.end()
            self.interrupt()
        self.seen, self.lost, self.lag = t, False, None

        distance = duration = 0.0
        if self._previous is not None:
            duration = t - self._kept
            if (thinned and duration < SHORTEST_INTERVAL) or values == self._previous:
                return
            distance = self._distance(values, self._previous)
            longest = self._longest_step
            if (
                0
                < longest * (JUMP_AFTER_DROPOUT if silence > DROPOUT else JUMP)
                < distance
                > self._least_jump
            ):
                self.interrupt()
                distance = duration = 0.0
            else:
                self._longest_step = distance if distance > longest else longest * STEP_DECAY
        self._previous, self._kept = values, t
        self.queue.append((values, t, distance, duration))

    def orient(self, player: Player) -> None:
        if player != self._player:
            self._player = player
            self.queue.append(player)

    def interrupt(self) -> None:
        if self._previous is not None:
            self.queue.append(_BREAK)
        self._previous, self._longest_step = None, 0.0

    def end(self) -> None:
        """From here on, behave as a new source would."""
        if self.seen > -math.inf:
            self.interrupt()
            self.queue.append(_RESET)
        self.seen = -math.inf

    def shed(self) -> bool:
        """Drop the oldest item in the queue. True if it was a sample."""
        self._shed = True
        if isinstance(item := self.queue.popleft(), Player):
            self.spotter.trail.orient(item)
        return type(item) is tuple

    def _work(self) -> Iterator[bool | None]:
        queue, spotter = self.queue, self.spotter
        while True:
            if self._shed:
                self._shed = False
                yield from spotter.interrupt()
            elif self.successor:
                old, spotter, self.successor = spotter, self.successor, None
                self.spotter = spotter
                yield from spotter.take_over(old)
            elif queue:
                item = queue.popleft()
                if isinstance(item, Player):
                    yield from spotter.orient(item)
                elif not isinstance(item, str):
                    if item[1] >= spotter.due:
                        yield from spotter.advance(item[1])
                    if rest := spotter.consume(*item):
                        yield from rest
                elif item is _BREAK:
                    yield from spotter.interrupt()
                else:
                    spotter.reset()
            elif self.now >= spotter.due:
                yield from spotter.advance(self.now)
            yield not queue and self.now < spotter.due


def spot_all(model: Model, times: Floats, points: Floats) -> list[Gesture]:
    """The gestures in a whole recording."""
    found: list[Gesture] = []
    source = Source(Spotter(model, Trail(model.vocabulary), found.append))
    for t, point in zip(times.tolist(), points, strict=True):
        source.push(tuple(point.tolist()), t)
        breathe()
    source.end()
    while not source.work():
        breathe()
    return found
