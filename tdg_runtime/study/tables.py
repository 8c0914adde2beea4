"""A report's tables, each of which is also a tidy CSV file."""

import csv
import io
from collections.abc import Iterable
from typing import Any

Row = dict[str, Any]


class Table(list[Row]):
    def values(self, column: str) -> dict[str, dict[str, float]]:
        """For each condition, each participant's value in `column`."""
        found: dict[str, dict[str, float]] = {}
        for row in self:
            if row[column] is not None:
                found.setdefault(row["condition"], {})[row["participant"]] = row[column]
        return found

    def where(self, **wanted: object) -> "Table":
        return Table(row for row in self if wanted.items() <= row.items())

    def split(self, column: str) -> dict[Any, "Table"]:
        parts: dict[Any, Table] = {}
        for row in self:
            parts.setdefault(row[column], Table()).append(row)
        return parts


def as_csv(rows: Iterable[Row]) -> str:
    text, rows = io.StringIO(), list(rows)
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(value, bool):
        return str(value).upper()  # which R and pandas both read as logical
    if isinstance(value, float):
        return f"{value:.10g}"  # enough for the same tests, and too few for rounding errors
    return (
        f"'{value}"
        if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
        else value
    )
