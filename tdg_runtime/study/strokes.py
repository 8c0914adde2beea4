"""A row for each stroke, for a researcher's own models."""

from collections import Counter
from collections.abc import Mapping

from tdg_runtime.study.corpus import Attempt, Corpus
from tdg_runtime.study.tables import Row, Table
from tdg_runtime.study.variation import COLUMNS


def stroke_rows(corpus: Corpus, measured: Mapping[Attempt, Row]) -> Table:
    """`measured` has the measures of those strokes that have any."""
    sheets = {each.participant: each for each in corpus.sheets}
    orders = {who: list(sheet.order) for who, sheet in sheets.items()}
    table, trials = Table(), Counter[tuple[str, str]]()
    for take in sorted(corpus.takes, key=lambda take: (take.participant, take.started, take.path)):
        order, sheet = orders.setdefault(take.participant, []), sheets.get(take.participant)
        order += [take.condition] * (take.condition not in order)
        for each in take.attempts:
            trials[take.participant, take.condition] += 1
            right = each.recognized == each.gesture
            table.append(
                {
                    "participant": take.participant,
                    "group": sheet and sheet.group,
                    "condition": take.condition,
                    "order": order.index(take.condition) + 1,
                    "trial": trials[take.participant, take.condition],
                    "gesture": each.gesture,
                    "first_attempt": each.first,
                    "counted": each.counted,
                    "outcome": "right" if right else "wrong" if each.recognized else "rejected",
                    "right": int(right),
                    "recognized": each.recognized,
                    "confidence": each.confidence,
                    "mark": each.mark,
                    **dict.fromkeys(COLUMNS),
                    **measured.get(each, {}),
                    "frame_rate": each.display and each.display.frame_rate,
                    "pointer": each.display and each.display.pointer,
                    "recording": take.path.name,
                    "stroke": each.id,
                }
            )
    return table
