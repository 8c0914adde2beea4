"""A report's findings, in plain words."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from tdg_runtime.study.analysis import Analysis
from tdg_runtime.study.statistics import FEWEST

_TOLD = {
    "accuracy in play": (
        "Gestures were recognised most often in “{high}” ({most:.1%}), and least in “{low}” "
        "({least:.1%})."
    ),
    "shape error": "Shapes varied most in “{high}”: {times:.1f} times as much as in “{low}”.",
    "duration": "A stroke took {least:.2f} s in “{low}”, and {most:.2f} s in “{high}”.",
    "workload": "“{high}” felt hardest ({most:.0f} of 100), and “{low}” easiest ({least:.0f}).",
}
SAME = 1.01
WEAK = 0.9  # a gesture that is recognised less often than this needs attention


def findings(analysis: Analysis) -> Iterator[str]:
    yield from _recognition(analysis)
    for row in analysis.tables["streams"]:
        if row["f1"] is not None:
            yield (
                f"In “{row['condition']}”, at least {row['hits']} of {row['hits'] + row['misses']} "
                f"gestures were found at the first attempt, with "
                f"{row['false_a_minute'] or 0:.1f} false ones a minute."
            )
    yield from _conditions(analysis)
    own, others = (analysis.learning_curve(whose).get("1 example") for whose in ("own", "others"))
    if own and others:
        yield (
            f"From one example of each gesture, {fmean(own.values()):.1%} of strokes are named rightly "
            f"if it is the player's own, and {fmean(others.values()):.1%} if it is someone else's."
        )


def _recognition(analysis: Analysis) -> Iterator[str]:
    mix_ups, tried = analysis.mix_ups, Counter[str]()
    for (gesture, _), count in mix_ups.items():
        tried[gesture] += count
    if not tried:
        return
    right = sum(mix_ups[gesture, gesture] for gesture in tried)
    yield f"{right / tried.total():.1%} of first attempts were recognised: {right:,} of {tried.total():,}."
    shares = {gesture: mix_ups[gesture, gesture] / count for gesture, count in tried.items()}
    weak = [
        each
        for each in sorted(shares, key=shares.__getitem__)
        if shares[each] < WEAK and tried[each] - mix_ups[each, each] > 1
    ]
    for gesture in weak[:3]:
        _, taken_for = max(
            (pair for pair in mix_ups if pair[0] == gesture != pair[1]), key=mix_ups.__getitem__
        )
        cause = (
            f"It was most often taken for “{taken_for}”, so make one of the two more distinct."
            if taken_for
            else "Most of the rest were rejected, so run “tdg improve” to add examples from play."
        )
        yield (
            f"“{gesture}” was recognised only {mix_ups[gesture, gesture]} times in "
            f"{tried[gesture]}. {cause}"
        )


def _conditions(analysis: Analysis) -> Iterator[str]:
    untested = []
    for measure, words in _TOLD.items():
        means = {name: analysis.mean(measure, name) for name in analysis.values.get(measure, ())}
        if measure not in analysis.comparisons or max(means.values()) <= min(means.values()) * SAME:
            continue
        low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        comparison, times = analysis.comparisons[measure], means[high] / max(means[low], 1e-12)
        pair = next(
            (each for each in comparison.differing if {each.first, each.second} == {low, high}),
            None,
        )
        if comparison.participants < FEWEST:
            untested.append(comparison.participants)
            verdict = ""
        else:
            verdict = (
                f" That is unlikely to be chance ({_odds(pair.p or 0)})."
                if pair
                else " That may be chance."
            )
        yield (
            words.format(low=low, high=high, least=means[low], most=means[high], times=times)
            + verdict
        )
    if untested:
        yield (
            f"Too few participants did every condition to tell such differences from chance: "
            f"{max(untested)}, where it takes {FEWEST}. So there are no p-values for them."
        )


def _odds(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
