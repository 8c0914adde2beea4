"""A camera's hand and gestures, as pygame events."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pygame

from tdg_runtime.pygame.input import as_event
from tdg_runtime.pygame.lettering import BLUE, DIM, GOLD, NIGHT, write
from tdg_runtime.pygame.pointers import HAND_MOTION

if TYPE_CHECKING:
    from tdg_runtime.camera import Camera, Sighting

MARGIN = 0.15  # share of the view cut off at each side, where a hand is partly out of sight
SHOWN_FOR = 1.5  # seconds for which the preview names a gesture
_COLOURS = {"passive": DIM, "detect": BLUE, "active": GOLD}


class CameraInput:
    """Posts the classifier's gestures as `GESTURE`, and the hand's place as `HAND_MOTION`.

    A continuous `GestureInput` takes that for one more pointer, so any 2D pack can be drawn in the air.
    """

    def __init__(self, camera: "Camera") -> None:
        self.camera, self._preview = camera, Preview()

    def update(self) -> list[pygame.event.Event]:
        """Call it once a frame. It also returns the gestures that it posts."""
        screen, found = pygame.display.get_surface(), []
        for sighting in self.camera.poll():
            self._preview.take(sighting)
            size = screen.get_size() if screen else (1, 1)
            if sighting.hand:
                x, y = ((each - MARGIN) / (1 - 2 * MARGIN) for each in sighting.hand)
                pygame.event.post(pygame.event.Event(HAND_MOTION, pos=(x * size[0], y * size[1])))
            if gesture := sighting.gesture:
                found.append(
                    as_event(
                        replace(gesture, points=(gesture.points - MARGIN) / (1 - 2 * MARGIN) * size)
                    )
                )
                pygame.event.post(found[-1])
        return found

    def draw(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        """A preview as in a mirror, with the hand's box and the state."""
        self._preview.draw(surface, area)


class Preview:
    def __init__(self) -> None:
        self._latest: Sighting | None = None
        self._picture: pygame.Surface | None = None
        self._named = (-np.inf, "")

    def take(self, sighting: "Sighting") -> None:
        self._latest, self._picture = sighting, None
        if sighting.gesture:
            self._named = sighting.time, sighting.gesture.name

    def draw(self, surface: pygame.Surface, area: pygame.Rect) -> pygame.Rect:
        if not (sighting := self._latest):
            return area
        if self._picture is None or not area.contains(self._picture.get_rect(center=area.center)):
            self._picture = picture = mirror_picture(sighting.frame, area)
            colour, (width, height) = _COLOURS[sighting.state], picture.get_size()
            if sighting.box:
                left, top, right, bottom = np.multiply(
                    sighting.box, (width, height, width, height)
                ).tolist()
                pygame.draw.rect(
                    picture, colour, (left, top, right - left, bottom - top), 1 + height // 160, 8
                )
            size, (when, name) = max(height // 14, 18), self._named
            picture.fill(NIGHT, (0, height - size - 4, width, size + 4))
            write(picture, sighting.state, size, colour, midleft=(10, height - size // 2 - 1))
            if sighting.time - when < SHOWN_FOR:
                write(picture, name, size, GOLD, midright=(width - 10, height - size // 2 - 1))
        return surface.blit(self._picture, self._picture.get_rect(center=area.center))


def mirror_picture(frame: np.ndarray, area: pygame.Rect) -> pygame.Surface:
    picture = pygame.image.frombuffer(np.ascontiguousarray(frame).data, frame.shape[1::-1], "BGR")
    return pygame.transform.flip(
        pygame.transform.scale(picture, picture.get_rect().fit(area).size), True, False
    ).convert()
