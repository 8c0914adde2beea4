"""The event that a game receives."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from tdg_runtime.arrays import Floats


@dataclass(frozen=True, slots=True)
class Gesture:
    name: str
    confidence: float
    """From 0.5, which is barely accepted, to 1."""
    start: float
    end: float
    points: Floats = field(compare=False, repr=False)
    """The samples that made it, of shape (n, m), without those that hardly moved."""
    source: Hashable
    score: float
    """0 for the very shape of an example, and more for one less alike."""

    @property
    def center(self) -> tuple[float, ...]:
        """The middle of the bounding box."""
        return tuple(((self.points.min(axis=0) + self.points.max(axis=0)) / 2).tolist())
