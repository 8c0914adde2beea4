"""The studio with a large pack, and the commands that it goes with."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pygame

from benchmarks.hosts import python
from benchmarks.measure import Result, best_of
from tdg_apps.studio.document import Document
from tdg_apps.studio.layout import PAD
from tdg_apps.studio.pads import PointerPad
from tdg_apps.studio.scene import Studio
from tdg_games.kit.app import open_app
from tdg_games.kit.hand import Hand
from tdg_runtime import GesturePack
from tdg_runtime.synthetic import Pen, perform


def doodles(gestures: int, examples: int) -> GesturePack:
    pack, rng = GesturePack(), np.random.default_rng(0)
    for number in range(gestures):
        start, *through = map(tuple, rng.uniform(0, 300, (6, 2)).tolist())
        for _ in range(examples):
            times, points = perform(Pen(start).curve(*through).points, rng)
            pack.add(f"doodle {number}", points.round(), times=times)
    return pack


def studio(data: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, open_app("", headless=True) as app:
        document = Document(doodles(100, 10), Path(folder) / "pack.yaml")
        app.scene = scene = Studio(app, document, PointerPad(document))
        app.frame(0)
        hand, costs, feedback, waits = Hand(0), list[float](), [], []

        def frame() -> None:
            began = perf_counter()
            app.frame(1 / 60)
            costs.append(perf_counter() - began)

        for name in document.pack.names[::25]:
            scene.state.select(name)
            for _ in hand.draw(document.pack.examples(name)[0], pygame.Vector2(PAD.center), 280):
                frame()
            assert scene.state.note
            feedback.append(costs[-1])
            since = len(costs)
            while scene.state.checker.busy:
                frame()
            waits.append((len(costs) - since) / 60)
        scene.close()
    what = "Studio, 100 gestures of 10 examples, while it saves and checks"
    yield Result(
        f"{what}: 99.9th percentile of frame cost",
        float(np.percentile(costs, 99.9)),
        "ms",
        "16.7 ms",
    )
    yield Result("The same: a release to its verdict, at worst", max(feedback), "ms", "200 ms")
    yield Result("The same: to the findings on the whole pack", max(waits), "seconds")


def exchange(data: Path) -> Iterator[Result]:
    tdg = partial(python, "-m", "tdg_runtime")
    with tempfile.TemporaryDirectory() as folder:
        pack = Path(folder) / "pack.yaml"
        for name in ("dollar1.zip", "mmg.zip"):
            yield Result(
                f"`tdg import {name}`",
                best_of(partial(tdg, "import", data / name, "--out", pack, "--force"), 2),
                "s",
                "10 s",
            )
        for gestures in (10, 100):
            doodles(gestures, 10).save(pack)
            yield Result(
                f"`tdg check`, {gestures} gestures of 10 examples",
                best_of(partial(tdg, "check", pack), 1),
                "s",
            )


BENCHMARKS = [studio, exchange]
