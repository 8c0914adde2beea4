"""Whether conditions differ, by tests on ranks (Taranta 2020, 12.3.5)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import needing
from tdg_runtime.study.effects import (
    ALPHA,
    Estimate,
    Interval,
    chi_squared_interval,
    correlation_interval,
    difference_between,
    estimate,
)

with needing("study"):
    from scipy import stats

MOST_EXACT = 50  # participants; with more, the normal approximation is close enough
NOISE = 1e-8  # values closer than this share of the largest differ only by rounding, and tie
Column = Mapping[str, float]


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    paired: bool
    """Whether the same people did both, so that the test is Wilcoxon's and not Mann and Whitney's."""
    difference: Estimate
    """The second less the first."""
    effect: float
    """The rank-biserial correlation, from -1 to 1."""
    effect_interval: Interval
    p: float | None
    """After Holm-Bonferroni. `None` if so few participants could never bring it under 0.05."""


@dataclass(frozen=True)
class Comparison:
    participants: int
    """Those whose values were used."""
    pairs: list[Pair]
    chi_squared: float | None = None
    p: float | None = None
    """Friedman's test, or Kruskal and Wallis's if each condition has its own participants.

    `None` with too few participants, with two conditions, or with a mix of the two designs.
    """
    effect: float | None = None
    """Kendall's W, or epsilon squared. Both are from 0 to 1."""
    effect_interval: Interval | None = None

    @property
    def differing(self) -> list[Pair]:
        passed = self.p is None or self.p < ALPHA
        return [pair for pair in self.pairs if passed and pair.p is not None and pair.p < ALPHA]


def compare(values: Mapping[str, Column]) -> Comparison:
    """`values` maps each condition to its participants' values.

    Two conditions that share no participant are compared between participants. If there are no
    such two, whoever lacks a condition is left out.
    """
    columns = {name: own for name, own in values.items() if own}
    names = list(combinations(columns, 2))
    shared = [bool(columns[first].keys() & columns[second].keys()) for first, second in names]
    complete = [who for who in _everyone(columns) if all(who in own for own in columns.values())]
    if repeated := all(shared) and bool(complete):
        columns = {name: {who: own[who] for who in complete} for name, own in columns.items()}
    pairs = [_pair(*name, columns[name[0]], columns[name[1]], len(names)) for name in names]
    corrected = holm([1 if each.p is None else each.p for each in pairs])
    pairs = [
        each if each.p is None else replace(each, p=p)
        for each, p in zip(pairs, corrected, strict=True)
    ]
    found = Comparison(len(_everyone(columns)), pairs)
    if len(pairs) < 2 or all(each.p is None for each in pairs) or (any(shared) and not repeated):
        return found
    return _with_omnibus(found, list(columns.values()), repeated)


def fewest_participants(pairs: int, paired: bool = True) -> int:
    """For any of so many pairs to reach p < 0.05. Unless `paired`, it is the size of each group."""
    return next(n for n in count(1) if _can_differ(2**n if paired else math.comb(2 * n, n), pairs))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm-Bonferroni: the k-th smallest of n p-values is multiplied by n - k + 1.

    No corrected value is above 1, or below that of a smaller p-value. The order is kept.
    """
    corrected, floor = list(p_values), 0.0
    for rank, index in enumerate(np.argsort(p_values)):
        corrected[index] = floor = min(max(p_values[index] * (len(p_values) - rank), floor), 1.0)
    return corrected


def _everyone(columns: Mapping[str, Column]) -> list[str]:
    return sorted({who for own in columns.values() for who in own})


def _can_differ(arrangements: int, pairs: int) -> bool:
    """At best, the data is one of the two most extreme of its arrangements."""
    return 2 * pairs / arrangements < ALPHA


def _pair(first: str, second: str, a: Column, b: Column, pairs: int) -> Pair:
    both = sorted(a.keys() & b.keys())
    before, after = (np.array([own[who] for who in both or own], float) for own in (a, b))
    size = max(abs(before).max(), abs(after).max())
    if both:
        difference, arrangements = estimate(after - before), 2 ** len(both)
        effect, interval, p = _signed_rank(after - before, size)
    else:
        difference, arrangements = (
            difference_between(before, after),
            math.comb(len(a) + len(b), len(a)),
        )
        effect, interval, p = _rank_sum(stats.rankdata(_tied(np.r_[after, before], size)), len(b))
    enough = _can_differ(arrangements, pairs)
    return Pair(first, second, bool(both), difference, effect, interval, p if enough else None)


def _tied(values: Floats, size: float) -> Floats:
    """With each run of all but equal values set to the least of them."""
    rising = np.sort(values)
    least = rising[np.r_[True, np.diff(rising) > NOISE * size]]
    return np.asarray(least[np.searchsorted(least, values, "right") - 1])


def _signed_rank(changes: Floats, size: float) -> tuple[float, Interval, float]:
    changes = changes[abs(changes) > NOISE * size]
    if not len(changes):
        return 0.0, (-1.0, 1.0), 1.0
    ranks, signs = stats.rankdata(_tied(abs(changes), size)), np.sign(changes)
    effect = float(ranks @ signs / ranks.sum())
    interval = correlation_interval(effect, float(ranks @ ranks / ranks.sum() ** 2))
    if len(changes) > MOST_EXACT:
        return effect, interval, float(stats.wilcoxon(ranks * signs, method="asymptotic").pvalue)
    # SciPy's exact distributions assume that no ranks tie. Tied ones are whole once doubled.
    doubled, ways = (2 * ranks).astype(int), np.ones(1)
    for rank in doubled:
        ways = np.pad(ways, (0, rank)) + np.pad(ways, (rank, 0))
    return effect, interval, _two_sided(ways, doubled[signs > 0].sum())


def _rank_sum(ranks: Floats, count: int) -> tuple[float, Interval, float]:
    """The first `count` of `ranks` are the second group's."""
    total, others = len(ranks), len(ranks) - count
    effect = float(ranks[:count].mean() - ranks[count:].mean()) * 2 / total
    interval = correlation_interval(effect, (total + 1) / (3 * count * others))
    if total > MOST_EXACT:
        test = stats.mannwhitneyu(ranks[:count], ranks[count:], method="asymptotic")
        return effect, interval, float(test.pvalue) if np.ptp(ranks) else 1.0
    doubled = (2 * ranks).astype(int)
    ways = np.zeros((count + 1, doubled.sum() + 1))  # to choose so many ranks with such a sum
    ways[0, 0] = 1
    for rank in doubled:
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    return effect, interval, _two_sided(ways[count], doubled[:count].sum())


def _two_sided(ways: Floats, found: int) -> float:
    return min(2 * float(min(ways[: found + 1].sum(), ways[found:].sum()) / ways.sum()), 1.0)


def _with_omnibus(found: Comparison, columns: list[Column], repeated: bool) -> Comparison:
    values = np.array([value for own in columns for value in own.values()], float)
    ends = np.cumsum([len(own) for own in columns[:-1]])
    groups = np.split(_tied(values, abs(values).max()), ends)
    varies = np.ptp(groups, axis=0).any() if repeated else np.ptp(np.concatenate(groups))
    test = stats.friedmanchisquare if repeated else stats.kruskal
    statistic, p = map(float, test(*groups) if varies else (0, 1))
    freedom = len(columns) - 1
    largest = found.participants * freedom if repeated else found.participants - 1
    interval = chi_squared_interval(statistic, freedom, largest) if varies else None
    return replace(
        found, chi_squared=statistic, p=p, effect=statistic / largest, effect_interval=interval
    )
