"""Each participant's measures and workload, and the tests between conditions."""

from collections import defaultdict
from itertools import combinations
from statistics import fmean

from tdg_runtime.packs.examples import Example
from tdg_runtime.study.corpus import Corpus, Track
from tdg_runtime.study.measures import Relative, coverage, global_measures, relative_measures
from tdg_runtime.study.statistics import Comparison
from tdg_runtime.study.tables import Table

MOST_COVERED = 200  # strokes of a set, since coverage compares every pair
WITHIN, BETWEEN = "coverage within", "coverage between"


def measures(corpus: Corpus, track: Track) -> Table:
    """Each gesture is measured by itself, and the gestures are then averaged (12.3.5)."""
    table = Table()
    for participant in track(
        corpus.participants if corpus.pack.dimensions == 2 else [], "Measuring"
    ):
        found: dict[tuple[str, str], list[float]] = defaultdict(list)
        for gesture in corpus.pack:
            cells = {
                name: corpus.cells.get((participant, name, gesture)) for name in corpus.conditions
            }
            sets = {name: [each.example for each in cell] for name, cell in cells.items() if cell}
            for condition, strokes in sets.items():
                for measure, value in _of_one_set(strokes).items():
                    found[condition, measure.replace("_", " ")].append(value)
            for first, second in combinations(sets, 2):
                found[f"{first} / {second}", BETWEEN].append(
                    coverage(sets[first][:MOST_COVERED], sets[second][:MOST_COVERED])
                )
        for condition in [name for name in corpus.conditions if (name, "shape error") in found]:
            each = [found[condition, name.replace("_", " ")] for name in Relative._fields]
            found[condition, "mean measure"] = [Relative(*map(fmean, each)).geometric_mean] * len(
                each[0]
            )
        table += (
            {
                "participant": participant,
                "condition": condition,
                "measure": measure,
                "value": fmean(values),
                "gestures": len(values),
            }
            for (condition, measure), values in found.items()
        )
    return table


def _of_one_set(strokes: list[Example]) -> dict[str, float]:
    overall = global_measures(strokes)._asdict()
    if len(strokes) < 2:  # one stroke does not vary
        del overall["angle_variance"]
        return overall
    relative = relative_measures(strokes)
    return {
        **overall,
        WITHIN: coverage(strokes[:MOST_COVERED]),
        **relative._asdict(),
    }


def workload(corpus: Corpus) -> Table:
    """Raw NASA-TLX, in which the overall figure is the scales' mean."""
    return Table(
        {"participant": sheet.participant, "condition": condition, "measure": scale, "value": value}
        for sheet in corpus.sheets
        for condition, ratings in sheet.workload.items()
        if ratings
        for scale, value in {"workload": fmean(ratings.values()), **ratings}.items()
    )


def answers(corpus: Corpus) -> Table:
    return Table(
        {"participant": sheet.participant, "question": question, "answer": answer}
        for sheet in corpus.sheets
        for question, answer in {
            "Order of conditions": ", ".join(sheet.order),
            **sheet.answers,
        }.items()
    )


def omnibus(comparisons: dict[str, Comparison]) -> Table:
    return Table(
        {
            "measure": measure,
            "participants": each.participants,
            "chi_squared": each.chi_squared,
            "p": each.p,
            "kendall_w": each.effect,
        }
        for measure, each in comparisons.items()
        if len(each.pairs) > 1
    )


def pairwise(comparisons: dict[str, Comparison]) -> Table:
    return Table(
        {
            "measure": measure,
            "first": pair.first,
            "second": pair.second,
            "participants": each.participants,
        }
        | {
            "difference": pair.difference.mean,
            "low": pair.difference.low,
            "high": pair.difference.high,
        }
        | {"rank_biserial": pair.effect, "p_holm": pair.p}
        for measure, each in comparisons.items()
        for pair in each.pairs
    )
