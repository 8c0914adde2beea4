"""What came of continuous play, and how well its gestures' ends were found (Taranta 2020, 7.5)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from tdg_runtime.evaluation.recordings import prompt_rows
from tdg_runtime.evaluation.scoring import outcomes
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import Truth
from tdg_runtime.packs.geometry import arcs_of
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.recording import Found, Recording, Review, Sample

GRID = 10
TIMED_SAMPLES = 3000


class Errors(NamedTuple):
    """Eq. 7.29 to 7.32. Times are in seconds, and `length` is a share of the true path."""

    start: float
    end: float
    total: float
    length: float
    latency: float


class Outcome(NamedTuple):
    kind: Literal["hit", "miss", "false"]
    gesture: str
    start: float
    end: float
    errors: Errors | None = None


@dataclass
class Stream:
    seconds: float
    outcomes: list[Outcome]
    opening: Samples
    """Its first samples, for timing."""


def read_stream(recording: Recording, review: Review, pack: GesturePack) -> Stream | None:
    samples = [
        each
        for each in recording.all(Sample)
        if each.spotted and len(each.point) == pack.dimensions
    ]
    if not samples:
        return None
    times, points = (
        np.array([each.t for each in samples]),
        np.array([each.point for each in samples]),
    )
    sources, told = np.array([each.source for each in samples], object), []
    for event, row in outcomes(recording.all(Found), list(prompt_rows(recording, review))):
        if event and row:
            first, stop = np.searchsorted(
                times, [min(row.start, event.start), max(row.end, event.t) + 1e-9]
            )
            own = first + np.flatnonzero(sources[first:stop] == event.source)
            errors = (
                _errors(Samples(times[own], points[own]), event, row, pack)
                if row.gesture in pack
                else None
            )
            told.append(Outcome("hit", event.name, event.start, event.end, errors))
        elif event:
            told.append(Outcome("false", event.name, event.start, event.end))
        elif row:
            told.append(Outcome("miss", row.gesture, row.start, row.end))
    return Stream(
        recording.records[-1].t,
        told,
        Samples(times[:TIMED_SAMPLES].copy(), points[:TIMED_SAMPLES].copy()),
    )


def length_error(samples: Samples, start: float, end: float, truth: Truth) -> float:
    """Eq. 7.32."""
    arcs = np.interp([start, end, truth.start, truth.end], samples.times, arcs_of(samples.points))
    return float(abs(arcs[:2] - arcs[2:]).sum() / max(arcs[3] - arcs[2], 1e-300))


def _errors(samples: Samples, event: Found, row: Truth, pack: GesturePack) -> Errors | None:
    """Nobody marked the true ends, so they are those of the stretch that fits best (eq. 7.28)."""
    if len(samples.times) < 2:
        return None
    recognizer, arcs = _recognizer(pack), arcs_of(samples.points)
    recognizer.enable([row.gesture])

    @cache
    def score(first: int, last: int) -> float:
        match = recognizer.classify(samples.points[first : last + 1]) if 0 <= first < last else None
        return match.score if match and last < len(arcs) else np.inf

    grid = np.searchsorted(arcs, np.linspace(0, arcs[-1], GRID)).tolist()
    spotted = (
        np.searchsorted(samples.times, [event.start, event.end]).clip(max=len(arcs) - 1).tolist()
    )
    first, last = _descend(
        score, min([*combinations(grid, 2), spotted], key=lambda ends: score(*ends))
    )
    # Where the hand waited at an end, the gesture is only the movement.
    first, last = np.searchsorted(arcs, arcs[first], "right") - 1, np.searchsorted(arcs, arcs[last])
    if first >= last:
        return None
    truth = row._replace(start=float(samples.times[first]), end=float(samples.times[last]))
    early, late = event.start - truth.start, event.end - truth.end
    return Errors(
        early,
        late,
        abs(early) + abs(late),
        length_error(samples, event.start, event.end, truth),
        event.t - truth.end,
    )


def _descend(score: Callable[[int, int], float], ends: Sequence[int]) -> tuple[int, int]:
    first, last = ends
    for step in (9, 3, 1):
        while True:
            moves = [
                (first, last),
                (first - step, last),
                (first + step, last),
                (first, last - step),
                (first, last + step),
            ]
            if (best := min(moves, key=lambda each: score(*each))) == (first, last):
                break
            first, last = best
    return first, last


@lru_cache(maxsize=1)
def _recognizer(pack: GesturePack) -> Recognizer:
    return Recognizer(pack, reject=False, threshold=1)
