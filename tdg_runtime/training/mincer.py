"""Mincer and splicing (Taranta 2020, 9.2): near misses, made with part of another gesture."""

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.trajectory import Path, integrate

STEPS = 128


def steps_of(path: Path) -> Floats:
    """The path as (STEPS, m) equal steps, scaled to a box of side 1."""
    points = path.at(np.linspace(0, 1, STEPS + 1))
    return np.asarray(np.diff(points, axis=0) / np.ptp(path.points, axis=0).max())


def mince(steps: Floats, donors: Floats, rng: np.random.Generator) -> Floats:
    """One path for each of (count, STEPS, m) `donors`: `steps` with a run of the donor's in it."""
    count, _, axes = donors.shape
    # Handwriting is dense in detail, so a narrower graft takes it as far from its class.
    narrowest = 1 if axes <= 2 else STEPS // 3
    width = rng.integers(narrowest, narrowest + 2 * STEPS // 3, (count, 1))
    first = rng.integers(0, STEPS - width + 1)
    index = np.arange(STEPS)
    grafted = (first <= index) & (index < first + width)
    backwards = grafted & (rng.random((count, 1)) < 0.5)
    source = np.where(backwards, 2 * first + width - 1 - index, index)
    grafts = donors[np.arange(count)[:, None], source]
    return integrate(np.where(grafted[..., None], grafts, steps))


def splice(steps: Floats, donors: Floats, rng: np.random.Generator) -> Floats:
    """One path for each donor: a random piece of `steps`, and then one of the donor (9.2.1)."""
    count, index = len(donors), np.arange(STEPS)
    width = rng.integers(STEPS // 4, 3 * STEPS // 4, (count, 1))
    own, other = (
        rng.integers(0, STEPS - width + 1) + index,
        rng.integers(0, width + 1) + index - width,
    )
    pieces = steps[own.clip(max=STEPS - 1)], donors[np.arange(count)[:, None], other.clip(0)]
    return integrate(np.where((index < width)[..., None], *pieces))
