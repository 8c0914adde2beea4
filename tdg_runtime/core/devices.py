"""What differs from one kind of input to another, and each kind's default settings."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Owner, require

# With fewer 3D joints, a skeleton or a hand is treated as plain coordinates.
FEWEST_JOINTS = 4
FEWEST_LANDMARKS = 10  # the same for joints that have only x and y


class Device:
    kind: int
    dimensions: int
    looseness: float = 2.0
    """Multiplies the thresholds for drawings, since people vary more in the air than on a surface."""
    jitter: float = 0.02
    """Steps shorter than this share of a path's reach (its furthest distance from its start) are
    dropped as noise. Higher loses small details; lower lets tremor add length.
    """
    lag: float = 0.02
    """Time constant of `StepCutter`'s smoothing, in seconds. Higher removes more flicker, of which
    tracked fingers have most, but blurs quick moves.
    """
    usual_rate: float = 60.0
    """Samples a second, for an example that has no times."""
    travel: float = 1.0
    """Weight of the whole body's movement, relative to the joints' movement about their centre."""
    count_rule: tuple[float, float, float, float] = (4.47, 0.465, -0.686, 0.385)
    """Coefficients of eq. 9.16: intercept, density, angle, density x angle.

    These are the authors' for Kinect; benchmarks/count_rule.py fitted the others. Many sets of four
    fit about equally well.
    """
    first_quaternion: int
    """The index of a sample's first quaternion (x, y, z, w), or `dimensions` if there is none."""
    quaternion_stride: int = 4

    def __init__(self, owner: Owner, kind: int, dimensions: int) -> None:
        self.kind, self.dimensions, self.first_quaternion = kind, dimensions, dimensions
        if kind == tdg.DEVICE_POINTER:
            self.jitter = 0.0
            self.count_rule = (-6.591, 1.239, 2.381, -0.17)
        elif kind == tdg.DEVICE_CONTROLLER:
            self.jitter = 0.03
            self.count_rule = (10.972, 4.832, -1.165, 0.099)
            if dimensions == 4 or dimensions == 8:
                self.first_quaternion = 0
            elif dimensions == 7 or dimensions == 14:
                self.first_quaternion, self.quaternion_stride = 3, 7
        elif kind == tdg.DEVICE_ROTATION:
            self.jitter, self.first_quaternion = 0.03, 0
            self.count_rule = (11.193, -1.219, 0.164, 0.007)
        elif kind == tdg.DEVICE_SKELETON:
            self.jitter, self.lag, self.usual_rate = 0.06, 0.055, 30.0
        elif kind == tdg.DEVICE_HAND:
            self.jitter, self.travel, self.lag, self.usual_rate = 0.06, 0.6, 0.11, 30.0
        elif kind == tdg.DEVICE_INERTIAL:
            self.looseness, self.jitter = 2.6, 0.06  # an inertial sensor picks up every tremor
        if self.on_a_surface:
            self.looseness = 1.0

    @property
    def on_a_surface(self) -> bool:
        generic = self.kind == tdg.DEVICE_GENERIC and self.dimensions <= 2
        return generic or self.kind == tdg.DEVICE_POINTER

    @property
    def has_quaternions(self) -> bool:
        return self.first_quaternion < self.dimensions

    @property
    def has_joints(self) -> bool:
        return _has_joints(self.kind, self.dimensions)

    @property
    def has_scale(self) -> bool:
        """Whether size always counts: relative to the body, or as the strength of a sensor's readings."""
        return self.has_joints or self.kind == tdg.DEVICE_INERTIAL

    @property
    def may_stray(self) -> bool:
        """Whether a one-sample spike is a tracking fault. From a sensor it may be a real knock."""
        return self.kind != tdg.DEVICE_INERTIAL and self.kind != tdg.DEVICE_GENERIC

    @property
    def upright(self) -> bool:
        """Whether it is a whole body, whose trunk tells which way the player faces."""
        return self.kind == tdg.DEVICE_SKELETON and self.has_joints

    @property
    def can_turn(self) -> bool:
        """Whether its coordinates lie in a plane or in space."""
        spatial = self.dimensions == 2 or self.dimensions % 3 == 0 or self.has_quaternions
        return (spatial or self.has_joints) and self.kind != tdg.DEVICE_INERTIAL


def _has_joints(kind: int, dimensions: int) -> bool:
    in_space = dimensions % 3 == 0 and dimensions >= 3 * FEWEST_JOINTS
    # A multiple of 7 is more likely to be positions with quaternions (3 + 4) than 2D joints.
    in_picture = dimensions % 2 == 0 and dimensions >= 2 * FEWEST_LANDMARKS and dimensions % 7 != 0
    return (kind == tdg.DEVICE_SKELETON or kind == tdg.DEVICE_HAND) and (in_space or in_picture)


def fill_defaults(config: Config, device: int, dimensions: int) -> None:
    pointer = device == tdg.DEVICE_POINTER
    bodily = device == tdg.DEVICE_SKELETON or device == tdg.DEVICE_HAND
    config.device, config.dimensions = device, dimensions
    config.strokes = config.streams = config.corrections = 1
    config.always_join = config.own_clocks = config.clock = config.mirrored = 0
    config.budget, config.max_backlog, config.sources = 0.001, 20_000, 10
    config.matcher, config.cost = tdg.MATCHER_JACKKNIFE, tdg.COST_INNER_PRODUCT
    config.resample_count = 48 if pointer else 32
    if bodily:
        config.resample_count = 16 if device == tdg.DEVICE_SKELETON else 20
    config.band, config.shape_weight = 0.15 if bodily else 0.22, 0.3
    if device == tdg.DEVICE_CONTROLLER:  # with nothing to draw on, proportions vary most
        config.band, config.shape_weight = 0.3, 0.2
    config.stretch = 0.5 if pointer else 0.0
    config.corner_weight = 1.2 if pointer or device == tdg.DEVICE_CONTROLLER else 0.0
    config.threshold = config.beta = config.min_size = config.heading = 0.0
    config.inflation, config.slant = 1.0, 0.14
    config.synthesiser, config.count_rule = tdg.SYNTHESISER_WARP, tdg.COUNT_RULE_REALISM
    config.threshold_rule = tdg.THRESHOLD_RULE_SPREAD
    config.spotter = tdg.SPOTTER_BOTH if device == tdg.DEVICE_CONTROLLER else tdg.SPOTTER_MACHETE
    if _has_joints(device, dimensions):
        config.spotter = tdg.SPOTTER_STEPS
    config.negatives, config.filter = tdg.NEGATIVES_MINCER, tdg.FILTER_EXPONENTIAL
    config.smoothing = -1.0
    config.start_angle = 20.0 if pointer else 40.0 if device == tdg.DEVICE_GENERIC else 65.0


def within(value: float, low: float, high: float) -> None:
    require(low <= value <= high, tdg.ERROR_ARGUMENT)


def check_device(device: int, dimensions: int) -> None:
    within(device, 0, tdg.DEVICE_GENERIC)
    within(dimensions, 1, tdg.MOST_DIMENSIONS)
    require(device != tdg.DEVICE_ROTATION or dimensions % 4 == 0, tdg.ERROR_ARGUMENT)


def check_config(config: Config) -> None:
    check_device(config.device, config.dimensions)
    within(config.budget, 1e-12, math.inf)
    within(config.max_backlog, 1, math.inf)
    within(config.sources, 0, tdg.MOST_SOURCES)
    for choice in (
        config.matcher,
        config.cost,
        config.synthesiser,
        config.count_rule,
        config.negatives,
        config.threshold_rule,
    ):
        within(choice, 0, 1)
    within(config.filter, 0, tdg.FILTER_ONE_EURO)
    within(config.resample_count, 4, 512)
    for share in (config.band, config.stretch, config.slant):
        within(share, 0, 1)
    within(config.shape_weight, 0, 100)
    within(config.corner_weight, 0, 10)
    within(config.spotter, 0, tdg.SPOTTER_BOTH)
    within(config.threshold, 0, math.inf)
    within(config.inflation, 0.1, 10)
    within(config.beta, 0, 20)
    within(config.smoothing, -1, 0.99)
    within(config.start_angle, 0, 180)
    within(config.min_size, 0, math.inf)
