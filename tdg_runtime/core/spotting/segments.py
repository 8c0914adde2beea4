"""The templates as Machete sees them: each is a row of columns, one for each straight segment."""

import math

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import TINY, distance
from tdg_runtime.core.lanes import WIDTH, set_lane, smallest
from tdg_runtime.core.machine import Array, Ints, LaneMatrix, LaneVector, Owner, new
from tdg_runtime.core.matching.bank import blocks_for
from tdg_runtime.core.spotting.angular_dp import simplify

# Corners that stand out by less than this share of a path's diagonal are dropped. At the
# dissertation's 0.01, curves get too few columns and Machete loses them; lower costs more columns.
TOLERANCE = 0.002
MOST_COLUMNS = 64  # segments in a template; each costs work at every step
WIDENING = 1.3  # multiplies the tolerance until a template fits in MOST_COLUMNS
IntMatrix = Array[Ints]


class MacheteTemplates:
    """One set serves any number of streams. `simplify` each template, `allocate`, and `fill` each.

    The columns of block `b` are rows `bounds[b]` to `bounds[b + 1] - 1` of `directions`.
    """

    start_score: float
    bounds: Ints
    directions: LaneMatrix
    columns: LaneVector
    """How many columns each template has."""
    openness: LaneVector
    closed_weight: LaneVector
    open_weight: LaneVector
    first_to_last: LaneMatrix
    """A unit vector. With `openness` and the two weights, these are the terms of eq. 7.14 to 7.16."""
    corners: IntMatrix
    """For each template, the indices of the points at which its columns meet."""
    _tolerance: float = TOLERANCE

    def __init__(self, owner: Owner, count: int, axes: int, start_angle: float) -> None:
        blocks = blocks_for(count)
        self.start_score = (1 - math.cos(math.radians(start_angle))) ** 2
        self.bounds, self.corners = (
            new(self, Ints, blocks + 1),
            new(self, IntMatrix, count, MOST_COLUMNS + 1),
        )
        self.columns, self.openness = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self.closed_weight, self.open_weight = (
            new(self, LaneVector, blocks),
            new(self, LaneVector, blocks),
        )
        self.first_to_last = new(self, LaneMatrix, blocks, axes)

    def simplify(self, template: int, path: Path) -> bool:
        """False if it has too many corners, and must be tried again with a wider tolerance."""
        count = simplify(path.rows, self._tolerance * path.diagonal, self.corners[template])
        self._tolerance = TOLERANCE if count else self._tolerance * WIDENING
        set_lane(self.columns, template // WIDTH, template % WIDTH, count - 1)
        return count > 0

    def allocate(self) -> None:
        for block in range(len(self.columns)):
            self.bounds[block + 1] = self.bounds[block] - int(smallest(self.columns[block] * -1))
        self.directions = new(
            self, LaneMatrix, self.bounds[len(self.columns)], len(self.first_to_last[0])
        )

    def fill(self, template: int, path: Path) -> None:
        block, lane = divmod(template, WIDTH)
        corners = self.corners[template]
        for column in range(int(self.columns[block][lane])):
            row = self.directions[self.bounds[block] + column]
            _set_direction(row, lane, path, corners[column], corners[column + 1])
        gap = _set_direction(self.first_to_last[block], lane, path, 0, path.last)
        spanned = gap / max(path.diagonal, TINY)
        set_lane(self.openness, block, lane, gap / max(path.length, TINY))
        set_lane(self.closed_weight, block, lane, 1 - spanned)
        set_lane(self.open_weight, block, lane, min(1.0, 2 * spanned))


def _set_direction(row: LaneVector, lane: int, path: Path, start: int, end: int) -> float:
    """Set a lane of `row` to the unit vector from one point to another. Returns their distance."""
    gap = distance(path.points[start], path.points[end])
    for axis in range(len(row)):
        set_lane(
            row, axis, lane, (path.points[end][axis] - path.points[start][axis]) / max(gap, TINY)
        )
    return gap
