"""Times a pack for `tdg bench`, on synthetic performances of its own gestures."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

from tdg_runtime.checking.streams import RATE, wandering
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.runtime import Runtime
from tdg_runtime.synthetic import perform

ATTEMPTS = 60  # synthetic strokes that are timed


class Cost(NamedTuple):
    what: str
    median_ms: float
    p99_ms: float


def costs(pack: GesturePack, budget_ms: float, sources: int) -> Iterator[Cost]:
    rng, recognizer = np.random.default_rng(0), Recognizer(pack)
    yield _cost("learning it", [_timed(partial(Runtime, pack)) for _ in range(3)])
    examples = [pack.examples(pack.names[i % len(pack)])[0].points for i in range(ATTEMPTS)]
    attempts = [
        perform(each, rng).points if np.ptp(each, axis=0).any() else each for each in examples
    ]
    yield _cost(
        "naming a stroke", [_timed(partial(recognizer.classify, each)) for each in attempts * 5]
    )
    yield _cost(
        "progress of half a stroke",
        [_timed(partial(recognizer.progress, each[: len(each) // 2])) for each in attempts],
    )
    parts = [wandering(pack, 30, rng).points]
    for each in attempts[: ATTEMPTS // 3]:
        parts.append(each - each[0] + parts[-1][-1])
    points = np.concatenate(parts).tolist()
    for budget, what in ((None, "with no budget"), (budget_ms, f"at a budget of {budget_ms:g} ms")):
        runtime, frames = Runtime(pack, budget, sources=sources), []
        for frame in range(len(points)):
            for source in range(sources):
                runtime.push(points[(frame + 97 * source) % len(points)], frame / RATE, source)
            runtime.update(frame / RATE)
            frames.append(runtime.stats.used_ms)
        yield _cost(f"a frame of continuous input, {what}", frames)


def _timed(action: Callable[[], object]) -> float:
    began = perf_counter()
    action()
    return (perf_counter() - began) * 1000


def _cost(what: str, times: list[float]) -> Cost:
    return Cost(what, *np.percentile(times, [50, 99]).tolist())
