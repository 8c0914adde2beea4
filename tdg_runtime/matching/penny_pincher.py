"""Penny Pincher (Taranta 2020, chapter 5): directions compared one to one, with no warping."""

import numpy as np

from tdg_runtime.arrays import Singles
from tdg_runtime.compiled import kernel
from tdg_runtime.lanes import Lanes, load, maximum, splat
from tdg_runtime.matching.features import DIRECTION


@kernel
def pinch(query: Singles, bank: Singles, block: int) -> Lanes:
    """The sum of `1 - cos` over the steps, for a `bank` of shape (blocks, 1, n, 1, m, WIDTH)."""
    steps, _, axes = query.shape
    total = other = splat(0.0)  # two sums, since each addition has to wait for the one before it
    for pair in range(axes // 2):
        a, b = np.uintp(2 * pair), np.uintp(2 * pair + 1)
        for i in range(steps):
            total += load(bank, (block, 0, i, DIRECTION, 2 * pair)) * query[i, DIRECTION, a]
            other += load(bank, (block, 0, i, DIRECTION, 2 * pair + 1)) * query[i, DIRECTION, b]
    for i in range(steps * (axes % 2)):
        total += load(bank, (block, 0, i, DIRECTION, axes - 1)) * query[i, DIRECTION, axes - 1]
    total += other
    return maximum(splat(len(query)) - total * 2, 0.0)  # a direction's squared length is a half
