"""Input that should be refused, and input that a tracker has spoiled."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.accuracy import Run, f1, mouse_runs, pooled, score
from benchmarks.core import enlarged, people
from benchmarks.datasets import HALVES, chosen, labelled, packs
from benchmarks.measure import Result
from tdg_runtime import GesturePack, Recognizer
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats.streams import Samples
from tdg_runtime.pruning import accuracy

TAKES = {"air": "controller", "vr": "controller", "wand": "inertial", "uwave": "inertial"}
BALANCED = {
    "dollar1": "0.93",
    "mmg": "0.90",
    "air": "0.87",
    "vr": "0.92",
    "wand": "0.84",
    "uwave": "0.75",
}
ROUNDS, TRIED = 200, 12  # over twenty rounds, a set of four gestures varies by 0.02 either way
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


def part_of(whole: GesturePack, among: slice) -> GesturePack:
    """Some of the gestures of a set that names no people, or of its takes if it has only four."""
    if len(whole) > 4:
        kept = sorted(whole.names)[among]
        return whole.with_examples(each for each in labelled([whole]) if each[0] in kept)
    return whole.with_examples(list(labelled([whole]))[among])


def rejection(data: Path) -> Iterator[Result]:
    for name, target in BALANCED.items():
        for half, among in HALVES.items():
            if name in TAKES:
                whole = part_of(takes(data, name, TAKES[name]), among)
            else:
                whole = pooled(packs(data, name)[among])
            rng = np.random.default_rng(0)
            named, refused = np.mean([verdicts(whole, rng) for _ in range(ROUNDS)], axis=0)
            yield Result(f"`{name}`, {half}: taught, and named", named, "")
            yield Result("The same: untaught, and refused", refused, "")
            yield Result("The same: balanced accuracy", (named + refused) / 2, "", target)


def one_of_each(whole: GesturePack, rng: np.random.Generator) -> GesturePack:
    examples = {name: whole.examples(name) for name in whole}
    return whole.with_examples(
        (name, own[rng.integers(len(own))]) for name, own in examples.items()
    )


def no_spells(data: Path) -> Iterator[Result]:
    wand, rng = takes(data, "wand", "inertial"), np.random.default_rng(0)
    ordinary = [each for _, each in labelled([takes(data, "wand-ordinary", "inertial")])]
    recognizers = [Recognizer(one_of_each(wand, rng)) for _ in range(ROUNDS)]
    accepted = [bool(each.classify(take.points)) for each in recognizers for take in ordinary]
    yield Result("`wand-ordinary`, accepted", 100 * float(np.mean(accepted)), "%", "20%")


def webcam_poses(data: Path) -> Iterator[Result]:
    frames = GesturePack("hand")
    with (data / "takes" / "poses.csv").open(newline="") as file:
        for name, *landmarks in list(csv.reader(file))[1:]:
            frames.add(name, np.array([landmarks], float))
    for half, among in HALVES.items():
        whole, rng, shares = part_of(frames, among), np.random.default_rng(0), []
        for _ in range(ROUNDS):
            pack = one_of_each(whole, rng)
            others = [
                each for each in labelled([whole]) if each[1] is not pack.examples(each[0])[0]
            ]
            shares.append(accuracy(pack, others).accepted)
        what = f"`poses.csv` from one frame, {half}: named rightly and accepted"
        yield Result(what, 100 * float(np.mean(shares)), "%", "75%")
        refused = np.mean([verdicts(whole, rng)[1] for _ in range(ROUNDS)])
        yield Result("The same: untaught, and refused", 100 * refused, "%")


def simple_shapes(data: Path) -> Iterator[Result]:
    pack = GesturePack.builtin("lemarchand")
    for half, among in HALVES.items():
        streams = [person.streams[0] for person in people(data)[among]]
        false = score((pack, *stream) for stream in streams).figures().false_positives
        hours = sum(np.ptp(samples.times) for samples, _ in streams) / 3600
        yield Result(f"`lemarchand` on `mouse`, {half}: false gestures an hour", false / hours, "")


def near_copies(data: Path) -> Iterator[Result]:
    for copies in (0, 20, 99):
        runs = list(mouse_runs(data, 1))[::5]
        figures = score(
            (enlarged(pack, 10 * (copies + 1)), samples, truth) for pack, samples, truth in runs
        ).figures()
        yield Result(f"`mouse`, {copies} near copies of each example: F1", figures.f1 or 0, "")
        yield Result("The same: false gestures", figures.false_positives, "")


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


BENCHMARKS = [rejection, no_spells, webcam_poses, simple_shapes, near_copies, strays]
