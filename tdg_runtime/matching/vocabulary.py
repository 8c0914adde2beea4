"""What has been learned from a pack."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from tdg_runtime.devices import Device
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.lanes import FAR
from tdg_runtime.matching.templates import Templates
from tdg_runtime.settings import Settings
from tdg_runtime.trajectory import Path

# The gestures that are switched on, or their weights. `None` is all of them.
Context = Iterable[str] | Mapping[str, float] | None


@dataclass(frozen=True)
class Vocabulary:
    """The lists have an item for each template. A gesture's templates are next to one another."""

    device: Device
    settings: Settings
    dimensions: int
    templates: Templates
    paths: list[Path]
    names: list[str]
    siblings: list[range]
    """The templates of the same gesture."""
    thresholds: list[float]
    gestures: dict[str, range]
    """The templates of each gesture."""

    def weigh(self, weights: Mapping[str, float] | None) -> None:
        """Divide each gesture's scores by its weight. One that is left out is switched off."""
        handicaps = self.templates.handicaps.reshape(-1)
        handicaps[: self.templates.count] = 1 if weights is None else FAR
        for name, weight in (weights or {}).items():
            if weight and (own := self.gestures.get(name)):
                handicaps[own.start : own.stop] = 1 / weight

    def handicap(self, template: int) -> float:
        handicap: float = self.templates.handicaps.item(template)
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
