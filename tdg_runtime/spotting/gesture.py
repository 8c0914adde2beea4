"""The event that a game receives."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from tdg_runtime.arrays import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Gesture:
    name: str
    confidence: float
    """From 0.5, which is barely accepted, to 1."""
    times: Floats = field(repr=False)
    points: Floats = field(repr=False)
    """The samples that made it, of shape (n, m). A stream leaves out those that hardly moved."""
    source: Hashable
    score: float
    """0 for the very shape of an example, and more for one less alike."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gesture) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> Hashable:
        return self.name, self.confidence, self.start, self.end, self.source

    @property
    def start(self) -> float:
        return float(self.times[0])

    @property
    def end(self) -> float:
        return float(self.times[-1])

    @property
    def center(self) -> tuple[float, ...]:
        """The middle of the bounding box."""
        axes = self.points.T.copy()  # numpy reduces along rows ten times as fast
        return tuple(((axes.min(axis=1) + axes.max(axis=1)) / 2).tolist())
