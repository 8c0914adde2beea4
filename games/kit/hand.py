"""A bot's hand on the mouse. It plays only by posting pygame events."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from pygame import Vector2

from tdg_games.kit.app import FPS
from tdg_games.kit.pace import diagonals
from tdg_games.kit.paths import length_of
from tdg_games.kit.rules import Request
from tdg_runtime import Example, GesturePack
from tdg_runtime.pygame import fit
from tdg_runtime.synthetic import perform

PACE_SPREAD = 0.25  # standard deviation of the log of a bot's drawing and reaction times


class Skill(NamedTuple):
    pace: float
    """Seconds to draw a length equal to the diagonal of the gesture's bounding box."""
    sloppiness: float
    """The `sloppiness` argument of `synthetic.perform`."""
    reaction: float
    """Seconds to see what is wanted."""


# Pace and sloppiness span those of the people in the `mouse` and `dollar1` sets, which
# `python -m benchmarks DATA bot_skills` shows beside them. The reactions are a guess.
SKILLS = {
    "quick": Skill(0.55, 1.6, 0.35),
    "usual": Skill(0.8, 2.1, 0.5),
    "slow": Skill(1.15, 2.9, 0.75),
}


class Hand:
    """Draws synthetic attempts or, for a gesture in `takes`, one of those recorded examples."""

    def __init__(
        self, seed: int, skill: str = "quick", takes: Mapping[str, Sequence[Example]] = {}
    ) -> None:
        self.rng, self.skill, self._takes = np.random.default_rng(seed), SKILLS[skill], takes
        self.place = Vector2(640, 400)
        self.held = False
        self.progress = 0.0
        """The share of the current stroke that it has drawn."""

    def move(self, place: Vector2) -> None:
        self.place = Vector2(min(max(place.x, 0), 1279), min(max(place.y, 0), 719))
        self._post(pygame.MOUSEMOTION, buttons=(self.held, False, False))

    def button(self, held: bool) -> None:
        self.held = held
        self._post(pygame.MOUSEBUTTONDOWN if held else pygame.MOUSEBUTTONUP, button=1)

    def wait(self, seconds: float) -> Iterator[None]:
        yield from [None] * round(seconds * FPS)

    def react(self) -> Iterator[None]:
        yield from self.wait(self.skill.reaction * self.rng.lognormal(0, PACE_SPREAD))

    def glide(self, target: Vector2, seconds: float = 0.3) -> Iterator[None]:
        origin = self.place
        for share in np.linspace(0, 1, round(seconds * FPS) + 1)[1:]:
            self.move(origin.lerp(target, share * share * (3 - 2 * share)))
            yield

    def click(self, target: Vector2) -> Iterator[None]:
        yield from self.glide(target)
        yield from self.tap()

    def tap(self) -> Iterator[None]:
        for held in (True, False):
            self.button(held)
            yield

    def draw(
        self, example: Example, center: Vector2, size: int, held: bool = True
    ) -> Iterator[None]:
        yield from self.trace(self._attempt(example, example, center, size), held)

    def plan(
        self, pack: GesturePack, request: Request, center: Vector2, size: int
    ) -> list[np.ndarray]:
        """An attempt's strokes, with a point for each frame. After a failure it copies the example."""
        example = pack.examples(request.gesture)[0]
        takes = None if request.failures else self._takes.get(request.gesture)
        return self._attempt(
            example, takes[int(self.rng.integers(len(takes)))] if takes else example, center, size
        )

    def trace(self, strokes: Sequence[np.ndarray], held: bool = True) -> Iterator[None]:
        for number, points in enumerate(strokes):
            yield from self.glide(Vector2(*points[0]), 0.2 if number else 0.3)
            if held:
                self.button(True)
            for i, point in enumerate(points):
                self.progress = i / len(points)
                self.move(Vector2(*point))
                yield
            self.progress = 0.0
            if held:
                self.button(False)
        yield from self.wait(0.8 if len(strokes) > 1 else 1 / FPS)

    def _attempt(
        self, example: Example, drawn: Example, center: Vector2, size: int
    ) -> list[np.ndarray]:
        area = (
            pygame.Rect(0, 0, size, size)
            .move(center - Vector2(size / 2))
            .clamp((20, 90, 1240, 610))
        )
        strokes = np.split(
            fit(drawn.points, area), np.cumsum([len(each) for each in drawn.strokes])[:-1]
        )
        lengths = np.array([length_of(each) for each in strokes])
        seconds = self.skill.pace * diagonals(example) * self.rng.lognormal(0, PACE_SPREAD)
        sloppiness = self.skill.sloppiness * self.rng.uniform(0.6, 1.4) * (drawn is example)
        return [
            perform(ideal, self.rng, seconds=seconds * share, sloppiness=sloppiness).points
            if share
            else ideal
            for ideal, share in zip(strokes, lengths / max(lengths.sum(), 1e-9), strict=True)
        ]

    def _post(self, kind: int, **fields: object) -> None:
        position = round(self.place.x), round(self.place.y)
        pygame.event.post(pygame.event.Event(kind, {"pos": position, "touch": False, **fields}))
