"""Whole frames of the games at 1280x720: input, recognition, rules, recording and drawing."""

import contextlib
import io
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import numpy as np

from benchmarks.core import enlarged
from benchmarks.measure import Result
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.game_setup import GameSetup, PlayOptions
from tdg_games.kit.screens import Title
from tdg_games.launcher import installed_games

BUSIEST: list[tuple[str, str, dict[str, Any]]] = [
    ("Sleepy Town, up to 12 citizens", "sleepy-town", {"citizens": 12}),
    ("Follow the Leader, no button", "follow-the-leader", {"continuous": True, "samples": 1}),
    (
        "Lemarchand, 10 arms",
        "lemarchand",
        {"samples": 1, "first_interval": 0.3, "last_interval": 0.3},
    ),
    *(
        (f"{name}, Arcade on hard", name, {"mode": "arcade", "difficulty": "hard"})
        for name in ("sleepy-town", "follow-the-leader", "lemarchand")
    ),
]


def frame_costs(
    game: str,
    settings: dict[str, Any],
    examples: int = 0,
    clock: Callable[[], float] = perf_counter,
) -> np.ndarray:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_app("", headless=True) as app,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        options = PlayOptions(
            Path(folder), seed=1, overrides={"tutorial": False, **settings}, autoplay=True
        )
        setup = GameSetup.prepare(installed_games()[game], options)
        if examples:
            setup.pack = enlarged(setup.pack, examples)
        costs = []
        for _ in bot_frames(app, setup, Title(app, setup, None).play(setup.settings)):
            began = clock()
            app.frame(1 / 60)
            costs.append(clock() - began)
    return np.array(costs)


def game_frames(data: Path) -> Iterator[Result]:
    for what, game, settings in BUSIEST:
        yield Result(
            f"{what}: 99th percentile of frame cost",
            float(np.percentile(frame_costs(game, settings), 99)),
            "ms",
            "4 ms",
        )


def mean_cost_on_one_core(examples: int) -> float:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return float(frame_costs("sleepy-town", {"samples": 1}, examples, process_time).mean())


def larger_pack(data: Path) -> Iterator[Result]:
    """The two rounds take turns on one core, so the machine's drifting pace slows both alike."""
    with ProcessPoolExecutor(2) as pool:
        few, many = pool.map(mean_cost_on_one_core, (10, 100))
    yield Result(
        "Sleepy Town: frame rate lost with 100 examples instead of 10",
        100 * (1 - few / many),
        "%",
        "5%",
    )


BENCHMARKS = [game_frames, larger_pack]
