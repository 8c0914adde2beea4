"""Starting up, the pygame adapter and the command line."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pygame

from benchmarks.core import people, samples_of
from benchmarks.measure import Result, best_of
from tdg_runtime.demo.script import ScriptedClock
from tdg_runtime.pygame import GestureInput

READY = "from tdg_runtime import GesturePack, Runtime; Runtime(GesturePack.builtin('town'))"


def python(*arguments: object, **environment: str) -> None:
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=os.environ | environment, check=True, stdout=subprocess.DEVNULL)


def start(data: Path) -> Iterator[Result]:
    run = partial(python, "-c", READY)
    yield Result("Python to a ready `Runtime`", best_of(run, 3), "s", "0.5 s")


def adapter(data: Path) -> Iterator[Result]:
    pygame.display.init()
    screen, person, clock = pygame.display.set_mode((1920, 1200)), people(data)[0], ScriptedClock()
    gestures = GestureInput(person.examples, continuous=True, clock=clock)
    finding, drawing = [], []
    for point, clock.now in samples_of(person)[:10_000]:
        event, began = (
            pygame.event.Event(pygame.MOUSEMOTION, pos=point, buttons=(0, 0, 0)),
            perf_counter(),
        )
        gestures.process(event)
        gestures.update()
        found = perf_counter()
        gestures.draw(screen)
        finding.append(found - began)
        drawing.append(perf_counter() - found)
    yield Result(
        "pygame: `process` + `update` per event, 50 examples", float(np.mean(finding)), "µs"
    )
    yield Result("pygame: `draw` per frame", float(np.mean(drawing)), "ms")


def commands(data: Path) -> Iterator[Result]:
    tdg = partial(python, "-m", "tdg_runtime")
    yield Result("`tdg --help`", best_of(partial(tdg, "--help"), 3), "s")
    yield Result("`tdg eval`, 66 runs", best_of(partial(tdg, "eval", data / "mouse"), 1), "s")


BENCHMARKS = [start, adapter, commands]
