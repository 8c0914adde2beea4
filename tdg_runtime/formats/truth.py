"""Ground truth: a CSV file that says when each gesture in a stream was made."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats.clocks import BRIEFEST_GESTURE, UNITS
from tdg_runtime.formats.files import read_bytes
from tdg_runtime.formats.tables import Table

TRUTH_SUFFIX = ".truth.csv"


class Truth(NamedTuple):
    gesture: str
    start: float
    end: float
    ignored: bool
    """A discarded attempt: neither finding it nor missing it is an error."""


def read_truth(path: Path, times: Floats | None = None) -> list[Truth]:
    """Read a truth file. With its stream's `times`, the rows are converted to that clock."""
    table = Table.with_columns(path, read_bytes(path), ("gesture", "start", "end", "kind"))
    ends = [table.header.index("start"), table.header.index("end")]
    spans = table.read(ends, times=ends).values
    rows = list(zip(table.column("gesture"), table.column("kind"), strict=True))
    for ((line, name), (_, kind)), (start, end) in zip(rows, spans, strict=True):
        if kind.lower() not in ("gesture", "ignore"):
            raise FileError(
                f"{path}, line {line}: The kind must be 'gesture' or 'ignore', not {kind!r}."
            )
        if not (name and start <= end):
            raise FileError(
                f"{path}, line {line}: The row needs a gesture, a start, and an end that is not "
                "before it."
            )
    if times is not None and rows:
        spans = _on_clock(path, spans, float(np.nanmin(times)), float(np.nanmax(times)))
    return [
        Truth(name.text, start, end, kind.text.lower() == "ignore")
        for (name, kind), (start, end) in zip(rows, spans.tolist(), strict=True)
    ]


def _on_clock(path: Path, spans: Floats, first: float, last: float) -> Floats:
    """Convert spans to the stream's clock, trying each unit, as is and from the stream's start."""
    for unit in UNITS.values():
        if unit < 1 and np.median(np.diff(spans)) * unit < BRIEFEST_GESTURE:
            break
        for moved in (spans * unit, spans * unit + first):
            middles = moved.mean(axis=1)
            if np.mean((first <= middles) & (middles <= last)) >= 0.5:
                return moved
    if ((spans[:, 0] <= last) & (spans[:, 1] >= first)).any():
        return spans
    raise FileError(
        f"{path}: Its rows run from {spans.min():.3f} to {spans.max():.3f}, and its stream from "
        f"{first:.3f} to {last:.3f} seconds. Put both on one clock."
    )
