"""CSV as people and spreadsheets save it: any separator, a title, empty rows, decimal commas."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import read_text

SEPARATORS = ",;\t|"
LATEST_HEADER = 50  # lines
_NUMBER = re.compile(r"[-+.,\deE]+")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 may be a thousand or about one


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    """In lower case."""
    rows: list[list[str]]
    lines: list[int]
    """Where each row is in the file."""

    def column(self, name: str) -> list[str]:
        index = self.header.index(name)
        return [row[index].strip() for row in self.rows]

    def has_numbers(self, column: int) -> bool:
        return any(_NUMBER.fullmatch(row[column].strip()) for row in self.rows)

    def numbers(self, columns: list[int]) -> Floats:
        """The given columns, with NaN for an empty cell."""
        cells = [row[i].strip() or "nan" for row in self.rows for i in columns]
        commas = [i for i, cell in enumerate(cells) if "," in cell]
        if commas:
            points = [i for i, cell in enumerate(cells) if "." in cell]
            if points or all(_GROUPED.fullmatch(cells[i]) for i in commas):
                odd = min(commas, points or commas, key=len)[0]
                raise FileError(
                    f"{self.path}, line {self.lines[odd // len(columns)]}: {cells[odd]!r} may "
                    "hold a "
                    "thousands separator. Save the numbers without one, and with one kind of "
                    "decimal mark."
                )
        values = np.empty(len(cells))
        for i, cell in enumerate(cells):
            try:
                values[i] = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
            except ValueError:
                row, column = divmod(i, len(columns))
                raise FileError(
                    f"{self.path}, line {self.lines[row]}: {cell!r} in column "
                    f"{self.header[columns[column]]!r} is not a number."
                ) from None
        return values.reshape(-1, len(columns))


def read_table(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Table:
    """Read the rows under the first line that `is_header` accepts. `expected` describes that line."""
    lines = read_text(path).split("\n")
    try:
        for start, separator, names in _possible_headers(lines):
            if is_header([name for name in names if name]):
                return _read_body(path, lines, start, separator, names)
    except csv.Error as error:
        raise FileError(f"{path}: Cannot read this CSV: {error}.") from None
    raise FileError(f"{path}: There is no header row. Expected {expected}.")


def _possible_headers(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(lines[:LATEST_HEADER], 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            yield number, separator, [cell.strip().lower() for cell in cells]


def _read_body(path: Path, lines: list[str], start: int, separator: str, names: list[str]) -> Table:
    named = [i for i, name in enumerate(names) if name]  # leaves out margins and row numbers
    table = Table(path, [names[i] for i in named], [], [])
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    for cells in reader:
        if not "".join(cells).strip():
            continue
        if len(cells) <= named[-1] or "".join(cells[len(names) :]).strip():
            raise FileError(
                f"{path}, line {start + reader.line_num}: The row has {len(cells)} cells, and the "
                f"header has {len(names)}."
            )
        table.rows.append([cells[i] for i in named])
        table.lines.append(start + reader.line_num)
    return table
