"""The pipeline's parameters. Each device has defaults that need no tuning."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from tdg_runtime.core import interface
from tdg_runtime.core.devices import fill_defaults
from tdg_runtime.core.interface import DEVICE_POINTER, Config
from tdg_runtime.errors import InputError, unknown

Matcher = Literal["jackknife", "penny-pincher"]
Cost = Literal["inner-product", "euclidean"]
Synthesiser = Literal["gpsr", "warp"]
ThresholdRule = Literal["spread", "vkm"]
Spotter = Literal["machete", "steps", "both"]
CountRule = Literal["realism", "scores"]
Negatives = Literal["mincer", "splice"]
Filter = Literal["exponential", "double-exponential", "moving-average", "kalman", "one-euro"]

Strictness = Literal["very strict", "strict", "normal", "forgiving", "very forgiving"]
# How many times as bad a missed gesture is as a false one: the beta of F-beta (9.1.1).
BETAS: dict[Strictness, float] = {
    level: getattr(interface, "BETA_" + level.upper().replace(" ", "_"))
    for level in get_args(Strictness)
}

# The settings that the core takes as a number, which is the index in each Literal.
CHOICES = {
    "matcher": Matcher,
    "cost": Cost,
    "synthesiser": Synthesiser,
    "threshold_rule": ThresholdRule,
    "spotter": Spotter,
    "count_rule": CountRule,
    "negatives": Negatives,
    "filter": Filter,
}
_RANGES = {
    "resample_count": (4, 512),
    "band": (0, 1),
    "shape_weight": (0, 100),
    "corner_weight": (0, 10),
    "stretch": (0, 1),
    "heading": (-1e6, 1e6),
    "threshold": (1e-9, math.inf),
    "inflation": (0.1, 10),
    "beta": (0.05, 20),
    "smoothing": (0, 0.99),
    "start_angle": (0, 180),
    "min_size": (0, math.inf),
}
_POINTER = Config()
fill_defaults(_POINTER, DEVICE_POINTER, 2)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Pass any of these by name to `Recognizer`, `Runtime` or `GestureInput`."""

    matcher: Matcher = "jackknife"
    """Penny Pincher is faster and less accurate. It compares directions without warping."""
    cost: Cost = "inner-product"
    """What Jackknife compares: directions of travel, or normalised positions."""
    resample_count: int = _POINTER.resample_count
    """The number of equal steps that a path is cut into."""
    band: float = _POINTER.band
    """How far Jackknife may warp, as a share of the path."""
    shape_weight: float = _POINTER.shape_weight
    """The weight of position beside direction. 0 gives the published measure."""
    corner_weight: float = _POINTER.corner_weight
    """How much a score grows if one path has corners and the other curves. 0 is as published."""
    stretch: float = _POINTER.stretch
    """How far a path is stretched towards equal width and height, from 0 to 1."""
    corrections: bool = True
    """Whether Jackknife inflates a score when proportions differ."""
    threshold: float | None = None
    """The worst score that is accepted. `None` learns it from the examples."""
    inflation: float = _POINTER.inflation
    """Scales the learned threshold. Above 1 is more forgiving, and below 1 is stricter."""
    beta: float | None = None
    """How many times as bad a miss is as a false gesture. `None` follows the pack's strictness."""
    threshold_rule: ThresholdRule = "spread"
    """"spread" learns a threshold for each example; "vkm" one for all, as published."""
    synthesiser: Synthesiser = "warp"
    """How examples are varied to learn the threshold. "gpsr" is stochastic resampling."""
    count_rule: CountRule = "realism"
    """Which of GPSR's rules gives the number of points: that of 8.2, or "scores" for 9.3.2."""
    negatives: Negatives = "mincer"
    """How VKM makes near misses."""
    spotter: Spotter = "machete"
    """What searches streams. Bodies and hands get "steps", and controllers "both"."""
    filter: Filter = "exponential"
    smoothing: float | None = None
    """The filter on continuous input, from 0 (none) to 0.99. `None` has Pitch Pipe tune it."""
    start_angle: float = _POINTER.start_angle
    """Movement within this many degrees of a gesture's first direction belongs to its start."""
    min_size: float = 0.0
    """Paths shorter than this, in the input's own unit, are never gestures."""

    heading: float = 0.0
    """Degrees by which players have turned since the examples. A skeleton finds its own."""
    mirrored: bool = False
    """Swap left and right, for a left-handed player or a mirrored camera."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in get_args(choices):
                raise InputError(unknown(name, getattr(self, name), get_args(choices)))
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value is None and name in ("threshold", "beta", "smoothing"):
                continue
            if not (isinstance(value, Real) and low <= float(value) <= high):
                raise InputError(f"{name} must be a number from {low} to {high}, not {value!r}.")
        if not isinstance(self.resample_count, Integral):
            raise InputError(f"resample_count must be a whole number, not {self.resample_count}.")
