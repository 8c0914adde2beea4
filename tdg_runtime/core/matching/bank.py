"""A set of templates in blocks of 16, and the search for the one nearest to a query."""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.space import Space
from tdg_runtime.core.interface import Config
from tdg_runtime.core.lanes import (
    FAR,
    WIDTH,
    Lanes,
    any_less,
    if_less,
    lane_numbers,
    maximum,
    set_lane,
    smallest,
    splat,
)
from tdg_runtime.core.machine import LaneCube, LaneVector, Owner, new, width
from tdg_runtime.core.matching.jackknife import correction, fill_envelopes, lower_bound, warp
from tdg_runtime.core.matching.lines import Lines
from tdg_runtime.core.matching.penny_pincher import pinch
from tdg_runtime.core.matching.query import POSTURE, Query

# With more axes than this, the envelopes do not fit the cache, so the lower bound reads only every
# other step. That bound is weaker, but takes a third off a search among 140 skeleton examples.
MANY_AXES = 16


class Method(NamedTuple):
    """How paths are described and compared."""

    steps: int
    direction_weight: float
    shape_weight: float
    stretch: float
    elastic: bool
    """True for Jackknife, which warps; False for Penny Pincher."""
    band: float
    corrected: bool
    corner_weight: float


def method_of(config: Config) -> Method:
    elastic = config.matcher == tdg.MATCHER_JACKKNIFE
    euclidean = elastic and config.cost == tdg.COST_EUCLIDEAN
    direction, shape = (0.0, 1.0) if euclidean else (1.0, config.shape_weight)
    corrected = elastic and config.corrections != 0
    steps, corners = config.resample_count, config.corner_weight if corrected else 0.0
    return Method(steps, direction, shape, config.stretch, elastic, config.band, corrected, corners)


def without_corners(method: Method) -> Method:
    steps, direction, shape, stretch, elastic, band, corrected, _ = method
    return Method(steps, direction, shape, stretch, elastic, band, corrected, 0.0)


def query_for(owner: Owner, space: Space, method: Method) -> Query:
    return Query(
        owner, space, method.steps, method.direction_weight, method.shape_weight, method.stretch
    )


def blocks_for(templates: int) -> int:
    return (templates + WIDTH - 1) // WIDTH


class Bank:
    """Scores are mean local costs: 0 for the same path, and more for one less alike."""

    query: Query
    """Scratch space: any caller may overwrite it."""
    count: int
    handicaps: LaneVector
    """What each template's score is multiplied by. FAR switches it off."""
    slacks: LaneVector
    """A size may differ from a template's by this log ratio with no penalty."""
    lines: Lines
    _by_angle: bool
    _weights: LaneVector
    """The handicaps that the current search uses."""
    _method: Method
    _features: LaneCube
    _low: LaneCube
    _high: LaneCube
    _outlines: LaneCube
    _sizes: LaneVector
    _corners: LaneVector
    _query_corners: float = 1.0
    _bounds: LaneVector
    _scales: LaneVector
    _penalties: LaneVector
    _scores: LaneVector
    _row: LaneVector
    _radius: int

    def __init__(
        self, owner: Owner, space: Space, method: Method, count: int, bounded: bool
    ) -> None:
        """With `bounded`, a search can skip most blocks, once `fill_envelope` has run for each envelope."""
        blocks, steps, axes = blocks_for(count), method.steps, space.axes
        self.query, self.count, self._method = query_for(self, space, method), count, method
        self.lines, self._by_angle = (
            Lines(self, blocks, axes),
            method.corner_weight > 0 and space.device.on_a_surface,
        )
        self._radius = round(method.band * steps)
        self._features = new(self, LaneCube, blocks, steps, 2 * axes if method.elastic else axes)
        enveloped = blocks if bounded and method.elastic and blocks > 1 else 0
        self._low = new(self, LaneCube, enveloped, steps, 2 * axes)
        self._high = new(self, LaneCube, enveloped, steps, 2 * axes)
        self._outlines = new(self, LaneCube, blocks, POSTURE + 1, axes)
        self.handicaps, self.slacks = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self._sizes, self._bounds = new(self, LaneVector, blocks), new(self, LaneVector, blocks)
        self._corners = new(self, LaneVector, blocks)
        self._scales, self._penalties = (
            new(self, LaneVector, blocks),
            new(self, LaneVector, blocks),
        )
        self._scores, self._row = new(self, LaneVector, blocks), new(self, LaneVector, steps + 1)
        for block in range(blocks):
            self.handicaps[block] = if_less(lane_numbers(), count - block * WIDTH, 1.0, FAR)
            self.slacks[block], self._corners[block] = splat(FAR), splat(1.0)

    @property
    def envelopes(self) -> int:
        """How many times `fill_envelope` must be called."""
        return len(self._low) * self._method.steps

    def put(self, template: int, query: Query) -> None:
        block, lane = divmod(template, WIDTH)
        for i in range(query.steps):
            step, own = query.features[i], self._features[block][i]
            for feature in range(len(own)):
                set_lane(own, feature, lane, step[feature])
        for kind in range(POSTURE + 1):
            for axis in range(query.axes):
                set_lane(self._outlines[block][kind], axis, lane, query.outline[kind][axis])
        set_lane(self._sizes, block, lane, query.size)
        set_lane(self._corners, block, lane, self._corners_of(query))
        if self._by_angle:
            self.lines.put(template, query)

    def fill_envelope(self, index: int) -> None:
        block, step = divmod(index, self._method.steps)
        low, high = self._low[block][step], self._high[block][step]
        fill_envelopes(self._features[block], self._radius, step, low, high)

    def nearest(self, query: Query, first: int, stop: int, limit: float) -> tuple[int, float]:
        """The best of templates `first` to `stop - 1` and its score, or -1 and `limit` if none beats it."""
        return self.nearest_by(self.handicaps, query, first, stop, limit)

    def nearest_by(
        self, handicaps: LaneVector, query: Query, first: int, stop: int, limit: float
    ) -> tuple[int, float]:
        """As `nearest`, with other handicaps.

        It starts at the block with the lowest lower bound, and skips those whose bound cannot win.
        """
        first_block = first // WIDTH
        blocks = (stop - 1) // WIDTH - first_block + 1
        likeliest, lowest = 0, math.inf
        self._begin(handicaps, query)
        for offset in range(blocks):
            # For a single block, a bound saves nothing: `warp` gives up about as quickly.
            self._bound(query, first_block + offset, first, stop, blocks > 1 and len(self._low) > 0)
            if blocks > 1 and any_less(self._bounds[first_block + offset], lowest):
                likeliest, lowest = offset, smallest(self._bounds[first_block + offset])
        winner, limit = -1, min(limit, FAR)
        for offset in range(blocks):
            block = first_block + (likeliest + offset) % blocks
            scores = self._score(query, block, limit)
            for lane in range(WIDTH if any_less(scores, limit) else 0):
                if scores[lane] < limit:
                    winner, limit = block * WIDTH + lane, scores[lane]
        return winner, limit

    def score_all(self, query: Query, first: int, stop: int) -> None:
        """Compute `score` for templates `first` to `stop - 1`. One that is switched off gets FAR."""
        self.score_all_by(self.handicaps, query, first, stop)

    def score_all_by(self, handicaps: LaneVector, query: Query, first: int, stop: int) -> None:
        self._begin(handicaps, query)
        for block in range(first // WIDTH, blocks_for(stop)):
            self._bound(query, block, first, stop, False)
            self._scores[block] = self._score(query, block, FAR)

    def score(self, template: int) -> float:
        return self._scores[template // WIDTH][template % WIDTH]

    def penalty(self, template: int) -> float:
        """The part of its `score` that is for posture and size."""
        return self._penalties[template // WIDTH][template % WIDTH]

    def _begin(self, handicaps: LaneVector, query: Query) -> None:
        self._weights, self._query_corners = handicaps, self._corners_of(query)
        if self.lines.present:
            self.lines.take(query)

    def _corners_of(self, query: Query) -> float:
        """How angular a path is. A score is multiplied by the ratio between the query's and the
        template's, because warping alone matches a circle too well to a square.
        """
        weight = self._method.corner_weight
        return math.pow(query.angularity(), weight) if weight else 1.0

    def _bound(self, query: Query, block: int, first: int, stop: int, enveloped: bool) -> None:
        index = lane_numbers() + block * WIDTH
        score_factor = if_less(index, first, FAR, if_less(index, stop, self._weights[block], FAR))
        if not any_less(score_factor, FAR):
            self._bounds[block] = splat(FAR)
            return
        weight = if_less(score_factor, FAR, score_factor, 1.0)
        scale, penalty = weight * (1 / query.steps), self._penalty(query, block) * weight
        if self._method.corrected:
            ratio = self._corners[block] / self._query_corners
            scale *= correction(query.outline, self._outlines[block])
            scale *= maximum(ratio, splat(1.0) / ratio)
        bound = splat(0.0)
        if not self._method.elastic:
            bound = pinch(query.features, self._features[block])
        elif enveloped:
            stride = 2 if query.axes > MANY_AXES else 1
            bound = lower_bound(query.features, self._low[block], self._high[block], stride)
        bound *= scale
        if self.lines.present:  # a line's bound is its score
            bound = if_less(0.0, self.lines.flags[block], self.lines.scores(block) * weight, bound)
        self._bounds[block] = if_less(score_factor, FAR, bound + penalty, FAR)
        self._scales[block], self._penalties[block] = scale, penalty

    def _score(self, query: Query, block: int, limit: float) -> Lanes:
        """Needs `_bound` first. A lane that cannot score under `limit` may get FAR."""
        bound = self._bounds[block]
        if not (self._method.elastic and any_less(bound, limit)):
            return bound if not self._method.elastic else splat(FAR)
        scale, penalty = self._scales[block], self._penalties[block]
        allowed = if_less(bound, limit, (splat(limit) - penalty) / scale, -1.0)
        allowed = if_less(0.0, self.lines.flags[block], -1.0, allowed)
        cost = warp(query.features, self._features[block], self._radius, allowed, self._row)
        scores = if_less(if_less(bound, limit, cost, FAR), FAR, cost * scale + penalty, FAR)
        return if_less(0.0, self.lines.flags[block], bound, scores)

    def _penalty(self, query: Query, block: int) -> Lanes:
        """The penalty for a different posture, and for a size outside the template's slack."""
        size = self._sizes[block] - query.size
        excess = maximum(maximum(size, size * -1) - self.slacks[block], 0.0)
        total, postures = excess * excess, self._outlines[block][POSTURE]
        for axis in range(3, width(query.outline)):
            offset = postures[axis] - query.outline[POSTURE][axis]
            total += offset * offset
        return total
