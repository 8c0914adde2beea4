"""The Python API."""

import ctypes
import itertools
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from time import perf_counter

import dollarpy
import numpy as np

from benchmarks.datasets import chosen, labelled, packs
from benchmarks.measure import Result, best_of
from tdg_runtime import GesturePack, Recognizer, Runtime, native
from tdg_runtime.evaluation.dataset import Person, find_people, read_person
from tdg_runtime.evaluation.replay import Delivery
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.synthetic import perform
from toolchain.linking import zig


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
    for size, target in ((1, "2.4 µs"), (5, "4.1 µs")):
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


def per_body_sample(data: Path) -> Iterator[Result]:
    """The streams of `boxing`, in which someone is always moving."""
    everyone = [read_person(folder, "skeleton") for folder in find_people(data / "boxing")]
    examples = list(labelled(person.examples for person in everyone))
    streams = [samples for person in everyone for samples, _ in person.streams]
    frames = [list(zip(each.points, each.times.tolist(), strict=True)) for each in streams]

    def play(runtime: Runtime, laps: Iterator[int]) -> None:
        for stream in frames:
            since = 20.0 * next(laps)
            for point, t in stream:
                runtime.push(point, since + t)
                runtime.update(since + t)

    for count, target in ((28, "20 µs"), (280, "")):
        pack = everyone[0].examples.with_examples(
            itertools.islice(itertools.cycle(examples), count)
        )
        seconds = best_of(partial(play, Runtime(pack, None), itertools.count()), 3)
        what = f"`push` + `update` per skeleton sample, {count} examples"
        yield Result(what, seconds / sum(map(len, frames)), "µs", target)


@cache
def c_functions(source: str) -> ctypes.CDLL:
    """Compiles a C file of this folder against the core that is loaded."""
    ctypes.CDLL(str(native.CHOSEN), ctypes.RTLD_GLOBAL)
    with tempfile.TemporaryDirectory() as folder:
        headers, built = Path(native.__file__).parent, f"{folder}/built.so"
        zig("cc", "-O2", "-shared", f"-I{headers}", Path(__file__).with_name(source), "-o", built)
        return ctypes.CDLL(built)


def per_sample_in_c(data: Path) -> Iterator[Result]:
    play = c_functions("stream.c").play
    for size, target in ((1, "1 µs"), (5, "")):
        seconds = count = 0.0
        for person in people(data):
            (times, points), runtime = person.streams[0][0], Runtime(next(person.folds(size)))
            arrays = [native.pointer(np.ascontiguousarray(each)) for each in (times, points)]
            began = perf_counter()
            play(runtime.handle, *arrays, *map(ctypes.c_int64, points.shape))
            seconds, count = seconds + perf_counter() - began, count + len(times)
        yield Result(
            f"The same through the C interface, {size * 10} examples", seconds / count, "µs", target
        )


def many_sources(data: Path) -> Iterator[Result]:
    """Each source plays the same two minutes, from another place in them."""
    person, delays = people(data)[0], []
    samples, runtime = samples_of(person)[:10_800], Runtime(next(person.folds(1)), sources=256)
    for frame, (_, t) in enumerate(samples):
        for source in range(256):
            runtime.push(samples[(frame + 41 * source) % len(samples)][0], t, source)
        delays += [t - gesture.end for gesture in runtime.update(t)]
    for what, share in (("median", 50), ("worst", 100)):
        yield Result(
            f"256 sources: a gesture's end to its delivery, {what}",
            float(np.percentile(delays, share)),
            "seconds",
        )


def busy_frames(data: Path) -> Iterator[Result]:
    """The cost of all of a frame's calls, at the default budget of 1 ms."""
    own, other = people(data)[:2]
    for what, pack, swapped, asks in (
        ("always learning 50 examples", own.examples, other.examples, False),
        ("always learning 1,000 examples", own.examples, enlarged(other.examples, 1000), False),
        ("with `progress`, 50 examples", own.examples, None, True),
        ("with `progress`, `lemarchand`", GesturePack.builtin("lemarchand"), None, True),
        ("with `progress`, always learning 50 examples", own.examples, other.examples, True),
    ):
        runtime, costs = Runtime(pack), []
        for point, t in samples_of(own)[: 10_000 if swapped else None]:
            began = perf_counter()
            if swapped and not runtime.swapping:
                runtime.swap(swapped)
            runtime.push(point, t)
            runtime.update(t)
            if asks:
                runtime.progress()
            costs.append(perf_counter() - began)
        yield Result(
            f"A frame {what}: 99.9th percentile",
            float(np.percentile(costs, 99.9)) * 1000,
            "ms, unscaled",
            "1 ms",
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
    for total, target in ((50, "0.03 s"), (1000, "")):
        pack = enlarged(people(data)[0].examples, total)
        yield Result(
            f"Learning {total:,} examples", best_of(partial(Runtime, pack), 3), "s", target
        )
    skeleton = packs(data, "kinect")[0]
    skeleton = chosen(skeleton, range(2), skeleton.names[:14].__contains__)
    yield Result(
        "Learning 28 skeleton examples", best_of(partial(Runtime, skeleton), 3), "s", "0.1 s"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pack.yaml"
        yield Result("Saving 1,000 examples", best_of(partial(pack.save, path), 1), "s")
        yield Result("Loading 1,000 examples", best_of(partial(GesturePack.load, path), 2), "s")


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


BENCHMARKS = [
    per_sample,
    per_body_sample,
    per_sample_in_c,
    many_sources,
    busy_frames,
    budget,
    learning,
    classify,
]
