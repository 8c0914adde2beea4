"""Whole frames of the games at 1280x720: input, recognition, rules, recording and drawing."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.core import enlarged
from benchmarks.measure import Result
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.screens import Title
from tdg_games.kit.session import Options, Session
from tdg_games.launcher import installed_games

BUSIEST: list[tuple[str, str, dict[str, Any]]] = [
    ("Sleepy Town, up to 12 citizens", "sleepy-town", {"citizens": 12}),
    ("Follow the Leader, no button", "follow-the-leader", {"continuous": True, "samples": 1}),
    (
        "Lemarchand, 12 arms",
        "lemarchand",
        {"samples": 1, "first_interval": 0.3, "last_interval": 0.3},
    ),
]


def frame_costs(game: str, settings: dict[str, Any], examples: int = 0) -> np.ndarray:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_app("", headless=True) as app,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        options = Options(
            Path(folder), seed=1, overrides={"tutorial": False, **settings}, autoplay=True
        )
        session = Session.prepare(installed_games()[game], options)
        if examples:
            session.pack = enlarged(session.pack, examples)
        costs = []
        for _ in bot_frames(app, session, Title(app, session, None).play(session.settings)):
            began = perf_counter()
            app.frame(1 / 60)
            costs.append(perf_counter() - began)
    return np.array(costs)


def game_frames(data: Path) -> Iterator[Result]:
    for what, game, settings in BUSIEST:
        yield Result(
            f"{what}: 99th percentile of frame cost",
            float(np.percentile(frame_costs(game, settings), 99)),
            "ms",
            "4 ms",
        )
    # The rounds are the same, so each frame's best of three runs leaves the machine's noise out.
    runs = [
        [frame_costs("sleepy-town", {"samples": 1}, examples) for examples in (10, 100)]
        for _ in range(3)
    ]
    few, many = (np.min([run[i] for run in runs], axis=0).mean() for i in (0, 1))
    yield Result(
        "Sleepy Town: frame rate lost with 100 examples instead of 10",
        100 * (1 - few / many),
        "%",
        "5%",
    )


BENCHMARKS = [game_frames]
