"""CSV as people and spreadsheets save it: any separator, a title, empty rows, decimal commas."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError

SEPARATORS = ",;\t|"
LATEST_HEADER = 50  # lines
_NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[.,]?\d[-+.,\deE]*")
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
                    f"{self.path}, line {self.lines[odd // len(columns)]}: {cells[odd]!r} may hold a "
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


def as_text(number: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(number).removesuffix(".0")


def parse_table(
    path: Path, text: str, is_header: Callable[[list[str], bool], bool], expected: str
) -> Table:
    """Read the rows under the first line that `is_header` accepts. `expected` describes that line.

    `is_header` gets a line's names, and whether it is words with as many numbers under them.
    """
    lines = text.split("\n")
    try:
        filled = [
            n for n, line in enumerate(lines[:LATEST_HEADER]) if line.strip(f'{SEPARATORS} "')
        ]
        for number, following in zip(filled, [*filled[1:], None], strict=False):
            for separator in SEPARATORS:
                names = _cells(lines[number], separator)
                words = [name for name in names if name]
                below = _cells(lines[following], separator) if following else []
                over_numbers = (
                    len(below) == len(names)
                    and not any(map(_NUMBER.fullmatch, words))
                    and all(_NUMBER.fullmatch(cell) for cell in below if cell)
                )
                if is_header(words, over_numbers):
                    return _read_body(path, lines, number + 1, separator, names)
    except csv.Error as error:
        raise FileError(f"{path}: Cannot read this CSV: {error}.") from None
    raise FileError(f"{path}, line 1: There is no header row. Expected {expected}.")


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip().lower() for cell in cells]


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
