"""A rough look at each proposal, which turns most away for a tenth of what Jackknife costs."""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.arrays import Floats, Ints, Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.jobs import breathe
from tdg_runtime.matching.features import POSITION, describe
from tdg_runtime.matching.templates import Query
from tdg_runtime.settings import Settings
from tdg_runtime.space.space import Space
from tdg_runtime.spotting.trail import MASK, Trail
from tdg_runtime.trajectory import Path, resample

STEPS = 16
FEWEST_STEPS = 4  # of the trail; jitter lines up for fewer
# On the mean squared distance between two shapes of unit radius.
LIMIT = 0.5


class Sketches:
    def __init__(self, paths: Sequence[Path], space: Space | None = None) -> None:
        query = Query(
            Settings(resample_count=STEPS, cost="euclidean", stretch=0),
            paths[0].points.shape[1],
            space,
        )
        self._shapes = np.empty((len(paths), *query.features[:, POSITION].shape), np.float32)
        for shape, path in zip(self._shapes, paths, strict=True):
            breathe()
            query.set(path)
            shape[:] = query.features[:, POSITION]
        self._scratch = query.resampled, query.lens, query.features, query.outline

    def sift(self, proposals: Ints, trail: Trail, last: int) -> int:
        """Move the plausible (template, steps spanned) rows to the front, and count them."""
        return sift(
            self._shapes, *self._scratch, trail.points, trail.arcs, trail.oldest, last, proposals
        )


@kernel
def sift(
    shapes: Singles, resampled: Floats, lens: Floats, features: Singles, outline: Singles,
    points: Floats, arcs: Floats, oldest: int, last: int, proposals: Ints,
) -> int:  # fmt: skip
    kept = 0
    for i in range(len(proposals)):
        template, age = proposals[i, 0], proposals[i, 1]
        first = last - age
        if first < oldest or age < FEWEST_STEPS:
            continue
        resample(points, arcs, MASK, first, last, arcs[first & MASK], arcs[last & MASK], resampled)
        describe(resampled, lens, features, outline)
        distance = 0.0
        for step in range(STEPS):
            nearest = np.inf
            for other in range(max(step - 1, 0), min(step + 2, STEPS)):  # a little warping
                squared = 0.0
                for axis in range(points.shape[1]):
                    squared += (features[step, POSITION, axis] - shapes[template, other, axis]) ** 2
                nearest = min(nearest, squared)
            distance += nearest
        if distance < LIMIT * STEPS:
            proposals[kept, 0], proposals[kept, 1] = template, age
            kept += 1
    return kept
