"""Tells a click that wobbled from a small stroke, without being told the unit."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.vectors import dot, length_of
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix

# Pixels that a click may move. Higher swallows small strokes; lower takes slipped clicks for swipes.
WOBBLE = 24.0
CLICK_POINTS = 8  # a stroke with more points is no click, unless it came from a live pointer
NORMALISED = 2.0  # coordinates up to this are assumed to be fractions of the screen, not pixels
# When the unit is unknown, a click's distance from the origin hints at the screen's size. A click
# may move by this share of that distance:
NORMALISED_WOBBLE = 0.02  # in 0-1 coordinates: 1.4% of the screen, at its middle
RELATIVE_WOBBLE = 0.1  # in any other unit: 4 pixels, at pixel (30, 30)
# A click is also at most this share of the pack's shortest example, since on a coarse touch pad
# real strokes are only a few units long.
OF_AN_EXAMPLE = 0.25


def is_click(config: Config, points: Matrix, shortest_example: float, live: bool) -> bool:
    """Always False if `min_size` is set. A `live` stroke came from a device, so integers are pixels."""
    if config.device != tdg.DEVICE_POINTER or config.min_size or not len(points):
        return False
    # Gestures under 2 units long that are made far from the origin are in a game's world, not on a screen.
    in_a_world = shortest_example <= NORMALISED < math.sqrt(dot(points[0], points[0]))
    brief = len(points) <= CLICK_POINTS or (live and (_whole(points) or not in_a_world))
    return brief and length_of(points) <= longest_click(points, shortest_example, live)


def longest_click(points: Matrix, shortest_example: float, live: bool) -> float:
    """The longest path that counts as a click, in the unit that the points seem to have."""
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
