"""Collects what is drawn between a press and a release, and names it."""

from collections import deque
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from tdg_runtime.recognizer import Recognizer
from tdg_runtime.spotting.gesture import Gesture

MOST_POINTS = 8192  # a longer stroke keeps every other point
MOST_WAITING = 1024


class Strokes:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._open: dict[str, list[tuple[float, float, float]]] = {}
        self._finished: deque[tuple[str, list[tuple[float, float, float]]]] = deque()
        self.dropped = self.skipped = 0

    @property
    def backlog(self) -> int:
        return sum(len(samples) for _, samples in self._finished)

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

    def classify(self, deadline: float) -> Iterator[Gesture]:
        """Name one finished stroke, then more until `deadline`. A rejected one has the name ""."""
        while self._finished:
            source, samples = self._finished.popleft()
            points = np.array(samples, np.float64)[:, :2]
            match = self._recognizer.classify(points)
            name, confidence, score = (
                (match.name, match.confidence, match.score) if match else ("", 0.0, np.inf)
            )
            self.skipped += match.skipped if match else 0
            yield Gesture(name, confidence, samples[0][2], samples[-1][2], points, source, score)
            if perf_counter() >= deadline:
                return
