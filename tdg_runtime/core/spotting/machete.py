"""Machete (chapter 7): continuous dynamic programming over directions of travel.

Each straight segment of a template is a column. Its cell holds the best match that has reached that
segment at the newest step. Templates are processed 16 at a time.
"""

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.lanes import (
    FAR,
    WIDTH,
    Lanes,
    any_less,
    if_less,
    maximum,
    minimum,
    root,
    set_lane,
    splat,
)
from tdg_runtime.core.machine import (
    Ints,
    LaneMatrix,
    LaneVector,
    Owner,
    Singles,
    inlined,
    new,
)
from tdg_runtime.core.spotting.partials import Partial, Partials, keep_if_among_best
from tdg_runtime.core.spotting.segments import MacheteTemplates

# An unfinished match that scores under this may still become a gesture. Higher gives more of them
# to check; lower overlooks a sloppy gesture that is under way.
UNDER_WAY = 0.1
# Steps over which a template's usual score is averaged. A match is proposed if it scores under half
# of that. Fewer lets a gesture's own low scores pull the average down.
MEMORY = 512
FIRST_USUAL = 0.2  # the usual score at the start, before any movement
ALWAYS_PROPOSED = 0.02  # a minimum under this score is proposed however low the usual score is
SCORE, COST, LENGTH, AGE = range(4)  # a cell's fields; AGE counts the steps since its match began


class Machete:
    """The matches under way along a path."""

    blocks: int
    proposed: Ints
    proposed_ages: Ints
    """The templates that `step` or `flush` last proposed, and the steps that each match spans."""
    _templates: MacheteTemplates
    _handicaps: LaneVector
    _path: Path
    _cells: LaneMatrix
    _usual: LaneVector
    _older: LaneVector
    _latest: LaneVector
    _latest_age: LaneVector
    """For each template's whole match: its usual score, its scores one step ago and now, and its age."""
    _direction: Singles
    _spans: LaneVector
    _count: int = 0

    def __init__(
        self, owner: Owner, templates: MacheteTemplates, handicaps: LaneVector, path: Path
    ) -> None:
        self._templates, self._handicaps, self._path = templates, handicaps, path
        self.blocks = blocks = len(handicaps)
        self.proposed, self.proposed_ages = (
            new(self, Ints, blocks * WIDTH),
            new(self, Ints, blocks * WIDTH),
        )
        self._cells = new(self, LaneMatrix, len(templates.directions), AGE + 1)
        self._usual, self._older = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self._latest, self._latest_age = (
            new(self, LaneVector, blocks),
            new(self, LaneVector, blocks),
        )
        self._direction, self._spans = (
            new(self, Singles, len(path.points[0])),
            new(self, LaneVector, 3),
        )
        for block in range(blocks):
            self._latest[block] = splat(FAR)
        self.reset()

    def reset(self) -> None:
        for block in range(self.blocks):
            self._usual[block] = splat(FIRST_USUAL)
        self.interrupt()

    def interrupt(self) -> None:
        """Drop the matches under way. Each block's cells are cleared when it next takes a step."""
        for block in range(self.blocks):
            self._older[block] = self._latest[block] = splat(FAR)

    def latest_score(self, template: int) -> float:
        """The score of the template's best whole match that ends at the newest step."""
        return self._latest[template // WIDTH][template % WIDTH]

    def step(self, first_block: int, stop_block: int) -> int:
        """Process the path's newest step. Returns how many matches it proposes, which ended one step ago."""
        path, self._count = self._path, 0
        stride = path.arc(path.last) - path.arc(path.last - 1)
        here, before = path.point(path.last), path.point(path.last - 1)
        for axis in range(len(here)):
            self._direction[axis] = (here[axis] - before[axis]) / stride
        for block in range(first_block, stop_block):
            if not any_less(self._handicaps[block], FAR):
                self._latest[block] = splat(FAR)
            elif len(here) == 2:  # a constant axis count lets the compiler unroll the 2D case
                self._advance(block, stride, 2)
            else:
                self._advance(block, stride, len(here))
        return self._count

    def flush(self) -> int:
        """The hand has stopped, so propose what looks promising now. Returns how many."""
        self._count = 0
        for block in range(self.blocks):
            self._propose(
                block, if_less(self._latest[block], self._line(block), self._latest_age[block], 0.0)
            )
            self._older[block] = splat(-1.0)  # so that the next step does not propose them again
        return self._count

    def find_under_way(
        self, least_age: int, first_excluded: int, stop_excluded: int, out: Partials
    ) -> int:
        """Fill `out` with the best few unfinished matches of `least_age` steps or more. Returns how many.

        Each scores under UNDER_WAY, and is of a different template outside the excluded range.
        """
        count, bounds = 0, self._templates.bounds
        for block in range(self.blocks):
            if not self._begun(block):
                continue
            best, best_column, best_age = splat(FAR), splat(0.0), splat(0.0)
            columns = self._templates.columns[block]
            for column in range(bounds[block + 1] - bounds[block]):
                cell = self._cells[bounds[block] + column]
                score = if_less(
                    cell[AGE], least_age, FAR, if_less(column, columns, cell[SCORE], FAR)
                )
                best_column = if_less(score, best, column, best_column)
                best_age, best = if_less(score, best, cell[AGE], best_age), minimum(score, best)
            for lane in range(WIDTH if any_less(best, UNDER_WAY) else 0):
                template = block * WIDTH + lane
                if best[lane] < UNDER_WAY and not first_excluded <= template < stop_excluded:
                    found = Partial(
                        template, int(best_column[lane]), int(best_age[lane]), float(best[lane])
                    )
                    count = keep_if_among_best(found, out, count)
        return count

    @inlined
    def _begun(self, block: int) -> bool:
        """Whether the block's cells are valid, and not left over from before an interruption."""
        return self._latest[block][0] < FAR

    @inlined
    def _advance(self, block: int, stride: float, axes: int) -> None:
        templates, cells, direction = self._templates, self._cells, self._direction
        first, stop, columns = (
            templates.bounds[block],
            templates.bounds[block + 1],
            templates.columns[block],
        )
        for column in range(first, first if self._begun(block) else stop):
            cells[column][SCORE] = splat(FAR)
        # Left of the first column, a new match is always ready to begin (7.1.3.3).
        score = diagonal_score = splat(templates.start_score)
        cost = length = diagonal_cost = diagonal_length = diagonal_age = splat(0.0)
        age, final_score, final_age, step = splat(1.0), splat(FAR), splat(0.0), splat(stride)
        for column in range(first, stop):
            error, cell = splat(-1.0), cells[column]
            for axis in range(axes):
                error += templates.directions[column][axis] * direction[axis]
            above_score, above_cost, above_length, above_age = (
                cell[SCORE],
                cell[COST],
                cell[LENGTH],
                cell[AGE],
            )

            # The better of the two cells from the last step, then that or the cell to the left.
            old_score = minimum(diagonal_score, above_score)
            old_cost = if_less(diagonal_score, above_score, diagonal_cost, above_cost)
            old_length = if_less(diagonal_score, above_score, diagonal_length, above_length)
            old_age = if_less(diagonal_score, above_score, diagonal_age, above_age)
            cost = if_less(score, old_score, cost, old_cost) + error * error * step
            length = if_less(score, old_score, length, old_length) + step
            age = if_less(score, old_score, age, old_age + 1)
            score = cost / length  # eq. 7.10

            cell[SCORE], cell[COST], cell[LENGTH], cell[AGE] = score, cost, length, age
            diagonal_score, diagonal_cost = above_score, above_cost
            diagonal_length, diagonal_age = above_length, above_age
            final_score = if_less(column - first, columns, score, final_score)
            final_age = if_less(column - first, columns, age, final_age)
        self._prune(block, final_score, final_age)

    def _prune(self, block: int, score: Lanes, age: Lanes) -> None:
        """Propose only a local minimum of the score that is well under the usual score (7.1.5)."""
        self._usual[block] += (minimum(score, 4.0) - self._usual[block]) / MEMORY
        line, older, latest = self._line(block), self._older[block], self._latest[block]
        proposed_age = self._latest_age[block]
        self._latest_age[block] = minimum(age, self._path.mask)
        # Correction only raises a score, so skip it if none is low enough.
        if any_less(score, line):
            score *= self._correction(block)
        self._older[block], self._latest[block] = latest, score
        self._propose(
            block,
            if_less(latest, minimum(line, score), if_less(older, latest, 0.0, proposed_age), 0.0),
        )

    @inlined
    def _line(self, block: int) -> Lanes:
        """The score that a match must be under to be proposed."""
        return maximum(self._usual[block] / 2, ALWAYS_PROPOSED)

    @inlined
    def _propose(self, block: int, ages: Lanes) -> None:
        for lane in range(WIDTH if any_less(0.0, ages) else 0):
            if ages[lane] > 0:
                self.proposed[self._count] = block * WIDTH + lane
                self.proposed_ages[self._count] = int(ages[lane])
                self._count += 1

    def _correction(self, block: int) -> Lanes:
        """The product of the factors that tell where a gesture ends on a straight line (7.1.4)."""
        templates, path, spans = self._templates, self._path, self._spans
        here = path.point(path.last)
        for lane in range(WIDTH):
            start = path.last - int(self._latest_age[block][lane])
            squared = along = 0.0
            for axis in range(len(here)):
                offset = here[axis] - path.point(start)[axis]
                squared += offset * offset
                along += offset * templates.first_to_last[block][axis][lane]
            set_lane(spans, 0, lane, squared)
            set_lane(spans, 1, lane, along)
            set_lane(spans, 2, lane, path.arc(path.last) - path.arc(start))
        chord = maximum(root(spans[0]), 1e-20)
        openness = maximum(chord / maximum(spans[2], 1e-20), 1e-6)
        expected = maximum(templates.openness[block], 1e-6)
        ratio = maximum(openness, expected) / minimum(openness, expected)
        by_openness = templates.closed_weight[block] * (ratio - 1) + 1  # eq. 7.18
        by_direction = templates.open_weight[block] * (spans[1] / chord - 1) * -0.5 + 1  # eq. 7.17
        return minimum(by_openness, 2.0) * minimum(by_direction, 2.0)
