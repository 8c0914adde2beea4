"""A gesture that draws itself, as a hint."""

import numpy as np
import pygame

from tdg_runtime.arrays import Floats
from tdg_runtime.pygame.drawing import Color, draw_stroke
from tdg_runtime.strokes import Example
from tdg_runtime.trajectory import Path

_ALONG = np.linspace(0, 1, 160)


def fit(points: Floats, rect: pygame.Rect) -> Floats:
    """Scale and move (n, 2) points to fill `rect`, keeping their proportions."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 1 / max(float(np.max((high - low) / rect.size)), 1e-30)
    return np.asarray((points - (low + high) / 2) * scale + rect.center)


class Ghost:
    """Shows a 2D example at `size` pixels: a faint whole, a dot at its start, and a moving pen."""

    def __init__(
        self, example: Example, size: tuple[int, int], color: Color, width: float = 4
    ) -> None:
        self._color, self._width = pygame.Color(color), width
        self._outline = pygame.Surface(size, pygame.SRCALPHA)
        points = fit(example.points, self._outline.get_rect().inflate(-4 * width, -4 * width))
        self._path = Path.through(points).at(_ALONG)
        draw_stroke(self._outline, points, color, width * 0.75)
        self._outline.fill((255, 255, 255, 140), special_flags=pygame.BLEND_RGBA_MULT)
        draw_stroke(self._outline, points[:1], color, width * 2.8)
        self._outline.set_alpha(255, pygame.RLEACCEL)  # it is mostly clear

    def draw(
        self, surface: pygame.Surface, center: tuple[float, float], t: float, seconds: float = 2.5
    ) -> None:
        """`t` is any running time. The pen goes round once in `seconds`."""
        area = self._outline.get_rect(center=center)
        surface.blit(self._outline, area)
        tail = len(self._path) // 3
        head = int(t / seconds % 1 * (len(self._path) + tail))
        lit = np.arange(max(head - tail, 0), min(head, len(self._path)))
        widths = self._width * (0.5 + 0.8 * (1 - (head - lit) / tail))
        draw_stroke(surface, self._path[lit] + area.topleft, self._color, widths)
