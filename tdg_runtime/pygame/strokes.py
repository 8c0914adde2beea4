"""Collects what is drawn between a press and a release, and names it."""

from collections import deque
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from tdg_runtime.recognizer import Match, Recognizer
from tdg_runtime.spotting.gesture import Gesture

MOST_POINTS = 8192  # a longer stroke keeps every other point
MOST_WAITING = 1024
_TAP = Match("", score=np.inf, confidence=0.0, example=0, skipped=0)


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
