"""Which column is the time."""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.errors import FileError
from tdg_runtime.formats import clocks
from tdg_runtime.formats.bookkeeping import is_bookkeeping
from tdg_runtime.formats.layout import Purpose
from tdg_runtime.formats.survey import FEWEST_STEPS, Column

_PLAIN_TIMES = ("t", "time")
STILL = 0.05  # share of a swipe's length by which its other coordinates may vary


def named_time(unassigned: Sequence[Column], takes_counts: bool) -> Column | None:
    """The least ambiguous of the columns that a name or dates show to be times.

    With `takes_counts`, a column that steps by 1, such as a frame number, is acceptable.
    """
    named = [
        each
        for each in unassigned
        if clocks.is_time_name(each.name)
        or each.is_clock_text
        or (not each.is_constant and clocks.calendar_unit(each.values, each.steps))
    ]
    running = [each for each in named if _runs_forwards(each, takes_counts)]
    if len(running) > 1:
        running.sort(key=_doubtfulness)
    if running:
        return running[0]
    plain = next((each for each in named if each.name.lower() in _PLAIN_TIMES), None)
    if plain and len(plain.steps) >= 2 * FEWEST_STEPS and plain.falling_share > 1 / 3:
        raise FileError(
            f"{plain.table.path}: The time in column {plain.name!r} does not run forwards. Sort "
            "the rows by it, or give --time with another column or 'none'."
        )
    return plain or next((each for each in named if not each.steps.size), None)


def _runs_forwards(column: Column, takes_counts: bool) -> bool:
    if not (column.steps > 0).any() or column.falling_share > 1 / 4:
        return False
    if column.name.lower() in _PLAIN_TIMES or clocks.unit_in_name(column.name):
        return True
    # An example is better with no times than with frame numbers or whole seconds for times.
    crude = clocks.usual_step(column.steps) == 1 and column.is_whole
    return takes_counts or not crude


def unnamed_time(
    unassigned: Sequence[Column], sure: Sequence[Column], purpose: Purpose
) -> Column | None:
    """Find the time by its values alone. Rising is not enough, since a swipe's x rises too."""
    numeric = [each for each in unassigned if not is_bookkeeping(each)]
    if sure:
        first = [each for each in numeric if each.index < min(c.index for c in sure)]
        steady = [c for c in numeric if c.only_rises and c.is_steady and not c.counts_rows]
        spare = purpose.needs_time or purpose.wanted == len(sure)
        return next((each for each in steady if spare or each in first), None)
    ends = [each for each in numeric[:1] + numeric[1:][-1:] if each.only_rises]
    if not ends or len(numeric) < (2 if purpose.needs_time else 3):
        return None
    if purpose.wanted == len(numeric) and not purpose.needs_time:
        return None
    steady = [each for each in ends if each.is_steady]
    likeliest = next((each for each in steady if not each.counts_rows), (steady or ends)[0])
    others = [each for each in numeric if each is not likeliest]
    if purpose.needs_time or purpose.wanted == len(others):
        return likeliest
    if all(each.is_constant for each in others):
        return None
    if steady and not likeliest.table.named and not _may_be_swipe(likeliest, others):
        return likeliest
    if likeliest.table.named and not steady:
        return None
    raise FileError(
        f"{likeliest.table.path}: Column {likeliest.name!r} only rises, so it may be the time or a "
        f"coordinate. Give --time {likeliest.name!r} or --time none, or name the columns, as in "
        "'t,x,y'."
    )


def unit_of(time: Column, presumed: float | None) -> float:
    try:
        return clocks.find_unit(time.values, time.steps, presumed)
    except clocks.UnitInDoubt as doubt:
        raise FileError(
            f"{time.table.path}: The time in column {time.name!r} {doubt}. Give --time-unit, such "
            "as ms or 1/60, or name the column as in 'time_ms'."
        ) from None


def _doubtfulness(clock: Column) -> tuple[bool, bool, bool, bool, bool]:
    """A sort key that puts the most trustworthy time column first."""
    return (
        bool(np.mean(clock.steps == 0) > 0.5),  # a coarse one, or one that a spreadsheet rounded
        not clocks.unit_in_name(clock.name) and clock.counts_rows,
        not clocks.unit_in_name(clock.name),
        clock.is_clock_text or bool(clocks.calendar_unit(clock.values, clock.steps)),
        clock.name.lower() not in _PLAIN_TIMES,
    )


def _may_be_swipe(rising: Column, others: Sequence[Column]) -> bool:
    """Whether the columns could equally be a straight swipe, or a row counter and a point."""
    # Whole milliseconds dwarf any reading in g or metres, so do not compare sizes then.
    still = 0 if rising.is_whole else STILL * np.ptp(rising.values)
    straight = all(each.is_steady or np.ptp(each.values) <= still for each in others)
    return bool(straight) or rising.counts_rows
