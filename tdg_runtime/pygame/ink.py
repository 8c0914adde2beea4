"""The trail that follows each pointer."""

from collections import deque
from dataclasses import dataclass, field

import numpy as np
import pygame

from tdg_runtime.pygame.drawing import Color, draw_stroke

FADE = 0.35  # seconds that a finished trail takes to fade
LONGEST = 2000  # points kept of one trail


@dataclass
class _Line:
    points: deque[tuple[float, float, float]] = field(default_factory=lambda: deque(maxlen=LONGEST))
    ended: float | None = None


class Ink:
    def __init__(self, lifetime: float) -> None:
        self._lifetime = lifetime
        self._held = False
        self._open: dict[str, _Line] = {}
        self._finished: deque[_Line] = deque(maxlen=32)

    def add(self, source: str, position: tuple[float, float], t: float) -> None:
        if source not in self._open:
            self._open[source] = _Line()
        self._open[source].points.append((position[0], position[1], t))

    def end(self, source: str, t: float | None) -> None:
        """End a trail, which fades from time `t`.

        With `None` it stays until `release`, as part of a drawing of several strokes.
        """
        if line := self._open.pop(source, None):
            line.ended, self._held = t, self._held or t is None
            self._finished.append(line)

    def release(self, t: float) -> None:
        for line in self._finished if self._held else ():
            line.ended = t if line.ended is None else line.ended
        self._held = False

    def draw(
        self, surface: pygame.Surface, now: float, color: Color, width: float, glow: bool
    ) -> None:
        for line in (*self._finished, *self._open.values()):
            strength = 1 if line.ended is None else 1 - (now - line.ended) / FADE
            while line.points and now - line.points[0][2] > self._lifetime:
                line.points.popleft()
            if strength > 0 and line.points:
                points = np.array(line.points)
                freshness = np.sqrt(1 - (now - points[:, 2]).clip(0) / self._lifetime)
                taper = np.linspace(1, 0.35, len(points))[::-1]
                draw_stroke(
                    surface, points[:, :2], color, width * strength * freshness * taper, glow=glow
                )
