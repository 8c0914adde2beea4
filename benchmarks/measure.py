"""Timing, and the yardstick that makes timings comparable between machines."""

import timeit
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from dtaidistance import dtw_ndim

REFERENCE_YARDSTICK = 231e-6  # seconds, on the machine where the targets were set
UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


class Result(NamedTuple):
    what: str
    value: float
    """Seconds if `unit` is a time."""
    unit: str
    target: str = ""


def best_of(action: Callable[[], object], repeats: int = 5, calls: int = 1) -> float:
    """Seconds for one call. The best run is the one that other programs disturbed least."""
    return (
        min(timeit.repeat(action, "import gc; gc.enable()", number=calls, repeat=repeats)) / calls
    )


def yardstick() -> float:
    series = np.random.default_rng(0).random((141, 15, 63))
    options = {"window": 3, "block": ((0, 1), (1, 141)), "compact": True, "parallel": False}
    return best_of(lambda: dtw_ndim.distance_matrix_fast(series, **options), repeats=9, calls=50)


def print_results(
    benchmarks: Sequence[Callable[..., Iterable[Result]]], chosen: Sequence[str], *arguments: Path
) -> None:
    print("| What | Measured | Scaled | Target |\n| --- | --- | --- | --- |")
    for benchmark in (each for each in benchmarks if each.__name__ in chosen or not chosen):
        stick = yardstick()
        for what, value, unit, target in benchmark(*arguments):
            shown = value / UNITS.get(unit, 1)
            scaled = ""
            if unit in UNITS:  # a shared machine's pace drifts, so it is taken on both sides
                before, stick = stick, yardstick()
                scaled = f"{shown * REFERENCE_YARDSTICK * 2 / (before + stick):.3g} {unit}"
            print(f"| {what} | {f'{shown:.3g} {unit}'.strip()} | {scaled} | {target} |", flush=True)
