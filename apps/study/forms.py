"""A study's screens: words with buttons, and NASA-TLX."""

import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import pygame

from tdg_games.kit import art
from tdg_games.kit.app import App, Scene
from tdg_games.kit.menu import Button, Menu
from tdg_games.kit.theme import CANVAS
from tdg_games.kit.theme import DEFAULT_THEME as THEME
from tdg_runtime.pygame import pointer_report
from tdg_runtime.recording import SCALES

LINES = 13  # of a page
CARD = pygame.Rect(170, 120, 940, 430)
ASKED = dict(
    zip(
        SCALES,
        (
            "How much thinking, looking and deciding did it take?",
            "How much physical work did it take?",
            "How hurried was the pace?",
            "How well did you do what was asked?",
            "How hard did you have to work?",
            "How irritated, stressed or discouraged were you?",
        ),
        strict=True,
    )
)
TRACKS = [pygame.Rect(560, 146 + 80 * i, 600, 36) for i in range(len(SCALES))]


def pages(text: str) -> list[list[str]]:
    paragraphs = (textwrap.wrap(" ".join(each.split()), 84) for each in text.split("\n\n"))
    lines = [line for paragraph in paragraphs for line in (*paragraph, "")][:-1]
    return [lines[first : first + LINES] for first in range(0, len(lines), LINES)] or [[]]


def _buttons(
    choices: Sequence[str], places: list[pygame.Rect], then: Callable[[str], object]
) -> list[Button]:
    return [
        Button(each, partial(then, each), place)
        for each, place in zip(choices, places, strict=True)
    ]


class Form(Scene):
    def __init__(self, app: App, heading: str, footer: str, buttons: list[Button]) -> None:
        self._heading, self._footer = heading, footer
        self.menu = Menu(app, THEME, buttons, navigable=False)

    def handle(self, event: pygame.event.Event) -> None:
        self.menu.handle(event)

    def draw(self, screen: pygame.Surface) -> None:
        screen.blit(art.backdrop(CANVAS.size, THEME.panel, THEME.ground), (0, 0))
        art.text(screen, self._heading, 52, THEME.accent, center=(640, 66))
        art.text(screen, self._footer, 21, THEME.dim, center=(640, 698))
        self.menu.draw(screen)

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        return [self.menu.buttons[0].rect.center]


class Notice(Form):
    def __init__(
        self,
        app: App,
        heading: str,
        footer: str,
        lines: list[str],
        choices: Sequence[str],
        then: Callable[[str], object],
    ) -> None:
        left = 650 - 150 * len(choices)
        places = [pygame.Rect(left + 300 * i, 586, 280, 56) for i in range(len(choices))]
        super().__init__(app, heading, footer, _buttons(choices, places, then))
        self._lines = lines

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        card = CARD.inflate(0, 30 * (len(self._lines) - LINES))
        art.panel(screen, card, THEME.panel, 18, THEME.edge)
        for i, line in enumerate(self._lines):
            art.text(
                screen,
                line,
                29,
                THEME.text,
                card.width - 70,
                midleft=(card.left + 36, card.top + 36 + 30 * i),
            )


class Choice(Form):
    def __init__(
        self,
        app: App,
        heading: str,
        footer: str,
        choices: Sequence[str],
        then: Callable[[str], object],
    ) -> None:
        columns = 1 + (len(choices) > 7)
        rows = -(-len(choices) // columns)
        places = [
            pygame.Rect(650 - 240 * columns + 480 * (i // rows), 150 + 68 * (i % rows), 460, 56)
            for i in range(len(choices))
        ]
        super().__init__(app, heading, footer, _buttons(choices, places, then))

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        return [random.choice(self.menu.buttons).rect.center]


class Workload(Form):
    """Six scales of 21 marks. None starts with a value, which would sway the answer."""

    def __init__(
        self, app: App, heading: str, footer: str, then: Callable[[dict[str, float]], object]
    ) -> None:
        super().__init__(app, heading, footer, [])
        self._ratings: dict[str, float] = {}
        self._done = Button("Carry on", lambda: then(self._ratings), pygame.Rect(500, 622, 280, 52))
        self._held: str | None = None

    def handle(self, event: pygame.event.Event) -> None:
        if self.menu.handle(event) or not (report := pointer_report(event)):
            return
        if report.action == "press":
            under = (
                scale
                for scale, track in zip(SCALES, TRACKS, strict=True)
                if track.inflate(50, 24).collidepoint(report.position)
            )
            self._held = next(under, None)
        if self._held and report.action != "hover":
            share = (report.position[0] - TRACKS[0].left) / TRACKS[0].width
            self._ratings[self._held] = 5 * round(20 * min(max(share, 0), 1))
        self.menu.buttons = [self._done] * (len(self._ratings) == len(SCALES))

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        for scale, track in zip(SCALES, TRACKS, strict=True):
            art.panel(screen, pygame.Rect(80, track.top - 14, 1120, 72), THEME.panel)
            art.text(screen, scale.capitalize(), 30, THEME.text, midleft=(102, track.top + 9))
            art.text(screen, ASKED[scale], 21, THEME.dim, 430, midleft=(102, track.top + 36))
            screen.fill(THEME.dim, (track.left, track.top + 13, track.width, 2))
            for mark in range(21):
                height = 22 if mark % 10 == 0 else 12
                screen.fill(
                    THEME.dim, (track.left + 30 * mark - 1, track.top + 14 - height // 2, 2, height)
                )
            low, high = (
                ("Perfectly", "Not at all")
                if scale == "performance"
                else ("Very little", "Very much")
            )
            art.text(screen, low, 20, THEME.dim, midleft=(track.left - 6, track.bottom + 6))
            art.text(screen, high, 20, THEME.dim, midright=(track.right + 6, track.bottom + 6))
            if scale in self._ratings:
                art.put(
                    screen,
                    art.disc(12, THEME.accent),
                    (track.left + 6 * self._ratings[scale], track.top + 14),
                )

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        return [
            *((random.randrange(track.left, track.right), track.centery) for track in TRACKS),
            self._done.rect.center,
        ]
