"""The templates as `StepMatcher` sees them: each is a row of columns, one for each step."""

from tdg_runtime.core.lanes import WIDTH, set_lane, smallest
from tdg_runtime.core.machine import Ints, LaneMatrix, LaneVector, Owner, new
from tdg_runtime.core.matching.bank import blocks_for
from tdg_runtime.core.spotting.step_cutter import StepCutter, StepSpace


class StepTemplates:
    """One set serves any number of streams. `describe` each template, `allocate`, and `put` each step.

    The columns of block `b` are rows `bounds[b]` to `bounds[b + 1] - 1` of the matrices.
    """

    step_space: StepSpace
    bounds: Ints
    directions: LaneMatrix
    postures: LaneMatrix
    posture_squares: LaneVector
    columns: LaneVector
    """How many columns each template has. One with none is never matched."""
    thresholds: LaneVector

    def __init__(self, owner: Owner, step_space: StepSpace, count: int) -> None:
        blocks, self.step_space = blocks_for(count), step_space
        self.bounds = new(self, Ints, blocks + 1)
        self.columns, self.thresholds = new(self, LaneVector, blocks), new(self, LaneVector, blocks)

    def describe(self, template: int, columns: int, threshold: float) -> None:
        set_lane(self.columns, template // WIDTH, template % WIDTH, columns)
        set_lane(self.thresholds, template // WIDTH, template % WIDTH, threshold)

    def allocate(self) -> None:
        for block in range(len(self.columns)):
            self.bounds[block + 1] = self.bounds[block] - int(smallest(self.columns[block] * -1))
        rows = self.bounds[len(self.columns)]
        self.directions = new(self, LaneMatrix, rows, self.step_space.axes)
        self.postures = new(self, LaneMatrix, rows, self.step_space.posture_axes)
        self.posture_squares = new(self, LaneVector, rows)

    def put(self, template: int, column: int, walk: StepCutter) -> None:
        block, lane = divmod(template, WIDTH)
        row, squared = self.bounds[block] + column, 0.0
        for axis in range(len(walk.direction)):
            set_lane(self.directions[row], axis, lane, walk.direction[axis])
        for axis in range(len(walk.posture)):
            set_lane(self.postures[row], axis, lane, walk.posture[axis])
            squared += walk.posture[axis] ** 2
        set_lane(self.posture_squares, row, lane, squared)

    def columns_of(self, template: int) -> int:
        return int(self.columns[template // WIDTH][template % WIDTH])

    def threshold_of(self, template: int) -> float:
        return self.thresholds[template // WIDTH][template % WIDTH]
