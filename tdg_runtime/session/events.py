"""What a game receives."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core.interface import Measures
from tdg_runtime.core.matching.vocabulary import accepted
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.examples import Example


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
    example: Example | None = field(default=None, repr=False)
    """The pack's example that it is nearest to."""
    breaks: tuple[int, ...] = ()
    """The indices of `points` at which its later strokes begin."""
    drawn: bool = False
    """Whether it was drawn between presses and releases, and not spotted in continuous input."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Gesture) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> Hashable:
        return self.name, self.confidence, self.start, self.end, self.source

    @property
    def accepted(self) -> bool:
        """If false, `name` is only the gesture that came closest."""
        return accepted(self.confidence)

    @property
    def strokes(self) -> list[Floats]:
        return np.split(self.points, self.breaks)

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

    @property
    def size(self) -> float:
        """The diagonal of the bounding box."""
        return self._measures().size

    @property
    def speed(self) -> float:
        """The length of the path over its time, or 0 if it took none."""
        return self._measures().speed

    @property
    def neatness(self) -> float:
        """From 0 to 1, where 1 is exactly an example's shape. It does not depend on strictness."""
        return self._measures().neatness

    @property
    def angle(self) -> float:
        """Degrees by which it is turned from its example: from x towards y, or in 3D z towards x."""
        return self._measures(self.example).angle

    def _measures(self, example: Example | None = None) -> Measures:
        points, measures = np.ascontiguousarray(self.points, float), Measures()
        ideal = np.ascontiguousarray(example.points, float) if example else points[:0]
        paths = pointer(points), len(points), pointer(ideal), len(ideal), points.shape[1]
        check(core.measure(*paths, self.end - self.start, self.score, measures))
        return measures


class Tap(NamedTuple):
    kind: Literal["tap", "double_tap", "long_press"]
    position: tuple[float, ...]
    """Where it was pressed."""
    source: Hashable


class Match(NamedTuple):
    name: str
    score: float
    """0 for the very shape of an example, and more for one less alike."""
    confidence: float
    """From 0 to 1, whatever the other gestures scored."""
    example: int
    """The index of the nearest example in `pack.examples(name)`."""
    skipped: int
    """How many points were left out for being NaN or infinite."""
    threshold: float
    """The worst score that would have been accepted."""

    @property
    def accepted(self) -> bool:
        return accepted(self.confidence)


@dataclass(frozen=True, slots=True)
class Progress:
    name: str
    share: float
    """How much of its path has been covered, from 0 to 1."""
    confidence: float
    """How well the path so far fits, from 0.5 to 1."""
    rest: Floats = field(repr=False, compare=False)
    """(n, m) points from here to its end. It is empty unless the input is plain 2D or 3D."""


@dataclass(frozen=True, slots=True)
class Stats:
    used_ms: float
    """The time that `push`, `progress` and `update` took in the last frame."""
    backlog: int
    """Samples that wait for a later frame."""
    dropped: int
    """Samples lost so far because the backlog was full."""
    skipped: int
    """Samples left out so far for being NaN or infinite."""
    sources: int
