"""All that a report says of one corpus."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean, median
from time import perf_counter

import numpy as np

from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.runtime import Runtime
from tdg_runtime.study import accuracy, answers, variation
from tdg_runtime.study.corpus import Attempt, Corpus, Track
from tdg_runtime.study.effects import estimate
from tdg_runtime.study.folds import Trainer
from tdg_runtime.study.recognizers import RecognizerTests
from tdg_runtime.study.statistics import Comparison, compare
from tdg_runtime.study.streams import Errors
from tdg_runtime.study.strokes import stroke_rows
from tdg_runtime.study.tables import Table

TIMED_STROKES = 300
MOST_TESTED = 16  # conditions, since every pair is tested
MOST_WORST, MOST_ALIKE = 21, 5  # failed strokes that are shown: in all, and of one gesture


class Analysis:
    def __init__(self, corpus: Corpus, trainers: Mapping[str, Trainer], track: Track) -> None:
        self.corpus, self.failed = corpus, accuracy.errors(corpus)
        self.recognizers = RecognizerTests(corpus, trainers, track)
        measured = variation.of_strokes(corpus, track)
        after = answers.answers_after(corpus)
        self.tables = tables = {
            "strokes": stroke_rows(corpus, measured),
            "accuracy_in_play": accuracy.in_play(corpus),
            "confusions": accuracy.confusions(corpus),
            "error_kinds": accuracy.error_kinds(self.failed),
            "accuracy_by_examples": self.recognizers.by_examples,
            "recognizers": self.recognizers.compared,
            "recognizer_means": self.recognizers.means(),
            "recognizer_costs": self.recognizers.costs,
            "measures": variation.of_participants(corpus, measured),
            "workload": answers.workload(corpus),
            "answers": answers.opening_answers(corpus),
            "answers_after": after,
            "choices_after": answers.choice_counts(after),
            "streams": _streams(corpus),
            "stream_events": _stream_events(corpus),
            "frame_cost": _frame_cost(corpus),
        }
        self.asked = {
            f"“{question}”": rows
            for question, rows in after.split("question").items()
            if rows.values("value")
        }
        """The questions that got numbers. They are quoted, so that none has a measure's name."""
        found = {"accuracy in play": tables["accuracy_in_play"].values("accuracy")}
        measures = Table(tables["measures"] + tables["workload"]).split("measure") | self.asked
        found |= {measure: rows.values("value") for measure, rows in measures.items()}
        place = {name: i for i, name in enumerate(corpus.conditions)}
        self.values = {
            measure: dict(sorted(own.items(), key=lambda item: place.get(item[0], len(place))))
            for measure, own in found.items()
            if own
        }
        """For each measure and condition, each participant's value."""
        self.comparisons = {
            measure: compare(self.values[measure])
            for measure in track(
                [each for each, own in self.values.items() if len(own) <= MOST_TESTED], "Testing"
            )
        }
        tables["friedman"] = _omnibus(self.comparisons, True, "kendall_w")
        tables["kruskal_wallis"] = _omnibus(self.comparisons, False, "epsilon_squared")
        tables["wilcoxon"] = _pairs(self.comparisons, paired=True)
        tables["mann_whitney"] = _pairs(self.comparisons, paired=False)
        tables["means"] = Table(
            {"measure": measure, "condition": condition, **vars(estimate(list(own.values())))}
            for measure, conditions in self.values.items()
            for condition, own in conditions.items()
        )
        self.mix_ups = Counter[tuple[str, str | None]]()
        for row in tables["confusions"]:
            self.mix_ups[row["intended"], row["recognized"]] += row["count"]

    def worst(self) -> list[Attempt]:
        shown: dict[str, list[Attempt]] = {}
        for each, _ in self.failed:
            shown.setdefault(each.gesture, []).append(each)
        return [each for own in shown.values() for each in own[:MOST_ALIKE]][:MOST_WORST]

    def mean(self, measure: str, condition: str) -> float:
        return fmean(self.values[measure][condition].values())


def _omnibus(comparisons: dict[str, Comparison], paired: bool, effect: str) -> Table:
    return Table(
        {"measure": measure, "participants": each.participants}
        | {"chi_squared": each.chi_squared, "p": each.p, effect: each.effect}
        | dict(zip(("low", "high"), each.effect_interval or (None, None), strict=True))
        for measure, each in comparisons.items()
        if len(each.pairs) > 1 and all(pair.paired == paired for pair in each.pairs)
    )


def _pairs(comparisons: dict[str, Comparison], paired: bool) -> Table:
    return Table(
        {"measure": measure, "first": pair.first, "second": pair.second}
        | {"participants": pair.difference.count, "difference": pair.difference.mean}
        | {"low": pair.difference.low, "high": pair.difference.high, "rank_biserial": pair.effect}
        | dict(zip(("rank_biserial_low", "rank_biserial_high"), pair.effect_interval, strict=True))
        | {"p_holm": pair.p}
        for measure, each in comparisons.items()
        for pair in each.pairs
        if pair.paired == paired
    )


def _stream_events(corpus: Corpus) -> Table:
    return Table(
        {
            "participant": take.participant,
            "condition": take.condition,
            "recording": take.path.name,
            "outcome": each.kind,
            "gesture": each.gesture,
            "start": each.start,
            "end": each.end,
        }
        | {
            name if name == "latency" else f"{name}_error": each.errors
            and getattr(each.errors, name)
            for name in Errors._fields
        }
        for take, stream in corpus.streams
        for each in stream.outcomes
    )


def _streams(corpus: Corpus) -> Table:
    table = Table()
    for condition in dict.fromkeys(take.condition for take, _ in corpus.streams):
        streams = [stream for take, stream in corpus.streams if take.condition == condition]
        told = [each for stream in streams for each in stream.outcomes]
        errors, tally = [each.errors for each in told if each.errors], Tally()
        counters = {"hit": tally.hits, "miss": tally.misses, "false": tally.false_positives}
        for each in told:
            counters[each.kind][each.gesture] += 1
            if each.errors:
                tally.latencies.setdefault(each.gesture, []).append(each.errors.latency)
        figures, minutes = tally.figures(), sum(each.seconds for each in streams) / 60
        table.append(
            {"condition": condition, "minutes": minutes, "hits": figures.hits}
            | {"misses": figures.misses, "false": figures.false_positives, "f1": figures.f1}
            | {"false_a_minute": figures.false_positives / minutes if minutes else None}
            | {"latency_median": figures.latency_median, "latency_p95": figures.latency_p95}
            | {
                f"{name}_error": fmean(getattr(each, name) for each in errors) if errors else None
                for name in Errors._fields[:4]
            }
        )
    return table


def _frame_cost(corpus: Corpus) -> Table:
    """Timed now, with no budget."""
    costs: dict[str, list[float]] = {"naming a stroke": [], "a frame of continuous input": []}
    strokes, frames = costs.values()
    recognizer = Recognizer(corpus.pack)
    for attempt in corpus.attempts[:TIMED_STROKES]:
        began = perf_counter()
        recognizer.classify(attempt.example.strokes)
        strokes.append(perf_counter() - began)
    for _, stream in corpus.streams[:1]:
        runtime = Runtime(corpus.pack, None, sources=1)
        runtime.accept_any_clock()
        for t, point in zip(
            stream.opening.times.tolist(), stream.opening.points.tolist(), strict=True
        ):
            runtime.push(point, t)
            runtime.update(t)
            frames.append(runtime.stats.used_ms / 1000)
    return Table(
        {
            "work": work,
            "times": len(own),
            "median_ms": median(own) * 1000,
            "p99_ms": float(np.percentile(own, 99)) * 1000,
        }
        for work, own in costs.items()
        if own
    )
