"""Finds where a recording's movement begins and ends."""

import numpy as np

from tdg_runtime.arrays import Floats

DEPARTURE = 0.15  # of the furthest that it gets from an end, by when it has surely left that end
CRAWL = 0.12  # of its speed at full tilt


def active_span(points: Floats) -> slice:
    """The (n, m) points without the stillness and fidgeting at either end."""
    if len(points) < 8:
        return slice(0, len(points))
    padded = np.pad(points, ((1, 1), (0, 0)), "edge")
    smooth = (padded[:-2] + 2 * points + padded[2:]) / 4
    first, last = _waiting(smooth), len(points) - _waiting(smooth[::-1])
    return slice(first, last) if last - first >= 3 else slice(0, len(points))


def _waiting(points: Floats) -> int:
    """How many points come before the movement."""
    away = np.linalg.norm(points - points[0], axis=1)
    speed = np.linalg.norm(np.diff(points, axis=0), axis=1)
    left = int(np.argmax(away >= DEPARTURE * away.max()))
    full_tilt = (speed**2).sum() / max(speed.sum(), 1e-300)  # by distance, so waiting has no say
    slow = np.flatnonzero(speed[:left] < CRAWL * full_tilt)
    return int(slow[-1]) if len(slow) else 0
