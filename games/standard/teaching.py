"""A player draws each gesture once, and the game then knows their handwriting."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from tdg_games.kit.app import App
from tdg_games.kit.game_setup import GameSetup
from tdg_games.kit.round import Round
from tdg_games.kit.rules import Settings
from tdg_games.standard import GAME
from tdg_games.standard.rules import CollectorRules
from tdg_runtime.recording import SUFFIX


def teach(app: App, setup: GameSetup, then: Callable[[], object]) -> None:
    def learn(lesson: Round) -> None:
        kept = cast(CollectorRules, lesson.rules).kept
        for name, stroke in kept:
            setup.pack.add(name, stroke.strokes, times=stroke.times)
        if kept:
            path = lesson.recorder.path
            path = path.with_name(path.name.removesuffix(SUFFIX) + ".yaml")
            setup.pack.save(path)
            print(f"To play with this handwriting another day, add --pack {path}")
        then()

    app.scene = Round(app, replace(setup, game=GAME), Settings(samples=1), learn)
