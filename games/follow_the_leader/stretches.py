"""For play with no button: the pointer's movement during a request, split at its rests."""

from collections import deque
from types import SimpleNamespace

import numpy as np

from tdg_games.kit.paths import length_of

REST = 0.35  # seconds without moving that end a stretch
REACTION = 0.6  # seconds after a request, in which the player is still following the leader
SHORTEST = 40  # pixels; shorter stretches are not recorded


class Stretches:
    def __init__(self) -> None:
        self._samples: deque[tuple[float, float, float]] = deque(maxlen=20_000)
        self._opened = 0.0

    def begin(self, now: float) -> None:
        self._samples.clear()
        self._opened = now

    def add(self, now: float, position: tuple[float, float]) -> None:
        if not self._samples or self._samples[-1][1:] != tuple(position):
            self._samples.append((now, *position))

    def take(self, until: float, resume: float) -> list[SimpleNamespace]:
        """The stretches before `until`, as events for `Rules.log`. Forgets samples up to `resume`.

        Each has a `length` in pixels, which leaves out the first `REACTION` seconds of the request.
        """
        samples = np.array([each for each in self._samples if each[0] < until]).reshape(-1, 3)
        while self._samples and self._samples[0][0] <= resume:
            self._samples.popleft()
        parts = np.split(samples, np.flatnonzero(np.diff(samples[:, 0]) > REST) + 1)
        return [
            SimpleNamespace(
                name="",
                confidence=0.0,
                source="any",
                breaks=(),
                times=part[:, 0],
                points=part[:, 1:],
                length=length_of(part[part[:, 0] > self._opened + REACTION, 1:]),
            )
            for part in parts
            if length_of(part[:, 1:]) >= SHORTEST
        ]
