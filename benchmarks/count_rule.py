"""Fits eq. 9.16 for each device, as in 9.3.2: `python -m benchmarks.count_rule DATA`.

Hands are left out: their real examples differ by more than GPSR's variants do at any count.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.accuracy import part
from benchmarks.datasets import labelled, packs
from tdg_runtime import GesturePack, Recognizer
from tdg_runtime.arrays import Floats
from tdg_runtime.core.geometry.path import Path as CorePath
from tdg_runtime.core.geometry.space import Player, Space
from tdg_runtime.core.training.spaces import SpaceLearner
from tdg_runtime.core.training.synthesis import Synthesiser
from tdg_runtime.packs.devices import active_span, device_of
from tdg_runtime.synthetic import synthesise

COUNTS = np.unique(np.geomspace(5, 128, 24).round().astype(int))


def paths_of(pack: GesturePack) -> list[Any]:
    """Each example as the core's points, by running its stages in the interpreter."""
    samples: list[Any] = [each.points for _, each in labelled([pack])]
    space = Space(None, device_of(pack.device, samples[0].shape[1]))
    learner = SpaceLearner(None, space, len(samples))
    for i in range(learner.count):
        learner.clip(i, samples[i * learner.stride])
    learner.plan()
    for i in range(learner.count):
        learner.place(i)
    learner.weigh()
    paths = [CorePath(None, 0, space.axes) for _ in samples]
    for each, path in zip(samples, paths, strict=True):
        space.trace(
            each[active_span(pack.device, each)] if space.device.jitter else each,
            Player(0, False),
            path,
        )
    return paths


def terms_of(path: CorePath) -> list[float]:
    """What the coefficients of eq. 9.16 multiply."""
    synthesiser = Synthesiser(None, len(path.points[0]), 0, 0)
    synthesiser.study(path)
    density, angle = path.length / path.diagonal, synthesiser.total_turning()
    return [1, density, angle, density * angle]


def fit(everyone: list[GesturePack]) -> tuple[Floats, float]:
    """The coefficients, and the Kolmogorov-Smirnov distance of synthetic from real scores."""
    rng, real, terms, tables = np.random.default_rng(0), list[float](), [], []
    for pack in everyone:
        names, paths = [name for name, _ in labelled([pack])], paths_of(pack)
        placed = GesturePack()  # a pointer takes points as they are
        for name, path in zip(names, paths, strict=True):
            placed.add(name, path.rows)
        spatial: dict[str, Any] = (
            {} if pack.device == "pointer" else {"resample_count": 32, "stretch": 0}
        )
        recognizer = Recognizer(placed, threshold=1, min_size=1e-9, **spatial)
        for seed, path in enumerate(paths):
            fellows = [name == names[seed] and i != seed for i, name in enumerate(names)]
            real += recognizer.distances(path.rows)[fellows].tolist()
            variants = (synthesise(path.rows, rng, count=int(n)) for n in COUNTS.repeat(2))
            tables.append(
                np.reshape([recognizer.distances(each)[seed] for each in variants], (-1, 2))
            )
            terms.append(terms_of(path))
    ordered, table, matrix = np.sort(real), np.array(tables), np.array(terms)

    def distance(coefficients: Floats) -> float:
        columns = np.searchsorted(COUNTS, matrix @ coefficients).clip(max=len(COUNTS) - 1)
        synthetic = np.sort(table[np.arange(len(table)), columns], axis=None)
        shares = np.searchsorted(synthetic, ordered) / len(synthetic)
        return float(abs(shares - np.linspace(0, 1, len(ordered))).max())

    # Luus-Jaakola: try points in a box about the best so far, and shrink the box.
    best, reach = np.array([12.0, 0, 0, 0]), 12 / matrix.mean(axis=0)
    lowest = distance(best)
    for _ in range(4000):
        if (gap := distance(trial := best + rng.uniform(-reach, reach))) < lowest:
            best, lowest = trial, gap
        reach *= 0.999
    return best, lowest


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for device, everyone in {
        "pointer": packs(data, "mouse"),
        "controller": packs(data, "vive"),
        "rotation": [
            part(each, "rotation", [3, 4, 5, 6, 10, 11, 12, 13]) for each in packs(data, "vive")
        ],
    }.items():
        coefficients, gap = fit(everyone)
        print(device, coefficients.round(3).tolist(), f"KS distance {gap:.2f}")
