"""Tests between conditions, and effect sizes."""

import itertools

import numpy as np
import pytest
from scipy import stats

from tdg_runtime.study.effects import estimate
from tdg_runtime.study.statistics import compare, fewest_participants, holm


def columns(*values):
    return {name: dict(enumerate(own)) for name, own in zip("abc", values, strict=False)}


def test_statistics_of_eight_people_who_all_agree():
    base = np.arange(8.0)
    found = compare(columns(base, 2 * base + 1, 4 * base + 3))
    assert (found.chi_squared, found.p, found.effect) == pytest.approx((16, np.exp(-8), 1))
    assert [(pair.p, pair.effect) for pair in found.differing] == [
        pytest.approx((3 * 2 / 2**8, 1))
    ] * 3
    assert (estimate([1, 2, 3]).low, estimate([1, 2, 3]).high) == pytest.approx(
        (-0.484, 4.484), abs=1e-3
    )


def test_holms_correction_keeps_the_order_and_stops_at_one():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.02, 0.6, 0.02]) == pytest.approx([1, 0.08, 1, 0.08])


def test_the_signed_rank_test_is_exact_with_ties(rng):
    for _ in range(5):
        changes = rng.choice([-2, -1, 1, 2, 3], 9)
        ranks = stats.rankdata(abs(changes))
        sums = abs(np.array(list(itertools.product([-1, 1], repeat=9))) @ ranks)
        assert compare(columns(0 * changes, changes)).pairs[0].p == pytest.approx(
            np.mean(sums >= abs(ranks @ np.sign(changes)))
        )


def test_too_few_or_identical_participants_give_no_false_certainty():
    few = compare(columns(range(5), range(1, 10), range(2, 11)))
    assert (few.participants, few.p, [pair.p for pair in few.pairs]) == (5, None, [None] * 3)
    assert compare(columns(*[range(9)] * 3)).p == 1


@pytest.mark.parametrize(("conditions", "fewest"), [(2, 6), (3, 7)])
def test_the_fewest_participants_can_just_give_a_difference(conditions, fewest):
    def agreeing(count):
        return compare(columns(*(np.arange(1, count + 1) * (i + 1) for i in range(conditions))))

    pairs = len(agreeing(fewest).pairs)
    assert fewest_participants(pairs) == fewest and len(agreeing(fewest).differing) == pairs
    assert {pair.p for pair in agreeing(fewest - 1).pairs} == {None}


def test_rounding_errors_change_no_rank(rng):
    for _ in range(20):
        exact = rng.integers(60, 64, (3, 9)).astype(float)
        noisy = exact / 60 + rng.normal(0, 6e-13, exact.shape)
        a, b = compare(columns(*exact)), compare(columns(*noisy))
        assert b.p == pytest.approx(stats.friedmanchisquare(*exact).pvalue)
        assert [(each.p, each.effect) for each in a.pairs] == [
            (each.p, each.effect) for each in b.pairs
        ]


def groups(*values):
    return {
        name: {f"{name}{i}": x for i, x in enumerate(own)}
        for name, own in zip("abc", values, strict=False)
    }


def test_groups_of_different_people_agree_with_scipy(rng):
    a, b, c = rng.normal(0, 1, 7), rng.normal(1, 2, 9), rng.normal(2, 1, 60)
    (pair,) = compare(groups(a, b)).pairs
    test = stats.mannwhitneyu(b, a, method="exact")
    assert (pair.paired, pair.p, pair.effect) == pytest.approx(
        (False, test.pvalue, 2 * test.statistic / 63 - 1)
    )
    welch = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    assert (pair.difference.low, pair.difference.high) == pytest.approx(welch)
    assert compare(groups(a, c)).pairs[0].p == pytest.approx(
        stats.mannwhitneyu(a, c, method="asymptotic").pvalue
    )
    assert compare(groups(a, b, c)).p == pytest.approx(stats.kruskal(a, b, c).pvalue)


def test_the_rank_sum_test_is_exact_with_ties(rng):
    a, b = rng.integers(1, 4, 5), rng.integers(2, 5, 6)
    every_way = stats.PermutationMethod(n_resamples=np.inf)
    assert compare(groups(a, b)).pairs[0].p == pytest.approx(
        stats.mannwhitneyu(a, b, method=every_way).pvalue
    )


def test_a_mixed_design_pairs_only_the_same_people(rng):
    values = groups(rng.normal(0, 1, 8), rng.normal(5, 1, 8))
    found = compare({"baseline": {who: -9 for own in values.values() for who in own}, **values})
    assert [(pair.paired, pair.difference.count) for pair in found.differing] == [
        (True, 8),
        (True, 8),
        (False, 16),
    ]
    assert (found.participants, found.p) == (16, None)


@pytest.mark.parametrize("shift", [0, 0.5, 1.5])
def test_intervals_hold_the_true_effect(rng, shift):
    def held(design, truth, interval, levels=(0, 1)):
        trials = (
            compare(design(*rng.normal(np.array(levels)[:, None] * shift, 1, (len(levels), 12))))
            for _ in range(80)
        )
        return np.mean([low <= truth <= high for low, high in map(interval, trials)])

    def of_pair(found):
        return found.pairs[0].effect_interval

    assert held(columns, 2 * stats.norm.cdf(shift) - 1, of_pair) > 0.88
    assert held(groups, 2 * stats.norm.cdf(shift / 2**0.5) - 1, of_pair) > 0.88
    many = rng.normal(np.array([[0], [shift], [shift]]), 1, (3, 20_000))
    true_w = stats.friedmanchisquare(*many).statistic / 40_000 if shift else 0
    assert held(columns, true_w, lambda found: found.effect_interval, (0, 1, 1)) > 0.88


def test_a_few_people_who_all_agree_leave_the_effect_uncertain():
    low, high = compare(columns(range(6), range(2, 14, 2))).pairs[0].effect_interval
    assert 0 < low < 0.3 and high == pytest.approx(1)
