"""Subsequence time warping between a stream's steps and every step of each template.

Each step of a template is a column, whose cell holds the best match that has reached it. A score is
the mean cost per step of the template. Templates are processed 16 at a time.
"""

from tdg_runtime.core.lanes import FAR, WIDTH, Lanes, any_less, if_less, maximum, minimum, splat
from tdg_runtime.core.machine import LaneMatrix, LaneVector, Owner, Singles, inlined, new
from tdg_runtime.core.spotting.partials import Partial, Partials, keep_if_among_best
from tdg_runtime.core.spotting.step_cutter import StepCutter
from tdg_runtime.core.spotting.step_templates import StepTemplates

# The costs of a step, chosen on half of `boxing` and of `hand`. Lowering STALL, SKIP or WANDER
# accepts sloppier gestures, and more chance movement.
DIRECTION = 1.6  # multiplies 1 - cos of the angle between two steps
MOST_POSTURE = 1.0  # cap on the posture cost, so that a hand held differently can still match
STALL = 1.0  # for a step of the example that the movement lacks
SKIP = 0.1  # for one extra step in the movement
WANDER = 0.7  # for each further extra step in a row
COST, AGE, OLD_COST, OLD_AGE = range(4)  # a cell's fields; the old ones are from the step before


class StepMatcher:
    """The matches under way along a walk."""

    costs: LaneVector
    ages: LaneVector
    """For each template's best whole match that ends now: its summed cost, and the steps it spans."""
    _templates: StepTemplates
    _cells: LaneMatrix

    def __init__(self, owner: Owner, templates: StepTemplates) -> None:
        blocks, self._templates = len(templates.columns), templates
        self.costs, self.ages = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self._cells = new(self, LaneMatrix, len(templates.directions), OLD_AGE + 1)
        for block in range(blocks):
            self.costs[block] = splat(FAR)

    def advance(self, block: int, walk: StepCutter, oldest: int) -> None:
        """Process the walk's last step. Matches that began over `oldest` steps before it are dropped."""
        templates, cells, direction, posture = (
            self._templates,
            self._cells,
            walk.direction,
            walk.posture,
        )
        first, columns, squared = templates.bounds[block], templates.columns[block], 0.0
        for axis in range(len(posture)):
            squared += posture[axis] ** 2
        # Left of the first column, a new match is always ready to begin.
        left = skipped = whole = splat(FAR)
        diagonal = diagonal_age = left_age = skipped_age = whole_age = splat(0.0)
        for row in range(first, templates.bounds[block + 1]):
            cell = cells[row]
            above_age, old_age = cell[AGE], cell[OLD_AGE]
            above = if_less(above_age, oldest + 0.5, if_less(0.0, above_age, cell[COST], FAR), FAR)
            old = if_less(old_age, oldest - 0.5, if_less(0.0, old_age, cell[OLD_COST], FAR), FAR)

            best, age = _cheaper(diagonal, diagonal_age + 1, left + STALL, left_age)
            best, age = _cheaper(best, age, skipped + SKIP, skipped_age + 2)
            apart = (
                templates.posture_squares[row]
                + squared
                - _dot(templates.postures[row], posture) * 2
            )
            best += (_dot(templates.directions[row], direction) - 1) * -DIRECTION
            best += minimum(apart, MOST_POSTURE)
            left, left_age = _cheaper(best, age, above + WANDER, above_age + 1)

            cell[COST], cell[AGE], cell[OLD_COST], cell[OLD_AGE] = left, left_age, above, above_age
            diagonal, diagonal_age, skipped, skipped_age = above, above_age, old, old_age
            whole = if_less(row - first, columns, left, whole)
            whole_age = if_less(row - first, columns, left_age, whole_age)
        self.costs[block], self.ages[block] = maximum(whole, 0.0), whole_age

    def find_under_way(
        self, block: int, youngest: int, oldest: int, out: Partials, count: int
    ) -> int:
        """Add the block's unfinished matches to the `count` in `out`, and return the new count.

        Each template gives its best match with an age from `youngest` to `oldest`, if that is under
        its threshold. The `score` in `out` is divided by the threshold.
        """
        templates, first = self._templates, self._templates.bounds[block]
        best, best_column, best_age = splat(FAR), splat(0.0), splat(0.0)
        for column in range(templates.bounds[block + 1] - first):
            cell = self._cells[first + column]
            score = if_less(column + 1, templates.columns[block], cell[COST] / (column + 1), FAR)
            score = if_less(cell[AGE], youngest, FAR, if_less(oldest, cell[AGE], FAR, score))
            best_column = if_less(score, best, column, best_column)
            best_age, best = if_less(score, best, cell[AGE], best_age), minimum(score, best)
        for lane in range(WIDTH if any_less(best, templates.thresholds[block]) else 0):
            if best[lane] < templates.thresholds[block][lane]:
                ratio = float(best[lane] / templates.thresholds[block][lane])
                found = Partial(
                    block * WIDTH + lane, int(best_column[lane]), int(best_age[lane]), ratio
                )
                count = keep_if_among_best(found, out, count)
        return count


@inlined
def _cheaper(cost: Lanes, age: Lanes, other: Lanes, other_age: Lanes) -> tuple[Lanes, Lanes]:
    return minimum(other, cost), if_less(other, cost, other_age, age)


@inlined
def _dot(lanes: LaneVector, vector: Singles) -> Lanes:
    a = b = c = d = splat(0.0)  # four independent sums, which the processor can overlap
    for four in range(len(vector) >> 2):
        k = 4 * four
        a, b = a + lanes[k] * vector[k], b + lanes[k + 1] * vector[k + 1]
        c, d = c + lanes[k + 2] * vector[k + 2], d + lanes[k + 3] * vector[k + 3]
    for k in range(len(vector) & ~3, len(vector)):
        a += lanes[k] * vector[k]
    return (a + b) + (c + d)
