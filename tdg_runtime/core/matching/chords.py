"""Gestures of several fingers at once, such as a pinch or a twist.

The fingers' movement becomes one path with four axes: their centre's x and y, their spread about
it, and their rotation about it. So it does not matter where each finger lands.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.ink import stroke_span
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import PLACE, Space
from tdg_runtime.core.geometry.vectors import TINY, centre_and_radius, clamp, copy_rows, diagonal
from tdg_runtime.core.lanes import FAR
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.bank import Bank, Method

MOST_FINGERS = 5
# The worst accepted score: that of paths whose directions differ by about 40 degrees.
THRESHOLD = 0.4
MOMENTS = 24  # evenly spaced times at which the fingers are sampled
# Steps under this share of the path's reach are dropped, since fingers that are reported in turn
# make it zigzag. Higher loses real detail.
JITTER = 0.15
# Weight of the centre's movement, where spread and rotation have 1. It is lower because the centre
# also moves in a pinch or a twist that keeps one finger still.
CENTRE_WEIGHT = 0.4
MEETING = 0.05  # two strokes touch if they come within this share of the drawing's diagonal
# Strokes that meet at an angle whose sine is under this may be one finger following another, so
# they do not count as touching.
PARALLEL = 0.4
X, Y, SPREAD, TURN = range(4)
# Fingers spread over this many times as wide as the example's are taken for two players'. Lower
# rejects large hands.
WIDEST = 2.2
# Two players seldom land within this many seconds of each other, so such fingers may be wider apart.
AS_ONE_HAND, WIDEST_AS_ONE = 0.08, 4.0
# Over this many times as wide, the input and the example must be in different units, so WIDEST does
# not apply.
OTHER_UNIT = 20.0
# Stiffness is the fingers' smallest radius over the length of their path. It may be up to this many
# times the example's, which rejects fingers that are far apart and barely move.
STIFFEST = 4.0
LEAST_STIFFNESS = 0.75  # floor on the example's, which is 0 if its fingers meet


def made_at_once(times: Vector, points: Matrix, breaks: Ints) -> bool:
    """Whether every stroke began before any ended. A finger that keeps still may have one sample.

    Strokes drawn in turn also look simultaneous if the clock restarted for each. So strokes that
    all start at the same time are refused if they touch or cross.
    """
    first_start, last_start, first_end = math.inf, -math.inf, math.inf
    for stroke in range(len(breaks) + 1):
        start, stop = stroke_span(breaks, len(times), stroke)
        first_start, last_start = min(first_start, times[start]), max(last_start, times[start])
        first_end = min(first_end, times[stop - 1]) if times[stop - 1] > times[start] else first_end
    if not (0 < len(breaks) < MOST_FINGERS and 0 < first_end - last_start < math.inf):
        return False
    near = MEETING * diagonal(points)
    for a in range(len(breaks) + 1 if first_start == last_start else 0):
        for b in range(len(breaks) + 1):
            a_start, a_stop = stroke_span(breaks, len(points), a)
            b_start, b_stop = stroke_span(breaks, len(points), b)
            if a != b and _meet(points[a_start:a_stop], points[b_start:b_stop], near):
                return False
    return True


def _meet(a: Matrix, b: Matrix, near: float) -> bool:
    """Whether the straight lines between each stroke's ends touch at an angle, as in an X or a T."""
    ax, ay = a[len(a) - 1][X] - a[0][X], a[len(a) - 1][Y] - a[0][Y]
    bx, by = b[len(b) - 1][X] - b[0][X], b[len(b) - 1][Y] - b[0][Y]
    a_length, b_length, across = math.hypot(ax, ay), math.hypot(bx, by), ax * by - ay * bx
    if not abs(across) > PARALLEL * a_length * b_length:
        return False
    dx, dy = b[0][X] - a[0][X], b[0][Y] - a[0][Y]
    along_a, along_b = (dx * by - dy * bx) / across, (dx * ay - dy * ax) / across
    return (abs(along_a - 0.5) - 0.5) * a_length < near and (
        abs(along_b - 0.5) - 0.5
    ) * b_length < near


class Chords:
    """`describe` some strokes, and then `put` them as a template or ask for each one's `score`."""

    count: int = 0
    templates: Ints
    """For each chord, its template in the vocabulary."""
    _bank: Bank
    _path: Path
    _places: Matrix
    _before: Matrix
    _centre: Vector
    _facts: Matrix
    """A row for each chord, and a last one for the query: finger count, widest radius and stiffness."""
    _widest: float = 0.0
    """How many times as wide as an example the query may be."""

    def __init__(self, owner: Owner, capacity: int) -> None:
        space = Space(self, Device(self, tdg.DEVICE_GENERIC, TURN + 1))
        space.add_vector(PLACE, 0, 0)
        self._bank = Bank(
            self, space, Method(12, 1.0, 0.3, 0.0, True, 0.25, False, 0.0), capacity, False
        )
        self.templates, self._facts = new(self, Ints, capacity), new(self, Matrix, capacity + 1, 3)
        self._path, self._centre = Path(self, MOMENTS, TURN + 1), new(self, Vector, 2)
        self._places = new(self, Matrix, MOST_FINGERS, 2)
        self._before = new(self, Matrix, MOST_FINGERS, 2)

    def describe(self, times: Vector, points: Matrix, breaks: Ints) -> None:
        """`times` may be empty, and then all the strokes take equally long."""
        fingers, facts, path = len(breaks) + 1, self._facts[len(self.templates)], self._path
        facts[0] = 0
        if not 1 < fingers <= MOST_FINGERS:
            return
        self._widest = WIDEST_AS_ONE if _landing_gap(times, breaks) <= AS_ONE_HAND else WIDEST
        widest, narrowest, turn = 0.0, math.inf, 0.0
        for moment in range(MOMENTS):
            radius = self._place_fingers(times, points, breaks, moment / (MOMENTS - 1))
            turn += self._turned(fingers) * radius if moment else 0.0
            point = path.points[moment]
            point[X], point[Y] = self._centre[X] * CENTRE_WEIGHT, self._centre[Y] * CENTRE_WEIGHT
            point[SPREAD], point[TURN] = radius, turn
            widest, narrowest = max(widest, radius), min(narrowest, radius)
            copy_rows(self._places, self._before)
        path.trace(path.points[:MOMENTS], JITTER)
        if path.count > 1 and path.length > tdg.SHORTEST:
            self._bank.query.describe(path)
            facts[0], facts[1], facts[2] = fingers, widest, narrowest / path.length

    def put(self, template: int) -> None:
        self._bank.put(self.count, self._bank.query)
        for fact in range(3):
            self._facts[self.count][fact] = self._facts[len(self.templates)][fact]
        self.templates[self.count], self.count = template, self.count + 1

    def score_all(self) -> None:
        self._bank.score_all(self._bank.query, 0, self.count)

    def score(self, chord: int) -> float:
        own, query = self._facts[chord], self._facts[len(self.templates)]
        one_hand = not self._widest * own[1] < query[1] < OTHER_UNIT * own[1]
        fits = (
            0 < query[0] == own[0]
            and one_hand
            and query[2] < STIFFEST * max(own[2], LEAST_STIFFNESS)
        )
        return self._bank.score(chord) if fits else FAR

    def _place_fingers(self, times: Vector, points: Matrix, breaks: Ints, share: float) -> float:
        """Set `_places` to the fingers' offsets from their centre, at `share` of the whole time.

        Returns their root mean square distance from the centre.
        """
        places, began, ended = self._places[: len(breaks) + 1], math.inf, -math.inf
        for finger in range(len(places) if len(times) else 0):
            start, stop = stroke_span(breaks, len(points), finger)
            began, ended = min(began, times[start]), max(ended, times[stop - 1])
        for finger in range(len(places)):
            start, stop = stroke_span(breaks, len(points), finger)
            index = share * (stop - start - 1)
            if ended > began:
                index = _index_at(times[start:stop], began + share * (ended - began))
            a, b = points[start + int(index)], points[min(start + int(index) + 1, stop - 1)]
            for axis in range(2):
                places[finger][axis] = a[axis] + index % 1 * (b[axis] - a[axis])
        radius = centre_and_radius(places, self._centre)
        for finger in range(len(places)):
            for axis in range(2):
                places[finger][axis] -= self._centre[axis]
        return radius

    def _turned(self, fingers: int) -> float:
        """Radians by which the fingers have rotated since the previous moment."""
        along = across = 0.0
        for finger in range(fingers):
            a, b = self._before[finger], self._places[finger]
            along, across = along + a[X] * b[X] + a[Y] * b[Y], across + a[X] * b[Y] - a[Y] * b[X]
        return math.atan2(across, along)


def _landing_gap(times: Vector, breaks: Ints) -> float:
    """Seconds from the first finger's landing to the last one's."""
    if not len(times):
        return 0.0
    first = last = times[0]
    for i in range(len(breaks)):
        first, last = min(first, times[breaks[i]]), max(last, times[breaks[i]])
    return last - first


def _index_at(times: Vector, t: float) -> float:
    """The fractional index at which time `t` falls."""
    low, high = 0, len(times) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if times[middle] <= t else (low, middle)
    return low + (high - low) * clamp(
        (t - times[low]) / max(times[high] - times[low], TINY), 0.0, 1.0
    )
