"""Fits eq. 9.16 for each device, as in 9.3.2: `python -m benchmarks.count_rule DATA`.

Hands are left out: their real examples differ by more than GPSR's variants do at any count.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.accuracy import part
from benchmarks.datasets import packs
from tdg_runtime import GesturePack
from tdg_runtime.arrays import Floats
from tdg_runtime.training.gpsr import count_terms, gpsr, stochastic_shares
from tdg_runtime.training.learning import learn
from tdg_runtime.training.warp import placed_like
from tdg_runtime.trajectory import Path as Trajectory

COUNTS = np.unique(np.geomspace(5, 128, 24).round().astype(int))


def fit(everyone: list[GesturePack]) -> tuple[Floats, float]:
    """The coefficients, and the Kolmogorov-Smirnov distance of synthetic from real scores."""
    rng, real, terms, tables = np.random.default_rng(0), list[float](), [], []
    for pack in everyone:
        vocabulary = learn(pack, {"threshold": 1})
        templates = vocabulary.templates

        for seed, path in enumerate(vocabulary.paths):
            outline = path.at(np.linspace(0, 1, 33))
            variants = [
                placed_like(gpsr(path, stochastic_shares(2, n, rng)), outline) for n in COUNTS
            ]
            others = [vocabulary.paths[i] for i in vocabulary.siblings[seed] if i != seed]
            scores = []
            for other in (
                *others,
                *(Trajectory.through(each) for pair in variants for each in pair),
            ):
                templates.query.set(other)
                scores.append(templates.nearest(templates.query, seed, seed + 1)[1])
            real += scores[: len(others)]
            tables.append(np.reshape(scores[len(others) :], (-1, 2)))
            terms.append(count_terms(path))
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
