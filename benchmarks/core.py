"""The Python API."""

import gc
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from time import perf_counter

import dollarpy
import numpy as np

from benchmarks.measure import Result, best_of
from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import Person, find_people, read_person
from tdg_runtime.evaluation.replay import Delivery
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.synthetic import perform


@cache
def people(data: Path) -> list[Person]:
    return [read_person(folder) for folder in find_people(data / "mouse")]


def samples_of(person: Person) -> list[tuple[list[float], float]]:
    samples = person.streams[0][0]
    return list(zip(samples.points.tolist(), samples.times.tolist(), strict=True))


def enlarged(pack: GesturePack, total: int) -> GesturePack:
    """The pack's examples, and synthetic variants of them up to `total`."""
    larger, rng = GesturePack(pack.device), np.random.default_rng(0)
    for name in pack:
        examples = pack.examples(name)
        for i in range(total // len(pack)):
            points = examples[i % len(examples)].points
            larger.add(
                name, points if i < len(examples) else perform(points, rng, seconds=3).points
            )
    return larger


def per_sample(data: Path) -> Iterator[Result]:
    for size, target in ((1, "5 µs"), (5, "15 µs")):
        seconds = count = 0.0
        for person in people(data):
            samples, runtime = samples_of(person), Runtime(next(person.folds(size)))
            began = perf_counter()
            for point, t in samples:
                runtime.push(point, t)
                runtime.update(t)
            seconds, count = seconds + perf_counter() - began, count + len(samples)
        yield Result(
            f"`push` + `update` per sample, {size * 10} examples", seconds / count, "µs", target
        )


def budget(data: Path) -> Iterator[Result]:
    costs, tally = [], Tally()
    for person in people(data):
        samples, runtime = (
            samples_of(person),
            Runtime(enlarged(person.examples, 1000), budget_ms=0.25),
        )
        deliveries = []
        for first in range(0, len(samples), 3):
            frame, began = samples[first : first + 3], perf_counter()
            for point, t in frame:
                runtime.push(point, t)
            found = runtime.update(t)
            costs.append(perf_counter() - began)
            deliveries += [Delivery(t, gesture) for gesture in found]
        tally.add(deliveries, person.streams[0][1])
    what = "1,000 examples, `budget_ms=0.25`, 3 samples a frame"
    figures = tally.figures()
    yield Result(
        f"{what}: 99.9th percentile of frame cost",
        float(np.percentile(costs, 99.9)),
        "ms",
        "0.35 ms",
    )
    yield Result("The same: F1", figures.f1 or 0, "")
    yield Result("The same: delivery, 95th percentile", figures.latency_p95 or 0, "seconds")


def learning(data: Path) -> Iterator[Result]:
    for total, target in ((50, "0.2 s"), (1000, "")):
        pack = enlarged(people(data)[0].examples, total)
        yield Result(
            f"Learning {total:,} examples", best_of(partial(Runtime, pack), 3), "s", target
        )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pack.yaml"
        yield Result("Saving 1,000 examples", best_of(partial(pack.save, path), 1), "s")
        yield Result("Loading 1,000 examples", best_of(partial(GesturePack.load, path), 2), "s")


def swapping(data: Path) -> Iterator[Result]:
    person = people(data)[0]
    for total in (50, 1000):
        runtime, pack = Runtime(person.examples), enlarged(people(data)[1].examples, total)
        samples = samples_of(person)
        gc.collect()  # of what the benchmarks before this one left
        costs, began = [], perf_counter()
        runtime.swap(pack)
        for point, t in samples:
            runtime.push(point, t)
            runtime.update(t)
            costs.append(perf_counter() - began)
            if not runtime.swapping:
                break
            began = perf_counter()
        yield Result(
            f"Swapping in {total:,} examples at `budget_ms=1`: worst of {len(costs)} frames",
            max(costs),
            "ms",
        )


def classify(data: Path) -> Iterator[Result]:
    own, other = people(data)[0].examples, people(data)[1].examples
    strokes = [example.points for name in other for example in other.examples(name)]
    for total in (10, 1000):
        recognizer = Recognizer(enlarged(own, total))
        seconds = best_of(lambda: list(map(recognizer.classify, strokes)))  # noqa: B023
        yield Result(f"`classify` a mouse stroke, {total:,} examples", seconds / len(strokes), "µs")

    def cloud(points: np.ndarray) -> list[object]:
        return [dollarpy.Point(x, y) for x, y in points.tolist()]

    peer = dollarpy.Recognizer(
        [dollarpy.Template(name, cloud(own.examples(name)[0].points)) for name in own]
    )
    seconds = best_of(lambda: [peer.recognize(cloud(stroke)) for stroke in strokes[::5]], 2)
    yield Result("Peer: `dollarpy`, 10 examples", seconds / len(strokes[::5]), "ms")


BENCHMARKS = [per_sample, budget, learning, swapping, classify]
