"""Whether conditions differ, for participants who took part in each (Taranta 2020, 12.3.5)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import needing

with needing("study"):
    from scipy import stats

FEWEST = 6  # with five, no two-sided signed-rank test can come under 0.05
ALPHA = 0.05
MOST_EXACT = 50  # participants


@dataclass(frozen=True)
class Estimate:
    """A mean, with its 95% interval by Student's t if there are at least three values."""

    mean: float
    low: float | None
    high: float | None
    count: int


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    difference: Estimate
    """The second less the first."""
    effect: float
    """The rank-biserial correlation, from -1 to 1."""
    p: float | None
    """Wilcoxon's signed-rank test, after Holm-Bonferroni. `None` with too few participants."""


@dataclass(frozen=True)
class Comparison:
    participants: int
    """Those who have a value in every condition. The rest are left out."""
    pairs: list[Pair]
    chi_squared: float | None = None
    p: float | None = None
    """Friedman's test. `None` with too few participants, or with two conditions."""
    effect: float | None = None
    """Kendall's W, from 0 to 1."""

    @property
    def differing(self) -> list[Pair]:
        passed = self.p is None or self.p < ALPHA
        return [pair for pair in self.pairs if passed and pair.p is not None and pair.p < ALPHA]


def estimate(values: Sequence[float] | Floats) -> Estimate:
    mean, count = float(np.mean(values)), len(values)
    if count < 3:
        return Estimate(mean, None, None, count)
    margin = float(stats.t.ppf(1 - ALPHA / 2, count - 1) * np.std(values, ddof=1) / count**0.5)
    return Estimate(mean, mean - margin, mean + margin, count)


def compare(values: Mapping[str, Mapping[str, float]]) -> Comparison:
    """`values` maps each condition to its participants' values."""
    everyone = sorted(set.intersection(*map(set, values.values()))) if values else []
    columns = {name: np.array([own[each] for each in everyone]) for name, own in values.items()}
    if not everyone or len(columns) < 2:
        return Comparison(len(everyone), [])
    names, enough = list(combinations(columns, 2)), len(everyone) >= FEWEST
    changes = [columns[second] - columns[first] for first, second in names]
    corrected = holm(list(map(_signed_rank, changes))) if enough else [None] * len(names)
    pairs = [
        Pair(*name, estimate(change), _rank_biserial(change), p)
        for name, change, p in zip(names, changes, corrected, strict=True)
    ]
    if not enough or len(columns) < 3:
        return Comparison(len(everyone), pairs)
    chi_squared, p = stats.friedmanchisquare(*columns.values()) if np.any(changes) else (0, 1)
    return Comparison(
        len(everyone),
        pairs,
        float(chi_squared),
        float(p),
        float(chi_squared / len(everyone) / (len(columns) - 1)),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm-Bonferroni: the k-th smallest of n p-values is multiplied by n - k + 1.

    No corrected value is above 1, or below that of a smaller p-value. The order is kept.
    """
    corrected, floor = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        corrected[index] = floor = min(max(p_values[index] * (len(p_values) - rank), floor), 1.0)
    return corrected


def _signed_rank(changes: Floats) -> float:
    changes = changes.round(12)[changes.round(12) != 0]
    ranks = stats.rankdata(abs(changes))
    if len(changes) < 2:
        return 1.0
    if len(changes) > MOST_EXACT or len(set(ranks)) == len(ranks):
        method = "asymptotic" if len(changes) > MOST_EXACT else "exact"
        return float(stats.wilcoxon(changes, method=method).pvalue)
    # SciPy's exact distribution assumes that no ranks tie. Tied ones are whole once doubled.
    doubled, chances = (2 * ranks).astype(int), np.ones(1)
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller = min(doubled[changes > 0].sum(), doubled[changes < 0].sum())
    return min(2 * float(chances[: smaller + 1].sum()), 1.0)


def _rank_biserial(changes: Floats) -> float:
    changes = changes[changes != 0]
    ranks = stats.rankdata(abs(changes))
    return float(ranks @ np.sign(changes) / ranks.sum()) if len(changes) else 0.0
