"""Works out which columns are the time and the coordinates, from their names and contents.

Files with the same header are judged together, so that one swipe, or one joint that stayed still,
does not change how its file is read. An ambiguous column raises an error that names it.
"""

from collections.abc import Sequence

from tdg_runtime.core.devices import FEWEST_JOINTS
from tdg_runtime.errors import FileError, unknown
from tdg_runtime.formats import bookkeeping, clocks
from tdg_runtime.formats.coordinates import find_coordinates, sure_coordinates
from tdg_runtime.formats.headers import axis_groups
from tdg_runtime.formats.layout import ColumnChoices, Layout, Purpose
from tdg_runtime.formats.survey import Column, listed
from tdg_runtime.formats.tables import Table
from tdg_runtime.formats.time_column import named_time, unit_of, unnamed_time


def find_layout(tables: Sequence[Table], choices: ColumnChoices, purpose: Purpose) -> Layout:
    """The role of each column. All `tables` must have the same header."""
    table = tables[0]
    columns = {i: Column(tables, i) for i, name in enumerate(table.names) if name}
    groups = [[columns[i] for i in group] for group in axis_groups(table.header)]
    by_lines = choices.take == "lines"
    time, label, take = (
        _find(columns, name) if name and name.lower() != "none" else None
        for name in (choices.time, choices.label, None if by_lines else choices.take)
    )
    given = [_find(columns, name) for name in (choices.coordinates or "").split(",") if name]
    free = [each for each in columns.values() if each not in (time, label, take)]
    sure = given or sure_coordinates(free, groups)

    def unassigned(*taken: Column | None) -> list[Column]:
        return [each for each in free if each not in sure and each not in taken]

    if not choices.time:
        takes_counts = purpose.needs_time or bool(choices.time_unit)
        time = named_time(unassigned(), takes_counts) or unnamed_time(unassigned(), sure, purpose)
    if time is None and purpose.needs_time:
        raise FileError(
            f"{table.path}: Found no column of times among {listed(columns.values())}. Call it "
            "'t', or give --time."
        )
    stroke = next(filter(bookkeeping.numbers_strokes, unassigned(time)), None)
    if purpose.has_takes and not choices.take:
        take = next(filter(bookkeeping.numbers_takes, unassigned(time, stroke)), None)
    if purpose.has_takes and not choices.label:
        label = bookkeeping.find_label(unassigned(time, stroke, take))
    coordinates = given or find_coordinates(
        sure, unassigned(time, stroke, take, label), groups, time, purpose
    )
    if not coordinates:
        raise FileError(f"{table.path}: The header names no coordinate, such as 'x'.")
    joints = len(groups) >= FEWEST_JOINTS and coordinates == [c for axes in groups for c in axes]
    poses = bool(
        joints and label and not (time or take) and bookkeeping.are_poses(label, coordinates)
    )
    bodily = purpose.device in ("hand", "skeleton") if purpose.device else poses
    return Layout(
        names=table.names,
        time=time.index if time else None,
        unit=_unit(time, choices),
        unit_is_given=bool(choices.time_unit or (time and time.is_clock_text)),
        coordinates=tuple(each.index for each in coordinates),
        stroke=stroke.index if stroke else None,
        take=take.index if take else None,
        label=label.index if label else None,
        breaks="lines" if by_lines else "none" if take or choices.take else "found",
        poses=poses,
        flat_joints=bool(joints and bodily)
        and len(coordinates) == 2 * len(groups) != purpose.dimensions,
    )


def _find(columns: dict[int, Column], name: str) -> Column:
    name = name.strip()
    for each in columns.values():
        if each.name.lower() == name.lower():
            return each
    if name.isdecimal() and int(name) - 1 in columns:
        return columns[int(name) - 1]
    path = next(iter(columns.values())).table.path
    raise FileError(f"{path}: {unknown('column', name, (c.name for c in columns.values()))}")


def _unit(time: Column | None, choices: ColumnChoices) -> float:
    given = clocks.parse_unit(choices.time_unit) if choices.time_unit else None
    if time is None or time.is_clock_text:
        return 1.0
    return given or unit_of(time, clocks.unit_in_name(time.name))
