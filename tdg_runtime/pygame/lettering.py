"""Text for the screens that we draw over a game."""

from typing import Any

import pygame

from tdg_runtime.pygame.drawing import Color

NIGHT, EDGE = (15, 18, 32), (50, 57, 90)
PALE, DIM = (232, 236, 250), (140, 150, 185)
BLUE, GOLD, RED = (120, 220, 255), (255, 205, 100), (240, 120, 130)


class Lettering:
    """Fonts do not outlive `pygame.quit`, so each screen has its own."""

    def __init__(self) -> None:
        self._fonts: dict[int, pygame.font.Font] = {}

    def write(
        self,
        surface: pygame.Surface,
        words: str,
        size: int,
        color: Color,
        widest: int = 0,
        **place: Any,
    ) -> pygame.Rect:
        """`place` is a `Rect` attribute, such as `center=(x, y)`."""
        if size not in self._fonts:
            pygame.font.init()
            self._fonts[size] = pygame.font.Font(None, size)
        image = self._fonts[size].render(words, True, color)
        if image.get_width() > (widest := widest or surface.get_width()):
            image = pygame.transform.smoothscale_by(image, widest / image.get_width())
        return surface.blit(image, image.get_rect(**place))
