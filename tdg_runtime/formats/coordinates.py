"""Which columns are coordinates."""

import re
from collections import Counter
from collections.abc import Sequence

from tdg_runtime.errors import FileError
from tdg_runtime.formats.bookkeeping import BOOKKEEPING, is_bookkeeping
from tdg_runtime.formats.layout import Purpose
from tdg_runtime.formats.survey import FEWEST_STEPS, Column, listed

_ANGLES = {"alpha", "beta", "gamma", "roll", "pitch", "yaw", "azimuth"}
Groups = Sequence[Sequence[Column]]  # the axes of each sensor or joint
# Columns sorted into (certain, doubtful, unlikely) coordinates.
_Verdict = tuple[list[Column], list[Column], list[Column]]


def sure_coordinates(columns: Sequence[Column], groups: Groups) -> list[Column]:
    """Columns whose names alone make them coordinates: axes and angles, or else a numbered series."""
    axes = {each for group in groups for each in group}
    axes |= {each for each in columns if _plain_axis(each)}
    if {"x", "y"} <= set(map(_plain_axis, axes)):  # 2D input may be logged with an empty z
        axes -= {each for each in axes if each.name.lower() == "z" and not each.values.size}
    rest = [each for each in columns if each not in axes and each.table.named]
    angles = [each for each in rest if each.words & _ANGLES and each.values.size]
    sure = axes | set(angles if len(angles) > 1 else ())
    if not sure:
        stems = {each: re.sub(r"\d+", "", each.name).strip(" _:").lower() for each in rest}
        counts = Counter(stems.values())
        sure = {
            each
            for each, stem in stems.items()
            if counts[stem] > 1 and stem not in BOOKKEEPING and "time" not in stem
        }
    return [each for each in columns if each in sure]


def find_coordinates(
    sure: list[Column],
    unassigned: Sequence[Column],
    groups: Groups,
    time: Column | None,
    purpose: Purpose,
) -> list[Column]:
    """The `sure` columns, and those of the `unassigned` ones that are needed, in file order."""
    unassigned = [each for each in unassigned if not is_bookkeeping(each)]
    sure, doubtful, unlikely = (
        _beside_axes(sure, unassigned, groups, time) if sure else _without_axes(unassigned)
    )
    wanted = purpose.wanted
    pair = [each for each in sure if _plain_axis(each) in ("x", "y")]
    depth = [each for each in sure if _plain_axis(each) == "z"]
    # Unity gives a pointer a z that never changes.
    if len(pair) == 2 and (not depth or (wanted == 2 and depth[0].is_constant)):
        sure, doubtful = pair, [each for each in sure if each not in pair] + doubtful
    for reading in (sure, sure + doubtful, sure + doubtful + unlikely):
        if len(reading) == wanted:
            return _in_order(reading)
    if doubtful and purpose.device != "generic":
        raise FileError(
            f"{doubtful[0].table.path}: Cannot tell whether {listed(doubtful)} "
            f"{'are coordinates' if doubtful[1:] else 'is a coordinate'}. Give --coordinates "
            f"with those that are, out of {listed(_in_order(sure + doubtful))}."
        )
    if sure and wanted == 2 and not purpose.dimensions:
        raise FileError(
            f"{sure[0].table.path}: A pointer has two coordinates, and this has "
            f"{listed(sure)}. Give --coordinates, or another device."
        )
    return _in_order(sure + doubtful)


def _beside_axes(
    sure: list[Column], unassigned: Sequence[Column], groups: Groups, time: Column | None
) -> _Verdict:
    unlikely = [
        each
        for each in unassigned
        if each.is_constant
        or each.is_state
        or each.counts_rows
        or (time and each.keeps_time_with(time))
        or any(each.is_length_of(group) for group in groups if len(group) == 3)
    ]
    return sure, [each for each in unassigned if each not in unlikely], unlikely


def _without_axes(unassigned: list[Column]) -> _Verdict:
    if len(unassigned) == 4 and unassigned[3].is_length_of(unassigned[:3]):
        return unassigned[:3], [], unassigned[3:]
    # Row counters and on/off columns are doubtful, unless there are only two columns. A constant
    # column is kept, as it may be a joint that was not tracked.
    odd = [
        each
        for each in unassigned
        if len(unassigned) > 2
        and len(each.steps) >= FEWEST_STEPS
        and (each.counts_rows or set(each.values.tolist()) == {0, 1})
    ]
    return [each for each in unassigned if each not in odd], odd, []


def _in_order(columns: list[Column]) -> list[Column]:
    """In file order, except that plain x, y and z columns are put in that order."""
    columns = sorted(columns, key=lambda each: each.index)
    plain = [each for each in columns if _plain_axis(each)]
    if len(set(map(_plain_axis, plain))) < len(plain):
        return columns
    ordered = iter(sorted(plain, key=_plain_axis))
    return [next(ordered) if each in plain else each for each in columns]


def _plain_axis(column: Column) -> str:
    """The letter of a column called `x` or `X (px)`, and otherwise empty."""
    match = re.fullmatch(r"([xyz])\s*([(\[].*)?", column.name.lower())
    return match[1] if match else ""
