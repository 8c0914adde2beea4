"""Finds swipes on a surface, in continuous input.

Any movement has straight stretches, so only a flick counts: a short burst that is fast compared
with this hand's usual speed, with a moment of calm before and after it.
"""

import math

from tdg_runtime.core.geometry.vectors import copy, distance
from tdg_runtime.core.machine import Matrix, Owner, Vector, new, width
from tdg_runtime.core.matching.clicks import longest_click
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.trail import Trail

INSTANT = 0.04  # seconds over which speed is measured; lower is noisier, higher flattens the peak
TICK = 0.01  # seconds between the speeds that are tested to find a burst's ends
FADED = 0.3  # a burst begins and ends where its speed falls to this share of its peak
# Each end is then extended by this share of its duration, for speeding up and slowing down.
TAIL = 0.25
LONGEST = 0.6  # seconds; a longer burst is no flick
# Seconds before and after a flick in which the hand must be calm. Higher misses flicks in quick
# succession, and delays the event; lower fires more on ordinary movement.
CALM_SECONDS = 0.065
RECENT = 256  # samples kept: two seconds at the highest rate that `Intake` passes
MEMORY = 10.0  # seconds over which the hand's usual speed is averaged, rests included
# A burst's vigour is its speed over the hand's usual speed, and a more vigorous one needs less
# calm: the speed around it may be up to CALM * vigour ** VIGOUR_POWER times its own. Higher values
# find more flicks, and more false ones. Chosen on half of `mouse`.
CALM, VIGOUR_POWER = 0.008, 0.9
LEAST_VIGOUR = 1.2  # a burst with less is ordinary movement
MOST_VIGOUR = 12.0  # a cap, so that even the fastest burst needs some calm
# A flick must cover as much as the hand usually does in this many seconds. Lower lets twitches pass.
LEAST_REACH = 0.24


class Flicks:
    """Call `follow` for each sample, `stepped` for each step of the trail, and `decide` when `due`."""

    due: float = math.inf
    _vocabulary: Vocabulary
    _trail: Trail
    _times: Vector
    _points: Matrix
    _count: int = 0
    """Samples written so far to the ring buffers `_times` and `_points`."""
    _peak: float = 0.0
    _peak_time: float = 0.0
    _usual: float = 0.0
    """The hand's usual speed, as it was before the current burst."""
    _travel: float = 0.0
    _seconds: float = 0.0
    """`_travel` and `_seconds` are sums that decay over MEMORY. Their ratio is the usual speed."""
    _latest: float = math.inf

    def __init__(self, owner: Owner, vocabulary: Vocabulary, trail: Trail) -> None:
        self._vocabulary = vocabulary
        self._trail, self._times = trail, new(self, Vector, RECENT)
        self._points = new(self, Matrix, RECENT, width(trail.path.points))

    def reset(self) -> None:
        self._travel = self._seconds = 0.0
        self._latest = math.inf

    def follow(self, point: Vector, t: float, fresh: bool) -> None:
        self._count = 0 if fresh else self._count
        self._times[self._count % RECENT] = t
        copy(point, self._points[self._count % RECENT])
        self._count += 1

    def stepped(self, t: float) -> None:
        path, speed = self._trail.path, self._speed(t - INSTANT / 2)
        passed = min(max(t - self._latest, 0.0), MEMORY / 2)
        self._travel *= 1 - passed / MEMORY
        self._seconds += passed * (1 - self._seconds / MEMORY)
        if speed > self._peak or t - self._peak_time > LONGEST:
            if self._peak < FADED * speed:
                self._usual = self._travel / self._seconds if self._seconds > LONGEST else 0.0
            self._peak, self._peak_time = speed, t - INSTANT / 2
        self._travel, self._latest = self._travel + path.length - path.arc(path.last - 1), t
        if speed >= FADED * self._peak:
            self.due = t + 2 * TAIL * (t - self._peak_time) + CALM_SECONDS

    def decide(self) -> tuple[float, float]:
        """The arcs at which the last burst began and ended. They are equal if it was no flick."""
        trail, began, ended = self._trail, self._faded(-TICK), self._faded(TICK)
        self.due, self._peak = math.inf, 0.0
        if not 0 < ended - began < LONGEST:
            return 0.0, 0.0
        speed = (trail.arc_at(ended) - trail.arc_at(began)) / (ended - began)
        vigour = min(speed / self._usual, MOST_VIGOUR) if self._usual else MOST_VIGOUR
        began, ended = began - TAIL * (ended - began), ended + TAIL * (ended - began)
        start, end = trail.arc_at(began), trail.arc_at(ended)
        around = max(
            self._moved(began - CALM_SECONDS, began), self._moved(ended, ended + CALM_SECONDS)
        )
        calm = around / CALM_SECONDS <= speed * CALM * math.pow(vigour, VIGOUR_POWER)
        large = end - start > max(max(trail.shortest, self._slip()), LEAST_REACH * self._usual)
        return (start, end) if calm and large and vigour >= LEAST_VIGOUR else (0.0, 0.0)

    def _slip(self) -> float:
        """How far a click may move the pointer, or 0 if `min_size` is set and applies instead."""
        if self._vocabulary.config.min_size:
            return 0.0
        recent = self._points[: min(self._count, RECENT)]
        return longest_click(recent, self._vocabulary.shortest_example, True)

    def _moved(self, since: float, until: float) -> float:
        """The distance between the raw samples at two times. The trail drops movement this small."""
        return distance(self._point_at(since), self._point_at(until))

    def _point_at(self, t: float) -> Vector:
        index = self._count - 1
        while index > max(self._count - RECENT, 0) and self._times[index % RECENT] > t:
            index -= 1
        return self._points[index % RECENT]

    def _faded(self, tick: float) -> float:
        """The time at which the speed falls to FADED: before the peak if `tick` is negative, else after."""
        for ticks in range(int(LONGEST / TICK) + 1):
            if self._speed(self._peak_time + ticks * tick) <= FADED * self._peak:
                return self._peak_time + ticks * tick
        return self._peak_time + math.copysign(LONGEST, tick)

    def _speed(self, t: float) -> float:
        return (self._trail.arc_at(t + INSTANT / 2) - self._trail.arc_at(t - INSTANT / 2)) / INSTANT
