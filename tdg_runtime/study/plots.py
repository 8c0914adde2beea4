"""Axes, and where the marks of a report's plots go. Places are in per cent of an axis."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from tdg_runtime.study.effects import estimate
from tdg_runtime.study.tables import Table

MOST_STEPS = 5  # between an axis's ticks
MOST_DOTS = 100  # in a row
Values = Mapping[str, Mapping[str, float]]


class Axis(NamedTuple):
    low: float
    high: float
    step: float
    per_cent: bool = False

    @classmethod
    def over(cls, low: float, high: float, per_cent: bool = False) -> "Axis":
        """It reaches past both ends to round numbers."""
        high = high if high > low else low + 1
        unit = 10 ** math.floor(math.log10((high - low) / MOST_STEPS))
        for step in (unit, 2 * unit, 5 * unit, 10 * unit, 20 * unit):
            first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
            if last - first <= MOST_STEPS:
                break
        return cls(first * step, last * step, step, per_cent)

    @classmethod
    def of_scale(cls, low: int, high: int) -> "Axis":
        """A short rating scale has a tick at each point."""
        return cls(low, high, 1) if 0 < high - low <= 10 else cls.over(low, high)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        steps = round((self.high - self.low) / self.step)
        values = (self.low + i * self.step for i in range(steps + 1))
        return [(self.place(each), self._tick(each)) for each in values]

    def place(self, value: float) -> float:
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 1)

    def _tick(self, value: float) -> str:
        if self.per_cent:
            return f"{100 * value:.4g}%"
        return f"{value / 1000:g}k" if value and self.step >= 5000 else f"{value:,.6g}"


def shared_axis(plots: Iterable[Values | None]) -> Axis:
    """One that holds 0, and all the values and intervals of neighbouring plots."""
    rows = [list(own.values()) for values in plots if values for own in values.values()]
    highs = [max(*row, estimate(row).high or 0) for row in rows]
    return Axis.over(min([0, *map(min, rows)]), max([0, *highs]))


def accuracy_axis(shares: Iterable[float]) -> Axis:
    return Axis.over(min([0.95, *shares]), 1, per_cent=True)


def dot_rows(values: Values, axis: Axis) -> list[dict[str, Any]]:
    """For each condition, its participants' dots, their mean and its interval."""
    rows = []
    for name, own in values.items():
        numbers = list(own.values())
        mean, dots = estimate(numbers), numbers[:: len(numbers) // MOST_DOTS + 1]
        ends = [axis.place(each) for each in (mean.low, mean.high) if each is not None]
        rows.append(
            {"name": name, "mean": mean.mean, "at": axis.place(mean.mean), "ends": ends}
            | {"dots": list(map(axis.place, dots))}
        )
    return rows


def curves(rows: Table, axis: Axis, sizes: list[int]) -> list[list[tuple[float, float]]]:
    """Each recogniser's accuracy against the number of examples, with y counted from the top."""
    return [
        [(size_place(row["examples"], sizes), 100 - axis.place(row["accuracy"])) for row in own]
        for own in rows.split("recognizer").values()
    ]


def size_place(size: int, sizes: list[int]) -> float:
    return round(5 + 90 * (size - 1) / (sizes[-1] - 1), 1) if len(sizes) > 1 else 50
