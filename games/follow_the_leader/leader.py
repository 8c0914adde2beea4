"""The leader draws shapes, words and scribbles, one after another, without a pause."""

import random
from collections import deque

import msgspec
import numpy as np
import pygame
from pygame import Vector2

from tdg_assets import LEVELS
from tdg_runtime.formats import read_settings
from tdg_runtime.pygame import fit
from tdg_runtime.synthetic import Pen, perform

STAGE = pygame.Rect(150, 190, 980, 430)
TRAIL_STEPS = 80


class Level(msgspec.Struct, forbid_unknown_fields=True):
    words: list[str]
    polygon_sides: list[int]
    letters: dict[str, list[tuple[int, int]]]


LEVEL = read_settings(LEVELS / "follow-the-leader.yaml", Level)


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
        for letter in self._chance.choice(LEVEL.words):
            points += [(left + x, -y) for x, y in LEVEL.letters[letter]]
            left += LEVEL.letters[letter][-1][0]
        return self._somewhere(Pen((0, 0)).curve(*points).points, min(left * 11, 900), 270)

    def _shape(self) -> np.ndarray:
        sides = self._chance.choice(LEVEL.polygon_sides)
        angles = self._chance.uniform(0, 7) + self._chance.choice([-1, 1]) * np.linspace(
            0, 2 * np.pi, sides + 1
        )
        size = self._chance.randint(220, 400)
        return self._somewhere(np.column_stack([np.cos(angles), np.sin(angles)]), size, size)

    def _scribble(self) -> np.ndarray:
        start, *through = (self._rng.uniform(0, 100, (7, 2)) * (1.8, 1)).tolist()
        return self._somewhere(Pen(start).curve(*through).points, 640, 380)
