"""Penny Pincher (chapter 5): directions compared one to one, with no warping."""

from tdg_runtime.core.lanes import Lanes, maximum, splat
from tdg_runtime.core.machine import LaneMatrix, SingleMatrix, width


def pinch(query: SingleMatrix, block: LaneMatrix) -> Lanes:
    """The sum of `1 - cos` over the steps, for a block that holds only directions."""
    steps, axes = len(query), width(block)
    even = odd = splat(0.0)  # two independent sums, which the processor can overlap
    for pair in range(axes // 2):
        for i in range(steps):
            even += block[i][2 * pair] * query[i][2 * pair]
            odd += block[i][2 * pair + 1] * query[i][2 * pair + 1]
    for i in range(steps * (axes % 2)):
        even += block[i][axes - 1] * query[i][axes - 1]
    return maximum(splat(steps) - (even + odd) * 2, 0.0)  # a direction's squared length is a half
