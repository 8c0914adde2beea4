"""The Voight-Kampff Machine (Taranta 2020, chapter 9): the rejection threshold."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from tdg_runtime.arrays import Floats, Ints
from tdg_runtime.devices import Device
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import WIDTH
from tdg_runtime.matching.templates import Templates
from tdg_runtime.settings import Settings
from tdg_runtime.training.gpsr import gpsr, optimal_count, stochastic_shares
from tdg_runtime.training.mincer import STEPS, mince, splice, steps_of
from tdg_runtime.training.warp import placed_like, slant, wobble
from tdg_runtime.trajectory import Path

SAMPLES = 1500  # of each kind, however large the pack is
MOST_SEEDS = 60
BATCH = 26  # samples times axes that are made between two chances to suspend
# People vary more in play than they do while recording examples (9.1.2).
INFLATION = 1.2


def learn_thresholds(
    paths: Sequence[Path],
    gestures: Ints,
    templates: Templates,
    device: Device,
    settings: Settings,
    beta: float,
) -> Floats:
    """The worst score that each template accepts. `gestures` gives each path's gesture, in order."""
    scores = _synthetic_scores(paths, gestures, templates, device, settings)
    threshold = separate(*scores, beta) * device.inflation
    crowds = _crowds(paths, gestures, templates, 2.5 * separate(*scores))
    return np.asarray(threshold * _scales()[crowds - 1])


def separate(positives: Floats, negatives: Floats, beta: float = 1) -> float:
    """The threshold that gives the best F-beta (eq. 9.2)."""
    cuts = np.sort(positives)
    hits = np.arange(1, len(cuts) + 1)
    false_alarms = np.searchsorted(np.sort(negatives), cuts, side="right")
    return _peak(cuts, (1 + beta**2) * hits / (hits + false_alarms + beta**2 * len(cuts)))


def _peak(choices: Floats, f1: Floats) -> float:
    # The peak is flat, so its middle is far steadier than its highest point.
    return float(np.median(choices[f1 >= f1.max() - 0.01]))


def _synthetic_scores(
    paths: Sequence[Path], gestures: Ints, templates: Templates, device: Device, settings: Settings
) -> tuple[Floats, Floats]:
    """Score variants and near misses, each against the example that it was made from."""
    rng = np.random.default_rng(0)
    seeds = np.unique(np.linspace(0, len(paths) - 1, MOST_SEEDS).round().astype(int))
    count = SAMPLES // len(seeds)
    steps = np.empty((len(seeds), STEPS, paths[0].points.shape[1]))
    for own, seed in zip(steps, seeds, strict=True):
        breathe()
        own[:] = steps_of(paths[seed])
    garble = mince if settings.negatives == "mincer" else splice

    outlines: dict[int, Floats] = {}

    def scores(samples: Floats, seed: int) -> Iterator[float]:
        for points in placed_like(slant(samples, rng), outlines[seed]):
            breathe()
            templates.query.set(Path.through(points))
            yield templates.nearest(templates.query, seed, seed + 1)[1]

    positives: list[float] = []
    negatives: list[float] = []
    batch = max(BATCH // steps.shape[2], 2)
    for seed, own in zip(seeds.tolist(), steps, strict=True):
        others = np.flatnonzero(gestures[seeds] != gestures[seed])
        path, points = paths[seed], optimal_count(paths[seed], settings.count_rule, device)
        outlines[seed] = path.at(np.linspace(0, 1, 33))
        for _ in range(-(-count // batch)):
            if settings.synthesiser == "gpsr":
                positives += scores(gpsr(path, stochastic_shares(batch, points, rng)), seed)
            else:
                positives += scores(wobble(path, batch, rng), seed)
            # A gesture that is alone in its pack borrows from itself, turned to face other ways.
            donors = (
                steps[rng.choice(others, batch)]
                if len(others)
                else own @ _rotations(batch, own.shape[1], rng)
            )
            negatives += scores(garble(own, donors, rng), seed)
    return np.array(positives), np.array(negatives)


def _rotations(count: int, axes: int, rng: np.random.Generator) -> Floats:
    return np.asarray(
        np.linalg.qr(rng.normal(size=(count, axes, axes))).Q * rng.choice([-1, 1], (count, 1, 1))
    )


def _crowds(paths: Sequence[Path], gestures: Ints, templates: Templates, reach: float) -> Ints:
    """How many examples of its own gesture lie near each example, itself included.

    Counting all of a gesture's examples would punish one that can be drawn in several ways.
    """
    crowds = np.ones(len(paths), np.int64)
    for i, path in enumerate(paths):
        breathe()
        templates.query.set(path)
        near = -1
        for block in range(max(i // WIDTH - 1, 0), min(i // WIDTH + 2, templates.blocks)):
            fellows = gestures[block * WIDTH : (block + 1) * WIDTH] == gestures[i]
            if fellows.any():
                near += int(
                    np.count_nonzero(
                        templates.block_scores(templates.query, block)[fellows] < reach
                    )
                )
        crowds[i] += max(near, 0)
    return np.minimum(crowds, len(_scales()))


@cache
def _scales() -> Floats:
    """What to scale the threshold by for 1, 2, ... examples, by the simulation in 9.1.2.1."""
    rng = np.random.default_rng(0)
    trials, most, dimensions = 4000, 10, 6

    def in_ball(*shape: int) -> Floats:
        points = rng.normal(size=(*shape, dimensions))
        radii = rng.random((*shape, 1)) ** (1 / dimensions)
        return np.asarray(points / np.linalg.norm(points, axis=-1, keepdims=True) * radii)

    # A trial's distance from the centre is spread evenly, and weighted by its shell's volume.
    radius = np.linspace(0, 3, trials)
    weight = radius ** (dimensions - 1)
    offsets = in_ball(trials, most)
    offsets[..., 0] -= radius[:, None]
    distances = np.minimum.accumulate(np.linalg.norm(offsets, axis=-1), axis=1)
    wanted = weight * (radius < INFLATION)
    scales = np.arange(0.5, 2, 0.025)
    accepted = distances.T[:, None] < scales[:, None]
    f1 = 2 * (accepted * wanted).sum(-1) / ((accepted * weight).sum(-1) + wanted.sum())
    return np.minimum.accumulate([_peak(scales, row) for row in f1])
