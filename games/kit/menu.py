"""Buttons, for mouse, pen, touch and keys."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from tdg_games.kit import art
from tdg_games.kit.app import App
from tdg_games.kit.theme import Theme, mix
from tdg_runtime.pygame import pointer_report

_STEPS = {pygame.K_UP: -1, pygame.K_LEFT: -1, pygame.K_DOWN: 1, pygame.K_RIGHT: 1, pygame.K_TAB: 1}


@dataclass
class Button:
    label: str | Callable[[], str]
    action: Callable[[], object]
    rect: pygame.Rect
    key: int | None = None
    chosen: bool = False
    outlined: bool = False
    """Marks a choice with an outline, where `chosen` would look like the focus."""


class Menu:
    """With `navigable`, one button has the focus, which the arrow keys move and Enter presses."""

    def __init__(
        self, app: App, theme: Theme, buttons: list[Button], navigable: bool = True
    ) -> None:
        self._app, self._theme, self.buttons, self._navigable = app, theme, buttons, navigable
        self.focus = 0 if navigable else -1
        self._pressed = -1

    def handle(self, event: pygame.event.Event) -> bool:
        """True if the event was for a button."""
        if event.type == pygame.KEYDOWN:
            return self._key(event.key)
        if not (report := pointer_report(event)):
            return False
        under = pygame.Rect(report.position, (1, 1)).collidelist(
            [button.rect for button in self.buttons]
        )
        if under >= 0 or not self._navigable:
            self.focus = under
        if report.action == "press":
            self._pressed = under
            return under >= 0
        if report.action == "release":
            pressed, self._pressed = self._pressed, -1
            if pressed == under >= 0:
                self._activate(self.buttons[under])
            return pressed >= 0
        return False

    def draw(self, screen: pygame.Surface) -> None:
        theme = self._theme
        for i, button in enumerate(self.buttons):
            lit = i == self.focus or button.chosen
            rect = button.rect.move(0, 2 * (i == self._pressed))
            fill = theme.accent if lit else mix(theme.panel, theme.text, 0.06)
            edge = None if lit else theme.accent if button.outlined else theme.edge
            art.panel(screen, rect, fill, min(14, rect.height // 3), edge)
            label = button.label if isinstance(button.label, str) else button.label()
            size = 44 if rect.height >= 64 else 30 if rect.height >= 48 else 23
            art.text(
                screen,
                label,
                size,
                theme.ground if lit else theme.accent if button.outlined else theme.text,
                rect.width - 14,
                center=rect.move(0, 1).center,
            )

    def _key(self, key: int) -> bool:
        chosen = next((button for button in self.buttons if button.key == key), None)
        if self._navigable and key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE):
            chosen = self.buttons[self.focus]
        elif self._navigable and key in _STEPS:
            self.focus = (self.focus + _STEPS[key]) % len(self.buttons)
            return True
        if chosen:
            self._activate(chosen)
        return chosen is not None

    def _activate(self, button: Button) -> None:
        self._app.speaker.play("click")
        button.action()


def column(
    top: int, choices: list[tuple[str | Callable[[], str], Callable[[], object]]]
) -> list[Button]:
    """Buttons down the middle of the screen."""
    return [
        Button(*choice, pygame.Rect(460, top + 60 * i, 360, 50)) for i, choice in enumerate(choices)
    ]
