"""Accuracy with default settings, on every device."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.core import people
from benchmarks.datasets import HALVES, WHOLE, chosen, labelled, packs
from benchmarks.hosts import python
from benchmarks.measure import Result, best_of
from benchmarks.scenes import as_inertial, scene
from tdg_runtime import Example, GesturePack, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import Person, find_people, read_person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import Truth
from tdg_runtime.pruning import accuracy, prune

Run = tuple[GesturePack, Samples, list[Truth]]
POSES = ("one", "two", "three", "four", "ok")
FISTS = [21, 22, 23, 33, 34, 35]  # their coordinates in `boxing`


def score(runs: Iterable[Run], **settings: Any) -> Tally:
    tally, runtime, learned = Tally(), None, None
    for pack, samples, truth in runs:
        if runtime is None or pack is not learned:
            runtime, learned = Runtime(pack, None, sources=1, **settings), pack
        tally.add(replay(runtime, samples), [row for row in truth if row.gesture in pack])
        runtime.end()
        runtime.update(samples.times[-1] + 100)
    return tally


def f1(runs: Iterable[Run], **settings: Any) -> float:
    return score(runs, **settings).figures().f1 or 0.0


def mouse_runs(
    data: Path,
    size: int,
    change: Callable[[Samples], Samples] = lambda each: each,
    among: slice = WHOLE,
) -> Iterator[Run]:
    for person in people(data)[among]:
        samples, truth = person.streams[0]
        changed = change(samples)
        yield from ((pack, changed, truth) for pack in person.folds(size))


def at_rate(samples: Samples, rate: float) -> Samples:
    times = np.arange(samples.times[0], samples.times[-1], 1 / rate)
    return Samples(
        times,
        np.column_stack(
            [np.interp(times, samples.times, axis) for axis in samples.points.T]
        ).round(),
    )


def mouse(data: Path) -> Iterator[Result]:
    for size, target in ((1, "0.98"), (2, "0.987"), (5, "0.993")):
        for half, among in HALVES.items():
            figures = score(mouse_runs(data, size, among=among)).figures()
            yield Result(
                f"`mouse`, {size} of each gesture, {half}: F1", figures.f1 or 0, "", target
            )
            late = figures.latency_p95 or 0
            yield Result("The same: delivery, 95th percentile", late, "seconds", "0.2")


def mouse_rates(data: Path) -> Iterator[Result]:
    changes: dict[str, Callable[[Samples], Samples]] = {
        "at 30 Hz": partial(at_rate, rate=30),
        "at 500 Hz, in whole pixels": partial(at_rate, rate=500),
        "in 0-1 units": lambda each: Samples(each.times, each.points / 1920),
    }
    for what, change in changes.items():
        yield Result(
            f"`mouse`, 1 of each, {what}: F1", f1(mouse_runs(data, 1, change)), "", "within 0.02"
        )


@cache
def hand_set(data: Path) -> Person:
    return read_person(find_people(data / "hand")[0], "hand")


def hand_runs(data: Path, keep: Callable[[str], bool], among: slice = WHOLE) -> list[Run]:
    pack = chosen(hand_set(data).examples, range(0, 36, 4), keep)
    return [(pack, *stream) for stream in hand_set(data).streams[among]]


def untimed(runs: Iterable[Run]) -> Iterator[Run]:
    bare = cache(
        lambda pack: pack.with_examples(
            (name, Example(each.strokes)) for name, each in labelled([pack])
        )
    )
    return ((bare(pack), samples, truth) for pack, samples, truth in runs)


def hand(data: Path) -> Iterator[Result]:
    for half, among in HALVES.items():
        tally = score(hand_runs(data, bool, among))
        yield Result(f"`hand`, all 13 classes, {half}: F1", tally.figures().f1 or 0, "", "0.93")
        yield Result("The same: `pinch`", tally.figures("pinch").f1 or 0, "", "0.7")
        yield Result("The same: delivery", tally.figures().latency_p95 or 0, "seconds")
        moving = hand_runs(data, lambda name: name not in POSES, among)
        yield Result("The same: the 8 moving ones", f1(moving), "", "0.92")
        swipes = hand_runs(data, lambda name: "swipe" in name, among)
        yield Result("The same: the four swipes", f1(swipes), "", "0.90")
    yield Result("`hand`, all 13 classes, untimed: F1", f1(untimed(hand_runs(data, bool))), "")


@cache
def boxers(data: Path) -> list[Person]:
    return [read_person(folder, "skeleton") for folder in find_people(data / "boxing")]


def boxing_runs(data: Path, among: slice = WHOLE) -> list[Run]:
    return [(each.examples, *stream) for each in boxers(data)[among] for stream in each.streams]


def lazier(run: Run, share: float) -> Run:
    """The same stream, with each joint going only `share` as far from where it usually is."""
    pack, (times, points), truth = run
    usual = np.median(points, axis=0)
    return pack, Samples(times, usual + (points - usual) * share), truth


def fists(run: Run) -> Run:
    """The punches alone, as two controllers in the hands would give them."""
    pack, (times, points), truth = run
    punches = chosen(pack, [0], lambda name: "kick" not in name)
    return part(punches, "controller", FISTS), Samples(times, points[:, FISTS]), truth


def boxing(data: Path) -> Iterator[Result]:
    for half, among in HALVES.items():
        runs = boxing_runs(data, among)
        figures = score(runs).figures()
        yield Result(f"`boxing`, 1 of each gesture, {half}: F1", figures.f1 or 0, "", "0.85")
        yield Result("The same: delivery", figures.latency_p95 or 0, "seconds")
        yield Result("The same: untimed examples", f1(untimed(runs)), "")
        yield Result("The same: moves 0.7 as large", f1(lazier(run, 0.7) for run in runs), "")
        yield Result("The same: fists alone, as controllers", f1(map(fists, runs)), "")
        others = [
            (boxers(data)[among][i - 1].examples, *stream)
            for i, person in enumerate(boxers(data)[among])
            for stream in person.streams
        ]
        yield Result("The same: another person's examples", f1(others), "")


def joined(everyone: Iterable[GesturePack], busy: bool = False) -> Iterator[Run]:
    """Two of a person's examples are the pack, and three others make a stream."""
    rng = np.random.default_rng(0)
    for person in everyone:
        for first in (0, 3):
            yield (
                chosen(person, [first, first + 1]),
                *scene(chosen(person, range(first + 2, first + 5)), rng, busy),
            )


def part(pack: GesturePack, device: str, columns: list[int]) -> GesturePack:
    narrow = GesturePack(device)
    for name, example in labelled([pack]):
        narrow.add(name, example.points[:, columns], times=example.times)
    return narrow


def synthetic_streams(data: Path) -> Iterator[Result]:
    """For the devices of which there is no real stream."""
    vive = packs(data, "vive")
    for what, runs in (
        ("`vive`, with rests", joined(vive)),
        ("`vive`, in constant motion", joined(vive, busy=True)),
        (
            "`vive`'s rotations alone",
            joined(part(each, "rotation", [3, 4, 5, 6, 10, 11, 12, 13]) for each in vive),
        ),
        ("an inertial sensor worked out from `vive`", joined(map(as_inertial, vive))),
    ):
        yield Result(f"Synthetic streams of {what}, 2 of each: F1", f1(runs), "")


def other_writers(data: Path) -> Iterator[Result]:
    for name, target in (("dollar1", "0.985"), ("mmg", "0.94"), ("kinect", ""), ("vive", "")):
        for half, among in HALVES.items():
            everyone, shares = packs(data, name)[among], []
            for person in everyone:
                others = list(labelled((each for each in everyone if each is not person), 3))
                shares += [accuracy(chosen(person, [index]), others) for index in (0, 13, 26)]
            named, accepted = np.mean([(each.nearest, each.accepted) for each in shares], axis=0)
            yield Result(f"`{name}` by another person's example, {half}: named", named, "", target)
            yield Result("The same: and accepted", accepted, "")


def adaptation(data: Path) -> Iterator[Result]:
    """Each person plays with one other's examples. The game confirms their first three attempts."""
    for name in ("dollar1", "mmg"):
        everyone, outcomes = packs(data, name), []
        for i, player in enumerate(everyone):
            runtime = Runtime(base := chosen(everyone[i - 1], [0]), None)
            for gesture, example in labelled([chosen(player, range(3))]):
                runtime.confirm(gesture, example.strokes, example.times)
            runtime.update(0)
            later = [(each, example) for each in player for example in player.examples(each)[3:]]
            outcomes.append([accuracy(pack, later).accepted for pack in (base, runtime.pack)])
        for when, share in zip(("before", "after"), np.mean(outcomes, axis=0), strict=True):
            yield Result(
                f"`{name}`, another person's pack, {when} adapting: accepted rightly", share, ""
            )


def pooled(everyone: Iterable[GesturePack]) -> GesturePack:
    pack = GesturePack()
    for person in everyone:
        pack.merge(person)
    return pack


def pruning(data: Path) -> Iterator[Result]:
    pack = pooled(packs(data, "dollar1"))
    for method in ("hill-climb", "genetic", "random"):
        errors = [1 - prune(pack, 1, method, seed=seed).after.nearest for seed in range(3)]
        target = "1.5%" * (method == "hill-climb")
        yield Result(
            f"`dollar1` pruned to one of each, {method}: error",
            100 * float(np.mean(errors)),
            "%",
            target,
        )
    with tempfile.TemporaryDirectory() as folder:
        command = "-m", "tdg_runtime", "prune", data / "dollar1.zip", "--keep", 1, "--force"
        yield Result(
            "`tdg prune dollar1.zip`",
            best_of(partial(python, *command, "--out", f"{folder}/pack.yaml"), 2),
            "s",
            "5 s",
        )


def classify_bodies(data: Path) -> Iterator[Result]:
    everyone = packs(data, "kinect")
    frames = np.linspace(0, 1, 120)
    queries = [
        np.column_stack(
            [np.interp(frames * each.clock[-1], each.clock, axis) for axis in each.points.T]
        )
        for _, each in labelled(everyone[2:3])
    ]
    names = everyone[0].names[:14]
    for count, target in ((1, "11.5 µs"), (10, "46 µs")):
        pack = chosen(everyone[0], range(min(count, 5)), names.__contains__)
        if count > 5:
            pack.merge(chosen(everyone[1], range(5), names.__contains__))
        seconds = best_of(partial(classify_all, Recognizer(pack, reject=False), queries), 15)
        yield Result(
            f"`classify` 120 frames of 63 coordinates, {14 * count} examples",
            seconds / len(queries),
            "µs",
            target,
        )


def penny_pincher(data: Path) -> Iterator[Result]:
    pack = pooled(packs(data, "dollar1"))
    examples = list(labelled([pack]))
    recognizer = Recognizer(
        pack.with_examples(examples[::2][:1000]), reject=False, matcher="penny-pincher"
    )
    queries = [each.points for _, each in examples[1::10]]
    seconds = best_of(partial(classify_all, recognizer, queries), 15) / len(queries)
    yield Result(
        "`classify` with Penny Pincher, per template among 1,000", seconds / 1000, "ns", "8 ns"
    )


def classify_all(recognizer: Recognizer, queries: list[Any]) -> None:
    for query in queries:
        recognizer.classify(query)


BENCHMARKS = [
    mouse,
    mouse_rates,
    hand,
    boxing,
    synthetic_streams,
    other_writers,
    adaptation,
    pruning,
    classify_bodies,
    penny_pincher,
]
