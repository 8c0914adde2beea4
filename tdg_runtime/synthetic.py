"""Synthetic strokes: variants of an example, and a scripted hand for demos, bots and tests."""

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core import interface as tdg
from tdg_runtime.core.training.synthesis import MOST_POINTS, REMOVALS
from tdg_runtime.errors import InputError
from tdg_runtime.formats.streams import Samples
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.builtin.pen import Pen
from tdg_runtime.packs.examples import Points, as_strokes
from tdg_runtime.packs.geometry import Path, arcs_of, unit
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.packs.settings import CountRule, Synthesiser
from tdg_runtime.session.config import config_for

__all__ = ["Pen", "perform", "synthesise"]

_ALONG = np.linspace(0, 1, 400)  # where `perform` samples the path, from 0 to 1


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
    method: Synthesiser | None = None,
    count: CountRule | int | None = None,
    removals: int | None = None,
    device: str = "pointer",
) -> list[Floats]:
    """A plausible variant of one or more strokes, as a list of strokes of the same place and size.

    The method is "warp", unless one of GPSR's options is given: `count` is its number of points, or
    the rule that picks it, and `removals` how many corners it may cut.
    """
    method = method or ("warp" if count is None and removals is None else "gpsr")
    count = "realism" if count is None else count
    removals = REMOVALS if removals is None else removals
    pack = GesturePack(device)
    pack.add("the path", points)
    strokes = pack.examples("the path")[0].strokes
    joined = np.concatenate(strokes)
    rule = {"count_rule": count} if isinstance(count, str) else {}
    config = config_for(device, joined.shape[1], {"synthesiser": method, **rule})
    wanted = 0 if isinstance(count, str) else count
    if not ((rule or 3 <= wanted <= 10_000) and 0 <= removals <= 10_000):
        raise InputError("count must be from 3 to 10,000, and removals from 0 to 10,000.")

    room, seed = max(wanted, MOST_POINTS), int(rng.integers(2**32))
    variant, along = np.empty((room, joined.shape[1])), np.empty(room)
    path = pointer(np.ascontiguousarray(joined)), len(joined)
    made = core.synthesise(
        config, *path, seed, wanted, removals, pointer(variant), pointer(along), room
    )
    if made == tdg.ERROR_NO_MOVEMENT:
        raise InputError("The path has no movement.")
    variant, along = variant[: check(made)], along[:made]

    # The strokes were varied as one joined path, so cut out the joins between them again (8.1.2).
    arcs = arcs_of(joined)
    stops = np.cumsum([len(stroke) for stroke in strokes])
    spans = np.column_stack([arcs[np.r_[0, stops[:-1]]], arcs[stops - 1]]) / arcs[-1]
    cuts = [np.r_[start, along[(start < along) & (along < end)], end] for start, end in spans]
    return [np.column_stack([np.interp(cut, along, axis) for axis in variant.T]) for cut in cuts]
