"""Text for the screens that we draw over a game."""

from typing import Any

import pygame

from tdg_runtime.pygame.drawing import Color
from tdg_runtime.pygame.fonts import render_text

NIGHT, EDGE = (15, 18, 32), (50, 57, 90)
PALE, DIM = (232, 236, 250), (140, 150, 185)
BLUE, GOLD, RED = (120, 220, 255), (255, 205, 100), (240, 120, 130)


def write(
    surface: pygame.Surface, words: str, size: int, color: Color, widest: int = 0, **place: Any
) -> pygame.Rect:
    """Draw text, shrunk to `widest` if need be. `place` is a `Rect` attribute, as in `center=`."""
    image = render_text(words, size, color)
    if image.get_width() > (widest := widest or surface.get_width()):
        image = pygame.transform.smoothscale_by(image, widest / image.get_width())
    return surface.blit(image, image.get_rect(**place))
