"""Helps a player: favours the wanted gestures, and shows the rest of the one under way."""

import numpy as np
import pygame

from tdg_games.kit import art
from tdg_games.kit.paths import length_of, points_along
from tdg_games.kit.theme import RGB
from tdg_runtime.pygame import GestureInput

FAVOUR = 1.25  # weight of a wanted gesture: it is accepted at this many times the usual score
LEAST_SHARE = 0.25  # share drawn before dots show; any sooner, the estimated size jumps about
INTERVAL = 0.05  # seconds between updates of the dots
DOTS, SPACING = 30, 16  # the most dots shown, and the pixels between them


class Assist:
    def __init__(self, gestures: GestureInput) -> None:
        self._gestures = gestures
        self._wanted: set[str] = set()
        self._rest = np.empty((0, 2))
        self._looked = 0.0
        self.guided = False
        """Whether dots have been shown. `Round` resets it once the stroke has been recorded."""

    def update(self, wanted: set[str], guide: bool, now: float) -> None:
        gestures = self._gestures
        if wanted != self._wanted:
            self._wanted = wanted
            gestures.enable({name: FAVOUR if name in wanted else 1 for name in gestures.pack})
        if now - self._looked >= INTERVAL:
            likely = gestures.progress(among=wanted) if wanted and guide else []
            rest = next(
                (each.rest for each in likely if LEAST_SHARE <= each.share < 1), np.empty((0, 2))
            )
            self._looked, self._rest = now, rest
            self.guided |= len(rest) > 0

    def draw(self, screen: pygame.Surface, color: RGB) -> None:
        if len(self._rest):
            ahead = points_along(self._rest, np.arange(SPACING, length_of(self._rest), SPACING))
            for i, place in enumerate(ahead[:DOTS].tolist()):
                art.put(screen, art.disc(3, (*color, 190 - 5 * i)), (place.real, place.imag))
