"""From a pack to everything that recognition needs."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.devices import DEVICES
from tdg_runtime.errors import InputError, PackError
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import WIDTH
from tdg_runtime.matching.poses import THRESHOLD as POSE_THRESHOLD
from tdg_runtime.matching.templates import Templates
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.options import Options
from tdg_runtime.pack import GesturePack
from tdg_runtime.settings import BETAS
from tdg_runtime.space.space import Space
from tdg_runtime.training.holds import find_poses
from tdg_runtime.training.variants import variants, ways
from tdg_runtime.training.vkm import learn_thresholds

MOST_TEMPLATES = 50_000
# How far the logarithm of a size may be off for nothing. A body gives its gestures a scale.
SIZE_SLACK, BODY_SIZE_SLACK = 0.15, 0.35


def dimensions_of(pack: GesturePack) -> int:
    """Raises if nothing can be learned from `pack`."""
    if not isinstance(pack, GesturePack):
        raise InputError(
            f"Expected a GesturePack, not {type(pack).__name__}. To read a file, call "
            "GesturePack.load."
        )
    if not pack or pack.dimensions is None:
        raise PackError("The pack has no gestures. Call pack.add(name, points) first.")
    counts = (
        len(ways(pack.examples(name)[0], pack.options(name))) * len(pack.examples(name))
        for name in pack
        if pack.options(name) != Options()
    )
    if sum(counts) > MOST_TEMPLATES:
        raise PackError(
            f"With their options, the examples can be performed in over {MOST_TEMPLATES:,} ways. "
            "Keep fewer of those that may be turned or begun anywhere."
        )
    return pack.dimensions


def learn(
    pack: GesturePack, overrides: Mapping[str, Any], space: Space | None = None
) -> Vocabulary:
    """Streams that are under way must stay in their `space`."""
    dimensions_of(pack)
    device = DEVICES[pack.device]
    settings = device.settings(overrides)
    examples = [(name, *each) for name in pack for each in enumerate(pack.examples(name))]
    space = space or Space(device, [example for *_, example in examples])
    every = [way for each in examples for way in variants(*each, pack.options(each[0]), space)]
    vocabulary = Vocabulary(device, settings, space, every)
    if space.jointed:
        find_poses(pack, vocabulary)
    if settings.threshold is None:
        beta = settings.beta or BETAS[pack.strictness]
        thresholds = _thresholds(vocabulary, beta)
        vocabulary.thresholds = (thresholds * settings.inflation).tolist()
    else:
        vocabulary.thresholds = [float(settings.threshold)] * len(vocabulary.names)
    for name, own in vocabulary.gestures.items():
        breathe()
        if pack.options(name).size_matters or space.jointed:
            slack = SIZE_SLACK if pack.options(name).size_matters else BODY_SIZE_SLACK
            vocabulary.templates.slacks[np.divmod(own, WIDTH)] = slack
    vocabulary.weigh(None)
    return vocabulary


def _thresholds(vocabulary: Vocabulary, beta: float) -> Floats:
    """They are learned from the moving examples as they are, and shared by their variants."""
    firsts = vocabulary.firsts
    moving = ~vocabulary.motionless[firsts]
    thresholds = np.full(len(firsts), POSE_THRESHOLD * math.sqrt(beta))
    if seeds := firsts[moving].tolist():
        paths, templates = [vocabulary.paths[i] for i in seeds], vocabulary.templates
        if len(seeds) < templates.count:
            templates = Templates(paths, vocabulary.settings, vocabulary.space)
        gestures = np.array([vocabulary.siblings[i].start for i in seeds])
        thresholds[moving] = learn_thresholds(
            paths, gestures, templates, vocabulary.device, vocabulary.settings, beta
        )
    return thresholds.repeat(np.diff(firsts, append=len(vocabulary.names)))
