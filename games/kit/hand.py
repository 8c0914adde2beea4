"""A bot's hand on the mouse. It plays only by posting pygame events."""

from collections.abc import Iterator

import numpy as np
import pygame
from pygame import Vector2

from tdg_runtime import Example
from tdg_runtime.pygame import fit
from tdg_runtime.synthetic import perform

FPS = 60


class Hand:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.place = Vector2(640, 400)
        self.held = False
        self.progress = 0.0
        """How far through a gesture it is."""

    def move(self, place: Vector2) -> None:
        self.place = Vector2(min(max(place.x, 0), 1279), min(max(place.y, 0), 719))
        self._post(pygame.MOUSEMOTION, buttons=(self.held, False, False))

    def button(self, held: bool) -> None:
        self.held = held
        self._post(pygame.MOUSEBUTTONDOWN if held else pygame.MOUSEBUTTONUP, button=1)

    def wait(self, seconds: float) -> Iterator[None]:
        yield from [None] * round(seconds * FPS)

    def glide(self, target: Vector2, seconds: float = 0.35) -> Iterator[None]:
        origin = self.place
        for share in np.linspace(0, 1, round(seconds * FPS) + 1)[1:]:
            self.move(origin.lerp(target, share * share * (3 - 2 * share)))
            yield

    def click(self, target: Vector2) -> Iterator[None]:
        yield from self.glide(target)
        for held in (True, False):
            self.button(held)
            yield

    def draw(
        self, example: Example, center: Vector2, size: int, held: bool = True
    ) -> Iterator[None]:
        area = (
            pygame.Rect(0, 0, size, size)
            .move(center - Vector2(size / 2))
            .clamp((20, 90, 1240, 610))
        )
        stops = np.cumsum([len(stroke) for stroke in example.strokes])
        for ideal in np.split(fit(example.points, area), stops[:-1]):
            length = float(np.hypot(*np.diff(ideal, axis=0).T).sum())
            sloppiness, seconds = self.rng.uniform(0.8, 2.2), 0.5 + length / size / 4
            points = (
                perform(ideal, self.rng, seconds=seconds, sloppiness=sloppiness).points
                if length
                else ideal
            )
            yield from self.glide(Vector2(*points[0]))
            if held:
                self.button(True)
            for i, point in enumerate(points):
                self.progress = i / len(points)
                self.move(Vector2(*point))
                yield
            self.progress = 0.0
            if held:
                self.button(False)
        yield from self.wait(0.8 if len(stops) > 1 else 1 / FPS)

    def _post(self, kind: int, **fields: object) -> None:
        position = round(self.place.x), round(self.place.y)
        pygame.event.post(pygame.event.Event(kind, {"pos": position, "touch": False, **fields}))
