"""What one cell of a table holds: a number, a time as text, nothing, or words."""

import csv
import math
import re
from contextlib import suppress
from datetime import UTC, datetime

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nat", "-nan(ind)", "null", "none", "nil", "-", "?"}
# Hours or minutes first, after a date in any order. Some apps put a colon before the milliseconds.
_TIME_OF_DAY = re.compile(r"(?:.*\d.*[ T_])?(?:(\d\d?):)?(\d\d?):(\d\d)(?:[.,:](\d+))?")


def split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def as_number(cell: str) -> float | None:
    """The cell as a number: NaN for a missing value, and `None` for other text."""
    cell = cell.strip()
    if cell.lower() in _MISSING:
        return math.nan
    if ("(" in cell) != (")" in cell):  # the first or last cell of Unity's "(x, y, z)"
        cell = cell.strip("()")
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def as_seconds(cell: str) -> float | None:
    """A time as seconds: since 1970 for an ISO date and time, and otherwise since midnight."""
    cell = cell.strip()
    if ":" not in cell:
        return None
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if not (match := _TIME_OF_DAY.fullmatch(cell)):
        return None
    hours, minutes, seconds, fraction = match.groups("0")
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")


def is_value(cell: str) -> bool:
    return bool(cell) and (as_number(cell) is not None or as_seconds(cell) is not None)
