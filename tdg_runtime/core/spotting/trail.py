"""The recent path of one stream: filtered, thinned to real steps, and kept in a ring buffer."""

import math

from tdg_runtime.core.filtering.pitch_pipe import PitchPipe
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player, Space, as_recorded
from tdg_runtime.core.geometry.vectors import TINY, copy, distance
from tdg_runtime.core.interface import SHORTEST, Config
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.spotting.steering import Steering

CAPACITY = 2048  # 15 seconds of movement at the highest rate that is kept
MASK = CAPACITY - 1
# Machete skips a column for the price of one step, so steps must not become tiny: each is at
# least as long as the hand usually goes in this many seconds.
STRIDE_TIME = 0.016
PACE_MEMORY = 64  # samples
LONGEST_INTERVAL = 0.1  # more time between samples is a pause, and says nothing of the pace
SLOWEST_FRAME = 0.035  # seconds
LONGEST_REST = 2.0  # seconds; no gesture spans a longer one
FEWEST_DEAD_ZONES = 4  # a path no longer than this many may be drift
BURSTS = 3  # a gesture may pause twice and still be taken whole


class Trail:
    path: Path
    """Its indices count up for ever, and it has no break in it."""
    filter: PitchPipe
    player: Player
    dead_zone: float = 0.0
    """How far the hand must move to make a step."""
    bursts: Ints
    """Where it last left a rest, the oldest first."""
    _all_bursts: Ints
    _least_size: float
    _space: Space
    _steering: Steering
    _steered: bool
    _times: Vector
    _samples: Matrix
    _usual_distance: float = 0.0
    _usual_duration: float = 0.0

    def __init__(self, owner: Owner, space: Space, config: Config) -> None:
        self.path = Path(self, CAPACITY, space.axes)
        self.path.mask = MASK
        self.filter = PitchPipe(self, space.axes, config.filter, config.smoothing, False)
        self._space, self._steering = space, Steering(self, space)
        self._times, self._samples = (
            new(self, Vector, CAPACITY),
            new(self, Matrix, CAPACITY, config.dimensions),
        )
        self._all_bursts, self._least_size = new(self, Ints, BURSTS), max(config.min_size, SHORTEST)
        self.forget_bursts()
        self.reset()

    @property
    def shortest(self) -> float:
        """A stretch must be longer than this to be a gesture."""
        return max(FEWEST_DEAD_ZONES * self.dead_zone, self._least_size)

    def reset(self) -> None:
        """Forget what is known of the device and the player."""
        self.filter.reset()
        self._usual_distance = self._usual_duration = self.dead_zone = 0.0
        self.player, self._steered = Player(0.0, False), not self._space.plain

    def breaks_for(self, player: Player) -> bool:
        """Whether the points would jump if the player became this one."""
        return player.mirrored != self.player.mirrored or not (self._steered or as_recorded(player))

    def orient(self, player: Player) -> None:
        self.player, self._steered = player, self._steered or not as_recorded(player)

    def interrupt(self) -> None:
        self.filter.interrupt()
        self.path.first = self.path.last + 1

    def extend(self, sample: Vector, t: float, moved: float, duration: float) -> bool:
        """Take a sample that is `moved` and `duration` from the last. True if it made a step."""
        path, point = self.path, sample
        fresh = path.count == 0
        if self._steered:
            self._steering.follow(sample, self.player, fresh, duration)
            point = self._steering.point
        self.filter.update(point)
        jitter = self.filter.noise * (math.sqrt(2 * len(point)) + 2)  # between two still samples
        self._usual_distance += (moved - self._usual_distance) / PACE_MEMORY
        self._usual_duration += (
            min(duration, LONGEST_INTERVAL) - self._usual_duration
        ) / PACE_MEMORY
        stride = self._usual_distance * min(STRIDE_TIME / max(self._usual_duration, 1e-9), 4.0)
        self.dead_zone = max(jitter, stride)

        arc = 0.0
        if not fresh:
            step = distance(self.filter.smoothed, path.point(path.last))
            if not step > max(self.dead_zone, path.length * 1e-12):
                return False
            arc = path.length + step
        path.last += 1
        path.first = max(path.first, path.last - MASK)
        slot = path.last & MASK
        path.arcs[slot], self._times[slot] = arc, t
        copy(self.filter.smoothed, path.points[slot])
        copy(sample, self._samples[slot])
        return not fresh

    def unfiltered(self, sample: Vector) -> Vector:
        """The point that `extend` has just made of it."""
        return self._steering.point if self._steered else sample

    def note_burst(self) -> None:
        """The last step came after a rest."""
        bursts = self._all_bursts
        for i in range(1, BURSTS if len(self.bursts) == BURSTS else 0):
            bursts[i - 1] = bursts[i]
        self.bursts = bursts[: min(len(self.bursts) + 1, BURSTS)]
        self.bursts[len(self.bursts) - 1] = self.path.last - 1

    def forget_bursts(self) -> None:
        self.bursts = self._all_bursts[:0]

    def long_enough(self, first: int) -> bool:
        """Whether the path from that index on is held, and is more than drift."""
        path = self.path
        return first >= path.first and path.length - path.arc(first) > self.shortest

    def time(self, index: int) -> float:
        return self._times[index & MASK]

    def sample(self, index: int) -> Vector:
        """As the device gave it."""
        return self._samples[index & MASK]

    def arc_at(self, t: float) -> float:
        """A step that follows a rest is taken to be made in its last moment."""
        path = self.path
        first, last = path.first, path.last
        if not self.time(first) < t < self.time(last):
            return path.arc(first if t <= self.time(first) else last)
        while last - first > 1:
            middle = (first + last) >> 1
            first, last = (middle, last) if self.time(middle) <= t else (first, middle)
        seconds = min(self.time(last) - self.time(first), SLOWEST_FRAME)
        return path.arc(last) - (path.arc(last) - path.arc(first)) * min(
            (self.time(last) - t) / seconds, 1.0
        )

    def time_at(self, arc: float) -> float:
        index = self.path.locate(arc)
        start, end = self.path.arc(index), self.path.arc(index + 1)
        share = (arc - start) / max(end - start, TINY)
        return self.time(index) + share * (self.time(index + 1) - self.time(index))
