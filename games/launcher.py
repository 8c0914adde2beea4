"""`tdg play`: the menu of games, and the way into each."""

from contextlib import ExitStack
from importlib.metadata import entry_points
from pathlib import Path

import pygame

from tdg_games.kit import art
from tdg_games.kit.app import App, Scene, open_app
from tdg_games.kit.autoplay import autoplay
from tdg_games.kit.game import Game
from tdg_games.kit.game_setup import GameSetup, PlayOptions
from tdg_games.kit.menu import Button, Menu
from tdg_games.kit.screens import Title
from tdg_games.kit.theme import CANVAS, DEFAULT_THEME
from tdg_games.standard import GAME as COLLECTOR
from tdg_games.standard.teaching import teach
from tdg_runtime import InputError
from tdg_runtime.pygame import CameraInput, save_screenshot

_ORDER = ("sleepy-town", "follow-the-leader", "lemarchand", "standard")


def installed_games() -> dict[str, Game]:
    """Ours, then any that another package offers through the `tdg.games` entry points."""
    found = {entry.name: entry.load() for entry in entry_points(group="tdg.games")}
    return {name: found.pop(name) for name in _ORDER if name in found} | found


def play(
    name: str | None,
    options: PlayOptions,
    headless: bool,
    screenshot: Path | None,
    camera: tuple[Path, str] | None = None,
) -> None:
    games = installed_games()
    if name is not None and name not in games:
        raise InputError(f"There is no game {name!r}. Choose from: {', '.join(games)}.")
    if name is None and (options.autoplay or options.settings_file):
        raise InputError(f"--autoplay and --settings need a game. Choose from: {', '.join(games)}.")
    if headless and not (options.autoplay or screenshot):
        raise InputError("Nobody can play without a window. Add --autoplay or --screenshot.")
    if name and not options.overrides.keys() <= set(games[name].settings.__struct_fields__):
        raise InputError(
            f"{games[name].title} has no --continuous, --detector or --leader. Follow the Leader does."
        )
    if name and options.overrides.get("mode") and not games[name].arcade:
        raise InputError(f"{games[name].title} has no Arcade.")
    setups = [
        GameSetup.prepare(game, options) for game in ([games[name]] if name else games.values())
    ]
    with (
        open_app(setups[0].game.title if name else "tdg play", headless) as app,
        ExitStack() as stack,
    ):
        if camera:
            from tdg_runtime.camera import Camera

            app.hand = CameraInput(stack.enter_context(Camera(camera[0], source=camera[1])))
        titles = [Title(app, each, None if each.game is COLLECTOR else teach) for each in setups]
        home = Launcher(app, setups, titles) if name is None else None
        for setup in setups:
            setup.leave = home.show if home else app.quit
        (home or titles[0]).show()
        if options.autoplay:
            autoplay(app, setups[0], titles[0].play(setups[0].settings), screenshot)
            return
        app.run()
        if screenshot:
            save_screenshot(app.screen, screenshot)


class Launcher(Scene):
    def __init__(self, app: App, setups: list[GameSetup], titles: list[Title]) -> None:
        self._app, self._setups = app, setups
        width = min(300, 1220 // len(setups))
        self._cards = [
            pygame.Rect(650 + width * (i - len(setups) / 2), 190, width - 20, 440)
            for i in range(len(setups))
        ]
        self._menu = Menu(
            app,
            DEFAULT_THEME,
            [Button("", title.show, card) for title, card in zip(titles, self._cards, strict=True)],
        )
        self._lifts = [0.0] * len(setups)

    def show(self) -> None:
        self._app.scene = self
        self._app.speaker.tune_to(DEFAULT_THEME)
        pygame.display.set_caption("tdg play")

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._app.quit()
        self._menu.handle(event)

    def update(self, dt: float) -> None:
        self._lifts = [
            lift + ((i == self._menu.focus) - lift) * min(12 * dt, 1)
            for i, lift in enumerate(self._lifts)
        ]

    def draw(self, screen: pygame.Surface) -> None:
        t = self._app.time
        screen.blit(art.backdrop(CANVAS.size, DEFAULT_THEME.panel, DEFAULT_THEME.ground), (0, 0))
        art.waving(screen, "Draw to play", 92, DEFAULT_THEME.text, (640, 96), t)
        for i, setup in enumerate(self._setups):
            game, card = setup.game, self._cards[i].move(0, -12 * self._lifts[i])
            theme = game.theme
            art.panel(
                screen, card, theme.panel, 22, theme.accent if i == self._menu.focus else theme.edge
            )
            game.poster(screen, pygame.Vector2(card.centerx, card.top + 124), t)
            art.text(
                screen,
                game.title,
                36,
                theme.accent,
                card.width - 24,
                center=(card.centerx, card.top + 262),
            )
            art.paragraph(
                screen, game.blurb, 23, theme.text, (card.centerx, card.top + 296), card.width - 36
            )
        art.text(
            screen,
            "With a mouse, a pen or a finger.      M: mute      F11: full screen",
            22,
            DEFAULT_THEME.dim,
            center=(640, 676),
        )
