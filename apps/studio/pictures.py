"""The pictures that the studio's parts share."""

from functools import lru_cache

import pygame

from tdg_apps.studio.layout import FINDINGS, INSET, LIST, PAD, SHELF, STRICTNESS, THEME
from tdg_games.kit import art
from tdg_games.kit.theme import RGB
from tdg_runtime import Example, GesturePack
from tdg_runtime.pygame import project, sketch


def thumbnail(
    pack: GesturePack, example: Example, size: int, color: RGB = THEME.ink
) -> pygame.Surface:
    return _thumbnail(pack.device, pack.y_axis, example, size, color)


@lru_cache(maxsize=512)
def _thumbnail(device: str, y_axis: str, example: Example, size: int, color: RGB) -> pygame.Surface:
    lines = project(GesturePack(device, y_axis="up" if y_axis == "up" else "down"), example)
    return art.packed(sketch(lines, (size, size), color, 1.4 + size / 70))


@lru_cache(maxsize=1)
def backdrop() -> pygame.Surface:
    image = pygame.Surface((1280, 720)).convert()
    image.fill(THEME.ground)
    for area in (LIST, SHELF, FINDINGS, STRICTNESS):
        art.panel(image, area, THEME.panel)
    art.panel(image, PAD, INSET, border=THEME.edge)
    for x in range(PAD.left + 30, PAD.right, 40):
        for y in range(PAD.top + 66, PAD.bottom - 40, 40):
            art.put(image, art.disc(1, THEME.edge), (x, y))
    return image
