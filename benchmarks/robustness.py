"""Input that should be refused, and input that a tracker has spoiled."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy import Run, f1, mouse_runs, pooled
from benchmarks.datasets import chosen, labelled, packs
from benchmarks.measure import Result
from tdg_runtime import GesturePack, Recognizer
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats.streams import Samples

TAKES = {"air": "controller", "vr": "controller", "wand": "inertial", "uwave": "inertial"}
ROUNDS, TRIED = 20, 12
THROW = 2.5  # widths of the gesture


def takes(data: Path, name: str, device: str) -> GesturePack:
    return Importer(device=device).take([data / "takes" / f"{name}.zip"])


def verdicts(whole: GesturePack, rng: np.random.Generator) -> tuple[float, float]:
    """Teach half of its gestures, once each. The shares of taught named, and of untaught refused."""
    taught = set(rng.permutation(whole.names)[: len(whole.names) // 2])
    pack, trials = GesturePack(whole.device), []
    for name in whole:
        examples = whole.examples(name)
        first, *others = (examples[i] for i in rng.permutation(len(examples))[: TRIED + 1])
        if name in taught:
            pack.add(name, first.strokes, times=first.times)
        trials += [(name, each) for each in others]
    recognizer, named, refused = Recognizer(pack), [], []
    for name, example in trials:
        match = recognizer.classify(example.strokes)
        if name in taught:
            named.append(match is not None and match.name == name)
        else:
            refused.append(match is None)
    return float(np.mean(named)), float(np.mean(refused))


def rejection(data: Path) -> Iterator[Result]:
    sets = {name: pooled(packs(data, name)) for name in ("dollar1", "mmg")}
    sets |= {name: takes(data, name, device) for name, device in TAKES.items()}
    for name, whole in sets.items():
        rng = np.random.default_rng(0)
        named, refused = np.mean([verdicts(whole, rng) for _ in range(ROUNDS)], axis=0)
        yield Result(f"`{name}`: taught, and named", named, "")
        yield Result("The same: untaught, and refused", refused, "")
        yield Result("The same: balanced accuracy", (named + refused) / 2, "")


def with_stray(points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    thrown, angle = points.copy(), rng.uniform(0, 2 * np.pi)
    reach = THROW * np.ptp(points, axis=0).max()
    thrown[rng.integers(len(points))] += reach * np.array([np.cos(angle), np.sin(angle)])
    return thrown


def glinted_runs(data: Path) -> Iterator[Run]:
    rng = np.random.default_rng(0)
    for pack, samples, truth in mouse_runs(data, 1):
        points = samples.points.copy()
        for row in truth:
            during = (row.start <= samples.times) & (samples.times <= row.end)
            points[during] = with_stray(points[during], rng)
        yield pack, Samples(samples.times, points), truth


def strays(data: Path) -> Iterator[Result]:
    yield Result("`mouse`, 1 of each, a stray in every gesture: F1", f1(glinted_runs(data)), "")
    everyone, rng, right = packs(data, "dollar1"), np.random.default_rng(0), []
    for i, person in enumerate(everyone):
        recognizer = Recognizer(chosen(everyone[i - 1], [0]))
        for name, example in labelled([person]):
            both = example.points, with_stray(example.points, rng)
            matches = (recognizer.classify(points) for points in both)
            right.append([each is not None and each.name == name for each in matches])
    for what, share in zip(("as drawn", "with a stray"), np.mean(right, axis=0), strict=True):
        yield Result(f"`dollar1` by another person's example, {what}: accepted rightly", share, "")


BENCHMARKS = [rejection, strays]
