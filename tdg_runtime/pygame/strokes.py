"""Collects what is drawn between a press and a release, and names it."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from tdg_runtime.jobs import Job
from tdg_runtime.matching.vocabulary import Context, as_weights
from tdg_runtime.pack import GesturePack
from tdg_runtime.recognizer import Match, Recognizer
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.training.learning import dimensions_of

MOST_POINTS = 8192  # a longer stroke keeps every other point
MOST_WAITING = 1024
_TAP = Match("", score=np.inf, confidence=0.0, example=0, skipped=0)


class Strokes:
    def __init__(self, pack: GesturePack, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._learning: Job | None = None
        self._weights: dict[str, float] | None = None
        self._adopt(pack)
        self._open: dict[str, list[tuple[float, float, float]]] = {}
        self._finished: deque[tuple[str, list[tuple[float, float, float]]]] = deque()
        self.dropped = self.skipped = 0

    @property
    def backlog(self) -> int:
        return sum(len(samples) for _, samples in self._finished)

    @property
    def swapping(self) -> bool:
        return self._learning is not None

    def swap(self, pack: GesturePack) -> None:
        dimensions_of(pack)
        self._learning = Job(partial(self._adopt, pack))

    def enable(self, gestures: Context) -> None:
        self._weights = as_weights(gestures, self.pack.names)
        self._recognizer.enable(self._weights)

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

    def scores(self, source: str, last: Gesture | None) -> dict[str, float]:
        """For the stroke under way, or else the last one."""
        points = [sample[:2] for sample in self._open.get(source, [])] or (
            last.points if last else []
        )
        return {match.name: match.score for match in self._recognizer.rank(points)}

    def classify(self, deadline: float) -> Iterator[Gesture]:
        """Give one finished stroke its nearest gesture, then more until `deadline`. A tap gets ""."""
        while self._finished:
            source, samples = self._finished.popleft()
            table = np.array(samples, np.float64)
            match = self._recognizer.classify(table[:, :2]) or _TAP
            self.skipped += match.skipped
            yield Gesture(
                match.name, match.confidence, table[:, 2], table[:, :2], source, match.score
            )
            if perf_counter() >= deadline:
                return
        if self._learning is not None and self._learning.work_until(deadline):
            self._learning = None

    def _adopt(self, pack: GesturePack) -> None:
        self._recognizer, self.pack = Recognizer(pack, reject=False, **self._settings), pack
        if self._weights is not None:
            self.enable({name: weight for name, weight in self._weights.items() if name in pack})
