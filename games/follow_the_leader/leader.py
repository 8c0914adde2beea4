"""The leader draws shapes, words and scribbles, or recorded paths, one after another, without a pause."""

import random
from collections import deque

import msgspec
import numpy as np
import pygame
from pygame import Vector2

from tdg_assets import LEVELS
from tdg_games.kit.arcade import Campaign
from tdg_games.kit.paths import length_of
from tdg_runtime import Example, FileError, GesturePack
from tdg_runtime.formats import read_settings
from tdg_runtime.pygame import fit
from tdg_runtime.recording import SUFFIX, Recording, Stroke
from tdg_runtime.synthetic import Pen, perform

STAGE = pygame.Rect(150, 190, 980, 430)
TRAIL_STEPS = 80  # past positions that are drawn as its trail
RATE = 60  # points of its path a second
LONGEST_PATH = 600  # seconds; a recorded one that claims more has times in another unit


class Level(msgspec.Struct, forbid_unknown_fields=True):
    words: list[str]
    polygon_sides: list[int]
    letters: dict[str, list[tuple[int, int]]]
    kinds: dict[str, int]
    arcade: Campaign


LEVEL = read_settings(LEVELS / "follow-the-leader.yaml", Level)


def recorded_paths(file: str) -> list[Example]:
    """The strokes of a recording, or the examples of a pack. With "", none."""
    if not file:
        return []
    if file.lower().endswith(SUFFIX):
        recording = Recording.load(file)
        paths = [each.example for each in recording.all(Stroke)]
        flip = recording.header.pack.y_axis == "up"
    else:
        pack = GesturePack.find(file)
        paths, flip = [each for name in pack for each in pack.examples(name)], pack.y_axis == "up"
    paths = [
        each for each in paths if each.points.shape[1] == 2 and np.ptp(each.points, axis=0).any()
    ]
    if not paths:
        raise FileError(f"{file}: It has no 2D strokes for the leader to replay.")
    return [
        Example((each.points * (1, -1 if flip else 1),), each.times and (each.clock,))
        for each in paths
    ]


class Leader:
    """Its path is laid out ahead, with a point for each frame at its usual speed."""

    def __init__(self, chance: random.Random, speed: float, recorded: list[Example]) -> None:
        self._chance, self._speed, self._recorded = chance, speed, recorded
        self._rng = np.random.default_rng(chance.getrandbits(32))
        self._path: list[list[float]] = [[*STAGE.center]]
        self._at = 0.0
        """Its position along `_path`, as a fractional index."""
        self.place = Vector2(STAGE.center)
        self.trail: deque[tuple[float, float]] = deque(maxlen=TRAIL_STEPS)

    def step(self, seconds: float) -> None:
        self.place = self.ahead(seconds)
        passed, self._at = divmod(self._at + seconds * RATE, 1)
        del self._path[: int(passed)]
        self.trail.append((self.place.x, self.place.y))

    def ahead(self, seconds: float) -> Vector2:
        index, share = divmod(self._at + seconds * RATE, 1)
        while len(self._path) < index + 2:
            self._path += self._next_figure()[1:].tolist()
        return Vector2(self._path[int(index)]).lerp(self._path[int(index) + 1], share)

    def _next_figure(self) -> np.ndarray:
        """The next figure's points, starting where the previous figure ends."""
        if not self._recorded:
            return self._travel(self._chance.choice([self._word, self._shape, self._scribble])())
        path = self._chance.choice(self._recorded)
        extent = np.ptp(path.points, axis=0)
        # A path under 20 units across cannot be in pixels, so enlarge it.
        scale = min(
            1 if extent.max() > 20 else 300 / extent.max(), *(STAGE.size / np.maximum(extent, 1e-9))
        )
        points = self._somewhere(path.points, *np.maximum(extent * scale, 1).astype(int).tolist())
        if not 0 < path.clock[-1] < LONGEST_PATH or not path.times:
            return self._travel(points)
        frames = np.arange(0, path.clock[-1] + 1 / RATE, 1 / RATE)
        replayed = np.column_stack([np.interp(frames, path.clock, axis) for axis in points.T])
        return np.vstack([self._travel(points[:1]), replayed])

    def _travel(self, figure: np.ndarray) -> np.ndarray:
        path = np.vstack([self._path[-1], figure])
        seconds = length_of(path) / self._speed
        return (
            perform(path, self._rng, seconds=seconds, rate=RATE, sloppiness=0).points
            if seconds
            else path
        )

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
