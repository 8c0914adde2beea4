"""The inputs to reading a CSV file, and the resulting role of each column."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tdg_runtime.formats import clocks


@dataclass(frozen=True)
class ColumnChoices:
    """The user's column options. Each is a column's name, its number from 1, or "none"."""

    time: str | None = None
    time_unit: str | None = None
    coordinates: str | None = None
    """Comma-separated columns, in the order wanted."""
    label: str | None = None
    take: str | None = None
    """May also be "lines", to start a new take after every empty line."""


@dataclass(frozen=True)
class Purpose:
    """What the caller expects of the files, which resolves some ambiguous columns."""

    device: str | None = None
    dimensions: int | None = None
    needs_time: bool = False
    has_takes: bool = True

    @property
    def wanted(self) -> int | None:
        """The number of coordinates expected, if it is known."""
        return self.dimensions or (2 if self.device == "pointer" else None)


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    time: int | None
    unit: float
    """Seconds for each count of the clock."""
    unit_is_given: bool
    coordinates: tuple[int, ...]
    stroke: int | None = None
    take: int | None = None
    label: int | None = None
    breaks: Literal["found", "lines", "none"] = "found"
    """How takes are split, besides at a change of label or take number.

    "found" infers it from gaps and the clock, and "lines" splits at every empty line.
    """
    poses: bool = False
    """Whether each row is an example of its own."""
    flat_joints: bool = False
    """Whether joints have only x and y, and so get a z of 0."""

    def describe(self) -> str:
        def listed(columns: Sequence[int]) -> str:
            names = [self.names[i] for i in columns]
            names = [f"column {name}" if name.isdecimal() else name for name in names]
            return ", ".join(names if len(names) <= 9 else [*names[:4], "...", names[-1]])

        time = (
            "none"
            if self.time is None
            else f"{listed([self.time])}, in {clocks.spelled(self.unit)}"
        )
        parts = [f"Time: {time}.", f"Coordinates: {listed(self.coordinates)}."]
        roles = {"Strokes": self.stroke, "Takes": self.take, "Labels": self.label}
        parts += [f"{role}: {listed([i])}." for role, i in roles.items() if i is not None]
        used = {self.time, *self.coordinates, *roles.values()}
        if unused := [i for i, name in enumerate(self.names) if name and i not in used]:
            parts.append(f"Not used: {listed(unused)}.")
        return " ".join(parts)
