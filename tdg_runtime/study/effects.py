"""Means and effect sizes, each with its 95% interval."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import needing

with needing("study"):
    from scipy import special, stats

ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))
Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A mean, with its 95% interval by Student's t if there are at least three values."""

    mean: float
    low: float | None
    high: float | None
    count: int


def estimate(values: Sequence[float] | Floats) -> Estimate:
    mean, count = float(np.mean(values)), len(values)
    if count < 3:
        return Estimate(mean, None, None, count)
    margin = _t(count - 1) * float(np.std(values, ddof=1)) / count**0.5
    return Estimate(mean, mean - margin, mean + margin, count)


def difference_between(first: Floats, second: Floats) -> Estimate:
    """The second group's mean less the first's, with Welch's interval."""
    mean, counts = float(second.mean() - first.mean()), np.array([len(first), len(second)])
    if counts.min() < 3:
        return Estimate(mean, None, None, int(counts.sum()))
    errors = np.array([first.var(ddof=1), second.var(ddof=1)]) / counts
    freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum() if errors.any() else 1
    margin = _t(freedom) * float(errors.sum()) ** 0.5
    return Estimate(mean, mean - margin, mean + margin, int(counts.sum()))


def correlation_interval(found: float, variance: float) -> Interval:
    """Wilson's score interval, for a correlation from -1 to 1 that has this `variance` when it is 0.

    Unlike a bootstrap, it does not shrink to a point when a few participants all agree.
    """
    spread = Z**2 * variance
    margin = (spread * (1 + spread - found**2)) ** 0.5
    return (found - margin) / (1 + spread), (found + margin) / (1 + spread)


def share_interval(count: int, total: int) -> Interval:
    low, high = correlation_interval(2 * count / total - 1, 1 / total)
    return (low + 1) / 2, (high + 1) / 2


def chi_squared_interval(statistic: float, freedom: int, largest: float) -> Interval:
    """For the effect `statistic / largest`, from the noncentral chi-squared distribution."""

    def bound(chance: float) -> float:
        reachable = stats.chi2.cdf(statistic, freedom) > chance
        return float(special.chndtrinc(statistic, freedom, chance)) if reachable else 0.0

    return bound(1 - ALPHA / 2) / largest, min(max(bound(ALPHA / 2), statistic) / largest, 1.0)


def _t(freedom: float) -> float:
    return float(special.stdtrit(freedom, 1 - ALPHA / 2))
