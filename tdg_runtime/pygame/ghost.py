"""Pictures of gestures: a still one, and one that draws itself as a hint."""

from collections.abc import Sequence

import numpy as np
import pygame

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.geometry import Path, arcs_of
from tdg_runtime.packs.pictures import arrowhead, fit_lines
from tdg_runtime.pygame.drawing import Color, draw_stroke

_ALONG = np.linspace(0, 1, 160)  # where the path is sampled for the moving pen, from 0 to 1


def fit(points: Floats, rect: pygame.Rect) -> Floats:
    """Scale and move (n, 2) points to fill `rect`, keeping their proportions."""
    return fit_lines([points], (rect.x, rect.y, rect.w, rect.h))[0]


def sketch(
    lines: Sequence[Floats], size: tuple[int, int], color: Color, width: float = 3
) -> pygame.Surface:
    """2D lines fitted to a picture, with a dot where each starts and an arrow where it ends."""
    image, margin = pygame.Surface(size, pygame.SRCALPHA), 2.2 * width + 2
    for line in fit_lines(
        list(lines), (margin, margin, size[0] - 2 * margin, size[1] - 2 * margin)
    ):
        draw_stroke(image, line, color, width)
        draw_stroke(image, line[:1], color, width * (2.6 if len(line) > 1 else 1.3))
        draw_stroke(image, arrowhead(line, width * 2.8), color, width * 0.9)
    return image


class Ghost:
    """Shows a 2D example at `size` pixels: a faint whole, a dot at its start, and a moving pen."""

    def __init__(
        self, example: Example, size: tuple[int, int], color: Color, width: float = 4
    ) -> None:
        if example.points.shape[1] != 2:
            raise InputError("A ghost needs a 2D example. `project` flattens any other.")
        self._color, self._width = pygame.Color(color), width
        self._outline = pygame.Surface(size, pygame.SRCALPHA)
        box = 2 * width, 2 * width, size[0] - 4 * width, size[1] - 4 * width
        lines = fit_lines(list(example.strokes), box)
        whole = Path.through(np.concatenate(lines))
        self._path = whole.at(_ALONG)
        # The pen is lifted from the end of each stroke to the start of the next.
        arcs = arcs_of(np.concatenate(lines)) / whole.length
        ends = np.cumsum([len(line) for line in lines])
        starts = np.r_[0, ends[:-1]]
        self._spans = np.searchsorted(
            _ALONG, np.column_stack([arcs[starts], arcs[ends - 1] + 1e-9])
        ).tolist()
        for line in lines:
            draw_stroke(self._outline, line, color, width * 0.75)
        self._outline.fill((255, 255, 255, 140), special_flags=pygame.BLEND_RGBA_MULT)
        for line in lines:
            draw_stroke(self._outline, line[:1], color, width * 2.8)
        self._outline.set_alpha(255, pygame.RLEACCEL)  # mostly transparent, so RLE blits it faster

    def draw(
        self, surface: pygame.Surface, center: tuple[float, float], t: float, seconds: float = 2.5
    ) -> None:
        """`t` is any running time. The pen goes round once in `seconds`."""
        area = self._outline.get_rect(center=center)
        surface.blit(self._outline, area)
        tail = len(self._path) // 3
        head = int(t / seconds % 1 * (len(self._path) + tail))
        for first, stop in self._spans:
            lit = np.arange(max(head - tail, first), min(head, stop))
            widths = self._width * (0.5 + 0.8 * (1 - (head - lit) / tail))
            draw_stroke(surface, self._path[lit] + area.topleft, self._color, widths)
