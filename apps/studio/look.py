"""Where things are in the studio, and the pictures that they share."""

from functools import lru_cache

import pygame

from tdg_games.kit import art
from tdg_games.kit.theme import HOUSE, RGB, mix
from tdg_runtime import Example, GesturePack
from tdg_runtime.pygame import pointer_report, project, sketch

THEME = HOUSE
LIST = pygame.Rect(16, 68, 250, 580)
PAD = pygame.Rect(278, 68, 660, 452)
SHELF = pygame.Rect(278, 532, 660, 172)
FINDINGS = pygame.Rect(950, 68, 314, 452)
STRICTNESS = pygame.Rect(950, 532, 314, 172)
GOOD = (130, 225, 160)
WELL = mix(THEME.ground, THEME.panel, 0.45)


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
    art.panel(image, PAD, WELL, border=THEME.edge)
    for x in range(PAD.left + 30, PAD.right, 40):
        for y in range(PAD.top + 66, PAD.bottom - 40, 40):
            art.put(image, art.disc(1, THEME.edge), (x, y))
    return image


def pressed(event: pygame.event.Event, area: pygame.Rect) -> tuple[float, float] | None:
    """Where in `area` the event is a press."""
    report = pointer_report(event)
    return (
        report.position
        if report and report.action == "press" and area.collidepoint(report.position)
        else None
    )


def scrolled(event: pygame.event.Event, area: pygame.Rect) -> int:
    """How many steps down the wheel turned over `area`."""
    over = event.type == pygame.MOUSEWHEEL and area.collidepoint(pygame.mouse.get_pos())
    return -int(event.y) if over else 0
