"""The Gesture Recognition Toolkit's labelled time series. A gesture is named by its class id."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import decode
from tdg_runtime.packs.examples import Example

MARK = "GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0"
_SERIES = "************TIME_SERIES************"
_COUNTS = re.compile(r"NumDimensions:\s*(\d{1,9})\s+TotalNumTrainingExamples:\s*(\d{1,9})")
_HEAD = re.compile(r"\s*ClassID:\s*(\d+)\s+TimeSeriesLength:\s*(\d{1,9})\s+TimeSeriesData:")


def is_grt(data: bytes) -> bool:
    return MARK.encode() in data[:100]


def parse(path: Path, data: bytes) -> Iterator[tuple[str, Example]]:
    header, *series = decode(path, data).split(_SERIES)
    if not (is_grt(data) and (counts := _COUNTS.search(header))):
        raise FileError(f"{path}: This is not a GRT time-series file, which starts with {MARK}.")
    dimensions, total = map(int, counts.groups())
    if len(series) != total:
        raise FileError(f"{path}: It should hold {total} time series, but it has {len(series)}.")
    line = header.count("\n") + 1
    for text in series:
        try:
            if not (head := _HEAD.match(text)):
                raise ValueError("it lacks ClassID, TimeSeriesLength or TimeSeriesData")
            points = np.array(text[head.end() :].split(), np.float64).reshape(
                int(head[2]), dimensions
            )
        except ValueError as error:
            raise FileError(f"{path}, line {line}: This time series is damaged: {error}.") from None
        yield head[1], Example((points,))
        line += text.count("\n")
