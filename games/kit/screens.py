"""The screens before and after a round."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import get_args

import pygame
from msgspec.structs import replace

from tdg_games.kit import art
from tdg_games.kit.app import App, Scene
from tdg_games.kit.arcade import Difficulty
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.menu import Button, Menu
from tdg_games.kit.round import Round
from tdg_games.kit.rules import Settings
from tdg_games.kit.theme import CANVAS, mix
from tdg_runtime.pygame import Ghost

# Shows a screen on which the player teaches their handwriting, and then calls back.
Teacher = Callable[[App, GameSetup, Callable[[], object]], None]
ARCADE_CARD = pygame.Rect(370, 268, 540, 178)
COLLECT_CARD = pygame.Rect(370, 458, 540, 126)


def _row(card: pygame.Rect, top: int, count: int, height: int = 40) -> list[pygame.Rect]:
    width = (card.width - 22) // count
    return [pygame.Rect(card.left + 16 + width * i, top, width - 10, height) for i in range(count)]


class Title(Scene):
    def __init__(self, app: App, setup: GameSetup, teach: Teacher | None) -> None:
        self._app, self._setup = app, setup
        game, pack = setup.game, setup.arcade_pack if setup.game.arcade else setup.pack
        self._ghosts = [
            Ghost(pack.examples(name)[0], (130, 130), game.theme.ink) for name in pack.names[:6]
        ]
        self._difficulty = setup.settings.difficulty
        self._collect_card = COLLECT_CARD.move(0, 0 if game.arcade else -130)
        self._levels: dict[Difficulty, Button] = {}
        buttons = []
        if game.arcade:
            places = _row(ARCADE_CARD, ARCADE_CARD.top + 94, 3)
            for level, place in zip(get_args(Difficulty), places, strict=True):
                self._levels[level] = Button(
                    level.capitalize(), partial(self._choose, level), place
                )
            (place,) = _row(ARCADE_CARD, ARCADE_CARD.top + 16, 1, 66)
            buttons = [Button("Arcade", self._play_arcade, place), *self._levels.values()]
            self._choose(self._difficulty)
        first_collect = len(buttons)
        places = _row(self._collect_card, self._collect_card.top + 16, len(game.modes), 50)
        for (label, changes), place in zip(game.modes.items(), places, strict=True):
            buttons.append(
                Button(
                    label,
                    partial(self.play, replace(setup.settings, mode="collect", **changes)),
                    place,
                )
            )
        lessons = {"Teach it your handwriting": setup}
        if game.arcade and setup.arcade_pack is not setup.pack:
            for_arcade = dataclasses.replace(setup, pack=setup.arcade_pack)
            lessons = {"Teach Arcade": for_arcade, "Teach Collect": setup}
        places = _row(
            self._collect_card, self._collect_card.bottom + 12, 1 + len(lessons) * bool(teach)
        )
        if teach:
            buttons += (
                Button(label, partial(teach, app, each, self.show), place)
                for (label, each), place in zip(lessons.items(), places, strict=False)
            )
        self._menu = Menu(
            app,
            game.theme,
            [*buttons, Button("Back", lambda: setup.leave(), places[-1], pygame.K_ESCAPE)],
        )
        self._menu.focus = first_collect if setup.asks_to_collect else 0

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
        art.waving(screen, game.title, 104, theme.accent, (640, 104), t)
        art.paragraph(screen, game.blurb, 28, theme.text, (640, 180), 640)
        best = self._setup.best_scores.get(self._difficulty)
        captions = [(self._collect_card, "Each gesture a few times, for data. It cannot be lost.")]
        if game.arcade:
            captions.append(
                (
                    ARCADE_CARD,
                    f"Your best on {self._difficulty}: {best:,}" if best else game.arcade.pitch,
                )
            )
        for card, caption in captions:
            art.panel(screen, card, mix(theme.panel, theme.ground, 0.45), 20, theme.edge)
            art.text(screen, caption, 23, theme.dim, 500, center=(640, card.bottom - 26))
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

    def _choose(self, difficulty: Difficulty) -> None:
        self._difficulty = difficulty
        for level, button in self._levels.items():
            button.outlined = level == difficulty

    def _play_arcade(self) -> None:
        settings, known = self._setup.settings, any(map(self._setup.best_scores.get, self._levels))
        tutorial = settings.tutorial and not known
        self.play(replace(settings, mode="arcade", difficulty=self._difficulty, tutorial=tutorial))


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
            Button("Play again", again, pygame.Rect(400, 556, 230, 52), pygame.K_r),
            Button("Back", back, pygame.Rect(650, 556, 230, 52), pygame.K_ESCAPE),
        ]
        self._menu = Menu(app, self._theme, buttons)
        rules, self._lines = played.rules, played.rules.results()
        self._heading = "Thank you" if rules.rating is None else "Well played"
        self._new_best = False
        if rules.run and (arcade := setup.game.arcade):
            self._heading = arcade.victory if rules.run.outcome == "won" else arcade.defeat
            level = rules.settings.difficulty
            self._new_best = not setup.options.autoplay and setup.best_scores.offer(
                level, rules.score
            )
            if (best := setup.best_scores.get(level)) and not self._new_best:
                self._lines[f"Your best on {level}"] = f"{best:,}"
        app.speaker.tune_to(self._theme)
        app.speaker.play("defeat" if rules.run and rules.run.outcome == "lost" else "fanfare")

    def handle(self, event: pygame.event.Event) -> None:
        self._menu.handle(event)

    def update(self, dt: float) -> None:
        self._age += 10 if self._app.reduced_motion else dt

    def draw(self, screen: pygame.Surface) -> None:
        theme, rules = self._theme, self._round.rules
        screen.blit(self._picture, (0, 0))
        art.panel(screen, pygame.Rect(360, 66, 560, 566), theme.panel, 24, theme.edge)
        art.text(screen, self._heading, 62, theme.text, 510, center=(640, 122))
        if rules.run:
            self._draw_grade(screen, rules.run.grade(rules.accuracy), rules.run.outcome == "won")
        elif rules.rating is not None:
            self._draw_stars(screen, rules.rating)
        spacing = min(236 // len(self._lines), 46)
        for i, (label, value) in enumerate(self._lines.items()):
            art.text(screen, label, 30, theme.dim, midleft=(400, 322 + spacing * i))
            art.text(screen, value, 34, theme.text, midright=(880, 322 + spacing * i))
        self._menu.draw(screen)
        art.text(screen, f"Saved as {self._round.recorder.path}", 22, theme.text, center=(640, 664))

    def _draw_grade(self, screen: pygame.Surface, grade: str, won: bool) -> None:
        theme, grown = self._theme, art.ease(self._age * 2)
        color = theme.accent if won else theme.danger
        art.glow(screen, (640, 226), 120, color, 0.4 * grown)
        art.put(screen, art.disc(2 + round(54 * grown), theme.ground), (640, 226))
        art.put(screen, art.disc(2 + round(54 * grown), color, 5), (640, 226))
        if grown > 0.8:
            art.text(screen, grade, 104, color, center=(640, 224))
        if self._new_best:
            art.waving(screen, "New best!", 34, theme.accent, (792, 226), self._app.time)

    def _draw_stars(self, screen: pygame.Surface, rating: float) -> None:
        theme = self._theme
        for i, needed in enumerate((0, 0.6, 0.85)):
            radius = 2 + round(36 * art.ease(self._age * 2.5 - i * 0.6))
            color = theme.accent if rating >= needed else mix(theme.panel, theme.text, 0.12)
            art.put(screen, art.star(radius, color), (550 + 90 * i, 232 - 12 * (i == 1)))
