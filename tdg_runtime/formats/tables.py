"""Reads CSV as apps and spreadsheets save it: any separator, titles, empty rows, decimal commas.

Cells take 25 times as much memory as Python objects as they do in a file, so a table keeps the
file's bytes and parses them a block at a time.
"""

import csv
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats.cells import as_number, as_seconds, split
from tdg_runtime.formats.files import decode
from tdg_runtime.formats.headers import (
    LATEST_HEADER,
    SEPARATORS,
    Header,
    find_named_header,
    find_sample_header,
)

BLOCK = 2**16  # bytes parsed at a time, which take about 2 MB as cells
SURVEYED_BLOCKS = 8  # blocks sampled from a long file to tell what its columns hold
ROWS_BEFORE_LAST = range(5, 101)  # how many earlier rows are used to tell if the last was cut short
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand or about one


class _Span(NamedTuple):
    start: int
    stop: int
    lines_before: int


class Cell(NamedTuple):
    line: int
    text: str


@dataclass
class Block:
    """Some of a table's rows."""

    values: Floats
    """NaN where a cell holds no number."""
    gaps: list[int] = field(default_factory=list)
    """The rows that come after an empty line, a comment or the header again."""
    words: dict[int, Cell] = field(default_factory=dict)
    """For a column, its first cell that is neither a value nor missing."""
    clocks: dict[int, Cell] = field(default_factory=dict)
    """For a column, its first time as text. `values` has those as seconds."""
    commas: set[int] = field(default_factory=set)
    """The columns with a comma in a number."""


class Table:
    def __init__(
        self, path: Path, data: bytes, find: Callable[[list[str]], Header | None], expected: str
    ) -> None:
        self.path, self._data, self._spans = path, data, list(_spans(data))
        try:
            header = find(self._text(self._spans[0]).split("\n", LATEST_HEADER)[:LATEST_HEADER])
            if header is None:
                raise FileError(f"{path}, line 1: There is no header row. Expected {expected}.")
            self.separator, self.names, self._body, self.named = header
            self.header = tuple(name.lower() for name in self.names)
            self.cut_line: int | None = None
            """The last row's line, if it was cut short and is left out."""
            if find is find_sample_header:  # a log may be cut short; other tables must be complete
                self.cut_line = self._find_cut()
        except csv.Error as error:
            raise self._unreadable(error) from None

    @classmethod
    def of_samples(cls, path: Path, data: bytes) -> "Table":
        expected = "rows of numbers under names such as 't,x,y'"
        return cls(path, data, find_sample_header, expected)

    @classmethod
    def with_columns(cls, path: Path, data: bytes, names: Sequence[str]) -> "Table":
        return cls(path, data, lambda lines: find_named_header(lines, names), repr(",".join(names)))

    @cached_property
    def survey(self) -> dict[_Span, Block]:
        """All of a short file, or blocks from all along a long one."""
        stride = math.ceil(len(self._spans) / SURVEYED_BLOCKS)
        return {span: self._block(span) for span in self._spans[::stride]}

    @property
    def has_gaps(self) -> bool:
        return any(0 < row < len(each.values) for each in self.survey.values() for row in each.gaps)

    def cells(self, column: int) -> Iterator[Cell]:
        for span in self._spans:
            lines, rows, _ = self._rows(span)
            yield from (Cell(n, row[column].strip()) for n, row in zip(lines, rows, strict=True))

    def column(self, name: str) -> list[Cell]:
        return list(self.cells(self.header.index(name)))

    def runs(self, column: int) -> Iterator[tuple[str, int]]:
        """Each text in turn, with the number of rows for which it lasts."""
        for text, cells in groupby(cell.text for cell in self.cells(column)):
            yield text, sum(1 for _ in cells)

    def read(self, columns: Sequence[int], times: Sequence[int] = ()) -> Block:
        """All rows of the given columns. Those that are also in `times` may hold times as text."""
        last = self._spans[-1]
        most_rows = last.lines_before + self._text(last).count("\n") + 1
        whole, count = Block(np.empty((most_rows, len(columns)))), 0
        for span in self._spans:
            block = self.survey.get(span) or self._block(span)
            for column in columns if block.words or block.clocks else ():
                clock = None if column in times else block.clocks.get(column)
                if cell := block.words.get(column, clock):
                    raise FileError(
                        f"{self.path}, line {cell.line}: {cell.text!r} in column "
                        f"{self.names[column]!r} is not a number."
                    )
            whole.values[count : count + len(block.values)] = block.values[:, columns]
            whole.gaps += [count + row for row in block.gaps]
            whole.commas |= block.commas
            whole.clocks |= block.clocks
            count += len(block.values)
        if whole.commas.intersection(columns):
            self._check_commas([each for each in columns if each not in whole.clocks], times)
        whole.values = whole.values[:count]
        return whole

    def _text(self, span: _Span) -> str:
        return decode(self.path, self._data[span.start : span.stop])

    def _lines(self, span: _Span) -> tuple[int, list[str]]:
        """How many of the file's lines come before this span's rows, and those rows' lines."""
        skipped = max(self._body - span.lines_before, 0)
        stop = self.cut_line and self.cut_line - 1 - span.lines_before
        lines = self._text(span).removesuffix("\n").split("\n")
        return span.lines_before + skipped, lines[skipped:stop]

    def _rows(self, span: _Span) -> tuple[list[int], list[list[str]], list[int]]:
        """The rows' line numbers, their cells, and the gaps."""
        before, text = self._lines(span)
        width, needed = len(self.names), self._needed_cells
        lines, rows, gaps = list[int](), list[list[str]](), list[int]()
        header_again = list(self.names[1:]) if self.named else None
        reader = csv.reader(text, delimiter=self.separator, skipinitialspace=True)
        try:
            for cells in reader:
                comment = len(cells) != width and "".join(cells[:1]).startswith("#")
                if comment or not "".join(cells).strip() or cells[1:] == header_again:
                    gaps.append(len(rows))
                    continue
                if len(cells) != width:
                    if len(cells) < needed or "".join(cells[width:]).strip():
                        raise FileError(
                            f"{self.path}, line {before + reader.line_num}: The row has "
                            f"{len(cells)} cells, and the {'header' if self.named else 'first'} "
                            f"has {width}."
                        )
                    cells = (cells + [""] * width)[:width]
                rows.append(cells)
                lines.append(before + reader.line_num)
        except csv.Error as error:
            raise self._unreadable(error) from None
        return lines, rows, gaps

    @cached_property
    def _needed_cells(self) -> int:
        """Cells up to the last named column. A row may leave out the unnamed ones after it."""
        return max(i for i, name in enumerate(self.names, 1) if name)

    def _block(self, span: _Span) -> Block:
        _, text = self._lines(span)
        if text and all(text):
            try:  # plain numbers, which NumPy reads five times as fast
                values = np.loadtxt(text, delimiter=self.separator, comments=None, ndmin=2)
                if values.shape == (len(text), len(self.names)):
                    return Block(values)
            except ValueError:
                pass
        lines, rows, gaps = self._rows(span)
        block = Block(np.empty((len(rows), len(self.names))), gaps)
        for column, cells in enumerate(zip(*rows, strict=True)):
            try:
                block.values[:, column] = list(map(float, cells))
            except ValueError:
                _read_mixed(block, column, lines, cells)
        return block

    def _check_commas(self, columns: Sequence[int], times: Sequence[int]) -> None:
        """Commas are read as decimal marks. Refuse where they may group thousands instead."""
        firsts: dict[str, Cell] = {}
        counts = {",": 0, ".": 0}
        with_commas, without, decimal = set[int](), set[int](), False
        for span in self._spans:
            lines, rows, _ = self._rows(span)
            for line, row in zip(lines, rows, strict=True):
                for column in columns:
                    text = row[column]
                    for mark in counts:
                        if mark in text:
                            counts[mark] += 1
                            if mark not in firsts:
                                firsts[mark] = Cell(line, text.strip())
                    if decimal:
                        continue
                    if "," in text:
                        with_commas.add(column)
                        decimal = not _GROUPED.fullmatch(text.strip())
                    elif text.strip()[-1:].isdigit():
                        without.add(column)
        # Commas are harmless if only times have them: 20,002 is the same as decimal seconds and as
        # grouped milliseconds. They are decimal if the separator is a semicolon and every number
        # has one.
        others = set(columns) - set(times)
        throughout = not with_commas & without and (
            not with_commas & others or (self.separator == ";" and others <= with_commas)
        )
        if counts[","] and (counts["."] or not (decimal or throughout)):
            odd = firsts[min(firsts, key=lambda mark: (counts[mark], mark))]
            raise FileError(
                f"{self.path}, line {odd.line}: {odd.text!r} may hold a thousands separator. Save "
                "the numbers without one, and with one kind of decimal mark."
            )

    def _find_cut(self) -> int | None:
        """The number of the last line, if the file was cut off in the middle of it."""
        span = self._spans[-1]
        before, lines = self._lines(span)
        while lines and not lines[-1].strip(SEPARATORS):
            lines.pop()
        if len(lines) < 2:
            return None
        last = split(lines[-1], self.separator)
        cut = len(last) < self._needed_cells and not lines[-1].startswith("#")
        if len(last) == len(self.names) and not self._data.endswith((b"\n", b"\r")):
            earlier = [
                line for line in lines[-ROWS_BEFORE_LAST.stop : -1] if line.strip(SEPARATORS)
            ]
            cut = _is_cut_number(last[-1], [split(line, self.separator)[-1] for line in earlier])
        return before + len(lines) if cut else None

    def _unreadable(self, error: csv.Error) -> FileError:
        return FileError(f"{self.path}: Cannot read this CSV: {error}.")


def as_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(number).removesuffix(".0")


def _spans(data: bytes) -> Iterator[_Span]:
    """Split into at least one block of whole lines. A short remainder joins the last block."""
    newline = b"\n" if b"\n" in data else b"\r"
    start = lines = 0
    while start + 2 * BLOCK < len(data) and (stop := data.find(newline, start + BLOCK) + 1):
        # A quoted cell may hold a line break.
        while data.count(b'"', start, stop) % 2 and 0 < stop < start + 1.5 * BLOCK:
            stop = data.find(newline, stop) + 1
        if stop in (0, len(data)):
            break
        yield _Span(start, stop, lines)
        lines += sum(data.count(mark, start, stop) for mark in (b"\n", b"\r"))
        lines -= data.count(b"\r\n", start, stop)
        start = stop
    yield _Span(start, len(data), lines)


def _read_mixed(block: Block, column: int, lines: Sequence[int], cells: Sequence[str]) -> None:
    known: dict[str, float] = {}
    for line, cell in zip(lines, cells, strict=True):
        if cell in known:
            continue
        if (value := as_number(cell)) is None:
            value = as_seconds(cell)
            firsts = block.words if value is None else block.clocks
            firsts.setdefault(column, Cell(line, cell.strip()))
        elif "," in cell:
            block.commas.add(column)
        known[cell] = math.nan if value is None else value
    block.values[:, column] = [known[cell] for cell in cells]


def _is_cut_number(last: str, earlier: Sequence[str]) -> bool:
    """Whether a file that ends with no line break has lost the end of its last number."""
    values = np.array([as_number(cell) for cell in earlier], float)
    if not (earlier and np.isfinite(values).all()):
        return False
    value = as_number(last)
    if value is None or math.isnan(value):
        return bool(re.fullmatch(r"[-+.,\d]*([eE][-+]?)?|.*\0", last))
    if len(earlier) not in ROWS_BEFORE_LAST or len(last) >= len(earlier[-1]):
        return False
    *usual, decimals = (len(re.sub(r"^[^.,]*.?", "", cell)) for cell in (*earlier, last))
    padded = len(set(usual)) == 1 and any(cell.endswith("0") for cell in earlier)
    if padded and decimals < usual[0]:
        return True
    # Losing a digit makes a number about ten times smaller, which shows as an unusually large step.
    lost_digit = 0 < abs(value) < abs(values[-1]) / 5
    return bool(lost_digit and abs(value - values[-1]) > 3 * np.abs(np.diff(values)).max())
