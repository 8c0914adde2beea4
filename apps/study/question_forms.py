"""A screen for each kind of question."""

from collections.abc import Callable
from functools import partial
from random import Random

import pygame

from tdg_apps.study.forms import Form, buttons_for
from tdg_apps.study.questions import NO_ANSWER, Answer, Question
from tdg_games.kit import art
from tdg_games.kit.app import App
from tdg_games.kit.menu import Button
from tdg_games.kit.theme import DEFAULT_THEME as THEME

Then = Callable[[Answer], object]
DECLINE = pygame.Rect(490, 622, 300, 44)
KEYS = "123456789.0-"
FIELD = pygame.Rect(490, 140, 300, 70)
MOST_TYPED = 12  # characters


def form_for(app: App, question: Question, footer: str, then: Then) -> Form:
    kind = Choice if question.choices else Rating if question.scale else Number
    return kind(app, question, footer, then)


class Choice(Form):
    def __init__(self, app: App, question: Question, footer: str, then: Then) -> None:
        self._question, choices = question, [*(question.choices or ()), NO_ANSWER]
        columns = 1 + (len(choices) > 7)
        rows = -(-len(choices) // columns)
        places = [
            pygame.Rect(650 - 240 * columns + 480 * (i // rows), 150 + 68 * (i % rows), 460, 56)
            for i in range(len(choices))
        ]
        super().__init__(app, question.ask, footer, buttons_for(choices, places, then))

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        going_on = [b for b in self.menu.buttons[:-1] if b.label not in self._question.stop_if]
        return [random.choice(going_on or self.menu.buttons).rect.center]


class Rating(Form):
    """One click chooses a point, and another confirms it, so that a double click answers nothing."""

    def __init__(self, app: App, question: Question, footer: str, then: Then) -> None:
        assert question.scale
        self._question, self._values = question, range(question.scale[0], question.scale[1] + 1)
        width = min(1120 // len(self._values), 110)
        left = 644 - width * len(self._values) // 2
        self._points = [
            Button(
                str(value),
                partial(self._choose, value),
                pygame.Rect(left + width * i, 280, width - 8, 60),
            )
            for i, value in enumerate(self._values)
        ]
        self._chosen = 0
        self._done = Button("Carry on", lambda: then(self._chosen), pygame.Rect(500, 460, 280, 56))
        self._always = [*self._points, Button(NO_ANSWER, partial(then, NO_ANSWER), DECLINE)]
        super().__init__(app, question.ask, footer, self._always)

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        if ends := self._question.ends:
            span = self._points[0].rect.union(self._points[-1].rect)
            span = span.inflate(max(640 - span.width, 0), 24)
            art.text(screen, ends[0], 28, THEME.text, span.width // 2 - 20, topleft=span.bottomleft)
            art.text(
                screen, ends[1], 28, THEME.text, span.width // 2 - 20, topright=span.bottomright
            )

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        going_on = [i for i, each in enumerate(self._values) if not self._question.stops(each)]
        return [self._points[random.choice(going_on or [0])].rect.center, self._done.rect.center]

    def _choose(self, value: int) -> None:
        self._chosen, self.menu.buttons = value, [*self._always, self._done]
        for button, each in zip(self._points, self._values, strict=True):
            button.chosen = each == value


class Number(Form):
    """It takes the keyboard, and has its own keys for a pen or a finger."""

    def __init__(self, app: App, question: Question, footer: str, then: Then) -> None:
        assert question.number
        self._question, self._then, self._typed = question, then, ""
        self._least, self._most = question.number
        places = [pygame.Rect(490 + 103 * (i % 3), 262 + 66 * (i // 3), 94, 58) for i in range(12)]
        buttons = [
            *buttons_for(KEYS, places, self._type),
            Button("Delete", self._delete, pygame.Rect(490, 532, 145, 56), pygame.K_BACKSPACE),
            Button("Carry on", self._submit, pygame.Rect(645, 532, 145, 56), pygame.K_RETURN),
            Button(NO_ANSWER, partial(then, NO_ANSWER), DECLINE),
        ]
        self._refused = False
        super().__init__(app, question.ask, footer, buttons)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.TEXTINPUT:
            self._type(event.text.replace(",", "."))
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_KP_ENTER:
            self._submit()
        else:
            super().handle(event)

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        art.panel(screen, FIELD, THEME.ground, 14, THEME.edge)
        art.text(screen, self._typed or " ", 48, THEME.text, FIELD.width - 20, center=FIELD.center)
        hint = f"A number from {self._least:.10g} to {self._most:.10g}"
        art.text(screen, hint, 24, THEME.accent if self._refused else THEME.dim, center=(640, 234))

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        tries = [round(random.uniform(self._least, self._most), 6) for _ in range(100)]
        value = next((each for each in tries if not self._question.stops(each)), tries[0])
        keys = [KEYS.index(each) for each in f"{value:f}"[:MOST_TYPED]]
        return [self.menu.buttons[i].rect.center for i in (*keys, -2)]

    def _type(self, text: str) -> None:
        self._typed = (self._typed + "".join(each for each in text if each in KEYS))[:MOST_TYPED]

    def _delete(self) -> None:
        self._typed = self._typed[:-1]

    def _submit(self) -> None:
        try:
            value = float(self._typed)
        except ValueError:
            value = float("nan")
        self._refused = not self._least <= value <= self._most
        if not self._refused:
            self._then(value)
