"""Machete (Taranta 2020, chapter 7): continuous dynamic programming over directions of travel.

Each template is a row of columns, one for each of its straight segments. A cell holds the best
match that ends in that column now. Templates are processed 16 at a time; the columns of block `b`
are rows `bounds[b]` to `bounds[b + 1] - 1` of `columns` and `cells`.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tdg_runtime.arrays import Floats, Ints, Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import (
    FAR,
    WIDTH,
    Lanes,
    allocate,
    blocks_for,
    if_less,
    load,
    maximum,
    minimum,
    smallest,
    splat,
    sqrt,
    store,
)  # fmt: skip
from tdg_runtime.spotting.angular_dp import corners
from tdg_runtime.trajectory import Path, unit

TOLERANCE = 0.002
MOST_COLUMNS = 64
MOST_UNDER_WAY = 6
MEMORY = 512  # steps over which a template's usual score is averaged
ALWAYS_PROPOSED = 0.02  # however low the usual score is

# A cell's fields. AGE counts the steps since the match began.
SCORE, COST, LENGTH, AGE = range(4)
# A template's fields, followed by the unit vector from its first point to its last.
LAST_COLUMN, OPENNESS, CLOSED_WEIGHT, OPEN_WEIGHT, FIRST_TO_LAST = range(5)
# What is remembered of each template's last column. The rest of the rows are scratch space.
USUAL, OLDER, LATEST, LATEST_AGE, PROPOSED, CHORD, ALONG, ARC = range(8)
BEST_SCORE, BEST_COLUMN, BEST_AGE = CHORD, ALONG, ARC


class Blades:
    """The templates, simplified. One set serves any number of streams."""

    def __init__(self, paths: Sequence[Path], start_angle: float, handicaps: Singles) -> None:
        self.start_score = (1 - math.cos(math.radians(start_angle))) ** 2
        self.handicaps, axes = handicaps, paths[0].points.shape[1]
        self.templates = allocate(blocks_for(len(paths)), FIRST_TO_LAST + axes)
        self.shares: list[Floats] = []
        """For each template, how far along it each column starts; the last item is 1."""
        directions = []
        for i, path in enumerate(paths):
            breathe()
            keep = corners(path, TOLERANCE, MOST_COLUMNS + 1)
            self.shares.append(path.arcs[keep] / path.length)
            directions.append(unit(np.diff(path.points[keep], axis=0)))
            self.templates[i // WIDTH, :, i % WIDTH] = self._fields(path, len(directions[-1]))
        self.bounds = np.r_[0, self.templates[:, LAST_COLUMN].max(axis=1).astype(np.int64).cumsum()]
        self.columns = allocate(int(self.bounds[-1]), axes)
        for i, columns in enumerate(directions):
            breathe()
            first = self.bounds[i // WIDTH]
            self.columns[first : first + len(columns), :, i % WIDTH] = columns

    @staticmethod
    def _fields(path: Path, columns: int) -> list[float]:
        chord = path.points[-1] - path.points[0]
        gap = float(np.linalg.norm(chord))
        spanned = gap / path.diagonal
        return [
            columns,
            gap / path.length,
            1 - spanned,
            min(1, 2 * spanned),
            *unit(chord),
        ]  # eq. 7.14-16


class Machete:
    """The matches under way along a path whose `points` and `arcs` are a ring buffer."""

    def __init__(self, blades: Blades, points: Floats, arcs: Floats) -> None:
        self._blades = blades
        self.blocks = blocks_for(len(blades.shares))
        self._cells = allocate(len(blades.columns), 4)
        self._history = allocate(self.blocks, 8)
        self._best = np.zeros((MOST_UNDER_WAY, 3), np.int64)
        self.proposals = np.zeros((self.blocks * WIDTH, 2), np.int64)
        """Rows of (template, steps spanned), filled in by `step` and `flush`."""
        self.step: Callable[[int, int, int], int] = partial(
            advance, blades.columns, blades.bounds, blades.templates, blades.handicaps, blades.start_score,
            self._cells, self._history, points, arcs, self.proposals,
        )  # fmt: skip
        """`step(newest, first_block, stop_block)` takes the step to index `newest`.

        It returns the number of proposals: matches that were at their best one step before.
        """
        self.reset()

    def reset(self) -> None:
        self._history[:, USUAL] = 0.2
        self.interrupt()

    def interrupt(self) -> None:
        """Drop the matches under way."""
        self._cells[:, SCORE] = FAR
        self._history[:, OLDER:LATEST_AGE] = FAR

    def flush(self) -> int:
        """The hand has stopped, so propose what looks promising now. Returns how many."""
        return propose_latest(self._history, self.proposals)

    def latest_scores(self) -> Singles:
        """For each template, the score of its best match that ends now."""
        return self._history[:, LATEST].ravel()

    def under_way(self, least_age: int, limit: float, excluded: range) -> list[list[int]]:
        """The (template, column, age) of the best few matches that are `least_age` or older.

        Each scores under `limit`, and is of a different template that is not `excluded`.
        """
        blades, best = self._blades, self._best
        count = best_matches(
            blades.bounds, blades.templates, self._cells, self._history,
            least_age, limit, excluded.start, excluded.stop, best,
        )  # fmt: skip
        rows: list[list[int]] = best[:count].tolist()
        return rows


@kernel
def advance(
    columns: Singles, bounds: Ints, templates: Singles, handicaps: Singles, start_score: float,
    cells: Singles, history: Singles, points: Floats, arcs: Floats, proposals: Ints,
    newest: int, first_block: int, stop_block: int,
) -> int:  # fmt: skip
    mask = len(arcs) - 1
    here, before = newest & mask, (newest - 1) & mask
    stride = arcs[here] - arcs[before]
    count = 0
    for block in range(first_block, stop_block):
        if smallest(load(handicaps, (block,))) >= FAR:  # all switched off
            if history[block, LATEST, 0] < FAR:
                store(history, (block, LATEST), FAR)
                for column in range(bounds[block], bounds[block + 1]):
                    store(cells, (column, SCORE), FAR)
            continue
        # Left of the first column, a new match is always ready to begin (7.1.3.3).
        score = diagonal_score = splat(start_score)
        cost = length = diagonal_cost = diagonal_length = diagonal_age = splat(0.0)
        age = splat(1.0)
        final_score, final_age = splat(FAR), splat(0.0)
        width = load(templates, (block, LAST_COLUMN))
        for column in range(bounds[block], bounds[block + 1]):
            cosine = splat(0.0)
            for axis in range(points.shape[1]):
                direction = (points[here, axis] - points[before, axis]) / stride
                cosine += load(columns, (column, axis)) * direction
            above_score, above_cost = load(cells, (column, SCORE)), load(cells, (column, COST))
            above_length, above_age = load(cells, (column, LENGTH)), load(cells, (column, AGE))

            # The better of the two cells from the last step, then that or the cell to the left.
            old_score = minimum(diagonal_score, above_score)
            old_cost = if_less(diagonal_score, above_score, diagonal_cost, above_cost)
            old_length = if_less(diagonal_score, above_score, diagonal_length, above_length)
            old_age = if_less(diagonal_score, above_score, diagonal_age, above_age)
            cost = if_less(score, old_score, cost, old_cost) + (cosine - 1) * (cosine - 1) * stride
            length = if_less(score, old_score, length, old_length) + stride
            age = if_less(score, old_score, age, old_age + 1)
            score = cost / length  # eq. 7.10

            store(cells, (column, SCORE), score)
            store(cells, (column, COST), cost)
            store(cells, (column, LENGTH), length)
            store(cells, (column, AGE), age)
            diagonal_score, diagonal_cost = above_score, above_cost
            diagonal_length, diagonal_age = above_length, above_age
            final_score = if_less(column - bounds[block], width, score, final_score)
            final_age = if_less(column - bounds[block], width, age, final_age)

        # Pruning (7.1.5): propose only a minimum that is well under the usual score.
        usual = load(history, (block, USUAL))
        usual += (minimum(final_score, 4.0) - usual) / MEMORY
        line = maximum(usual / 2, ALWAYS_PROPOSED)
        older, latest = load(history, (block, OLDER)), load(history, (block, LATEST))
        proposed_age = load(history, (block, LATEST_AGE))
        store(history, (block, LATEST_AGE), minimum(final_age, mask))
        if smallest(final_score - line) < 0:  # above the line, inflating a score changes nothing
            final_score *= correction(templates, history, block, points, arcs, newest)
        proposed = if_less(
            latest, minimum(line, final_score), if_less(older, latest, 0.0, proposed_age), 0.0
        )
        store(history, (block, USUAL), usual)
        store(history, (block, OLDER), latest)
        store(history, (block, LATEST), final_score)
        if smallest(proposed * -1) < 0:
            store(history, (block, PROPOSED), proposed)
            count = collect(history, block, proposals, count)
    return count


@kernel
def propose_latest(history: Singles, proposals: Ints) -> int:
    count = 0
    for block in range(len(history)):
        line = maximum(load(history, (block, USUAL)) / 2, ALWAYS_PROPOSED)
        ages = if_less(
            load(history, (block, LATEST)), line, load(history, (block, LATEST_AGE)), 0.0
        )
        store(history, (block, PROPOSED), ages)
        store(history, (block, OLDER), -1.0)  # so that the next step does not propose them again
        count = collect(history, block, proposals, count)
    return count


@kernel
def collect(history: Singles, block: int, proposals: Ints, count: int) -> int:
    for lane in range(WIDTH):
        if history[block, PROPOSED, lane] > 0:
            proposals[count, 0] = block * WIDTH + lane
            proposals[count, 1] = int(history[block, PROPOSED, lane])
            count += 1
    return count


@kernel
def correction(
    templates: Singles, history: Singles, block: int, points: Floats, arcs: Floats, newest: int
) -> Lanes:
    """The product of the factors that tell where a gesture ends on a straight line (7.1.4)."""
    mask = len(arcs) - 1
    here = newest & mask
    for lane in range(WIDTH):
        start = (newest - int(history[block, LATEST_AGE, lane])) & mask
        squared = dot = 0.0
        for axis in range(points.shape[1]):
            offset = points[here, axis] - points[start, axis]
            squared += offset * offset
            dot += offset * templates[block, FIRST_TO_LAST + axis, lane]
        history[block, CHORD, lane], history[block, ALONG, lane] = squared, dot
        history[block, ARC, lane] = arcs[here] - arcs[start]
    chord = maximum(sqrt(load(history, (block, CHORD))), 1e-20)
    cosine = load(history, (block, ALONG)) / chord
    openness = maximum(chord / maximum(load(history, (block, ARC)), 1e-20), 1e-6)
    expected = maximum(load(templates, (block, OPENNESS)), 1e-6)
    ratio = maximum(openness, expected) / minimum(openness, expected)
    by_openness = load(templates, (block, CLOSED_WEIGHT)) * (ratio - 1) + 1  # eq. 7.18
    by_direction = load(templates, (block, OPEN_WEIGHT)) * (cosine - 1) * -0.5 + 1  # eq. 7.17
    return minimum(by_openness, 2.0) * minimum(by_direction, 2.0)


@kernel
def best_matches(
    bounds: Ints, templates: Singles, cells: Singles, history: Singles,
    least_age: int, limit: float, first_excluded: int, stop_excluded: int, best: Ints,
) -> int:  # fmt: skip
    for block in range(len(history)):
        best_score, best_column, best_age = splat(FAR), splat(0.0), splat(0.0)
        width = load(templates, (block, LAST_COLUMN))
        for column in range(bounds[block + 1] - bounds[block]):
            age = load(cells, (bounds[block] + column, AGE))
            score = load(cells, (bounds[block] + column, SCORE))
            score = if_less(age, least_age, FAR, if_less(column, width, score, FAR))
            best_column = if_less(score, best_score, column, best_column)
            best_age = if_less(score, best_score, age, best_age)
            best_score = minimum(score, best_score)
        store(history, (block, BEST_SCORE), best_score)
        store(history, (block, BEST_COLUMN), best_column)
        store(history, (block, BEST_AGE), best_age)
    for template in range(first_excluded, stop_excluded):
        history[template // WIDTH, BEST_SCORE, template % WIDTH] = FAR

    for rank in range(len(best)):
        winner, lowest = -1, limit
        for block in range(len(history)):
            if smallest(load(history, (block, BEST_SCORE))) < lowest:
                for lane in range(WIDTH):
                    if history[block, BEST_SCORE, lane] < lowest:
                        winner, lowest = block * WIDTH + lane, history[block, BEST_SCORE, lane]
        if winner < 0:
            return rank
        block, lane = divmod(winner, WIDTH)
        history[block, BEST_SCORE, lane] = FAR
        best[rank, 0] = winner
        best[rank, 1], best[rank, 2] = (
            history[block, BEST_COLUMN, lane],
            history[block, BEST_AGE, lane],
        )
    return len(best)
