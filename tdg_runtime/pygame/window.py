"""The window that our own programs run in."""

import os
from pathlib import Path

import numpy as np
import pygame

from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.lettering import BLUE, NIGHT

SIZE = (1280, 720)


def open_window(caption: str, headless: bool = False) -> pygame.Surface:
    """Open a 1280x720 canvas that scales with its window."""
    if headless:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    # The first makes SDL scale smoothly. The second lets pygame scale by fractions, and not only by
    # whole multiples.
    os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
    os.environ.setdefault("SDL_HINT_RENDER_SCALE_QUALITY", "1")
    # Otherwise Windows rounds the pointer's position on scaled displays.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    try:
        pygame.display.init()
        pygame.font.init()
        unseen = pygame.display.get_driver() in ("dummy", "offscreen")
        if unseen and "SDL_VIDEODRIVER" not in os.environ:  # SDL falls back to these in silence
            raise pygame.error("there is no display")
        pygame.display.set_icon(_icon())
        screen = pygame.display.set_mode(SIZE, 0 if unseen else pygame.SCALED | pygame.RESIZABLE)
    except pygame.error as error:
        raise TDGError(
            f"Cannot open a window: {error}. To run without one, add --headless."
        ) from None
    pygame.display.set_caption(caption)
    return screen


def asks_to_quit(event: pygame.event.Event) -> bool:
    escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
    return escape or event.type == pygame.QUIT


def save_screenshot(screen: pygame.Surface, path: Path) -> None:
    try:
        pygame.image.save(screen, path)
    except (pygame.error, OSError) as error:
        raise FileError(f"{path}: Could not save the picture: {error}") from None


def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64), pygame.SRCALPHA)
    pygame.draw.rect(icon, NIGHT, icon.get_rect(), border_radius=14)
    turn = np.linspace(0, 12, 80)
    draw_stroke(
        icon,
        32 + np.column_stack([np.cos(turn), np.sin(turn)]) * turn[:, None] * 2,
        BLUE,
        2 + turn / 3,
    )
    return icon
