"""Accuracy with default settings, on every device."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.core import people
from benchmarks.datasets import chosen, labelled, packs
from benchmarks.hosts import python
from benchmarks.measure import Result, best_of
from benchmarks.scenes import as_inertial, scene
from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import Person, find_people, read_person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.streams import Samples, Truth
from tdg_runtime.pruning import accuracy, prune

Run = tuple[GesturePack, Samples, list[Truth]]
POSES = ("one", "two", "three", "four", "ok")
SWIPES = ("left", "right", "up", "down")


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
    data: Path, size: int, change: Callable[[Samples], Samples] = lambda each: each
) -> Iterator[Run]:
    for person in people(data):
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
    for size, target in ((1, "0.96"), (2, "0.975"), (5, "0.985")):
        figures = score(mouse_runs(data, size)).figures()
        yield Result(f"`mouse`, {size} of each gesture: F1", figures.f1 or 0, "", target)
        yield Result(
            "The same: delivery, 95th percentile", figures.latency_p95 or 0, "seconds", "0.5"
        )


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


def hand_runs(data: Path, keep: Callable[[str], bool]) -> list[Run]:
    pack = chosen(hand_set(data).examples, range(0, 36, 4), keep)
    return [(pack, *stream) for stream in hand_set(data).streams]


def hand(data: Path) -> Iterator[Result]:
    swipes = hand_runs(data, lambda name: name.removeprefix("swipe_") in SWIPES or "swipe" in name)
    yield Result("`hand`, the four swipes: F1", f1(swipes), "", "0.90")
    tally = score(hand_runs(data, bool))
    yield Result("`hand`, all 13 classes: F1", tally.figures().f1 or 0, "")
    for name in tally.names:
        yield Result(f"The same, `{name}`", tally.figures(name).f1 or 0, "")


def boxing(data: Path) -> Iterator[Result]:
    everyone = [read_person(folder, "skeleton") for folder in find_people(data / "boxing")]
    runs = [(person.examples, *stream) for person in everyone for stream in person.streams]
    yield Result("`boxing`, 1 of each gesture: F1", f1(runs), "", "0.85")


def joined(everyone: Iterable[GesturePack], busy: bool = False) -> Iterator[Run]:
    """Two of a person's examples are the pack, and three others make a stream."""
    rng = np.random.default_rng(0)
    for person in everyone:
        for first in (0, 3):
            yield (
                chosen(person, [first, first + 1]),
                *scene(chosen(person, range(first + 2, first + 5)), rng, busy),
            )


def fingers(data: Path) -> list[GesturePack]:
    """`hand` does not say whose an example is, so neighbours stand in for one person's."""
    moving = partial(chosen, hand_set(data).examples, keep=lambda name: name not in POSES)
    return [moving(range(first, first + 5)) for first in range(0, 35, 5)]


def part(pack: GesturePack, device: str, columns: list[int]) -> GesturePack:
    narrow = GesturePack(device)
    for name, example in labelled([pack]):
        narrow.add(name, example.points[:, columns], times=example.times)
    return narrow


def synthetic_streams(data: Path) -> Iterator[Result]:
    kinect, vive = packs(data, "kinect"), packs(data, "vive")
    for what, runs, target in (
        ("`kinect`, with rests", joined(kinect), "0.985"),
        ("`kinect`, in constant motion", joined(kinect, busy=True), ""),
        ("the movements of `hand`, with rests", joined(fingers(data)), "0.975"),
        ("`vive`, with rests", joined(vive), ""),
        ("`vive`, in constant motion", joined(vive, busy=True), ""),
        (
            "`vive`'s rotations alone",
            joined(part(each, "rotation", [3, 4, 5, 6, 10, 11, 12, 13]) for each in vive),
            "",
        ),
        ("an inertial sensor worked out from `vive`", joined(map(as_inertial, vive)), ""),
    ):
        yield Result(f"Synthetic streams of {what}, 2 of each: F1", f1(runs), "", target)


def other_writers(data: Path) -> Iterator[Result]:
    for name, target in (("dollar1", "0.97"), ("mmg", "0.94"), ("kinect", ""), ("vive", "")):
        everyone, shares = packs(data, name), []
        for person in everyone:
            others = list(labelled((each for each in everyone if each is not person), 3))
            shares += [accuracy(chosen(person, [index]), others) for index in (0, 13, 26)]
        what = f"`{name}`, one example by another person"
        yield Result(
            f"{what}: named rightly", float(np.mean([each.nearest for each in shares])), "", target
        )
        yield Result(
            "The same: and accepted", float(np.mean([each.accepted for each in shares])), ""
        )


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
