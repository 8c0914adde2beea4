"""A player draws each gesture once, and the game then knows their handwriting."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from tdg_games.kit.app import App
from tdg_games.kit.round import Round
from tdg_games.kit.rules import Settings
from tdg_games.kit.session import Session
from tdg_games.standard import GAME
from tdg_games.standard.rules import Collector
from tdg_runtime.recording import SUFFIX


def teach(app: App, session: Session, then: Callable[[], object]) -> None:
    def learn(lesson: Round) -> None:
        kept = cast(Collector, lesson.rules).kept
        for name, stroke in kept:
            session.pack.add(name, stroke.strokes, times=stroke.times)
        if kept:
            path = lesson.recorder.path
            path = path.with_name(path.name.removesuffix(SUFFIX) + ".yaml")
            session.pack.save(path)
            print(f"To play with this handwriting another day, add --pack {path}")
        then()

    app.scene = Round(app, replace(session, game=GAME), Settings(samples=1), learn)
