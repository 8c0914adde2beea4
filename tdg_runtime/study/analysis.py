"""All that a report says of one corpus."""

from collections import Counter
from statistics import fmean, median
from time import perf_counter

import numpy as np

from tdg_runtime.recognizer import Recognizer
from tdg_runtime.runtime import Runtime
from tdg_runtime.study import accuracy, variation
from tdg_runtime.study.corpus import Attempt, Corpus, Track
from tdg_runtime.study.statistics import compare, estimate
from tdg_runtime.study.streams import Errors
from tdg_runtime.study.tables import Table

TIMED_STROKES = 300
MOST_TESTED = 16  # conditions, since every pair is tested
MOST_WORST, MOST_ALIKE = 21, 5  # strokes shown, and of one gesture


class Analysis:
    def __init__(self, corpus: Corpus, track: Track) -> None:
        self.corpus, self.failed = corpus, accuracy.errors(corpus)
        self.tables = tables = {
            "accuracy_in_play": accuracy.in_play(corpus),
            "confusions": accuracy.confusions(corpus),
            "error_kinds": accuracy.error_kinds(self.failed),
            "accuracy_by_examples": accuracy.by_examples(corpus, track),
            "measures": variation.measures(corpus, track),
            "workload": variation.workload(corpus),
            "answers": variation.answers(corpus),
            "streams": _streams(corpus),
            "stream_events": _stream_events(corpus),
            "frame_cost": _frame_cost(corpus),
        }
        found = {"accuracy in play": tables["accuracy_in_play"].values("accuracy")}
        for measure, rows in (
            Table(tables["measures"] + tables["workload"]).split("measure").items()
        ):
            found[measure] = rows.values("value")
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
        tables["friedman"] = variation.omnibus(self.comparisons)
        tables["wilcoxon"] = variation.pairwise(self.comparisons)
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

    def learning_curve(self, whose: str) -> dict[str, dict[str, float]]:
        """For each number of examples, each participant's accuracy within conditions."""
        shares: dict[int, dict[str, list[float]]] = {}
        for row in self.tables["accuracy_by_examples"]:
            if row["examples_by"] == whose and row["trained_on"] in (
                row["tested_on"],
                accuracy.ANY,
            ):
                shares.setdefault(row["examples"], {}).setdefault(row["participant"], []).append(
                    row["accuracy"]
                )
        return {
            f"{size} example{'s' * (size > 1)}": {
                who: fmean(own) for who, own in shares[size].items()
            }
            for size in sorted(shares)
            # A point that rests on few of the participants and conditions is no part of the curve.
            if 2 * sum(map(len, shares[size].values())) > sum(map(len, shares[1].values()))
        }

    def transfer(self) -> dict[tuple[str, str], float]:
        """Accuracy from one example of the participant's own, by where it came from and was tested."""
        shares: dict[tuple[str, str], list[float]] = {}
        for row in self.tables["accuracy_by_examples"]:
            if (row["examples_by"], row["examples"]) == ("own", 1):
                shares.setdefault((row["trained_on"], row["tested_on"]), []).append(row["accuracy"])
        return {pair: fmean(own) for pair, own in shares.items()}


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
        counts, minutes = (
            Counter(each.kind for each in told),
            sum(each.seconds for each in streams) / 60,
        )
        errors = [each.errors for each in told if each.errors]
        latencies = [each.latency for each in errors]
        table.append(
            {
                "condition": condition,
                "minutes": minutes,
                "hits": counts["hit"],
                "misses": counts["miss"],
                "false": counts["false"],
            }
            | {"f1": 2 * counts["hit"] / (counts["hit"] + len(told)) if told else None}
            | {"false_a_minute": counts["false"] / minutes if minutes else None}
            | {"latency_median": median(latencies) if errors else None}
            | {"latency_p95": float(np.percentile(latencies, 95)) if errors else None}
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
