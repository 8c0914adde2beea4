"""The windows of `tdg camera run` and `tdg camera record`."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np
import pygame

from tdg_runtime.pygame import draw_stroke, open_window
from tdg_runtime.pygame.camera import Preview, mirror_picture
from tdg_runtime.pygame.lettering import DIM, EDGE, GOLD, NIGHT, PALE, RED, write
from tdg_runtime.pygame.window import asks_to_quit
from tdg_runtime.session.events import Gesture

if TYPE_CHECKING:
    from tdg_runtime.camera import Sighting
    from tdg_runtime.camera.takes import Moment

VIEW = pygame.Rect(0, 76, 1280, 600)


class Viewer:
    """Shows each sighting with the hand's recent path, and the last gesture."""

    def __init__(self, headless: bool) -> None:
        self.screen = open_window("tdg camera", headless)
        self._preview, self._path = Preview(), deque[tuple[float, float]](maxlen=45)
        self._words = "Show a hand"

    def show(self, sighting: "Sighting", found: list[Gesture]) -> bool:
        """Draw one frame. False once the user has asked to quit."""
        screen = self.screen
        self._preview.take(sighting)
        screen.fill(NIGHT)
        area = self._preview.draw(screen, VIEW)
        if hand := sighting.hand:
            self._path.append((area.left + hand[0] * area.width, area.top + hand[1] * area.height))
        elif sighting.state == "passive":
            self._path.clear()
        draw_stroke(screen, list(self._path), GOLD, np.linspace(1, 8, len(self._path)))
        for gesture in found:
            self._words = f"{gesture.name}, {gesture.confidence:.0%}"
        write(screen, self._words, 48, PALE, center=(640, 40))
        write(
            screen,
            "No frame is stored or sent anywhere. Escape leaves.",
            22,
            DIM,
            center=(640, 698),
        )
        pygame.display.flip()
        return not any(map(asks_to_quit, pygame.event.get()))


def prompt(moments: Iterable["Moment"]) -> Iterator["Moment"]:
    screen = open_window("tdg camera record")
    for moment in moments:
        yield moment
        if any(map(asks_to_quit, pygame.event.get())):
            return
        screen.fill(NIGHT)
        picture = mirror_picture(moment.frame, VIEW)
        area = screen.blit(picture, picture.get_rect(center=VIEW.center))
        screen.fill(EDGE, (area.left, 690, area.width, 10))
        if moment.share is not None:
            pygame.draw.rect(screen, RED, area, 4)
            screen.fill(RED, (area.left, 690, area.width * moment.share, 10))
        write(screen, moment.prompt, 48, PALE if moment.share is None else GOLD, center=(640, 40))
        pygame.display.flip()
