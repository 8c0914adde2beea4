"""Compares ink as it lies, whatever the order and direction of its strokes.

Each piece of one drawing finds the nearest piece of the other, by place and by slant.
"""

from collections.abc import Sequence

import numpy as np

from tdg_runtime.arrays import Floats, Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import FAR, WIDTH, allocate, blocks_for, load, minimum, splat, store
from tdg_runtime.trajectory import NO_WRAP, resample

PIECES = 32
SLANT_WEIGHT = 0.3
DOT = 0.06  # of all the ink, the least that a stroke counts for
FLATTEST = 0.3
TO_JACKKNIFE = 0.8  # makes people's attempts score about as they do under Jackknife
_PLACE, _SLANT = 0, 1


def cloud(strokes: Sequence[Floats]) -> Singles:
    """(PIECES, 2, m): each piece's place, and its slant, which is shorter on a dot or a corner."""
    strokes = [stroke if len(stroke) > 1 else stroke[[0, 0]] for stroke in strokes]
    steps = [np.r_[0, np.linalg.norm(np.diff(stroke, axis=0), axis=1)] for stroke in strokes]
    ink = sum(each.sum() for each in steps) or 1.0  # a colon has none
    for each in steps:
        each[1:] += max(DOT * ink - each.sum(), 0) / (len(each) - 1)
    arcs, fine = np.concatenate(steps).cumsum(), np.empty((4 * PIECES + 1, strokes[0].shape[1]))
    resample(np.concatenate(strokes), arcs, NO_WRAP, 0, len(arcs) - 1, 0.0, arcs[-1], fine)
    places, slants, piece = (
        fine[2::4] - fine[2::4].mean(axis=0),
        fine[3::4] - fine[1::4],
        arcs[-1] / PIECES / 2,
    )
    lengths = np.linalg.norm(slants, axis=1, keepdims=True)
    strengths = np.where(
        lengths > 1.01 * piece, 0, np.minimum(lengths / (0.6 * piece + 1e-300), 1)
    )  # 0 between strokes
    spreads = places.std(axis=0)
    stretch = np.maximum(spreads, FLATTEST * spreads.max() + 1e-300) ** -0.5
    places, slants = places * stretch, slants * stretch
    places /= np.sqrt((places**2).sum() / PIECES) + 1e-300
    slants *= strengths / (np.linalg.norm(slants, axis=1, keepdims=True) + 1e-300)
    return np.stack([places, slants], axis=1).astype(np.float32)


class Clouds:
    def __init__(self, drawings: Sequence[Sequence[Floats]]) -> None:
        self._count = len(drawings)
        self._bank = allocate(blocks_for(self._count), PIECES, 2, drawings[0][0].shape[1])
        for i, strokes in enumerate(drawings):
            breathe()
            self._bank[i // WIDTH, ..., i % WIDTH] = cloud(strokes)
        self._nearest, self._scores = allocate(PIECES), allocate(len(self._bank))

    def scores(self, strokes: Sequence[Floats]) -> Singles:
        compare(cloud(strokes), self._bank, self._nearest, self._scores)
        return np.asarray(self._scores.ravel()[: self._count].clip(0) * TO_JACKKNIFE)


@kernel
def compare(query: Singles, bank: Singles, nearest: Singles, scores: Singles) -> None:
    for block in range(len(bank)):
        total = splat(0.0)
        for j in range(PIECES):
            store(nearest, (j,), FAR)
        for i in range(PIECES):
            best = splat(FAR)
            for j in range(PIECES):
                apart = dot = lengths = splat(0.0)
                for axis in range(query.shape[2]):
                    offset = load(bank, (block, j, _PLACE, axis)) - query[i, _PLACE, axis]
                    slant, own = load(bank, (block, j, _SLANT, axis)), query[i, _SLANT, axis]
                    apart += offset * offset
                    dot += slant * own
                    lengths += slant * slant + own * own
                # The distance between the slants at twice their angles, where opposites are the same.
                cost = apart + (lengths * lengths - dot * dot * 4) * SLANT_WEIGHT
                best = minimum(best, cost)
                store(nearest, (j,), minimum(load(nearest, (j,)), cost))
            total += best
        for j in range(PIECES):
            total += load(nearest, (j,))
        store(scores, (block,), total / (2 * PIECES))
