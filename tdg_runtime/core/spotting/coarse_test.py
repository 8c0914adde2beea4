"""A coarse shape test that rejects most proposals, for a tenth of what Jackknife costs."""

import math

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Space
from tdg_runtime.core.machine import Owner, SingleCube, new
from tdg_runtime.core.matching.query import Query

STEPS = 16  # steps that both shapes are resampled to
FEWEST_STEPS = 4  # a proposal with fewer steps of the trail is rejected, since jitter can match it
# The largest mean squared distance between the two shapes, each scaled to radius 1. Lower rejects
# real gestures; higher passes more work to Jackknife.
LIMIT = 0.5


class CoarseShapeTest:
    _query: Query
    _shapes: SingleCube

    def __init__(self, owner: Owner, space: Space, count: int) -> None:
        self._query = Query(self, space, STEPS, 0.0, 1.0, 0.0)
        self._shapes = new(self, SingleCube, count, STEPS, space.axes)

    def put(self, template: int, path: Path) -> None:
        query = self._query
        query.describe(path)
        for step in range(STEPS):
            for axis in range(query.axes):
                self._shapes[template][step][axis] = query.features[step][query.axes + axis]

    def plausible(self, template: int, path: Path, first: int, last: int) -> bool:
        """Whether the path from one index to another has about the template's shape."""
        if first < path.first or last - first < FEWEST_STEPS:
            return False
        query, shape, total = self._query, self._shapes[template], 0.0
        query.describe_span(path, path.arc(first), path.arc(last))
        for step in range(STEPS):
            nearest, place = math.inf, query.features[step][query.axes :]
            for other in range(max(step - 1, 0), min(step + 2, STEPS)):  # a little warping
                squared = 0.0
                for axis in range(query.axes):
                    squared += (place[axis] - shape[other][axis]) ** 2
                nearest = min(nearest, squared)
            total += nearest
            if not total < LIMIT * STEPS:
                return False
        return True
