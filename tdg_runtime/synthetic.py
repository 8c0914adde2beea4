"""Synthetic strokes: variants of an example, and a scripted hand for demos, bots and tests."""

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.builtin.pen import Pen
from tdg_runtime.devices import DEVICES
from tdg_runtime.errors import InputError
from tdg_runtime.formats.streams import Samples
from tdg_runtime.pack import GesturePack
from tdg_runtime.settings import CountRule, Settings, Synthesiser
from tdg_runtime.strokes import Points, as_strokes
from tdg_runtime.training.gpsr import REMOVALS, gpsr, optimal_count, stochastic_shares
from tdg_runtime.training.warp import placed_like, slant, wobble
from tdg_runtime.trajectory import Path, arcs_of, unit

__all__ = ["Pen", "perform", "synthesise"]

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
    lean = (ideal - centre) @ rng.normal(0, 0.06 / np.sqrt(axes), (axes, axes))
    waves = np.cos(np.pi * np.outer(_ALONG, np.arange(1, 6)))
    drift = waves @ rng.normal(0, 0.012 * path.diagonal / np.sqrt(axes), (5, axes))
    drawn = Path.through(ideal + (lean + drift) * sloppiness)

    turns = np.linalg.norm(np.diff(unit(np.diff(ideal, axis=0)), axis=0), axis=1)
    delays = 1 + np.convolve(np.r_[6, turns, 6], np.hanning(21), "same") * 1.5
    clock = np.cumsum(delays) - delays[0]
    times = np.linspace(0, seconds, max(round(seconds * rate), 1) + 1)
    return Samples(times, drawn.at(np.interp(times, clock / clock[-1] * seconds, _ALONG)))


def synthesise(
    points: Points,
    rng: np.random.Generator,
    *,
    method: Synthesiser = "gpsr",
    count: CountRule | int = "realism",
    removals: int = REMOVALS,
    device: str = "pointer",
) -> list[Floats]:
    """A plausible variant of one or more strokes, as a list of strokes of the same place and size.

    `count` is GPSR's number of points, or the rule that picks it, and `removals` how many corners
    it may cut. The "warp" method bends space instead, and takes neither.
    """
    pack = GesturePack(device)
    pack.add("the path", points)
    strokes = pack.examples("the path")[0].strokes
    joined = np.concatenate(strokes)
    path, method = Path.through(joined), Settings(synthesiser=method).synthesiser
    if len(path.arcs) < 2:
        raise InputError("The path has no movement.")
    if isinstance(count, str):
        count = optimal_count(path, Settings(count_rule=count).count_rule, DEVICES[device])
    if not (3 <= count <= 10_000 and 0 <= removals <= 10_000):
        raise InputError("count must be from 3 to 10,000, and removals from 0 to 10,000.")

    # The pen's way through the air is varied with the rest, and then left out again (8.1.2).
    arcs = arcs_of(joined)
    stops = np.cumsum([len(stroke) for stroke in strokes])
    spans = np.column_stack([arcs[np.r_[0, stops[:-1]]], arcs[stops - 1]]) / arcs[-1]
    if method == "gpsr":
        shares = stochastic_shares(1, count, rng, removals)
        variant, along = gpsr(path, shares), shares[0]
    else:
        variant = slant(wobble(path, 1, rng), rng)
        along = np.linspace(0, 1, variant.shape[1])
    placed = placed_like(variant, path.at(_ALONG))[0]
    cuts = [np.r_[start, along[(start < along) & (along < end)], end] for start, end in spans]
    return [np.column_stack([np.interp(cut, along, axis) for axis in placed.T]) for cut in cuts]
