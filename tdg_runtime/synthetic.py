"""A scripted hand, for demos, bots and tests. What it draws is synthetic, and tidier than people."""

import numpy as np

from tdg_runtime.builtin.pen import Pen
from tdg_runtime.formats.streams import Samples
from tdg_runtime.strokes import Points, as_strokes
from tdg_runtime.trajectory import Path, unit

__all__ = ["Pen", "perform"]

_ALONG = np.linspace(0, 1, 400)


def perform(
    points: Points,
    rng: np.random.Generator,
    *,
    seconds: float = 1.5,
    rate: float = 60,
    sloppiness: float = 1,
) -> Samples:
    """Draw a path with a slant and a drift, slowing at its ends and corners.

    Returns `times` from 0 to `seconds`, `rate` a second, and `points` in the path's own unit.
    """
    path = Path.through(np.concatenate(as_strokes(points)))
    ideal = path.at(_ALONG)
    axes, centre = ideal.shape[1], ideal.mean(axis=0)
    slant = (ideal - centre) @ rng.normal(0, 0.06 / np.sqrt(axes), (axes, axes))
    waves = np.cos(np.pi * np.outer(_ALONG, np.arange(1, 6)))
    drift = waves @ rng.normal(0, 0.012 * path.diagonal / np.sqrt(axes), (5, axes))
    drawn = Path.through(ideal + (slant + drift) * sloppiness)

    turns = np.linalg.norm(np.diff(unit(np.diff(ideal, axis=0)), axis=0), axis=1)
    delays = 1 + np.convolve(np.r_[6, turns, 6], np.hanning(21), "same") * 1.5
    clock = np.cumsum(delays) - delays[0]
    times = np.linspace(0, seconds, max(round(seconds * rate), 1) + 1)
    return Samples(times, drawn.at(np.interp(times, clock / clock[-1] * seconds, _ALONG)))
