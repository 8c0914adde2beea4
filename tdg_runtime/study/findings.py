"""A report's findings, in plain words."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from tdg_runtime.study.analysis import Analysis
from tdg_runtime.study.effects import share_interval
from tdg_runtime.study.statistics import Comparison, Pair, fewest_participants

_TOLD = {
    "accuracy in play": (
        "Gestures were recognised most often in “{high}” ({most:.1%}), and least in “{low}” "
        "({least:.1%})."
    ),
    "shape error": "Shapes varied most in “{high}”: {times:.1f} times as much as in “{low}”.",
    "duration": "A stroke took {least:.2f} s in “{low}”, and {most:.2f} s in “{high}”.",
    "workload": "“{high}” felt hardest ({most:.0f} of 100), and “{low}” easiest ({least:.0f}).",
}
_ANSWERED = "{measure} got {most:.3g} after “{high}”, and {least:.3g} after “{low}”."
SAME = 1.01  # means within this ratio are not worth a sentence
WEAK = 0.9  # a gesture needs attention if its whole 95% interval of accuracy is under this
FEWEST_FAILURES = 3  # fewer of one kind may be a slip
MOST_NAMED = 3  # gestures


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
    yield from _recognizers(analysis)


def too_few(comparison: Comparison) -> str:
    """Why no pair has a p-value."""
    pairs, paired = comparison.pairs, any(each.paired for each in comparison.pairs)
    needed = f"{fewest_participants(len(pairs), paired)}" + " in each group" * (not paired)
    return (
        f"Too few participants to tell differences from chance: {comparison.participants}, where "
        f"{len(pairs)} pair{'s' * (len(pairs) > 1)} of conditions take{'s' * (len(pairs) == 1)} at "
        f"least {needed}. So there are no p-values."
    )


def _recognition(analysis: Analysis) -> Iterator[str]:
    mix_ups, tried = analysis.mix_ups, Counter[str]()
    for (gesture, _), count in mix_ups.items():
        tried[gesture] += count
    if not tried:
        return
    right = sum(mix_ups[gesture, gesture] for gesture in tried)
    yield f"{right / tried.total():.1%} of first attempts were recognised: {right:,} of {tried.total():,}."
    worst_first = sorted(tried, key=lambda each: mix_ups[each, each] / tried[each])
    advice = [(each, words) for each in worst_first if (words := _advice(analysis, each))]
    for gesture, words in advice[:MOST_NAMED]:
        yield f"“{gesture}” was recognised {mix_ups[gesture, gesture]} times in {tried[gesture]}. {words}"


def _advice(analysis: Analysis, gesture: str) -> str:
    """Failures that may be the player's own slips are no reason to change a gesture."""
    failed = [
        (each, kind) for each, kind in analysis.failed if each.gesture == gesture and each.fair
    ]
    taken_for = Counter(
        each.recognized for each, kind in failed if kind not in ("misfire", "mistaken")
    )
    slips = len(failed) - taken_for.total()
    right = analysis.mix_ups[gesture, gesture]

    def is_weak(failures: int) -> bool:
        return failures >= FEWEST_FAILURES and share_interval(right, right + failures)[1] < WEAK

    if is_weak(taken_for.total()):
        ((other, count),) = taken_for.most_common(1)
        if other and count >= FEWEST_FAILURES:
            return (
                f"It was taken for “{other}” {count} times, so make one of the two more distinct."
            )
        return "Run “tdg improve” to add examples from play."
    if is_weak(len(failed)):
        return (
            f"{slips} of its failures may be slips, or another gesture drawn by mistake. Mark them "
            "in “tdg review” before you change it."
        )
    return ""


def _conditions(analysis: Analysis) -> Iterator[str]:
    untested: list[Comparison] = []
    for measure, words in (_TOLD | dict.fromkeys(analysis.asked, _ANSWERED)).items():
        means = {name: analysis.mean(measure, name) for name in analysis.values.get(measure, ())}
        comparison = analysis.comparisons.get(measure)
        if not (comparison and comparison.pairs):
            continue
        low, high = min(means, key=means.__getitem__), max(means, key=means.__getitem__)
        if means[high] - means[low] <= abs(means[low]) * (SAME - 1):
            continue
        (pair,) = (each for each in comparison.pairs if {each.first, each.second} == {low, high})
        untested += [comparison] * all(each.p is None for each in comparison.pairs)
        times = means[high] / max(means[low], 1e-12)
        yield words.format(
            measure=measure, low=low, high=high, least=means[low], most=means[high], times=times
        ) + _verdict(comparison, pair, pair.second == high)
    if untested:
        yield too_few(max(untested, key=lambda each: each.participants))


def _verdict(comparison: Comparison, pair: Pair, rising: bool) -> str:
    if pair.p is None:
        others_tested = any(each.p is not None for each in comparison.pairs)
        return " These two had too few participants to tell that from chance." * others_tested
    sign, differs = 1 if rising else -1, pair in comparison.differing
    low, high = sorted(sign * each for each in pair.effect_interval)
    odds = "p < 0.001" if pair.p < 0.001 else f"p = {pair.p:.3f}"
    return (
        f" That {'is unlikely to' if differs else 'may'} be chance (corrected {odds}; rank-biserial r = "
        f"{sign * pair.effect + 0:.2f}, 95% interval {low:.2f} to {high:.2f})."
    )


def _recognizers(analysis: Analysis) -> Iterator[str]:
    tests = analysis.recognizers
    own, others = (tests.learning_curve(whose).get("1 example") for whose in ("own", "others"))
    if own and others:
        yield (
            f"From one example of each gesture, {fmean(own.values()):.1%} of strokes are named rightly "
            f"if it is the player's own, and {fmean(others.values()):.1%} if it is someone else's."
        )
    rows = tests.compared.where(examples_by="own", examples=1).split("recognizer")
    means = {name: fmean(row["accuracy"] for row in each) for name, each in rows.items()}
    if means:
        ranked = sorted(means, key=means.__getitem__, reverse=True)
        listed = ", ".join(f"{name} {means[name]:.1%}" for name in ranked)
        yield f"From one example of the player's own, the recognisers compared score: {listed}."
