"""Anti-aliased shapes, glows and text. What repeats is rendered once."""

import math
import textwrap
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pygame

from tdg_games.kit.theme import CANVAS, RGB, mix
from tdg_runtime import Example
from tdg_runtime.pygame import draw_stroke, render_text, sketch

Place = tuple[float, float] | pygame.Vector2
Paint = RGB | tuple[int, int, int, int]


def ease(share: float) -> float:
    """Cubic ease-out from 0 to 1."""
    return 1 - (1 - min(max(share, 0), 1)) ** 3


def packed(image: pygame.Surface) -> pygame.Surface:
    """Have SDL run-length encode a finished picture, so that its clear parts cost nothing to draw."""
    image.set_alpha(255, pygame.RLEACCEL)
    return image


class Canvas:
    """Draws at three times the size, so that `finish` gives smooth edges."""

    ZOOM = 3

    def __init__(self, width: int, height: int, fringe: RGB = (0, 0, 0), scale: float = 1) -> None:
        """`scale`, up to 2, enlarges the result. `fringe` is the colour that its edges blend to."""
        self._size = round(width * scale), round(height * scale)
        self._surface = pygame.Surface((width * self.ZOOM, height * self.ZOOM), pygame.SRCALPHA)
        self._surface.fill((*fringe, 0))

    def circle(self, color: Paint, center: Place, radius: float, width: float = 0) -> None:
        zoom, (x, y) = self.ZOOM, center
        pygame.draw.circle(
            self._surface, color, (x * zoom, y * zoom), radius * zoom, round(width * zoom)
        )

    def ellipse(self, color: Paint, *box: float) -> None:
        pygame.draw.ellipse(self._surface, color, [side * self.ZOOM for side in box])

    def box(self, color: Paint, *box: float, radius: float = 0, width: float = 0) -> None:
        zoom = self.ZOOM
        pygame.draw.rect(
            self._surface,
            color,
            [side * zoom for side in box],
            round(width * zoom),
            round(radius * zoom),
        )

    def polygon(self, color: Paint, *points: Place) -> None:
        pygame.draw.polygon(
            self._surface, color, [(x * self.ZOOM, y * self.ZOOM) for x, y in points]
        )

    def line(self, color: RGB, width: float, *points: Place) -> None:
        draw_stroke(self._surface, np.array(points) * self.ZOOM, color, width * self.ZOOM)

    def finish(self) -> pygame.Surface:
        return packed(pygame.transform.smoothscale(self._surface, self._size))


def put(surface: pygame.Surface, image: pygame.Surface, center: Place, flags: int = 0) -> None:
    surface.blit(
        image,
        (center[0] - image.get_width() // 2, center[1] - image.get_height() // 2),
        None,
        flags,
    )


@lru_cache(maxsize=1024)
def disc(radius: int, color: Paint, width: float = 0) -> pygame.Surface:
    canvas = Canvas(2 * radius + 2, 2 * radius + 2, color[:3])
    canvas.circle(color, (radius + 1, radius + 1), radius, width)
    return canvas.finish()


def _falloff(width: int, height: int) -> np.ndarray:
    distance = np.hypot(np.linspace(-1, 1, width)[:, None], np.linspace(-1, 1, height))
    return np.asarray(np.clip(1 - distance, 0, 1))


@lru_cache(maxsize=512)
def _light(radius: int, color: RGB) -> pygame.Surface:
    pixels = _falloff(2 * radius, 2 * radius)[..., None] ** 2 * color
    return pygame.surfarray.make_surface(pixels.astype(np.uint8)).convert()


def glow(
    surface: pygame.Surface, center: Place, radius: int, color: RGB, strength: float = 1
) -> None:
    put(
        surface,
        _light(radius, mix((0, 0, 0), color, round(strength * 8) / 8)),
        center,
        pygame.BLEND_RGB_ADD,
    )


@cache
def shadow(width: int, height: int) -> pygame.Surface:
    image = pygame.Surface((width, height), pygame.SRCALPHA)
    pygame.surfarray.pixels_alpha(image)[:] = np.minimum(_falloff(width, height) * 2, 1) * 110
    return image


@lru_cache(maxsize=8)
def backdrop(size: tuple[int, int], middle: RGB, rim: RGB) -> pygame.Surface:
    """A radial gradient, dithered against banding. Copy it before drawing on it."""
    share = np.hypot(np.linspace(-0.8, 0.8, size[0])[:, None], np.linspace(-0.6, 0.6, size[1]))
    pixels = (
        middle
        + share[..., None] * np.subtract(rim, middle)
        + np.random.default_rng(0).random((*size, 1))
    )
    return pygame.surfarray.make_surface(pixels.astype(np.uint8)).convert()


@lru_cache(maxsize=16)
def lighting(color: RGB) -> pygame.Surface:
    """A tint to multiply the screen by: `color` in the middle, and darker at the edges."""
    return backdrop.__wrapped__(
        CANVAS.size, mix(color, (0, 0, 0), 0.01), mix(color, (0, 0, 0), 0.3)
    )


@lru_cache(maxsize=256)
def _panel(size: tuple[int, int], color: Paint, radius: int, border: RGB | None) -> pygame.Surface:
    canvas = Canvas(*size, border or color[:3])
    canvas.box(color, 0, 0, *size, radius=radius)
    if border:
        canvas.box(border, 0, 0, *size, radius=radius, width=2)
    return canvas.finish()


def panel(
    surface: pygame.Surface,
    rect: pygame.Rect,
    color: Paint,
    radius: int = 14,
    border: RGB | None = None,
) -> None:
    surface.blit(_panel(rect.size, color, radius, border), rect)


def bar(surface: pygame.Surface, rect: pygame.Rect, share: float, color: RGB, track: RGB) -> None:
    panel(surface, rect, track, rect.height // 2)
    filled = round(rect.width * min(max(share, 0), 1))
    surface.blit(
        _panel(rect.size, color, rect.height // 2, None), rect, (0, 0, filled, rect.height)
    )


@lru_cache(maxsize=1024)
def _words(words: str, size: int, color: RGB, widest: int) -> pygame.Surface:
    image = render_text(words, size, color)
    if image.get_width() > widest:
        return pygame.transform.smoothscale_by(image, widest / image.get_width())
    return image


def text(
    surface: pygame.Surface, words: str, size: int, color: RGB, widest: int = 1200, **place: Any
) -> pygame.Rect:
    """`place` is a `Rect` attribute, such as `center=(x, y)`. Wider text is shrunk to `widest`."""
    image = _words(words, size, color, widest)
    rect = image.get_rect(**place)
    surface.blit(image, rect)
    return rect


def paragraph(
    surface: pygame.Surface, words: str, size: int, color: RGB, midtop: Place, width: int
) -> int:
    """Centred, wrapped text. Returns its height."""
    lines = textwrap.wrap(words, int(width / size * 2.75))
    for i, line in enumerate(lines):
        text(surface, line, size, color, width, midtop=(midtop[0], midtop[1] + i * size))
    return len(lines) * size


def spoken(name: str) -> str:
    return name.replace("_", " ")


@lru_cache(maxsize=2048)
def glyph(example: Example, size: int, color: RGB, width: float = 2.8) -> pygame.Surface:
    return packed(sketch(example.strokes, (size, size), color, width))


@cache
def star(radius: int, color: RGB) -> pygame.Surface:
    canvas = Canvas(2 * radius, 2 * radius, color)
    reaches = [(radius * (0.45 if i % 2 else 1), i * math.pi / 5) for i in range(10)]
    canvas.polygon(
        color,
        *((radius + reach * math.sin(a), radius - reach * math.cos(a)) for reach, a in reaches),
    )
    return canvas.finish()


def dimmed(draw: Callable[[pygame.Surface], object]) -> pygame.Surface:
    """A blurred, darkened picture of what `draw` draws, to put a menu over."""
    picture = pygame.Surface(CANVAS.size).convert()
    draw(picture)
    for size in ((160, 90), (320, 180), CANVAS.size):
        picture = pygame.transform.smoothscale(picture, size)
    picture.fill((110, 110, 125), special_flags=pygame.BLEND_RGB_MULT)
    return picture


def waving(
    surface: pygame.Surface, words: str, size: int, color: RGB, center: Place, t: float
) -> None:
    """A title whose letters bob one after another."""

    def width(count: int) -> int:
        return _words(words[:count], size, color, 1200).get_width()

    left = center[0] - width(len(words)) / 2
    for i, letter in enumerate(words):
        x = left + width(i + 1)
        y = center[1] + size / 16 * math.sin(t * 2.2 - i * 0.5)
        text(surface, letter, size, mix(color, (0, 0, 0), 0.75), midright=(x, y + size / 18))
        text(surface, letter, size, color, midright=(x, y))
