"""Jackknife (chapter 6): banded dynamic time warping, for a block of 16 templates at a time.

A block holds the templates' features as a query does, with a lane for each template.
"""

from tdg_runtime.core.lanes import FAR, Lanes, any_less, maximum, minimum, splat
from tdg_runtime.core.machine import LaneMatrix, LaneVector, SingleMatrix, inlined, width
from tdg_runtime.core.matching.query import EXTENT, TRAVEL


def fill_envelopes(
    block: LaneMatrix, radius: int, step: int, low: LaneVector, high: LaneVector
) -> None:
    """Each feature's lowest and highest value within the band around one step (eq. 6.13)."""
    for feature in range(width(block)):
        least, most = splat(FAR), splat(-FAR)
        for other in range(max(step - radius, 0), min(step + radius + 1, len(block))):
            least, most = (
                minimum(least, block[other][feature]),
                maximum(most, block[other][feature]),
            )
        low[feature], high[feature] = least, most


def correction(outline: SingleMatrix, outlines: LaneMatrix) -> Lanes:
    """The product of the two correction factors (eq. 6.16 to 6.18)."""
    travel = extent = splat(0.0)
    for axis in range(width(outline)):
        travel += outlines[TRAVEL][axis] * outline[TRAVEL][axis]
        extent += outlines[EXTENT][axis] * outline[EXTENT][axis]
    return splat(1.0) / (maximum(travel, 0.01) * maximum(extent, 0.01))


def lower_bound(query: SingleMatrix, low: LaneMatrix, high: LaneMatrix, stride: int) -> Lanes:
    """A lower bound on `warp`'s cost: the distance to the envelopes at every `stride`th step (eq. 6.14)."""
    total = splat(0.0)
    for i in range(0, len(query), stride):
        even = odd = splat(0.0)  # two independent sums, which the processor can overlap
        for pair in range(width(query) // 2):
            even += _outside(query[i][2 * pair], low[i][2 * pair], high[i][2 * pair])
            odd += _outside(query[i][2 * pair + 1], low[i][2 * pair + 1], high[i][2 * pair + 1])
        total += even + odd
    return total


def warp(
    query: SingleMatrix, block: LaneMatrix, radius: int, limit: Lanes, row: LaneVector
) -> Lanes:
    """The cost of the best warping path, or FAR as soon as every lane has passed its `limit`.

    `row` is scratch space, one longer than the query.
    """
    if width(query) == 4:  # a constant feature count lets the compiler unroll the 2D case
        return _warp(query, block, radius, limit, row, 4)
    return _warp(query, block, radius, limit, row, width(query))


@inlined
def _warp(
    query: SingleMatrix,
    block: LaneMatrix,
    radius: int,
    limit: Lanes,
    row: LaneVector,
    features: int,
) -> Lanes:
    steps = len(query)
    row[0] = splat(0.0)
    for j in range(steps):
        row[j + 1] = splat(FAR)
    for i in range(steps):  # template steps go outside, so each stays in the cache for a whole row
        first, own = max(0, i - radius), block[i]
        diagonal, row[first] = row[first], splat(FAR)
        left = best = splat(FAR)
        for j in range(first, min(steps, i + radius + 1)):
            step = query[j]
            a = b = c = d = splat(0.0)  # four sums, as in `lower_bound`
            for four in range(features >> 2):
                k = 4 * four
                a, b = a + _gap(own[k], step[k]), b + _gap(own[k + 1], step[k + 1])
                c, d = c + _gap(own[k + 2], step[k + 2]), d + _gap(own[k + 3], step[k + 3])
            if features & 2:
                k = features - 2
                a, b = a + _gap(own[k], step[k]), b + _gap(own[k + 1], step[k + 1])
            above = row[j + 1]
            left = (a + b) + (c + d) + minimum(left, minimum(above, diagonal))
            row[j + 1], diagonal, best = left, above, minimum(best, left)
        if not any_less(best, limit):
            return splat(FAR)
    return row[steps]


@inlined
def _gap(a: Lanes, b: Lanes | float) -> Lanes:
    return (a - b) * (a - b)


@inlined
def _outside(value: Lanes | float, low: Lanes, high: Lanes) -> Lanes:
    return _gap(minimum(maximum(value, low), high), value)
