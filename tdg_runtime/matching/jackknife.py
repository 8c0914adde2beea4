"""Jackknife (Taranta 2020, chapter 6): banded dynamic time warping, 16 templates at a time.

`bank` has shape (blocks, 3, n, 2, m, WIDTH): the templates' features, and the low and high sides
of their envelopes. `outlines` has shape (blocks, 5, m, WIDTH).
"""

import numpy as np

from tdg_runtime.arrays import Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.lanes import FAR, Lanes, load, maximum, minimum, smallest, splat, store
from tdg_runtime.matching.features import DIRECTION, POSITION, POSTURE, SIZE, SLACK

FEATURES, LOW, HIGH = 0, 1, 2


@kernel
def fill_envelopes(bank: Singles, block: int, radius: int) -> None:
    """Each feature's extremes within the band (eq. 6.13)."""
    _, _, steps, kinds, axes, _ = bank.shape
    for i in range(steps):
        for kind in range(kinds):
            for axis in range(axes):
                low, high = splat(FAR), splat(-FAR)
                for j in range(max(i - radius, 0), min(i + radius + 1, steps)):
                    value = load(bank, (block, FEATURES, j, kind, axis))
                    low, high = minimum(low, value), maximum(high, value)
                store(bank, (block, LOW, i, kind, axis), low)
                store(bank, (block, HIGH, i, kind, axis), high)


@kernel
def correction(outline: Singles, outlines: Singles, block: int) -> Lanes:
    """The product of the two correction factors (eq. 6.16 to 6.18)."""
    likeness = splat(1.0)
    for kind in range(2):
        dot = splat(0.0)
        for axis in range(outline.shape[1]):
            dot += load(outlines, (block, kind, axis)) * outline[kind, axis]
        likeness *= maximum(dot, 0.01)
    return splat(1.0) / likeness


@kernel
def surcharge(outline: Singles, outlines: Singles, block: int) -> Lanes:
    """What is added to a score for another posture, and for a size outside the template's slack."""
    size = load(outlines, (block, SIZE, 0)) - outline[SIZE, 0]
    excess = maximum(maximum(size, size * -1) - load(outlines, (block, SLACK, 0)), 0.0)
    total = excess * excess
    for axis in range(3, outline.shape[1]):
        offset = load(outlines, (block, POSTURE, axis)) - outline[POSTURE, axis]
        total += offset * offset
    return total


@kernel
def lower_bound(query: Singles, bank: Singles, block: int) -> Lanes:
    """The cost of reaching the envelopes, which no warping path can beat (eq. 6.14)."""
    total = splat(0.0)
    for i in range(len(query)):
        for kind in range(2):
            part = splat(0.0)
            for axis in range(query.shape[2]):
                value = query[i, kind, axis]
                low = load(bank, (block, LOW, i, kind, axis))
                high = load(bank, (block, HIGH, i, kind, axis))
                outside = minimum(maximum(value, low), high) - value
                part += outside * outside
            total += part
    return total


@kernel
def gap(query: Singles, j: int, bank: Singles, block: int, i: int, kind: int, axis: int) -> Lanes:
    offset: Lanes = load(bank, (block, FEATURES, i, kind, axis)) - query[j, kind, np.uintp(axis)]
    return offset * offset


@kernel
def warp(
    query: Singles, bank: Singles, block: int, radius: int, limit: Lanes, row: Singles
) -> Lanes:
    """The cost of the best warping path, or FAR as soon as every lane has passed its `limit`.

    `row` (n + 1, WIDTH) is scratch space.
    """
    steps, _, axes = query.shape
    store(row, (0,), 0.0)
    for j in range(steps):
        store(row, (j + 1,), FAR)
    for i in range(steps):  # of the templates, whose step then stays in the cache for a whole row
        first = max(0, i - radius)
        diagonal = load(row, (first,))
        store(row, (first,), FAR)
        left = best = splat(FAR)
        for j in range(first, min(steps, i + radius + 1)):
            # Four sums, since each addition has to wait for the one before it.
            turn = shift = other_turn = other_shift = splat(0.0)
            for axis in range(axes // 2):
                turn += gap(query, j, bank, block, i, DIRECTION, 2 * axis)
                shift += gap(query, j, bank, block, i, POSITION, 2 * axis)
                other_turn += gap(query, j, bank, block, i, DIRECTION, 2 * axis + 1)
                other_shift += gap(query, j, bank, block, i, POSITION, 2 * axis + 1)
            if axes % 2:
                turn += gap(query, j, bank, block, i, DIRECTION, axes - 1)
                shift += gap(query, j, bank, block, i, POSITION, axes - 1)
            above = load(row, (j + 1,))
            left = (
                (turn + other_turn)
                + (shift + other_shift)
                + minimum(left, minimum(above, diagonal))
            )
            store(row, (j + 1,), left)
            diagonal, best = above, minimum(best, left)
        if smallest(best - limit) > 0:
            return splat(FAR)
    return load(row, (steps,))
