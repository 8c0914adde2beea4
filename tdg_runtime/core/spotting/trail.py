"""The recent path of one stream: filtered, thinned to real steps, and kept in a ring buffer."""

import math

from tdg_runtime.core.filtering.pitch_pipe import PitchPipe
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player, Space, as_recorded
from tdg_runtime.core.geometry.vectors import TINY, copy, distance
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix, Owner, Vector, new
from tdg_runtime.core.spotting.steering import Steering

CAPACITY = 2048  # 15 seconds of movement at the highest rate that is kept
MASK = CAPACITY - 1
# Machete skips a column for the price of one step, so steps must not become tiny: each is at
# least as long as the hand usually goes in this many seconds.
STRIDE_TIME = 0.016
PACE_MEMORY = 64  # samples
LONGEST_INTERVAL = 0.1  # more time between samples is a pause, and says nothing of the pace


class Trail:
    path: Path
    """Its indices count up for ever, and it has no break in it."""
    filter: PitchPipe
    player: Player
    dead_zone: float = 0.0
    """How far the hand must move to make a step."""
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
        self.reset()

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

    def time(self, index: int) -> float:
        return self._times[index & MASK]

    def sample(self, index: int) -> Vector:
        """As the device gave it."""
        return self._samples[index & MASK]

    def time_at(self, arc: float) -> float:
        index = self.path.locate(arc)
        start, end = self.path.arc(index), self.path.arc(index + 1)
        share = (arc - start) / max(end - start, TINY)
        return self.time(index) + share * (self.time(index + 1) - self.time(index))
