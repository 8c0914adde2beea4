"""Where a table starts, and what the names of its columns say."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tdg_runtime.formats.cells import is_value, split

SEPARATORS = ",;\t| "
LATEST_HEADER = 50  # lines that are searched for the header
ROWS_TO_CONFIRM = 3  # rows of numbers needed under unfamiliar names; a block of metadata has fewer


class Header(NamedTuple):
    separator: str
    names: tuple[str, ...]
    """As written, so an unused column's is empty. With no header row, they are numbers from 1."""
    body: int
    """How many lines come before the first row."""
    named: bool = True


def find_named_header(lines: Sequence[str], needed: Collection[str]) -> Header | None:
    """The first line that has all of the `needed` names, in any letter case."""
    for header, _ in _candidates(lines):
        if set(needed) <= {name.lower() for name in header.names}:
            return header
    return None


def find_sample_header(lines: Sequence[str]) -> Header | None:
    """Find the header above the rows of numbers. If there is none, number the columns."""
    for header, below in _candidates(lines):
        names = tuple(name.lower() for name in header.names if name)
        if _is_pandas_default(header, below):
            numbered = tuple(name and str(i) for i, name in enumerate(header.names, 1))
            return header._replace(names=numbered, named=False)
        if len(names) < 2 or any(map(is_value, names)):
            continue
        known = header.separator != " " and ("t" in names or axis_groups(names))
        if known or _are_rows(below, header):
            units = len(below) > 1 and all(
                re.fullmatch(r"[\[(].*|[^\d]{0,3}|.*/.*", cell) and not is_value(cell)
                for cell in split(lines[header.body], header.separator) or ["0"]
            )
            return header._replace(body=header.body + units)
    for header, below in _candidates(lines):
        first = lines[header.body - 1]
        words = [cell for cell in header.names if cell and not is_value(cell)]
        # Cells still joined, so this is the wrong separator.
        joined = any(mark in word for word in words for mark in ";\t|")
        if not joined and _are_rows([first, *below[:-1]], header):
            numbered = tuple(str(i) for i in range(1, len(header.names) + 1))
            return Header(header.separator, numbered, header.body - 1, named=False)
    return None


def _candidates(lines: Sequence[str]) -> Iterator[tuple[Header, list[str]]]:
    """Each early line, split by each separator, with the next few lines that are not empty."""
    filled = [n for n, line in enumerate(lines[:LATEST_HEADER]) if line.strip(f'{SEPARATORS}"')]
    for place, number in enumerate(filled):
        line = re.sub(r"^#\s*(?=[^\W\d])", "", lines[number])  # NumPy comments its header out
        below = [lines[n] for n in filled[place + 1 : place + 1 + ROWS_TO_CONFIRM]]
        for separator in SEPARATORS:
            if separator in line:
                yield Header(separator, tuple(split(line, separator)), number + 1), below


def _are_rows(lines: Sequence[str], header: Header) -> bool:
    rows = [split(line, header.separator) for line in lines]
    if len(rows) > 1 and len(rows[-1]) < len(header.names):  # it may have been cut short
        rows.pop()
    return bool(rows) and all(
        len(row) >= len(header.names)
        and not any(row[len(header.names) :])
        and sum(map(is_value, row)) >= 2
        for row in rows
    )


def _is_pandas_default(header: Header, below: Sequence[str]) -> bool:
    """Whether the header is pandas's default of 0, 1, 2, which could be mistaken for a point."""
    indexed = not header.names[0]
    names = header.names[indexed:]
    if not below or len(names) < 2 or any(name != str(i) for i, name in enumerate(names)):
        return False
    row = split(below[0], header.separator)
    return bool(row[0]) if indexed else all("." in cell for cell in row)


@lru_cache(maxsize=64)
def axis_groups(names: tuple[str, ...]) -> tuple[tuple[int, ...], ...]:
    """Columns whose lower-case names differ only in being x, y, z or w, each group in that order."""
    groups: dict[tuple[str, str, int], dict[str, int]] = {}
    for column, name in enumerate(names):
        repeat = names[:column].count(name)
        for letter in re.finditer("[xyzw]", name):
            stem = name[: letter.start()], name[letter.end() :], repeat
            groups.setdefault(stem, {})[letter[0]] = column
    return tuple(
        tuple(axes[letter] for letter in ("xyzw" if "z" in axes else "xy") if letter in axes)
        for axes in groups.values()
        if len(axes.keys() - {"w"}) > 1
    )


def words_of(name: str) -> list[str]:
    """`TimeMs`, `time_ms` and `Time (ms)` all give "time" and "ms"."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
