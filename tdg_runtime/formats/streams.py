"""Recorded samples, examples and their ground truth, as CSV."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import read_text
from tdg_runtime.formats.tables import Table, as_text, parse_table
from tdg_runtime.strokes import Example

_TIME = re.compile(
    r"t|time|seconds|ms|milliseconds|(t|time|timestamp)[ _(\[]+(s|sec|seconds|ms)[)\]]?"
)
_NOT_COORDINATES = {
    *("stroke", "frame", "index", "id", "n", "no", "#", "row", "sample", "timestamp", "date"),
    *("pressure", "button", "label", "gesture", "name", "class"),
}
_TRUTH_NAMES = ("gesture", "start", "end", "kind")


class Samples(NamedTuple):
    times: Floats
    points: Floats


class Truth(NamedTuple):
    gesture: str
    start: float
    end: float
    ignored: bool
    """An attempt that was discarded, which is neither to be found nor wrong to find."""


def read_samples(path: Path) -> Samples:
    table = parse_table(
        path,
        read_text(path),
        lambda names, _: len(names) > 1 and any(map(_seconds_in, names)),
        "'t' for the time in seconds, and a name for each coordinate, such as 't,x,y'",
    )
    times, points = _columns(table)
    if times is None or not np.isfinite(times).any():
        raise FileError(f"{path}: There are no samples with a time under the header.")
    return Samples(times, points)


def parse_example(path: Path, text: str) -> Example:
    """One gesture. It needs no time, and a column called `stroke` splits it."""
    table = parse_table(
        path,
        text,
        lambda names, over_numbers: (
            len(names) > 1 and (over_numbers or {"x", "y"} <= set(names) or "t" in names)
        ),
        "a name for each coordinate, such as 'x,y' or 't,x,y'",
    )
    times, points = _columns(table)
    strokes = table.column("stroke") if "stroke" in table.header else []
    cuts = [i for i in range(1, len(strokes)) if strokes[i] != strokes[i - 1]]
    timed = times is not None and np.isfinite(times).any()
    return Example(
        tuple(np.split(points, cuts)),
        tuple(np.split(times, cuts)) if times is not None and timed else None,
    )


def render_example(example: Example) -> str:
    points, several = example.points, len(example.strokes) > 1
    dimensions = points.shape[1]
    header = list("xyz"[:dimensions]) if dimensions <= 3 else [f"c{i}" for i in range(dimensions)]
    if example.times or dimensions == 1:  # a lone column would not read as a table
        times = np.concatenate(example.times) if example.times else np.full(len(points), np.nan)
        header, points = ["t", *header], np.column_stack([times, points])
    if several:
        numbers = np.concatenate(
            [np.full(len(each), i) for i, each in enumerate(example.strokes, 1)]
        )
        header, points = [*header, "stroke"], np.column_stack([points, numbers])
    rows = [header, *(map(as_text, row) for row in points.tolist())]
    return "".join(",".join(row) + "\n" for row in rows)


def _seconds_in(name: str) -> float | None:
    """A time column's unit."""
    match = _TIME.fullmatch(name)
    return None if match is None else 0.001 if "ms" in name or "milli" in name else 1.0


def _columns(table: Table) -> tuple[Floats | None, Floats]:
    header = table.header
    time = next((i for i, name in enumerate(header) if _seconds_in(name)), None)
    coordinates = [i for i, name in enumerate(header) if i != time and name not in _NOT_COORDINATES]
    if {"x", "y"} <= set(header):  # a column of remarks beside them is no coordinate
        coordinates = [i for i in coordinates if header[i] in ("x", "y") or table.has_numbers(i)]
    if {header[i] for i in coordinates} <= {"x", "y", "z"}:
        coordinates.sort(key=header.__getitem__)
    if not coordinates:
        raise FileError(f"{table.path}: The header names no coordinate, such as 'x'.")
    if time is None:
        return None, table.numbers(coordinates)
    values = table.numbers([time, *coordinates])
    return values[:, 0] * (_seconds_in(header[time]) or 1), values[:, 1:]


def read_truth(path: Path) -> list[Truth]:
    table = parse_table(
        path,
        read_text(path),
        lambda names, _: set(_TRUTH_NAMES) <= set(names),
        repr(",".join(_TRUTH_NAMES)),
    )
    spans = table.numbers([table.header.index("start"), table.header.index("end")]).tolist()
    truth = []
    for line, name, (start, end), kind in zip(
        table.lines, table.column("gesture"), spans, table.column("kind"), strict=True
    ):
        if kind.lower() not in ("gesture", "ignore"):
            raise FileError(
                f"{path}, line {line}: The kind must be 'gesture' or 'ignore', not {kind!r}."
            )
        if not (name and start <= end):
            raise FileError(
                f"{path}, line {line}: The row needs a gesture, a start, and an end that is not "
                "before it."
            )
        truth.append(Truth(name, start, end, kind.lower() == "ignore"))
    return truth
