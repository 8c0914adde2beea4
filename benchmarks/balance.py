"""Whether Arcade is fair: bots with people's pace and errors play it, and are set beside those people."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pygame import Vector2

from benchmarks.core import people
from benchmarks.datasets import labelled, packs
from benchmarks.measure import Result
from benchmarks.play import SHAPE_NAMES
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.game_setup import GameSetup, PlayOptions
from tdg_games.kit.hand import SKILLS, Hand
from tdg_games.kit.pace import diagonals
from tdg_games.kit.rules import Request
from tdg_games.kit.screens import Title
from tdg_games.launcher import installed_games
from tdg_runtime import Example, GesturePack, Recognizer

SEEDS = 20
Takes = dict[str, list[Example]]


class Played(NamedTuple):
    won: bool
    stage: int
    minutes: float
    score: int


@cache
def writers(data: Path) -> list[tuple[float, Takes]]:
    """Each `dollar1` writer's strokes of the `shapes`, and the share that is accepted, the least first."""
    recognizer, found = Recognizer(GesturePack.builtin("shapes")), []
    for pack in packs(data, "dollar1"):
        takes = [
            (SHAPE_NAMES[name], each) for name, each in labelled([pack]) if name in SHAPE_NAMES
        ]
        right = [
            bool((match := recognizer.classify(each.strokes)) and match.name == name)
            for name, each in takes
        ]
        by_name = {name: [each for own, each in takes if own == name] for name, _ in takes}
        found.append((float(np.mean(right)), by_name))
    return sorted(found, key=lambda each: each[0])


def bot_skills(data: Path) -> Iterator[Result]:
    town, shapes = GesturePack.builtin("town"), GesturePack.builtin("shapes")

    def spread(what: str, values: list[float]) -> Iterator[Result]:
        yield from (Result(f"{what}: {end.__name__}", end(values), "") for end in (min, max))

    def pace(pack: GesturePack, seconds: list[tuple[str, float]]) -> float:
        return float(
            np.median([each / diagonals(pack.examples(name)[0]) for name, each in seconds])
        )

    at_leisure = [
        [(name, each.clock[-1]) for name, each in labelled([one.examples])] for one in people(data)
    ]
    in_play = [
        [(row.gesture, row.end - row.start) for row in one.streams[0][1]] for one in people(data)
    ]
    by_pen = [
        [(name, each.clock[-1]) for name in own for each in own[name]] for _, own in writers(data)
    ]
    yield from spread(
        "Seconds a diagonal, `mouse` at leisure", [pace(town, each) for each in at_leisure]
    )
    yield from spread("The same in play", [pace(town, each) for each in in_play])
    yield from spread("The same, `dollar1`", [pace(shapes, each) for each in by_pen])
    yield from spread(
        "`shapes` accepted from a `dollar1` writer", [share for share, _ in writers(data)]
    )
    recognizer = Recognizer(shapes)
    for skill in SKILLS:
        hand, names = Hand(0, skill), shapes.names * 50
        matches = [
            recognizer.classify(hand.plan(shapes, Request(0, name, 0), Vector2(400), 200))
            for name in names
        ]
        right = [
            bool(match and match.name == name) for match, name in zip(matches, names, strict=True)
        ]
        yield Result(
            f"The same from the {skill} bot, whose pace is {hand.skill.pace}",
            float(np.mean(right)),
            "",
        )


def play_once(game: str, difficulty: str, skill: str, takes: Takes, seed: int) -> Played:
    with (
        tempfile.TemporaryDirectory() as folder,
        open_app("", headless=True) as app,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        settings = {"mode": "arcade", "difficulty": difficulty, "tutorial": False}
        options = PlayOptions(Path(folder), seed=seed, overrides=settings, autoplay=True)
        setup = GameSetup.prepare(installed_games()[game], options)
        played = Title(app, setup, None).play(setup.settings)
        for _ in bot_frames(app, setup, played, Hand(seed, skill, takes)):
            app.frame(1 / 60, draw=False)
    rules = played.rules
    assert rules.run
    return Played(rules.run.outcome == "won", rules.run.number + 1, rules.now / 60, rules.score)


def balance(data: Path) -> Iterator[Result]:
    """With `shapes`, the quick bot draws as the neatest `dollar1` writer, and the slow as the sloppiest."""
    real = {
        "slow": writers(data)[0][1],
        "usual": writers(data)[2][1],
        "quick": writers(data)[-1][1],
    }
    trials = [
        *(("normal", skill) for skill in SKILLS),
        ("easy", "slow"),
        ("hard", "usual"),
        ("hard", "quick"),
    ]
    with ProcessPoolExecutor(2) as pool:
        for name, game in installed_games().items():
            for difficulty, skill in trials if game.arcade else ():
                takes = real[skill] if game.arcade and game.arcade.pack == "shapes" else {}
                runs = list(
                    pool.map(partial(play_once, name, difficulty, skill, takes), range(SEEDS))
                )
                stage, minutes, score = np.median([each[1:] for each in runs], axis=0)
                median = f"median stage {stage:g}, {minutes:.1f} min, {score:,.0f} points"
                what = f"{name}, {difficulty}, {skill}: {median}. Won"
                yield Result(what, sum(each.won for each in runs), f"of {SEEDS}")


BENCHMARKS = [bot_skills, balance]
