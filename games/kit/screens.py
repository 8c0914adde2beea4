"""The screens before and after a round."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from msgspec.structs import replace

from tdg_games.kit import art
from tdg_games.kit.app import App, Scene
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.menu import Button, Menu, column
from tdg_games.kit.round import Round
from tdg_games.kit.rules import Settings
from tdg_games.kit.theme import CANVAS, mix
from tdg_runtime.pygame import Ghost

# Shows a screen on which the player teaches their handwriting, and then calls back.
Teacher = Callable[[App, GameSetup, Callable[[], object]], None]


class Title(Scene):
    def __init__(self, app: App, setup: GameSetup, teach: Teacher | None) -> None:
        self._app, self._setup = app, setup
        game, pack = setup.game, setup.pack
        self._ghosts = [
            Ghost(pack.examples(name)[0], (130, 130), game.theme.ink) for name in pack.names[:6]
        ]
        choices: list[tuple[str | Callable[[], str], Callable[[], object]]] = [
            (label, partial(self.play, replace(setup.settings, **changes)))
            for label, changes in game.modes.items()
        ]
        if teach:
            choices.append(("Teach it your handwriting", partial(teach, app, setup, self.show)))
        buttons = column(330, [*choices, ("Back", lambda: setup.leave())])
        buttons[-1].key = pygame.K_ESCAPE
        self._menu = Menu(app, game.theme, buttons)

    def show(self) -> None:
        self._app.scene = self
        self._app.speaker.tune_to(self._setup.game.theme)
        pygame.display.set_caption(self._setup.game.title)

    def play(self, settings: Settings) -> Round:
        def afterwards(played: Round) -> None:
            if played.rules.done:
                again = partial(self.play, replace(settings, tutorial=False))
                self._app.scene = Results(self._app, self._setup, played, again, self.show)
            else:
                self.show()

        self._app.scene = started = Round(self._app, self._setup, settings, afterwards)
        return started

    def handle(self, event: pygame.event.Event) -> None:
        self._menu.handle(event)

    def draw(self, screen: pygame.Surface) -> None:
        game, t = self._setup.game, self._app.time
        theme = game.theme
        screen.blit(art.backdrop(CANVAS.size, theme.panel, theme.ground), (0, 0))
        for i, ghost in enumerate(self._ghosts):
            x = 640 + (430 + 70 * (i // 2 % 2)) * (1 if i % 2 else -1)
            ghost.draw(
                screen, (x, 270 + i // 2 * 150 + 8 * math.sin(t + i * 2)), t + i * 0.7, seconds=3.5
            )
        art.waving(screen, game.title, 104, theme.accent, (640, 130), t)
        art.paragraph(screen, game.blurb, 28, theme.text, (640, 210), 620)
        self._menu.draw(screen)
        note = (
            f"Your strokes are saved in {self._setup.options.out}, and nothing leaves this machine."
        )
        art.text(screen, note, 21, theme.dim, center=(640, 672))
        art.text(
            screen,
            "Esc: pause      M: mute      F11: full screen",
            21,
            theme.dim,
            center=(640, 698),
        )


class Results(Scene):
    def __init__(
        self,
        app: App,
        setup: GameSetup,
        played: Round,
        again: Callable[[], object],
        back: Callable[[], object],
    ) -> None:
        self._app, self._theme, self._round = app, setup.game.theme, played
        self._picture, self._age = art.dimmed(played.draw_world), 0.0
        buttons = [
            Button("Play again", again, pygame.Rect(400, 520, 230, 52), pygame.K_r),
            Button("Back", back, pygame.Rect(650, 520, 230, 52), pygame.K_ESCAPE),
        ]
        self._menu = Menu(app, self._theme, buttons)
        app.speaker.play("fanfare")

    def handle(self, event: pygame.event.Event) -> None:
        self._menu.handle(event)

    def update(self, dt: float) -> None:
        self._age += 10 if self._app.reduced_motion else dt

    def draw(self, screen: pygame.Surface) -> None:
        theme, rules = self._theme, self._round.rules
        screen.blit(self._picture, (0, 0))
        art.panel(screen, pygame.Rect(360, 90, 560, 512), theme.panel, 24, theme.edge)
        art.text(
            screen,
            "Thank you" if rules.rating is None else "Well played",
            68,
            theme.text,
            center=(640, 152),
        )
        for i, needed in enumerate((0, 0.6, 0.85) if rules.rating is not None else ()):
            earned = (rules.rating or 0) >= needed
            radius = 2 + round(36 * art.ease(self._age * 2.5 - i * 0.6))
            color = theme.accent if earned else mix(theme.panel, theme.text, 0.12)
            art.put(screen, art.star(radius, color), (550 + 90 * i, 244 - 12 * (i == 1)))
        for i, (label, value) in enumerate(rules.results().items()):
            art.text(screen, label, 30, theme.dim, midleft=(410, 330 + 44 * i))
            art.text(screen, value, 34, theme.text, midright=(870, 330 + 44 * i))
        self._menu.draw(screen)
        art.text(screen, f"Saved as {self._round.recorder.path}", 22, theme.text, center=(640, 640))
