"""The leader draws shapes, words and scribbles, one after another, without a pause."""

import random
from collections import deque

import numpy as np
import pygame
from pygame import Vector2

from tdg_runtime.pygame import fit
from tdg_runtime.synthetic import Pen, perform

STAGE = pygame.Rect(150, 190, 980, 430)
TRAIL_STEPS = 80
WORDS = ("hello", "moon", "owl", "nine", "minnow", "lemon", "willow", "home", "lull", "mellow")

# Joined-up letters: points that the pen curves through, with y upwards from the baseline.
_HUMP = [(2, 8), (5, 10), (7, 7), (7, 0)]
_LETTERS = {
    "e": [(5, 4), (7, 8), (5, 10), (3, 6), (5, 1), (10, 1)],
    "l": [(6, 11), (8, 21), (5, 24), (3, 15), (5, 2), (10, 1)],
    "i": [(4, 10), (4, 3), (8, 1)],
    "u": [(3, 10), (3, 3), (6, 0), (10, 10), (10, 3), (14, 1)],
    "o": [(3, 7), (7, 10), (3, 7), (3, 2), (7, 0), (10, 5), (7, 10), (13, 8)],
    "n": [*_HUMP, (9, 8), (12, 10), (14, 6), (14, 2), (17, 1)],
    "m": [*_HUMP, *((x + 7, y) for x, y in _HUMP), (16, 8), (19, 10), (21, 6), (21, 2), (24, 1)],
    "w": [(3, 10), (3, 3), (6, 0), (9, 9), (10, 2), (13, 0), (16, 10), (20, 8)],
    "h": [(6, 12), (7, 22), (4, 24), (3, 12), (3, 0), (5, 7), (9, 10), (11, 6), (11, 2), (14, 1)],
}


class Leader:
    def __init__(self, chance: random.Random, speed: float) -> None:
        self._chance, self._speed = chance, speed
        self._rng = np.random.default_rng(chance.getrandbits(32))
        self._ahead: deque[list[float]] = deque()
        self.place = Vector2(STAGE.center)
        self.trail: deque[tuple[float, float]] = deque(maxlen=TRAIL_STEPS)

    def step(self, dt: float) -> None:
        if not self._ahead:
            figure = self._chance.choice([self._word, self._shape, self._scribble])()
            path = np.vstack([np.array(self.place), figure])
            seconds = float(np.hypot(*np.diff(path, axis=0).T).sum()) / self._speed
            points = perform(path, self._rng, seconds=seconds, rate=1 / dt, sloppiness=0).points
            self._ahead.extend(points[1:].tolist())
        self.place = Vector2(self._ahead.popleft())
        self.trail.append((self.place.x, self.place.y))

    def _somewhere(self, points: np.ndarray, width: int, height: int) -> np.ndarray:
        left = self._chance.randint(STAGE.left, STAGE.right - width)
        top = self._chance.randint(STAGE.top, STAGE.bottom - height)
        return fit(points, pygame.Rect(left, top, width, height))

    def _word(self) -> np.ndarray:
        left, points = 0, []
        for letter in self._chance.choice(WORDS):
            points += [(left + x, -y) for x, y in _LETTERS[letter]]
            left += _LETTERS[letter][-1][0]
        return self._somewhere(Pen((0, 0)).curve(*points).points, min(left * 11, 900), 270)

    def _shape(self) -> np.ndarray:
        sides = self._chance.choice([3, 4, 6, 48])
        angles = self._chance.uniform(0, 7) + self._chance.choice([-1, 1]) * np.linspace(
            0, 2 * np.pi, sides + 1
        )
        size = self._chance.randint(220, 400)
        return self._somewhere(np.column_stack([np.cos(angles), np.sin(angles)]), size, size)

    def _scribble(self) -> np.ndarray:
        start, *through = (self._rng.uniform(0, 100, (7, 2)) * (1.8, 1)).tolist()
        return self._somewhere(Pen(start).curve(*through).points, 640, 380)
