"""The worst scores that a template accepts."""

from typing import NamedTuple


class Thresholds(NamedTuple):
    stroke: float
    ink: float
    """For a drawing that is compared as a cloud, because it or the example has several strokes."""
    stream: float
