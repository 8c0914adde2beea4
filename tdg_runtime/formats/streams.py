"""Recorded samples and their ground truth, as CSV."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats.tables import read_table

_TIME_NAMES = ("t", "time", "seconds")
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
    table = read_table(
        path,
        lambda names: len(names) > 1 and any(name in _TIME_NAMES for name in names),
        "'t' for the time in seconds, and a name for each coordinate, such as 't,x,y'",
    )
    header = table.header
    time = next(i for i, name in enumerate(header) if name in _TIME_NAMES)
    coordinates = [i for i in range(len(header)) if i != time]
    if {"x", "y"} <= set(header):  # a column of remarks beside them is no coordinate
        coordinates = [i for i in coordinates if header[i] in ("x", "y") or table.has_numbers(i)]
    if {header[i] for i in coordinates} <= {"x", "y", "z"}:
        coordinates.sort(key=header.__getitem__)
    values = table.numbers([time, *coordinates])
    if not np.isfinite(values[:, 0]).any():
        raise FileError(f"{path}: There are no samples with a time under the header.")
    return Samples(values[:, 0], values[:, 1:])


def read_truth(path: Path) -> list[Truth]:
    table = read_table(path, set(_TRUTH_NAMES).issubset, repr(",".join(_TRUTH_NAMES)))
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
