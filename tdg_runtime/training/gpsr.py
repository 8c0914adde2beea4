"""Gesture path stochastic resampling (Taranta 2020, chapter 8): plausible variants of a path."""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.trajectory import Path, integrate, unit

VARIANCE = 0.25
REMOVALS = 2


def optimal_count(path: Path) -> int:
    """How many points give variants that differ as people's do (8.2)."""
    density = path.length / path.diagonal
    closedness = 1 - float(np.linalg.norm(path.points[-1] - path.points[0])) / path.diagonal
    exponent = 1.67 + 0.29 * density + 1.42 * closedness
    return max(16, round(math.exp(min(exponent, math.log(256)))))


def gpsr(path: Path, count: int, rng: np.random.Generator) -> Floats:
    """`count` variants, of shape (count, n, m): uneven steps along the path, made equally long."""
    kept = optimal_count(path)
    intervals = 1 + rng.random((count, kept + REMOVALS - 1, 1)) * math.sqrt(12 * VARIANCE)
    shares = integrate(intervals / intervals.sum(axis=1, keepdims=True))[..., 0]
    shares = np.sort(rng.permuted(shares, axis=1)[:, :kept], axis=1)
    return integrate(unit(np.diff(path.at(shares), axis=1)))
