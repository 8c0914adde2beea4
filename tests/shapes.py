"""Synthetic shapes and streams. y grows downwards."""

import numpy as np

from tdg_runtime import GesturePack
from tdg_runtime.packs.geometry import Path
from tdg_runtime.synthetic import perform

_TURN = np.linspace(0, 2 * np.pi, 60)
_TURNS = np.linspace(0, 6 * np.pi, 180)
SHAPES = {
    "right": [(0, 0), (200, 0)],
    "left": [(0, 0), (-200, 0)],
    "up": [(0, 0), (0, -200)],
    "down": [(0, 0), (0, 200)],
    "L": [(0, 0), (0, 200), (200, 200)],
    "square": [(0, 0), (0, 200), (200, 200), (200, 0), (0, 0)],
    "zigzag": [(0, 0), (200, 0), (0, 200), (200, 200)],
    "circle": np.c_[np.cos(_TURN), np.sin(_TURN)] * 100,
    "spiral": np.c_[np.cos(_TURNS), np.sin(_TURNS)] * (30 + _TURNS[:, None] * 7),
}
SWIPES = ("right", "left", "up", "down")


def pack_of(*names):
    pack = GesturePack()
    for name in names:
        pack.add(name, SHAPES[name])
    return pack


CROSSES = {
    "X": [[(0, 0), (200, 200)], [(200, 0), (0, 200)]],
    "plus": [[(100, 0), (100, 200)], [(0, 100), (200, 100)]],
    "H": [[(0, 0), (0, 200)], [(150, 0), (150, 200)], [(0, 100), (150, 100)]],
}


def crosses():
    pack = GesturePack()
    for name, strokes in CROSSES.items():
        pack.add(name, strokes)
    return pack


def shape(name):
    if name in SHAPES:
        return np.array(SHAPES[name], float)
    return GesturePack.builtin("town").examples(name)[0].points * 3


def stream(*names, rate=60, pause=0.6, seed=0, steady=False, speed=500):
    """(times, points) of gestures, each starting where the last ended. `steady` keeps one speed."""
    rng, parts = np.random.default_rng(seed), [np.array([[400.0, 300.0]])]
    for name in names:
        path = Path.through(shape(name))
        seconds = path.length / speed
        if steady:
            points = path.at(np.linspace(0, 1, round(seconds * rate) + 1))
        else:
            points = perform(path.points, rng, seconds=seconds, rate=rate).points
        points = points - points[0] + parts[-1][-1]
        parts += (
            [points[1:], np.repeat(points[-1:], round(pause * rate), axis=0)]
            if pause
            else [points[1:]]
        )
    points = np.concatenate(parts)
    return np.arange(len(points)) / rate, points


def play(runtime, times, points, per_frame=1):
    """Every gesture found, with frames going on for two seconds after the input stops."""
    found = []
    for i, (t, point) in enumerate(zip(times, points, strict=True)):
        runtime.push(point, t)
        if i % per_frame == 0:
            found += runtime.update(t)
    frame = 0
    while frame < 120 or runtime.stats.backlog:
        frame = 0 if runtime.stats.backlog else frame + 1
        found += runtime.update(times[-1] + frame / 60)
    return found


def names(gestures):
    return [gesture.name for gesture in gestures]


def scribble(rng, points=120):
    waves = np.arange(1, 9)
    angles = np.outer(np.linspace(0, 2 * np.pi, points), waves)[..., None] + rng.uniform(
        0, 7, (8, 2)
    )
    return (np.sin(angles) * rng.normal(0, 60, (8, 2))).sum(axis=1)
