"""Recognises columns that count, label or annotate the samples, and are not coordinates."""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.errors import FileError
from tdg_runtime.formats import clocks
from tdg_runtime.formats.survey import FEWEST_STEPS, Column

_LABELS = {"label", "gesture", "class", "pose"}
_TAKES = {"take", "trial", "rep", "repetition", "attempt", "example", "sequence", "sample"}
# A column named exactly one of these is not a coordinate, except for `index`, which is also a
# finger. Nor is one with such a word in its name, if it holds whole numbers that only rise or
# seldom change.
BOOKKEEPING = {
    *("stroke", "frame", "index", "id", "n", "no", "#", "row", "name", "unnamed"),
    *("pressure", "button", "pressed", "state", "phase", "magnitude"),
    *_LABELS,
    *_TAKES,
}


def is_bookkeeping(column: Column) -> bool:
    if column.is_text or column.is_clock_text or column.is_empty:
        return True
    if column.name.lower() in BOOKKEEPING - {"index"} or "unnamed" in column.words:
        return True
    hinted = column.words & BOOKKEEPING and column.is_whole
    return clocks.is_time_name(column.name) or bool(
        hinted and (column.is_state or column.only_rises)
    )


def find_label(columns: Sequence[Column]) -> Column | None:
    named = [c for c in columns if c.words & _LABELS and (c.is_text or c.is_whole)]
    if named := [each for each in named if not clocks.is_time_name(each.name)]:
        return max(named, key=lambda each: each.is_text)
    for each in columns:
        if not each.is_text or each.words & BOOKKEEPING - {"name"} or not _has_long_runs(each):
            continue
        if (
            not each.table.named
            or not any(each.table.names[: each.index])
            or each.words == {"name"}
        ):
            return each
        raise FileError(
            f"{each.table.path}: Column {each.name!r} may name the gestures, or be a remark. "
            f"Give --label {each.name!r} or --label none, or call it 'label'."
        )
    return None


def numbers_strokes(column: Column) -> bool:
    return column.words == {"stroke"} or (
        "stroke" in column.words and column.is_whole and not column.counts_rows
    )


def numbers_takes(column: Column) -> bool:
    hinted = column.words & _TAKES or column.words in ({"id"}, {"gesture", "id"})
    if not hinted or column.is_text:
        return bool(hinted) and _has_long_runs(column)
    changes = int(np.count_nonzero(column.steps))
    return column.is_whole and 0 < 2 * changes < len(column.steps)


def _has_long_runs(column: Column) -> bool:
    """Whether the column looks like labels: text in every row, in long runs, and not constant."""
    changes = False
    for table in column.tables:
        for number, (text, rows) in enumerate(table.runs(column.index)):
            if not text or rows <= FEWEST_STEPS or text.lower() in ("true", "false"):
                return False
            changes |= number > 0
    return changes


def are_poses(label: Column, joints: Sequence[Column]) -> bool:
    """Whether untimed rows are separate poses: the header says so, or they do not form a movement."""
    if "pose" in label.words:
        return True
    with np.errstate(all="ignore"):
        near = sum(float(np.square(each.steps).mean()) for each in joints if each.steps.size)
        spread = sum(float(each.values.var()) for each in joints if each.values.size)
    # `near` is twice `spread` for unrelated rows, and a tenth of it or less for a movement.
    return near > spread / 2
