"""A study's screens: words with buttons."""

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

LINES = 13  # of a page
CARD = pygame.Rect(170, 120, 940, 430)


def pages(text: str) -> list[list[str]]:
    paragraphs = (textwrap.wrap(" ".join(each.split()), 84) for each in text.split("\n\n"))
    lines = [line for paragraph in paragraphs for line in (*paragraph, "")][:-1]
    return [lines[first : first + LINES] for first in range(0, len(lines), LINES)] or [[]]


def buttons_for(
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
        # A long question takes several lines, in smaller letters.
        lines = textwrap.wrap(self._heading, 56 if len(self._heading) <= 56 else 76)
        for i, line in enumerate(lines):
            middle = 66 + 34 * (i - (len(lines) - 1) / 2)
            art.text(
                screen, line, 52 if len(lines) == 1 else 38, THEME.accent, center=(640, middle)
            )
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
        super().__init__(app, heading, footer, buttons_for(choices, places, then))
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
