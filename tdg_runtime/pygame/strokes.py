"""Collects what is drawn between a press and a release, and names it."""

from collections import deque
from collections.abc import Collection, Iterator
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.drawings import Drawings, Line, Namer
from tdg_runtime.matching.prefixes import Progress
from tdg_runtime.matching.vocabulary import Context, as_weights
from tdg_runtime.pack import GesturePack
from tdg_runtime.pygame.sticks import STICK, lead_in
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.strokes import LARGEST, Points
from tdg_runtime.training.adaptation import Learner
from tdg_runtime.training.learning import dimensions_of

MOST_POINTS = 8192  # a longer stroke keeps every other point
MOST_WAITING = 1024


class Strokes:
    def __init__(self, pack: GesturePack, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._weights: dict[str, float] | None = None
        self._adopt(pack)
        self._learner, self._drawings = Learner(pack, self._adopt), Drawings(self._name)
        self._open: dict[str, list[tuple[float, float, float]]] = {}
        self._finished: deque[tuple[str, list[tuple[float, float, float]]]] = deque()
        self.dropped = self.skipped = 0

    @property
    def pack(self) -> GesturePack:
        return self._namer.pack

    @property
    def backlog(self) -> int:
        return sum(len(samples) for _, samples in self._finished)

    @property
    def swapping(self) -> bool:
        return self._learner.busy

    @property
    def unfinished(self) -> bool:
        """Whether a drawing waits for another stroke."""
        return bool(self._drawings.waiting)

    def swap(self, pack: GesturePack) -> None:
        dimensions_of(pack)
        self._learner.swap(pack)

    def hurry(self, seconds: float) -> None:
        self._learner.hurry(seconds)

    def confirm(self, name: str, points: Points, times: ArrayLike | None) -> None:
        self._learner.confirm(name, self._namer.recognizer.as_example(points, times))

    def enable(self, gestures: Context) -> None:
        self._weights = as_weights(gestures, self.pack)
        self._namer.recognizer.enable(self._weights)

    def push(self, position: tuple[float, float], t: float, source: str) -> None:
        samples = self._open.setdefault(source, [])
        if len(samples) >= MOST_POINTS:
            del samples[1::2]
        samples.append((position[0], position[1], t))

    def finish(self, source: str) -> None:
        if len(self._finished) >= MOST_WAITING:
            self.dropped += len(self._finished.popleft()[1])
        self._finished.append((source, self._open.pop(source)))

    def discard(self, source: str) -> None:
        del self._open[source]

    def drop_unfinished(self) -> None:
        self._drawings.waiting.clear()

    def scores(self, source: str, last: Gesture | None) -> dict[str, float]:
        """For the stroke under way, or else the last one."""
        points = self._so_far(source) or (last.strokes if last else [])
        return {match.name: match.score for match in self._namer.recognizer.rank(points)}

    def progress(self, source: str, among: Collection[str] | None) -> list[Progress]:
        return self._namer.recognizer.progress(self._so_far(source), among)

    def classify(self, now: float, deadline: float) -> Iterator[Gesture]:
        """Deal with one finished stroke, then with more until `deadline`."""
        while self._finished:
            source, samples = self._finished.popleft()
            table = np.array(samples, np.float64)
            self.skipped += len(table) - int(
                np.count_nonzero((abs(table[:, :2]) < LARGEST).all(axis=1))
            )
            yield from self._drawings.add(Line(source, table[:, 2], table[:, :2]), now, self._namer)
            if perf_counter() >= deadline:
                return
        if self.unfinished:
            yield from self._drawings.due(
                now, {source: each[0][:2] for source, each in self._open.items()}
            )
        if self._learner.busy:
            self._learner.work_until(deadline)

    def _so_far(self, source: str) -> list[tuple[float, float]]:
        return [sample[:2] for sample in self._open.get(source, [])]

    def _name(self, lines: list[Line]) -> Gesture:
        whole, (source, times, points) = self._namer.name(lines), lines[0]
        if source.startswith(STICK) and (first := lead_in(points)):
            rest = self._namer.name([Line(source, times[first:], points[first:]), *lines[1:]])
            return min(whole, rest, key=lambda gesture: gesture.score)
        return whole

    def _adopt(self, pack: GesturePack) -> None:
        self._namer = Namer(pack, **self._settings)
        if self._weights is not None:
            self.enable({name: weight for name, weight in self._weights.items() if name in pack})
