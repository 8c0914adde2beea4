"""Each stroke's measures, and each participant's."""

from collections import defaultdict
from itertools import combinations
from statistics import fmean

from tdg_runtime.packs.examples import Example
from tdg_runtime.study.corpus import Attempt, Corpus, Track
from tdg_runtime.study.measures import (
    Relative,
    coverage,
    global_of_each,
    nearest_others,
    relative_of_each,
)
from tdg_runtime.study.tables import Row, Table

MOST_COVERED = 200  # strokes of a set, since coverage compares every pair
BETWEEN = "coverage between"
COLUMNS = ["area", "length", "duration", "angle_variance", "coverage_within", *Relative._fields]


def of_strokes(corpus: Corpus, track: Track) -> dict[Attempt, Row]:
    """Each against its writer's other strokes of that gesture in that condition."""
    found: dict[Attempt, Row] = {}
    for cell in track(list(corpus.cells.values()) * (corpus.pack.dimensions == 2), "Measuring"):
        found.update(zip(cell, _of_one_set([each.example for each in cell]), strict=True))
    return found


def of_participants(corpus: Corpus, measured: dict[Attempt, Row]) -> Table:
    """Each gesture's strokes are averaged, and then the gestures (12.3.5)."""
    table = Table()
    for participant in corpus.participants if measured else []:
        found: dict[tuple[str, str], list[float]] = defaultdict(list)
        for gesture in corpus.pack:
            cells = {
                name: cell
                for name in corpus.conditions
                if (cell := corpus.cells.get((participant, name, gesture)))
            }
            for condition, cell in cells.items():
                for measure in measured[cell[0]]:
                    values = (measured[each].get(measure) for each in cell)
                    found[condition, measure.replace("_", " ")].append(
                        fmean(each for each in values if each is not None)
                    )
            for pair in combinations(cells, 2):
                sets = ([each.example for each in cells[name][:MOST_COVERED]] for name in pair)
                found[" / ".join(pair), BETWEEN].append(coverage(*sets))
        for condition in [name for name in corpus.conditions if (name, "shape error") in found]:
            each = [found[condition, name.replace("_", " ")] for name in Relative._fields]
            mean = Relative(*map(fmean, each)).geometric_mean
            found[condition, "mean measure"] = [mean] * len(each[0])
        table += (
            {"participant": participant, "condition": condition, "measure": measure}
            | {"value": fmean(values), "gestures": len(values)}
            for (condition, measure), values in found.items()
        )
    return table


def _of_one_set(strokes: list[Example]) -> list[Row]:
    rows = [each._asdict() for each in global_of_each(strokes)]
    if len(strokes) < 2:  # one stroke does not vary
        del rows[0]["angle_variance"]
        return rows
    for row, nearest in zip(rows, nearest_others(strokes[:MOST_COVERED]).tolist(), strict=False):
        row["coverage_within"] = nearest
    return [row | each._asdict() for row, each in zip(rows, relative_of_each(strokes), strict=True)]
