"""Turns an example into the path of each way of performing it."""

from tdg_runtime.core.geometry.idle import active_span
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player, Space
from tdg_runtime.core.geometry.vectors import copy, copy_rows
from tdg_runtime.core.machine import Matrix, Owner, new
from tdg_runtime.core.training.pack import Example
from tdg_runtime.core.training.ways import Way

ROUND_STEPS = 128  # steps that a closed path is resampled to when its start is moved


class WayPathMaker:
    _space: Space
    _samples: Matrix
    """The current example, without its idle ends."""
    _reversed: Path
    _placed: Path
    _path: Path
    _round: Matrix

    def __init__(self, owner: Owner, space: Space) -> None:
        self._space, self._reversed = space, Path(self, 0, space.device.dimensions)
        self._placed, self._path = (
            Path(self, 0, space.axes),
            Path(self, ROUND_STEPS + 1, space.axes),
        )
        self._round, self._samples = (
            new(self, Matrix, ROUND_STEPS + 1, space.axes),
            self._reversed.points,
        )

    def placed(self, example: Example, player: Player) -> Matrix:
        """All the example's samples, converted to points. The next call overwrites them."""
        self._placed.reserve(example.ink.count)
        self._space.place_all(example.ink.points, player, self._placed.points)
        return self._placed.points[: example.ink.count]

    def take(self, example: Example) -> None:
        self._samples = example.ink.points
        if self._space.device.jitter and not example.several:
            start, stop = active_span(self.placed(example, Player(0.0, False)))
            self._samples = self._samples[start:stop]

    def make(self, owner: Owner, way: Way) -> Path:
        space, path, samples = self._space, self._path, self._samples
        if way.backwards:
            self._reversed.reserve(len(samples))
            for i in range(len(samples)):
                copy(samples[len(samples) - 1 - i], self._reversed.points[i])
            samples = self._reversed.points[: len(samples)]
        path.reserve(len(samples) + 1)
        space.trace(samples, way.player, path)
        if len(space.front) and path.count:
            space.turn(path.rows, -space.heading_of(path.points[:1]))
        if way.start and path.count > 1:
            self._begin_at(way.start)
        if path.count < 2:  # a pose has no movement, so give it a dummy path
            for axis in range(space.axes):
                path.points[0][axis], path.points[1][axis] = 0.0, 1.0
            path.trace(path.points[:2])
        kept = Path(owner, path.count, space.axes)
        copy_rows(path.rows, kept.points)
        copy(path.arcs[: path.count], kept.arcs)
        kept.last = path.last
        return kept

    def _begin_at(self, start: float) -> None:
        path = self._path
        copy(path.points[0], path.points[path.count])
        path.trace(path.points[: path.count + 1])
        for i in range(len(self._round)):
            path.point_at((i / ROUND_STEPS + start) % 1, self._round[i])
        path.trace(self._round)
