"""From a pack to everything that recognition needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tdg_runtime.devices import DEVICES
from tdg_runtime.errors import InputError, PackError
from tdg_runtime.jobs import breathe
from tdg_runtime.matching.templates import Templates
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.pack import GesturePack
from tdg_runtime.settings import BETAS
from tdg_runtime.training.vkm import learn_thresholds
from tdg_runtime.trajectory import Path


def dimensions_of(pack: GesturePack) -> int:
    """Raises if nothing can be learned from `pack`."""
    if not isinstance(pack, GesturePack):
        raise InputError(
            f"Expected a GesturePack, not {type(pack).__name__}. To read a file, call "
            "GesturePack.load."
        )
    if not pack or pack.dimensions is None:
        raise PackError("The pack has no gestures. Call pack.add(name, points) first.")
    return pack.dimensions


def learn(pack: GesturePack, overrides: Mapping[str, Any]) -> Vocabulary:
    dimensions = dimensions_of(pack)
    device = DEVICES[pack.device]
    settings = device.settings(overrides)
    paths: list[Path] = []
    names: list[str] = []
    siblings: list[range] = []
    for name in pack.names:
        examples = pack.examples(name)
        siblings += [range(len(paths), len(paths) + len(examples))] * len(examples)
        names += [name] * len(examples)
        for example in examples:
            breathe()
            paths.append(Path.through(device.to_path(example.points)))
    templates = Templates(paths, settings)
    gestures = np.array([group.start for group in siblings])
    if settings.threshold is None:
        inflation = device.inflation * settings.inflation
        beta = settings.beta or BETAS[pack.strictness]
        thresholds = (
            learn_thresholds(paths, gestures, templates, settings.synthesiser, beta) * inflation
        )
    else:
        thresholds = np.full(len(paths), float(settings.threshold))
    return Vocabulary(
        device,
        settings,
        dimensions,
        templates,
        paths,
        names,
        siblings,
        thresholds.tolist(),
        dict(zip(names, siblings, strict=True)),
    )
