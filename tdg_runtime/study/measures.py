"""How a set of 2D strokes of one gesture varies (Taranta 2020, 12.2, after Vatavu et al. 2013).

A stroke is an `Example`. Strokes are resampled to evenly spaced points, held as complex numbers.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError
from tdg_runtime.packs.examples import Example

POINTS = 32
# Speed is measured over at least this share of a stroke's duration. From point to point it depends on
# the frame rate: on real strokes, its variability read up to 10% lower at 30 frames a second than at 60.
SPEED_WINDOW = 1 / 8
Plane = np.typing.NDArray[np.complex128]


class Relative(NamedTuple):
    """Each stroke against the task axis, averaged over the strokes. Angles are in radians."""

    shape_error: float
    shape_variability: float
    length_error: float
    size_error: float
    bending_error: float
    bending_variability: float
    time_error: float
    time_variability: float
    speed_error: float
    speed_variability: float

    @property
    def geometric_mean(self) -> float:
        return float(np.prod(np.power(self, 1 / len(self))))


class Global(NamedTuple):
    """Means, in the strokes' own units."""

    area: float
    length: float
    duration: float
    angle_variance: float
    """Of the direction from a stroke's centroid to its first point, in square degrees."""


def relative_measures(
    strokes: Sequence[Example], axis: Example | None = None, *, scaled: bool = True
) -> Relative:
    """The task axis is the strokes' centroid unless given. Where a stroke lies does not count.

    With `scaled`, places are in deviations along the strokes' wider axis and times in deviations of
    all their times, so that different screens and paces can be compared.
    """
    return Relative(*np.mean(relative_of_each(strokes, axis, scaled=scaled), axis=0).tolist())


def relative_of_each(
    strokes: Sequence[Example], axis: Example | None = None, *, scaled: bool = True
) -> list[Relative]:
    places, times = _stacked(strokes)
    ideal_places, ideal_times = (
        _stacked([axis]) if axis else (places.mean(axis=0)[None], times.mean(axis=0)[None])
    )
    size = max(places.real.std(), places.imag.std()) if scaled else 1
    pace = (times.std() or 1) if scaled else 1
    own = _profile(places / size, times / pace)
    ideal = _profile(ideal_places / size, ideal_times / pace)
    place, step, area, turn, time, speed = (abs(a - b) for a, b in zip(own, ideal, strict=True))
    turn = np.minimum(turn, 2 * np.pi - turn)

    def spread(errors: np.ndarray) -> Floats:
        return np.asarray(errors.std(axis=1, ddof=1))

    each = (
        place.mean(axis=1),
        spread(place),
        step.sum(axis=1),
        area,
        turn.mean(axis=1),
        spread(turn),
        time[:, -1],
        spread(time),
        speed.mean(axis=1),
        spread(speed),
    )
    return [Relative(*row) for row in np.transpose(each).tolist()]


def global_measures(strokes: Sequence[Example]) -> Global:
    return Global(*np.mean(global_of_each(strokes), axis=0).tolist())


def global_of_each(strokes: Sequence[Example]) -> list[Global]:
    """A stroke's `angle_variance` is its own part of the set's, so that their mean is the variance."""
    places, times = _stacked(strokes)
    bearings = np.exp(1j * np.angle(places[:, 0]))
    offsets = np.angle(bearings * bearings.sum().conjugate(), deg=True)  # so that 179 is near -179
    areas = [np.ptp(each.points, axis=0).prod() for each in strokes]
    lengths = [
        sum(np.hypot(*np.diff(part, axis=0).T).sum() for part in each.strokes) for each in strokes
    ]
    variances = (offsets - offsets.mean()) ** 2 * len(strokes) / max(len(strokes) - 1, 1)
    return [Global(*row) for row in np.c_[areas, lengths, times[:, -1], variances].tolist()]


def coverage(strokes: Sequence[Example], others: Sequence[Example] | None = None) -> float:
    """The modified Hausdorff distance between two sets (eq. 12.2), or within one.

    Two strokes are as far apart as the mean squared distance between their points, from 0 to 2,
    once they have unit radius and are turned to fit best. Within a set, none is its own neighbour.
    """
    if others is None:
        return float(nearest_others(strokes).mean())
    apart = _apart(strokes, others)
    return float(max(apart.min(axis=0).mean(), apart.min(axis=1).mean()))


def nearest_others(strokes: Sequence[Example]) -> Floats:
    """How far each stroke is from the nearest of the rest."""
    if len(strokes) < 2:
        raise InputError("Coverage within a set needs at least two strokes.")
    apart = _apart(strokes, strokes)
    np.fill_diagonal(apart, np.inf)
    return np.asarray(apart.min(axis=1))


def _apart(strokes: Sequence[Example], others: Sequence[Example]) -> Floats:
    a, b = (_stacked(each)[0] for each in (strokes, others))
    a, b = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (a, b))
    return np.asarray((2 - 2 * abs(a @ b.conj().T)).clip(0))


@lru_cache(maxsize=4096)
def resampled(stroke: Example) -> tuple[Plane, Floats]:
    """Evenly spaced places about their centroid, and the time of each from the first."""
    points, clock = stroke.points, stroke.clock
    if points.shape[1] != 2 or not np.ptp(points, axis=0).any():
        raise InputError("These measures are for 2D strokes that move.")
    places = points @ (1, 1j)
    arcs = np.r_[0, abs(np.diff(places)).cumsum()]
    # The samples of one frame share a time, and are spread back over that frame.
    stamped = np.flatnonzero(np.r_[True, clock[2:] > clock[1:-1], True])
    along = np.linspace(0, arcs[-1], POINTS)
    times = np.interp(along, arcs[stamped], clock[stamped])
    even = np.interp(along, arcs, places)
    return even - even.mean(), times - times[0]


def _stacked(strokes: Sequence[Example]) -> tuple[Plane, Floats]:
    if not len(strokes):
        raise InputError("There are no strokes to measure.")
    places, times = zip(*map(resampled, strokes), strict=True)
    return np.array(places), np.array(times)


def _profile(places: Plane, times: Floats) -> tuple[np.ndarray, ...]:
    """The places, step lengths, box area, turning angles, times and speeds of each stroke."""
    steps = np.diff(places)
    lengths = abs(steps)
    arcs = np.c_[np.zeros(len(places)), lengths.cumsum(axis=1)]
    speeds = np.array([_speeds(*each) for each in zip(arcs, times, strict=True)])
    area = np.ptp(places.real, axis=1) * np.ptp(places.imag, axis=1)
    return places, lengths, area, np.angle(steps[:, 1:] * steps[:, :-1].conj()), times, speeds


def _speeds(arcs: Floats, times: Floats) -> Floats:
    """At each inner point, from the point before to the one after, or over the window if that is longer."""
    window = SPEED_WINDOW * times[-1]
    starts = np.minimum(times[:-2], times[1:-1] - window / 2).clip(0)
    ends = np.maximum(times[2:], times[1:-1] + window / 2).clip(max=times[-1])
    # Several points may share the first frame's time.
    travelled = np.interp(ends, times, arcs) - np.interp(starts, times, arcs) * (starts > 0)
    return np.asarray(travelled / np.where(ends > starts, ends - starts, np.inf))
