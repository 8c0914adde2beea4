"""What differs from one kind of input to another."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.settings import Settings

Distance = Callable[[Sequence[float], Sequence[float]], float]
FEWEST_JOINTS = 4


@dataclass(frozen=True)
class Device:
    defaults: Settings
    inflation: float
    """How much more people vary on this device than synthetic variants do (9.1.2)."""
    senses: Literal["places", "poses", "rotations", "joints", "forces"] = "places"
    """What its coordinates are. A pose is a place, with or without a rotation."""
    jitter: float = 0.0
    """The share of a gesture's reach within which movement is noise or idling."""
    upright: bool = False
    """Whether its joints tell which way the player faces."""
    travel: float = 1.0
    """What the whole body's moving counts for, beside that of its joints."""
    count_rule: tuple[float, float, float, float] = (4.47, 0.465, -0.686, 0.385)
    """For eq. 9.16. These are the authors' for Kinect; benchmarks/count_rule.py fits the others."""

    def settings(self, overrides: Mapping[str, Any]) -> Settings:
        names = [field.name for field in fields(Settings)]
        for name in overrides.keys() - names:
            raise InputError(unknown("setting", name, names))
        # With no warping, finer steps only fall out of line.
        coarse = {"resample_count": 16} if overrides.get("matcher") == "penny-pincher" else {}
        return replace(self.defaults, **{**coarse, **overrides})

    def has_joints(self, dimensions: int) -> bool:
        return self.senses == "joints" and dimensions % 3 == 0 and dimensions >= 3 * FEWEST_JOINTS

    def can_turn(self, dimensions: int) -> bool:
        """Whether its coordinates lie in a plane or in space."""
        spatial = dimensions == 2 or dimensions % 3 == 0 or bool(self.quaternions(dimensions))
        return spatial and self.senses != "forces"

    def quaternions(self, dimensions: int) -> range:
        """The coordinates at which an x, y, z, w begins."""
        if self.senses == "rotations" or (self.senses == "poses" and dimensions in (4, 8)):
            return range(0, dimensions, 4)
        return (
            range(3, dimensions, 7)
            if self.senses == "poses" and dimensions in (7, 14)
            else range(0)
        )

    def unflipped(self, points: Floats) -> Floats:
        """(n, m) samples in which no quaternion flips from q to -q, which is no movement."""
        points = points.copy()
        for first in self.quaternions(points.shape[1]):
            part = points[:, first : first + 4]
            part[1:] *= np.where((part[1:] * part[:-1]).sum(axis=1) < 0, -1, 1).cumprod()[:, None]
        return points

    def distance(self, dimensions: int) -> Distance:
        """How to measure from one sample to the next."""
        if not (firsts := self.quaternions(dimensions)):
            return math.dist

        def either_sign(a: Sequence[float], b: Sequence[float]) -> float:
            nearer = list(b)
            for i in firsts:
                if (
                    a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]
                    < 0
                ):
                    nearer[i : i + 4] = (-x for x in b[i : i + 4])
            return math.dist(a, nearer)

        return either_sign

    def places(self, points: Floats) -> Floats | None:
        """Where (n, m) samples are in space, as (n, k, 3). A rotation is the tip of a wand."""
        count, dimensions = points.shape
        if firsts := self.quaternions(dimensions):
            if firsts.start:
                return points.reshape(count, -1, 7)[..., :3]
            x, y, z, w = points.reshape(count, -1, 4).T
            return np.array([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)]).T
        return None if dimensions % 3 or self.senses == "forces" else points.reshape(count, -1, 3)


_SPATIAL = Settings(resample_count=32, start_angle=65, stretch=0)
DEVICES = {
    "pointer": Device(Settings(), 1.1, count_rule=(-6.591, 1.239, 2.381, -0.17)),
    "controller": Device(_SPATIAL, 3.0, "poses", 0.03, count_rule=(10.972, 4.832, -1.165, 0.099)),
    "rotation": Device(_SPATIAL, 2.7, "rotations", 0.03, count_rule=(11.193, -1.219, 0.164, 0.007)),
    "skeleton": Device(replace(_SPATIAL, resample_count=16), 2.4, "joints", 0.06, upright=True),
    "hand": Device(replace(_SPATIAL, resample_count=20), 4.1, "joints", 0.06, travel=0.6),
    "inertial": Device(_SPATIAL, 2.7, "forces", 0.06),
    "generic": Device(replace(_SPATIAL, start_angle=40), 1.5, jitter=0.02),
}
