"""Each game's colours and musical scale."""

from dataclasses import dataclass

import pygame

from tdg_games.kit.music import SCALES, Scale

RGB = tuple[int, int, int]
CANVAS = pygame.Rect(0, 0, 1280, 720)


@dataclass(frozen=True)
class Theme:
    ground: RGB
    panel: RGB
    text: RGB
    accent: RGB
    ink: RGB
    danger: RGB
    scale: Scale = SCALES["default"]

    @property
    def dim(self) -> RGB:
        return mix(self.panel, self.text, 0.6)

    @property
    def edge(self) -> RGB:
        return mix(self.panel, self.text, 0.14)


def mix(a: RGB, b: RGB, share: float) -> RGB:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


DEFAULT_THEME = Theme(
    (15, 18, 32), (27, 32, 56), (232, 236, 250), (255, 205, 100), (120, 220, 255), (240, 120, 130)
)
