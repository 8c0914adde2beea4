"""Plays a game through pygame's event queue."""

from contextlib import contextmanager

import numpy as np
import pygame
from pygame import Vector2
from pygame.event import Event
from shapes import scribble

from tdg_games import launcher
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.game_setup import GameSetup, PlayOptions
from tdg_games.kit.hand import Hand
from tdg_games.kit.screens import Results, Title
from tdg_games.standard.teaching import teach
from tdg_runtime.pygame import fit
from tdg_runtime.recording import Recording

GAMES = launcher.installed_games()
SCRIBBLE = fit(scribble(np.random.default_rng(3)), pygame.Rect(-80, -80, 160, 160))


class Player:
    def __init__(self, app, setup):
        self.app, self.setup, self.hand = app, setup, Hand(0)
        self.title = Title(app, setup, teach)
        self.round = self.title.play(setup.settings)
        self.rules = self.round.rules

    def do(self, moves):
        for _ in moves:
            self.app.frame(1 / 60, draw=False)

    def wait(self, seconds):
        self.do(self.hand.wait(seconds))

    def wait_for(self, condition):
        for _ in range(6000):
            if condition():
                return
            self.wait(1 / 60)
        raise AssertionError("It never happened.")

    def post(self, kind, **fields):
        pygame.event.post(Event(kind, **fields))
        self.app.frame(1 / 60)

    def drag(self, points, release=True):
        self.hand.move(Vector2(*points[0]))
        self.hand.button(True)
        for point in points:
            self.hand.move(Vector2(*point))
            self.wait(1 / 60)
        if release:
            self.hand.button(False)
            self.wait(0.05)

    def finish(self, as_finger=False, hand=None, each_frame=lambda: None):
        for frame, _ in enumerate(bot_frames(self.app, self.setup, self.round, hand)):
            if as_finger:
                _turn_mouse_into_finger()
            self.app.frame(1 / 60, draw=frame % 50 == 0)
            each_frame()
        self.app.frame(1 / 60)
        assert isinstance(self.app.scene, Results)
        return self.recording

    @property
    def recording(self):
        return Recording.load(self.round.recorder.path)


def _turn_mouse_into_finger():
    kinds = {
        pygame.MOUSEBUTTONDOWN: pygame.FINGERDOWN,
        pygame.MOUSEMOTION: pygame.FINGERMOTION,
        pygame.MOUSEBUTTONUP: pygame.FINGERUP,
    }
    for event in pygame.event.get(list(kinds)):
        if event.type != pygame.MOUSEMOTION or event.buttons[0]:
            pygame.event.post(
                Event(
                    kinds[event.type],
                    x=event.pos[0] / 1280,
                    y=event.pos[1] / 720,
                    finger_id=1,
                    touch_id=1,
                )
            )
            pygame.event.post(Event(event.type, {**event.dict, "touch": True}))


@contextmanager
def start(folder, name, pack=None, seed=1, autoplay=True, **settings):
    if pack:
        pack.save(folder / "pack.yaml")
    path = pack and str(folder / "pack.yaml")
    options = PlayOptions(
        folder / "out", path, seed=seed, overrides={"short": True, **settings}, autoplay=autoplay
    )
    with open_app("test", headless=True) as app:
        yield Player(app, GameSetup.prepare(GAMES[name], options))
