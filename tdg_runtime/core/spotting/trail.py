"""The recent path of one stream: filtered, thinned to real steps, and kept in a ring buffer."""

import math

from tdg_runtime.core.filtering.pitch_pipe import PitchPipe
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player, Space, as_recorded
from tdg_runtime.core.geometry.vectors import TINY, copy, distance
from tdg_runtime.core.interface import SHORTEST, Config
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.spotting.heading_tracker import HeadingTracker

CAPACITY = 2048  # points: 15 seconds at the highest rate that `Intake` passes; a power of two
MASK = CAPACITY - 1
# Each step is at least as long as the hand usually moves in this many seconds. With tiny steps,
# Machete could skip a column almost for free. Higher loses the detail of small gestures.
STRIDE_TIME = 0.016
MOST_STRIDE_SAMPLES = 4.0  # cap on that length, in the usual distance between two samples
PACE_MEMORY = 64  # samples over which the hand's usual speed is averaged
LONGEST_INTERVAL = 0.1  # seconds; a longer gap between samples is a pause, and counts as only this
# Seconds that `arc_at` lets one step take; any more time was a rest before it.
SLOWEST_FRAME = 0.035
# Seconds without a step that end all matches, so no gesture can pause for longer.
LONGEST_REST = 2.0
# A gesture must be longer than this many dead zones. Lower lets drift pass; higher misses small gestures.
FEWEST_DEAD_ZONES = 4
BURSTS = 3  # rests that are remembered, so a gesture may pause twice and still be scored whole


class Trail:
    path: Path
    """The path since the last break. Its indices only count up."""
    filter: PitchPipe
    player: Player
    dead_zone: float = 0.0
    """How far the hand must move to make a step."""
    bursts: Ints
    """The last few indices at which movement resumed after a rest, the oldest first."""
    _all_bursts: Ints
    _least_size: float
    _space: Space
    _heading_tracker: HeadingTracker
    _steered: bool
    _times: Vector
    _samples: Matrix
    _usual_distance: float = 0.0
    _usual_duration: float = 0.0

    def __init__(self, owner: Owner, space: Space, config: Config) -> None:
        self.path = Path(self, CAPACITY, space.axes)
        self.path.mask = MASK
        self.filter = PitchPipe(self, space.axes, config.filter, config.smoothing, False)
        self._space, self._heading_tracker = space, HeadingTracker(self, space)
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
        """Take a sample, with its distance and seconds from the previous one. True if it made a step."""
        path, point = self.path, sample
        fresh = path.count == 0
        if self._steered:
            self._heading_tracker.follow(sample, self.player, fresh, duration)
            point = self._heading_tracker.point
        self.filter.update(point)
        # How far noise alone moves a point.
        jitter = self.filter.noise * (math.sqrt(2 * len(point)) + 2)
        self._usual_distance += (moved - self._usual_distance) / PACE_MEMORY
        self._usual_duration += (
            min(duration, LONGEST_INTERVAL) - self._usual_duration
        ) / PACE_MEMORY
        stride = self._usual_distance * min(
            STRIDE_TIME / max(self._usual_duration, 1e-9), MOST_STRIDE_SAMPLES
        )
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
        """The unfiltered point for the sample that was just given to `extend`."""
        return self._heading_tracker.point if self._steered else sample

    def note_burst(self) -> None:
        """Record that the last step came after a rest."""
        bursts = self._all_bursts
        for i in range(1, BURSTS if len(self.bursts) == BURSTS else 0):
            bursts[i - 1] = bursts[i]
        self.bursts = bursts[: min(len(self.bursts) + 1, BURSTS)]
        self.bursts[len(self.bursts) - 1] = self.path.last - 1

    def forget_bursts(self) -> None:
        self.bursts = self._all_bursts[:0]

    def long_enough(self, first: int) -> bool:
        """Whether the trail still holds index `first`, and the path since then is longer than drift."""
        path = self.path
        return first >= path.first and path.length - path.arc(first) > self.shortest

    def time(self, index: int) -> float:
        return self._times[index & MASK]

    def sample(self, index: int) -> Vector:
        """The raw sample at an index of the path."""
        return self._samples[index & MASK]

    def arc_at(self, t: float) -> float:
        """The arc reached at time `t`. A step after a rest is assumed to take only the last SLOWEST_FRAME."""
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
