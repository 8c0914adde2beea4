"""A set of templates, and the search for the one nearest to a path."""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.arrays import Floats, Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import (
    FAR,
    WIDTH,
    allocate,
    blocks_for,
    if_less,
    load,
    smallest,
    splat,
    store,
)
from tdg_runtime.matching.features import SLACK, describe
from tdg_runtime.matching.jackknife import (
    FEATURES,
    HIGH,
    LOW,
    correction,
    fill_envelopes,
    lower_bound,
    surcharge,
    warp,
)
from tdg_runtime.matching.penny_pincher import pinch
from tdg_runtime.settings import Settings
from tdg_runtime.space.space import Space
from tdg_runtime.trajectory import NO_WRAP, Path, resample

POSTURE_WEIGHT = 0.25
_BOUND, _SCALE, _EXTRA, _SCORE = range(4)
_LANE_NUMBERS = np.arange(WIDTH, dtype=np.float32)[None]


class Query:
    """A path in the form that is compared. Its buffers are reused from one path to the next."""

    def __init__(self, settings: Settings, axes: int, space: Space | None = None) -> None:
        steps = settings.resample_count
        self.resampled = np.empty((steps + 1, axes))
        self.features = np.empty((steps, 2, axes), np.float32)
        self.outline = np.zeros((SLACK + 1, axes), np.float32)
        euclidean = settings.cost == "euclidean" and settings.matcher == "jackknife"
        weights = (0.0, 1.0) if euclidean else (1.0, settings.shape_weight)
        body = (POSTURE_WEIGHT, *space.compass) if space and space.jointed else (0,)
        self.lens = np.array([*weights, settings.stretch, *body], np.float64)

    def set(self, path: Path, share: float = 1.0) -> None:
        """Describe the first `share` of a path."""
        points, arcs = path
        resample(
            points, arcs, NO_WRAP, 0, len(arcs) - 1, 0.0, arcs.item(-1) * share, self.resampled
        )
        describe(self.resampled, self.lens, self.features, self.outline)

    def set_span(
        self,
        points: Floats,
        arcs: Floats,
        mask: int,
        first: int,
        last: int,
        start: float,
        end: float,
    ) -> None:
        """Describe part of a path; the arguments are those of `resample`."""
        resample(points, arcs, mask, first, last, start, end, self.resampled)
        describe(self.resampled, self.lens, self.features, self.outline)


class Templates:
    """Scores are mean local costs: 0 for the same path, and more for one less alike."""

    def __init__(
        self,
        paths: Sequence[Path],
        settings: Settings,
        space: Space | None = None,
        shares: Sequence[float] = (),
    ) -> None:
        """With `shares`, each template is only that much of its path."""
        self.count, self.blocks = len(paths), blocks_for(len(paths))
        self.query = Query(settings, paths[0].points.shape[1], space)
        elastic = settings.matcher == "jackknife"
        self._radius = round(settings.band * settings.resample_count)
        self._corrected = bool(settings.corrections) and elastic
        steps, kinds, axes = self.query.features.shape
        self._bank = allocate(self.blocks, *((3, steps, kinds) if elastic else (1, steps, 1)), axes)
        self._outlines = allocate(self.blocks, *self.query.outline.shape)
        for i, path in enumerate(paths):
            breathe()
            self.query.set(path, shares[i] if shares else 1)
            block, lane = divmod(i, WIDTH)
            self._bank[block, FEATURES, ..., lane] = self.query.features[:, : self._bank.shape[3]]
            self._outlines[block, ..., lane] = self.query.outline
        self.slacks = self._outlines[:, SLACK, 0]
        """By block and lane: how far the logarithm of a size may be off for nothing."""
        self.slacks[:] = FAR
        for block in range(self.blocks if elastic else 0):
            breathe()
            fill_envelopes(self._bank, block, self._radius)
        self.handicaps = allocate(self.blocks)
        """What each template's score is multiplied by; FAR switches it off."""
        self.handicaps[:] = FAR
        self.handicaps.reshape(-1)[: self.count] = 1
        self._no_handicap = allocate(1) + 1
        self._spare = allocate(1, *self._bank.shape[1:-1])
        self._spare[:, LOW : LOW + 1], self._spare[:, HIGH:] = -FAR, FAR  # bounds nothing
        self._spare_outline = allocate(1, *self._outlines.shape[1:-1])
        self._results = allocate(len(self._bank), 4)
        self._row = allocate(settings.resample_count + 1)

    def nearest(self, query: Query, first: int, stop: int, limit: float = FAR) -> tuple[int, float]:
        """The index and score of the best of templates `first` to `stop - 1`.

        The index is -1 if none scores under `limit`.
        """
        return search(
            query.features, query.outline, self._bank, self._outlines, self.handicaps,
            self._radius, self._corrected, first, stop, limit, False, self._results, self._row,
        )  # fmt: skip

    def block_scores(self, query: Query, block: int) -> Singles:
        """The score of each template in one block."""
        first = block * WIDTH
        count = min(WIDTH, self.count - first)
        self.nearest(query, first, first + count)
        return self._results[block, _SCORE, :count].copy()

    def scores(self, query: Query) -> Singles:
        """The score of every template. One that is switched off gets FAR."""
        search(
            query.features, query.outline, self._bank, self._outlines, self.handicaps,
            self._radius, self._corrected, 0, self.count, FAR, True, self._results, self._row,
        )  # fmt: skip
        return self._results[:, _SCORE].flatten()[: self.count]

    def surcharges(self) -> Singles:
        """The part of each score in the last `scores` that was for posture and size."""
        return self._results[:, _EXTRA].ravel()[: self.count]

    def compare(self, query: Query, other: Query, limit: float = FAR) -> float:
        """The score of `query` if `other` were a template, or `limit` if that is less."""
        self._spare[0, FEATURES, ..., 0] = other.features[:, : self._spare.shape[3]]
        self._spare_outline[0, ..., 0] = other.outline
        self._spare_outline[0, SLACK] = FAR
        return search(
            query.features, query.outline, self._spare, self._spare_outline, self._no_handicap,
            self._radius, self._corrected, 0, 1, limit, False, self._results, self._row,
        )[1]  # fmt: skip


@kernel
def search(
    query: Singles, outline: Singles, bank: Singles, outlines: Singles, handicaps: Singles,
    radius: int, corrected: bool, first: int, stop: int, limit: float, every: bool,
    results: Singles, row: Singles,
) -> tuple[int, float]:  # fmt: skip
    """Bound every block, then score them from the most promising, while any can still win.

    With `every`, each template gets its score in `results`.
    """
    elastic = bank.shape[1] > 1
    first_block, blocks = first // WIDTH, (stop - 1) // WIDTH - first // WIDTH + 1
    likeliest, lowest = 0, np.inf
    for offset in range(blocks):
        block = first_block + offset
        index = load(_LANE_NUMBERS, (0,)) + block * WIDTH
        handicap = if_less(index, first, FAR, if_less(index, stop, load(handicaps, (block,)), FAR))
        if smallest(handicap) >= FAR:
            store(results, (block, _BOUND), np.inf)
            store(results, (block, _SCORE), FAR)
            continue
        scale = (correction(outline, outlines, block) if corrected else splat(1.0)) * (
            1 / len(query)
        )
        weight = if_less(handicap, FAR, handicap, 1.0)
        scale, extra = scale * weight, surcharge(outline, outlines, block) * weight
        if not elastic:
            bound = pinch(query, bank, block)
        else:  # a lone block is abandoned about as soon without it
            bound = lower_bound(query, bank, block) if blocks > 1 and not every else splat(0.0)
        bound = if_less(handicap, FAR, bound * scale + extra, FAR)
        store(results, (block, _EXTRA), extra)
        store(results, (block, _BOUND), bound)
        store(results, (block, _SCALE), scale)
        if smallest(bound) < lowest:
            likeliest, lowest = offset, smallest(bound)

    winner = -1
    for offset in range(blocks):
        block = first_block + likeliest + offset - (blocks if likeliest + offset >= blocks else 0)
        score = load(results, (block, _BOUND))
        if smallest(score) >= limit:
            continue
        if elastic:
            scale, extra = load(results, (block, _SCALE)), load(results, (block, _EXTRA))
            allowed = if_less(score, limit, (splat(limit) - extra) / scale, -1.0)
            score = if_less(score, limit, warp(query, bank, block, radius, allowed, row), FAR)
            score = if_less(score, FAR, score * scale + extra, FAR)
        store(results, (block, _SCORE), score)
        for lane in range(0 if every or smallest(score) >= limit else WIDTH):
            if results[block, _SCORE, lane] < limit:
                winner, limit = block * WIDTH + lane, float(results[block, _SCORE, lane])
    return winner, limit
