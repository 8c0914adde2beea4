"""What is asked of a CSV file, and how it is then read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tdg_runtime.formats import clocks


@dataclass(frozen=True)
class ColumnChoices:
    """What the user says. A column is given by its name, by its number from 1, or as "none"."""

    time: str | None = None
    time_unit: str | None = None
    coordinates: str | None = None
    """With commas between them, in the order wanted."""
    label: str | None = None
    take: str | None = None
    """Also "lines", for a new take after every empty line."""


@dataclass(frozen=True)
class Purpose:
    """What the files are read for, which settles some doubts."""

    device: str | None = None
    dimensions: int | None = None
    needs_time: bool = False
    has_takes: bool = True

    @property
    def wanted(self) -> int | None:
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
    """Where takes part, beside where the label or the take's number changes."""
    poses: bool = False
    """Each row is an example."""
    flat_joints: bool = False
    """Joints in a picture, which get a z of 0."""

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
