"""What has been learned from a pack."""

from dataclasses import dataclass

from tdg_runtime.devices import Device
from tdg_runtime.matching.templates import Templates
from tdg_runtime.settings import Settings
from tdg_runtime.trajectory import Path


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


def confidence(ratio: float) -> float:
    """From a score over its threshold: 1 for a perfect match, and 0.5 at the threshold."""
    return float(0.5 ** (ratio * ratio))
