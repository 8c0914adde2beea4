"""Recorded samples and examples, as CSV."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats import clocks, takes
from tdg_runtime.formats.columns import find_layout
from tdg_runtime.formats.files import read_bytes
from tdg_runtime.formats.layout import ColumnChoices, Layout, Purpose
from tdg_runtime.formats.survey import Column, steps_of
from tdg_runtime.formats.tables import Table, as_text
from tdg_runtime.formats.time_column import unit_of
from tdg_runtime.packs.examples import Example

DAY = 86_400  # seconds
NO_CHOICES = ColumnChoices()


class Samples(NamedTuple):
    times: Floats
    """Seconds, on the file's own clock."""
    points: Floats


class SampleFile(NamedTuple):
    table: Table
    layout: Layout

    @classmethod
    def of_set(
        cls, tables: Sequence[Table], choices: ColumnChoices, purpose: Purpose
    ) -> list["SampleFile"]:
        """Find each table's layout. Those with the same header are judged together."""
        alike: dict[tuple[str, ...], list[Table]] = {}
        for table in tables:
            alike.setdefault(table.header, []).append(table)
        layouts: dict[tuple[str, ...], Layout] = {}
        orders: dict[frozenset[str], list[str]] = {}
        for header, group in alike.items():
            layout = find_layout(group, choices, purpose)
            names = [header[i] for i in layout.coordinates]
            if (order := orders.setdefault(frozenset(names), names)) != names:
                layout = replace(layout, coordinates=tuple(map(header.index, order)))
            layouts[header] = layout
        return [cls(table, _with_own_unit(table, layouts[table.header])) for table in tables]

    def stream(self) -> Samples:
        times, points, _ = self._read()
        if times is None:
            raise FileError(
                f"{self.table.path}: There are no samples with a time under the header."
            )
        steps = steps_of(times[:10_000])
        if len(steps) >= clocks.STEPS_TO_OVERRULE and (
            np.mean(steps == 0) > 0.5 and not 0 < clocks.usual_step(steps) < 1
        ):
            raise FileError(
                f"{self.table.path}: The time in column {self.layout.names[self.layout.time or 0]!r} "
                "changes once a second or less, which is too coarse to find gestures by."
            )
        # Each later take follows after a pause, so that no gesture spans two.
        for row in takes.restarts(times):
            times[row:] += times[row - 1] + takes.PAUSE - times[row]
        return Samples(times, points)

    def examples(self) -> Iterator[tuple[str | None, Example]]:
        """Each take, with its label if the file has a column of them."""
        times, points, gaps = self._read()
        strokes, labels = self._runs(self.layout.stroke), self._runs(self.layout.label)
        starts = {*labels, *self._runs(self.layout.take)}
        if self.layout.poses:
            starts.update(range(len(points)))
        if self.layout.breaks == "lines":
            starts.update(row for row in gaps if row < len(points))
        elif self.layout.breaks == "found":
            with np.errstate(invalid="ignore", over="ignore"):
                breaks = set(takes.gaps_between_takes(gaps, times, points))
                if times is not None:
                    breaks.update(takes.restarts(times), takes.pauses(times) if labels else ())
            starts |= breaks - _later_strokes(strokes)
        label = None
        for start, stop in pairwise([*sorted(starts | {0}), len(points)]):
            label = labels.get(start, label)
            cuts = [row - start for row in strokes if start < row < stop]
            clock = None if times is None else tuple(np.split(times[start:stop], cuts))
            yield label, Example(tuple(np.split(points[start:stop], cuts)), clock)

    def _read(self) -> tuple[Floats | None, Floats, list[int]]:
        layout = self.layout
        time = [] if layout.time is None else [layout.time]
        block = self.table.read([*time, *layout.coordinates], time)
        times, points = block.values[:, 0], block.values[:, len(time) :]
        if layout.flat_joints:
            points = np.insert(points, range(2, points.shape[1] + 1, 2), 0, axis=1)
        if not (time and np.isfinite(times).any()):
            return None, points, block.gaps
        times *= layout.unit
        if layout.time in block.clocks:
            for row in np.flatnonzero(np.abs(np.diff(times) + DAY) < 60):  # past midnight
                times[row + 1 :] += DAY
        return times, points, block.gaps

    def _runs(self, column: int | None) -> dict[int, str]:
        """The rows at which a column's text changes, and what to."""
        runs = [] if column is None else list(self.table.runs(column))
        starts = accumulate((rows for _, rows in runs), initial=0)
        return {start: text for start, (text, _) in zip(starts, runs, strict=False)}


def read_samples(
    path: Path, choices: ColumnChoices = NO_CHOICES, purpose: Purpose | None = None
) -> Samples:
    purpose = replace(purpose or Purpose(), needs_time=True, has_takes=False)
    (file,) = SampleFile.of_set([Table.of_samples(path, read_bytes(path))], choices, purpose)
    return file.stream()


def render_example(example: Example) -> str:
    points, several = example.points, len(example.strokes) > 1
    dimensions = points.shape[1]
    header = list("xyz"[:dimensions]) if dimensions <= 3 else [f"c{i}" for i in range(dimensions)]
    if example.times or dimensions == 1:  # a lone column would not read as a table
        times = np.concatenate(example.times) if example.times else np.full(len(points), np.nan)
        # A plain "t" might be read back as milliseconds.
        slow = clocks.usual_step(steps_of(times)) > clocks.SURELY_FAST_ENOUGH
        header, points = ["seconds" if slow else "t", *header], np.column_stack([times, points])
    if several:
        numbers = np.concatenate(
            [np.full(len(each), i) for i, each in enumerate(example.strokes, 1)]
        )
        header, points = [*header, "stroke"], np.column_stack([points, numbers])
    rows = [header, *(map(as_text, row) for row in points.tolist())]
    return "".join(",".join(row) + "\n" for row in rows)


def _with_own_unit(table: Table, layout: Layout) -> Layout:
    """Keep the time unit of the whole set, unless this file's times are impossible in it."""
    if layout.time is None or layout.unit_is_given:
        return layout
    unit = unit_of(Column([table], layout.time), layout.unit)
    return layout if unit == layout.unit else replace(layout, unit=unit)


def _later_strokes(strokes: dict[int, str]) -> set[int]:
    """The rows that begin a stroke other than a take's first, judging by the stroke column."""
    return {row for row, name in strokes.items() if name != strokes[0]}
