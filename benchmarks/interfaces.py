"""The same features through every interface, with a pack of the usual size and one ten times as large.

A frame has one sample of a real mouse. The pack and the input are those of people whom no constant
was chosen on.
"""

import ctypes
import gc
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np
import pygame

from benchmarks.core import c_functions, enlarged, people
from benchmarks.datasets import labelled
from benchmarks.engines import install_addons
from benchmarks.hosts import python
from benchmarks.measure import Result, best_of
from benchmarks.osc import running_bridge
from tdg_runtime import GesturePack, Recognizer, Runtime, native
from tdg_runtime.demo.script import ScriptedClock
from tdg_runtime.osc.packets import pack as packet
from tdg_runtime.pygame import GESTURE, GestureInput
from tdg_runtime.session import Session

SIZES = (50, 500)
HOVER, PRESS, MOVE, RELEASE = range(4)  # as in interfaces.c and interfaces.gd
Extra = Literal["", "progress", "confirm", "teach"]
PAUSE = 120  # frames after each stroke, in which what was taught is learned


class Feature(NamedTuple):
    name: str
    drawn: bool
    extra: Extra
    """What the game also does: ask in each frame, confirm each gesture, or teach each stroke."""
    percentile: float


FEATURES = (
    Feature("a frame with no button, 99th percentile", False, "", 99),
    Feature("the same with `progress`", False, "progress", 99),
    Feature("the frame of a stroke's release, 99th percentile", True, "", 99),
    Feature("confirming 50 strokes: the worst frame", True, "confirm", 100),
    Feature("teaching 50 strokes: the worst frame", True, "teach", 100),
)
# It gives the seconds to be ready, and then those of each frame.
Player = Callable[[GesturePack, np.ndarray, Feature], list[float]]


def script(data: Path, drawn: bool) -> np.ndarray:
    """Rows of action, time, x and y."""
    if not drawn:
        times, points = people(data)[1].streams[0][0]
        return np.column_stack([np.zeros(len(times)), times, points])[:15_000]
    rows: list[tuple[float, ...]] = []
    for _, example in labelled([people(data)[3].examples]):
        points = example.points.tolist()
        actions = [PRESS, *[MOVE] * (len(points) - 2), RELEASE, *[HOVER] * PAUSE]
        for action, point in zip(actions, points + points[-1:] * PAUSE, strict=True):
            rows.append((action, len(rows) / 90, *point))
    return np.array(rows)


def in_c(pack: GesturePack, rows: np.ndarray, feature: Feature) -> list[float]:
    """Learning and teaching are left out: a C host hands over its own arrays, as Python does."""
    session = Session(pack, 1.0, strokes=feature.drawn, streams=not feature.drawn)
    costs = np.empty(len(rows))
    flags = len(rows), feature.extra == "progress", feature.extra == "confirm"
    pointers = map(native.pointer, (np.ascontiguousarray(rows), costs))
    c_functions("interfaces.c").play(session.handle, *pointers, *map(ctypes.c_int64, flags))
    return [] if feature.extra == "teach" else [np.nan, *costs]


def in_python(pack: GesturePack, rows: np.ndarray, feature: Feature) -> list[float]:
    began = perf_counter()
    runtime, costs = Runtime(pack), [perf_counter() - began]
    recognizer, taught, first = Recognizer(pack), pack.copy(), 0
    for i, (action, t, *point) in enumerate(map(np.ndarray.tolist, rows)):
        first, began = i if action == PRESS else first, perf_counter()
        if not feature.drawn:
            runtime.push(point, t)
        elif action == RELEASE:
            match = recognizer.classify(points := rows[first : i + 1, 2:])
            if feature.extra == "confirm" and match:
                runtime.confirm(match.name, points)
            elif feature.extra == "teach":
                taught.add("taught", points)
                runtime.swap(taught)
        runtime.update(t)
        if feature.extra == "progress":
            runtime.progress()
        costs.append(perf_counter() - began)
    return costs


def in_pygame(pack: GesturePack, rows: np.ndarray, feature: Feature) -> list[float]:
    pygame.display.init()
    pygame.display.set_mode((1920, 1200))
    clock, began = ScriptedClock(), perf_counter()
    gestures = GestureInput(pack, continuous=not feature.drawn, clock=clock)
    costs, taught = [perf_counter() - began], pack.copy()
    kinds = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP)
    for action, clock.now, *point in map(np.ndarray.tolist, rows):
        held = (action == MOVE, 0, 0)
        event = pygame.event.Event(kinds[int(action)], pos=point, button=1, buttons=held)
        began = perf_counter()
        gestures.process(event)
        for found in gestures.update():
            if feature.extra == "confirm" and found.type == GESTURE:
                gestures.confirm(found.name, found)
            elif feature.extra == "teach":
                taught.add("taught", found.points)
                gestures.swap(taught)
        if feature.extra == "progress":
            gestures.progress()
        costs.append(perf_counter() - began)
        pygame.event.clear()
    return costs


def in_godot(pack: GesturePack, rows: np.ndarray, feature: Feature) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        install_addons(Path(folder))
        shutil.copy(Path(__file__).with_suffix(".gd"), folder)
        np.savetxt(Path(folder) / "script.txt", rows, "%.6f")
        pack.copy().save(Path(folder) / "gestures.json")
        command = [os.environ["GODOT"], "--headless", "--script", "interfaces.gd", "--"]
        output = subprocess.check_output(
            [*command, "drawn" if feature.drawn else "hover", feature.extra or "none"],
            cwd=folder,
            env=os.environ | {"XDG_DATA_HOME": folder},
        )
    return list(json.loads(output.splitlines()[-1]))


def over_osc(pack: GesturePack, rows: np.ndarray, feature: Feature) -> list[float]:
    """A frame is the round trip of its messages and a ping, so it shows any stall of the bridge."""
    began = perf_counter()
    with running_bridge(pack) as (_, inbox, outbox):
        costs = [perf_counter() - began]
        outbox.send(packet("/tdg/watch", int(feature.extra == "progress")))
        for action, t, *point in map(np.ndarray.tolist, rows):
            messages = [packet("/tdg/point", "pen", round(t * 1000), *point)]
            if action == PRESS:
                messages.insert(0, packet("/tdg/stroke/begin", "pen"))
                messages[:0] = [packet("/tdg/record", "taught")] * (feature.extra == "teach")
            elif action == RELEASE:
                messages.append(packet("/tdg/stroke/end", "pen"))
            elif action == HOVER and feature.drawn:
                messages = []
                time.sleep(0.007 * (feature.extra == "teach"))  # it waits for more strokes
            began = perf_counter()
            for each in (*messages, packet("/tdg/ping")):
                outbox.send(each)
            while not (answer := inbox.recv(4096)).startswith(b"/tdg/pong"):
                if feature.extra == "confirm" and answer.startswith(b"/tdg/gesture"):
                    name = next(each for each in pack if f"{each}\0".encode() in answer)
                    outbox.send(packet("/tdg/confirm", name, "pen"))
            costs.append(perf_counter() - began)
    return costs


PLAYERS: dict[str, Player] = {
    "C": in_c,
    "Python": in_python,
    "pygame": in_pygame,
    "Godot": in_godot,
    "OSC": over_osc,
}


def through(interface: str, data: Path) -> Iterator[Result]:
    gc.freeze()  # this program's own libraries would make each full collection take 35 ms
    for size in SIZES:
        pack, title = enlarged(people(data)[1].examples, size), f"{interface}, {size} examples"
        for feature in FEATURES:
            rows = script(data, feature.drawn)
            if not (found := PLAYERS[interface](pack, rows, feature)):
                continue
            ready, costs = found[0], np.array(found[1:])
            if feature is FEATURES[0] and np.isfinite(ready):
                yield Result(f"{title}: ready", ready, "ms")
            if feature.drawn and not feature.extra:
                costs = costs[rows[:, 0] == RELEASE]
            yield Result(f"{title}: {feature.name}", np.percentile(costs, feature.percentile), "ms")


def interfaces(data: Path) -> Iterator[Result]:
    """$INTERFACES may name some of them, such as "Godot OSC"."""
    for name in os.environ.get("INTERFACES", "").split() or PLAYERS:
        yield from through(name, data)


def command_line(data: Path) -> Iterator[Result]:
    tdg, stream = partial(python, "-m", "tdg_runtime"), min(data.glob("mouse/*/streams/1.csv"))
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            path, out = Path(folder) / f"{size}.yaml", Path(folder) / f"{size}-exported"
            enlarged(people(data)[1].examples, size).save(path)
            for command in (
                ("replay", path, stream),
                ("check", path),
                ("prune", path, "--keep", 1, "--out", Path(folder) / "pruned.yaml", "--force"),
                ("export", path, "--out", out, "--force"),
                ("import", out, "--out", Path(folder) / "imported.yaml", "--force"),
            ):
                seconds = best_of(partial(tdg, *command), 2)
                yield Result(f"`tdg {command[0]}`, {size} examples", seconds, "s")


BENCHMARKS = [interfaces, command_line]
