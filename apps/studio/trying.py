"""Trying gestures, and seeing why each attempt passed or failed."""

import math
from functools import partial

import numpy as np
import pygame

from tdg_apps.studio.layout import GOOD, INSET, PAD, SHELF, THEME
from tdg_apps.studio.pads import CORNER, Sample, as_example
from tdg_apps.studio.pictures import thumbnail
from tdg_apps.studio.tab import Tab
from tdg_games.kit import art
from tdg_games.kit.menu import Button
from tdg_games.kit.theme import mix
from tdg_runtime import Example, GesturePack, Match
from tdg_runtime.pygame import project, sketch

ROWS = [
    pygame.Rect(SHELF.left + 14, SHELF.top + 30 + 46 * i, SHELF.width - 28, 44) for i in range(3)
]
COLORS = (THEME.accent, mix(INSET, THEME.danger, 0.55))
STAGE = PAD.inflate(-280, -150)
SMALLEST_ATTEMPT = 64  # pixels; with no button, less is only the pointer on its way somewhere
WRONG_CLOCK = "The sender's times are not in milliseconds, so gestures will be missed."
# Seconds of stillness after which movement that fired nothing counts as a missed attempt.
REST = 0.7
LONGEST = 4.0  # seconds of a stream that are kept as a possible attempt


class TryTab(Tab):
    title = "Try"
    attempt: Example | None = None
    _spotted: str | None = None
    """The gesture that a stream fired: "" for a miss, and `None` if drawn with a button."""
    _ranked: GesturePack | None = None
    _nearest: tuple[Match, ...] = ()
    _picture: pygame.Surface | None = None
    _recent: tuple[Sample, ...] = ()
    _lag = 0.0

    @property
    def prompt(self) -> str:
        return (
            f"{self.pad.instruction} any gesture"
            if self.document.pack
            else "Teach it a gesture first"
        )

    def buttons(self) -> list[Button]:
        mode = CORNER.move(PAD.left + 12 - CORNER.left, 0)
        buttons = [
            Button("With no button" if self.streaming else "With a button", self._toggle, mode)
        ]
        if self.streaming and self.pad.remote:
            buttons.append(
                Button("It missed (Space)", self._missed, CORNER.move(-196, 0), pygame.K_SPACE)
            )
        for match, row in zip(self._nearest, ROWS, strict=False):
            place = pygame.Rect(row.right - 150, row.top + 5, 150, 34)
            buttons.append(Button("Keep as example", partial(self._keep, match.name), place))
        return buttons

    def take(self, take: Example) -> None:
        self.attempt, self._spotted, self._ranked = take, None, None

    def sample(self, sample: Sample | None) -> None:
        if not (runtime := self.checker.runtime):
            return
        if sample is None:
            self._recent = ()
            runtime.end()
        elif len(sample[1]) == runtime.pack.dimensions:
            self._recent = (
                *(each for each in self._recent if sample[0] - each[0] < LONGEST),
                sample,
            )
            self._lag = self.pad.now - sample[0]
            runtime.push(sample[1], sample[0])

    def update(self) -> None:
        now, checker = self.pad.now - self._lag, self.checker
        if checker.runtime:
            checker.runtime.on_wrong_clock = lambda *_: self.state.say(WRONG_CLOCK, THEME.danger)
        for gesture in checker.runtime.update(now) if checker.runtime else ():
            self.take(Example((gesture.points,), (gesture.times,)))
            self._spotted, self._recent = gesture.name, ()
        if self._recent and now - self._recent[-1][0] > REST and not self.pad.remote:
            self._missed()
        if self._ranked is not self.document.pack:
            self._nearest, self._picture = (), None
            if self.attempt and checker.learned is self.document.pack:
                self._explain(self.attempt, checker.learned)

    def draw(self, screen: pygame.Surface) -> None:
        if self._picture and not self.pad.active:
            screen.blit(self._picture, STAGE)
        if not (self._nearest and self._ranked):
            art.text(
                screen, "The nearest gestures appear here.", 23, THEME.dim, center=SHELF.center
            )
            return
        art.text(screen, "close enough", 18, THEME.dim, center=(ROWS[0].left + 350, SHELF.top + 20))
        for i, (match, row) in enumerate(zip(self._nearest, ROWS, strict=False)):
            color = COLORS[i] if i < len(COLORS) else THEME.dim
            picture = thumbnail(
                self._ranked, self._ranked.examples(match.name)[match.example], 40, color
            )
            art.put(screen, picture, (row.left + 22, row.centery))
            art.text(screen, match.name, 26, THEME.text, 170, midleft=(row.left + 52, row.centery))
            bar = pygame.Rect(row.left + 230, row.centery - 6, 240, 12)
            distance = math.sqrt(-math.log2(max(match.confidence, 1e-300)))  # 1 at the threshold
            art.bar(
                screen, bar, 1 / (1 + distance), GOOD if distance <= 1 else THEME.dim, THEME.edge
            )
            screen.fill(THEME.text, (bar.centerx - 1, bar.top - 5, 2, bar.height + 10))

    def _explain(self, attempt: Example, pack: GesturePack) -> None:
        recognizer, self._ranked = self.checker.recognizer, pack
        if not recognizer or attempt.points.shape[1] != pack.dimensions:
            return
        self._nearest = tuple(recognizer.rank(attempt.strokes)[: len(ROWS)])
        self._picture = pygame.Surface(STAGE.size, pygame.SRCALPHA)
        for match, color in reversed(list(zip(self._nearest, COLORS, strict=False))):
            self._picture.blit(
                sketch(
                    project(pack, pack.examples(match.name)[match.example]), STAGE.size, color, 3
                ),
                (0, 0),
            )
        self._picture.blit(sketch(project(pack, attempt), STAGE.size, THEME.ink, 5), (0, 0))
        if not self._nearest:
            return
        best = self._nearest[0]
        if self._spotted or (self._spotted is None and best.accepted):
            self.state.say(f"“{self._spotted or best.name}”", GOOD)
        elif best.accepted:
            self.state.say(
                f"Not spotted, though with a button it would pass as “{best.name}”.", THEME.accent
            )
        else:
            self.state.say(
                f"No gesture. The nearest is “{best.name}”, drawn in gold.", THEME.danger
            )

    def _missed(self) -> None:
        recent, self._recent = list(self._recent), ()
        if recent and (
            self.pad.remote
            or np.ptp([point for _, point in recent], axis=0).max() > SMALLEST_ATTEMPT
        ):
            self.take(as_example(recent))
            self._spotted = ""

    def _keep(self, name: str) -> None:
        if attempt := self.attempt:
            with self.state.editing() as pack:
                pack.add(name, attempt.strokes, times=attempt.times, trim=self.pad.remote)
                self.attempt = None
                self.state.say(f"Kept as an example of “{name}”.", GOOD)

    def _toggle(self) -> None:
        self.streaming, self._recent = not self.streaming, ()
        self.pad.cancel()
