"""Gesture path stochastic resampling (Taranta 2020, chapter 8): plausible variants of a path."""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.devices import Device
from tdg_runtime.settings import CountRule
from tdg_runtime.trajectory import Path, integrate, unit

VARIANCE = 0.25
REMOVALS = 2
MOST_POINTS = 256


def optimal_count(path: Path, rule: CountRule, device: Device) -> int:
    """How many points give variants that look like people's (8.2), or that score like them (9.3.2)."""
    density = path.length / path.diagonal
    if rule == "scores":
        count = np.dot(device.count_rule, count_terms(path))
        return int(np.clip(round(count), 5, MOST_POINTS))
    closedness = 1 - float(np.linalg.norm(path.points[-1] - path.points[0])) / path.diagonal
    exponent = 1.67 + 0.29 * density + 1.42 * closedness
    return max(16, round(math.exp(min(exponent, math.log(MOST_POINTS)))))


def count_terms(path: Path) -> Floats:
    """What the coefficients of eq. 9.16 multiply."""
    steps, density = (
        unit(np.diff(path.at(np.linspace(0, 1, 33)), axis=0)),
        path.length / path.diagonal,
    )
    angle = np.arccos((steps[1:] * steps[:-1]).sum(axis=1).clip(-1, 1)).sum()
    return np.array([1, density, angle, density * angle])


def stochastic_shares(
    count: int, points: int, rng: np.random.Generator, removals: int = REMOVALS
) -> Floats:
    """(count, points) uneven places along a path, from 0 to 1, some having been removed (8.1.1)."""
    intervals = 1 + rng.random((count, points + removals - 1, 1)) * math.sqrt(12 * VARIANCE)
    shares = integrate(intervals / intervals.sum(axis=1, keepdims=True))[..., 0]
    return np.sort(rng.permuted(shares, axis=1)[:, :points], axis=1)


def gpsr(path: Path, shares: Floats) -> Floats:
    """Variants of shape (count, points, m): the steps between `shares`, made equally long."""
    return integrate(unit(np.diff(path.at(shares), axis=1)))
