"""Tells a click that wobbled from a small stroke, without being told the unit."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.vectors import dot, length_of
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix

WOBBLE = 24.0  # pixels; a click moves by less
CLICK_POINTS = 8  # a click has no more distinct ones
NORMALISED = 2.0  # coordinates up to this are taken for shares of a screen
# A click's length over its distance from the origin, which gives some idea of the screen's size.
# At the middle of a screen in 0-1, the first is 1.4% of it. At pixel (30, 30), the second is 4 pixels.
NORMALISED_WOBBLE, RELATIVE_WOBBLE = 0.02, 0.1
OF_AN_EXAMPLE = 0.25  # of the pack's shortest; a pad of a few cells has strokes of a few units


def is_click(config: Config, points: Matrix, shortest_example: float, live: bool) -> bool:
    """A `live` stroke came from a device, so whole numbers in it are pixels. `min_size` overrules this."""
    if config.device != tdg.DEVICE_POINTER or config.min_size or not len(points):
        return False
    brief = len(points) <= CLICK_POINTS or (live and _whole(points))
    return brief and length_of(points) <= longest_click(points, shortest_example, live)


def longest_click(points: Matrix, shortest_example: float, live: bool) -> float:
    """In the unit that the points seem to have."""
    longest = WOBBLE
    if shortest_example > NORMALISED:
        longest = min(WOBBLE, OF_AN_EXAMPLE * shortest_example)
    if live and _whole(points):
        return longest
    away = math.sqrt(dot(points[0], points[0]))
    return min(longest, away * (NORMALISED_WOBBLE if away <= NORMALISED else RELATIVE_WOBBLE))


def _whole(points: Matrix) -> bool:
    for i in range(len(points)):
        for axis in range(len(points[i])):
            if points[i][axis] != math.floor(points[i][axis]):
                return False
    return True
