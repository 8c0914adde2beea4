"""Penny Pincher (Taranta 2020, chapter 5): directions compared one to one, with no warping."""

from tdg_runtime.arrays import Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.lanes import Lanes, load, maximum, splat
from tdg_runtime.matching.features import DIRECTION


@kernel
def pinch(query: Singles, bank: Singles, block: int) -> Lanes:
    """The sum of `1 - cos` over the steps, for a `bank` of shape (blocks, 1, n, 1, m, WIDTH)."""
    total = splat(0.0)
    for axis in range(query.shape[2]):
        dot = splat(0.0)
        for i in range(len(query)):
            dot += load(bank, (block, 0, i, DIRECTION, axis)) * query[i, DIRECTION, axis]
        total += dot
    return maximum(splat(len(query)) - total * 2, 0.0)  # a direction's squared length is a half
