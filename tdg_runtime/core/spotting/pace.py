"""The haste penalty, which tells gestures from chance by the hand's speed.

People slow down to begin and to finish a gesture, while a chance likeness starts and ends at any
speed. Speeds here are multiples of the mean speed over the stretch.
"""

import math

from tdg_runtime.core.geometry.vectors import clamp
from tdg_runtime.core.spotting.trail import Trail

# The speed at an end is measured over this share of the stretch's length on each side of it. Higher
# averages a short stop away.
END_WINDOW = 0.04
# At or below this speed, the hand has stopped and there is no penalty. Lower misses gestures made
# in constant motion; higher passes more chance likenesses.
CALM = 0.4
RUSHED = 2.0  # the penalty stops growing at this speed
# Exponents of the penalty at each end. People blur a gesture's start more than its end, so it counts less.
START_POWER, END_POWER = 0.5, 0.75
MOMENT = 0.1  # seconds over which the latest speed is measured; higher is slower to see a stop


def haste(trail: Trail, start: float, end: float, now: float, hopeful: bool) -> float:
    """The penalty: 1 if the hand slowed at both `start` and `end`, and more if it swept through them.

    It takes a while to be sure of a stop. With `hopeful`, a hand that is slow now counts as stopped.
    """
    pace, window = _pace(trail, start, end), END_WINDOW * (end - start)
    at_start, at_end = (
        pace / _pace_at(trail, start, window, now),
        pace / _pace_at(trail, end, window, now),
    )
    if hopeful and lingers(trail, start, end):
        at_end = min(at_end, latest_speed(trail, start, end, now))
    at_start, at_end = clamp(at_start, CALM, RUSHED) / CALM, clamp(at_end, CALM, RUSHED) / CALM
    return math.pow(at_start, START_POWER) * math.pow(at_end, END_POWER)


def lingers(trail: Trail, start: float, end: float) -> bool:
    """Whether the hand is still near the end."""
    return trail.path.length - end < END_WINDOW * (end - start)


def latest_speed(trail: Trail, start: float, end: float, now: float) -> float:
    """The speed over the last MOMENT, as a multiple of the mean speed from `start` to `end`."""
    path, index = trail.path, trail.path.last
    while index > path.first and trail.time(index) > now - MOMENT:
        index -= 1
    return (path.length - path.arc(index)) / MOMENT * _pace(trail, start, end)


def _pace(trail: Trail, start: float, end: float) -> float:
    """The seconds that a unit of length took, away from the ends."""
    window = END_WINDOW * (end - start)
    return (trail.time_at(end - window) - trail.time_at(start + window)) / (
        end - start - 2 * window
    )


def _pace_at(trail: Trail, arc: float, window: float, now: float) -> float:
    path = trail.path
    if arc - window < path.arc(path.first):
        return math.inf
    left = now if arc + window > path.length else trail.time_at(arc + window)
    return max(left - trail.time_at(arc - window), 1e-9) / (2 * window)
