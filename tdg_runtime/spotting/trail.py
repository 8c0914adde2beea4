"""The recent path of one stream: filtered, thinned to real steps, and kept in a ring buffer."""

import math
import struct
from functools import partial

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.compiled import kernel
from tdg_runtime.filtering.pitch_pipe import PitchPipe, listen
from tdg_runtime.matching.templates import Query
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.space.kernels import HEADING, MIRRORED, steer
from tdg_runtime.space.space import Player
from tdg_runtime.trajectory import locate

CAPACITY = 2048  # 15 seconds of movement at the highest rate that is kept
MASK = CAPACITY - 1
# Machete skips a column for the price of one step, so steps must not become tiny: each is at
# least as long as the hand usually goes in this many seconds.
STRIDE_TIME = 0.016
PACE_MEMORY = 64  # samples
LONGEST_INTERVAL = 0.1  # more time between samples is a pause, and says nothing of the pace
_DISTANCE, _DURATION, _DEAD_ZONE = range(3)


class Trail:
    """Indices count up for ever. Those from `oldest` to `newest` are one unbroken path."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        space, settings = vocabulary.space, vocabulary.settings
        axes = space.axes
        self._filter = PitchPipe(axes, settings.smoothing, settings.filter)
        self.smoothed = self._filter.smoothed
        self._sample = np.zeros(space.dimensions)
        self._point = np.zeros(axes)
        self._samples = np.full((CAPACITY, space.dimensions), 0.0)
        self._player = np.zeros(3)
        self._pace = np.zeros(3)
        self.points = np.full((CAPACITY, axes), 0.0)
        self.arcs = np.full(CAPACITY, 0.0)
        self.times = [0.0] * CAPACITY
        self.first, self.newest = 0, -1
        # These run for every sample, so their arguments are bound once.
        self._write = partial(struct.Struct(f"{space.dimensions}d").pack_into, self._sample.data, 0)
        self._steer = partial(
            steer, self._sample[None], space.plan, space.gains, space.compass, self._player,
            np.zeros((1, axes)), np.zeros((1, axes)), self._point[None],
        )  # fmt: skip
        self._follow = partial(
            follow, *self._filter.buffers, self._point, self._sample,
            self._samples, self.points, self.arcs, self._pace,
        )  # fmt: skip
        self._steered = not space.plain
        self._steer(True, 0.0)  # compiles it
        self.player = Player()

    @property
    def oldest(self) -> int:
        return max(self.first, self.newest - MASK)

    @property
    def dead_zone(self) -> float:
        """How far the hand must move to make a step."""
        return self._pace.item(_DEAD_ZONE)

    def reset(self) -> None:
        self._filter.reset()
        self._pace[:] = 0

    def orient(self, player: Player) -> None:
        self.player = player
        self._player[HEADING], self._player[MIRRORED] = player
        self._steered = self._steered or any(player)

    def breaks_for(self, player: Player) -> bool:
        return player.mirrored != self.player.mirrored or (any(player) and not self._steered)

    def interrupt(self) -> None:
        self._filter.interrupt()
        self.first = self.newest + 1

    def extend(self, values: tuple[float, ...], t: float, distance: float, duration: float) -> bool:
        """Take a sample that is `distance` and `duration` from the last. True if it made a step."""
        self._write(*values)
        index = self.newest + 1
        fresh = index == self.first
        if self._steered:
            self._steer(fresh, duration)
        if not self._follow(index, fresh, self._steered, distance, duration):
            return False
        self.newest = index
        self.times[index & MASK] = t
        return not fresh

    def arc(self, index: int) -> float:
        arc: float = self.arcs.item(index & MASK)
        return arc

    def time(self, index: int) -> float:
        return self.times[index & MASK]

    def index_at(self, arc: float) -> int:
        """The index at which the step that holds `arc` begins."""
        return locate(self.arcs, MASK, self.oldest, self.newest, arc)

    def time_at(self, arc: float) -> float:
        index = self.index_at(arc)
        share = (arc - self.arc(index)) / (self.arc(index + 1) - self.arc(index))
        return self.time(index) + share * (self.time(index + 1) - self.time(index))

    def describe(self, start: float, end: float, query: Query) -> None:
        query.set_span(self.points, self.arcs, MASK, self.oldest, self.newest, start, end)

    def between(self, first: int, last: int) -> tuple[Floats, Floats]:
        """Copies of the times and the raw samples from one index to another."""
        start = first & MASK
        stop = start + last - first + 1
        tail, head = slice(start, stop), slice(max(stop - CAPACITY, 0))
        times = np.array(self.times[tail] + self.times[head])
        return times, np.concatenate((self._samples[tail], self._samples[head]))


@kernel
def follow(
    states: np.typing.NDArray[np.void], window: Floats, spectrum: np.typing.NDArray[np.complex128],
    smoothed: Floats, point: Floats, sample: Floats,
    samples: Floats, points: Floats, arcs: Floats, pace: Floats,
    index: int, fresh: bool, steered: bool, distance: float, duration: float,
) -> bool:  # fmt: skip
    if not steered:
        point = sample
    noise = listen(states, window, spectrum, smoothed, point)
    jitter = noise * (math.sqrt(2 * len(point)) + 2)  # between two samples of a still hand
    pace[_DISTANCE] += (distance - pace[_DISTANCE]) / PACE_MEMORY
    pace[_DURATION] += (min(duration, LONGEST_INTERVAL) - pace[_DURATION]) / PACE_MEMORY
    stride = pace[_DISTANCE] * min(STRIDE_TIME / max(pace[_DURATION], 1e-9), 4.0)
    pace[_DEAD_ZONE] = max(jitter, stride)

    here, before = index & MASK, (index - 1) & MASK
    arc = 0.0
    if not fresh:
        squared = 0.0
        for axis in range(len(point)):
            squared += (smoothed[axis] - points[before, axis]) ** 2
        step = math.sqrt(squared)
        if step <= max(pace[_DEAD_ZONE], arcs[before] * 1e-12):
            return False
        arc = arcs[before] + step
    arcs[here] = arc
    for axis in range(len(point)):
        points[here, axis] = smoothed[axis]
    for axis in range(len(sample)):
        samples[here, axis] = sample[axis]
    return True
