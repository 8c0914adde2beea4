"""What has been learned from a pack."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.devices import Device
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.lanes import FAR
from tdg_runtime.matching.poses import Poses
from tdg_runtime.matching.templates import Templates
from tdg_runtime.settings import Settings
from tdg_runtime.space.space import Space
from tdg_runtime.strokes import Example
from tdg_runtime.trajectory import Path

# The gestures that are switched on, or their weights. `None` is all of them.
Context = Iterable[str] | Mapping[str, float] | None


class Variant(NamedTuple):
    """One way of performing an example."""

    name: str
    example: Example
    number: int
    """The example's index among its gesture's."""
    path: Path
    strokes: Sequence[Floats]
    """As points of the path's space."""


class Vocabulary:
    """The lists have an item for each template. A gesture's templates are next to one another."""

    def __init__(
        self, device: Device, settings: Settings, space: Space, variants: list[Variant]
    ) -> None:
        self.device, self.settings, self.space, self.variants = device, settings, space, variants
        self.names, self.paths = [each.name for each in variants], [each.path for each in variants]
        self.templates = Templates(self.paths, settings, space)
        self.gestures: dict[str, range] = {}
        """The templates of each gesture."""
        for i, name in enumerate(self.names):
            self.gestures[name] = range(self.gestures.get(name, range(i, i)).start, i + 1)
        self.siblings = [self.gestures[name] for name in self.names]
        self.firsts = np.flatnonzero([True, *(a[:3] != b[:3] for a, b in pairwise(variants))])
        """Each example's first template, which is the example as it is."""
        self.thresholds = [1.0] * len(variants)
        self.poses: Poses | None = None
        self.motionless = np.zeros(len(variants), np.bool_)
        """The templates whose paths are never matched."""
        self.handicaps = np.ones(len(variants), np.float32)

    def weigh(self, weights: Mapping[str, float] | None) -> None:
        """Divide each gesture's scores by its weight. One that is left out is switched off."""
        self.handicaps[:] = 1 if weights is None else FAR
        for name, weight in (weights or {}).items():
            if weight and (own := self.gestures.get(name)):
                self.handicaps[own.start : own.stop] = 1 / weight
        self.templates.handicaps.reshape(-1)[: len(self.names)] = np.where(
            self.motionless, FAR, self.handicaps
        )

    def handicap(self, template: int) -> float:
        handicap: float = self.handicaps.item(template)
        return handicap


def as_weights(gestures: Context, known: Collection[str]) -> dict[str, float] | None:
    if gestures is None:
        return None
    names = [gestures] if isinstance(gestures, str) else gestures
    weights = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, 1.0)
    for name, weight in weights.items():
        if name not in known:
            raise InputError(unknown("gesture", name, known))
        if not (isinstance(weight, int | float) and (weight == 0 or 0.01 <= weight <= 100)):
            raise InputError(
                f"A weight must be 0, or from 0.01 to 100, but {name!r} has {weight!r}."
            )
    return weights


def confidence(ratio: float) -> float:
    """From a score over its threshold: 1 for a perfect match, and 0.5 at the threshold."""
    return float(0.5 ** (ratio * ratio))


def ratio(confidence: float) -> float:
    """The score over its threshold that gives this confidence."""
    return math.sqrt(-math.log2(max(confidence, 1e-300)))
