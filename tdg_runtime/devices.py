"""What differs from one kind of input to another."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.settings import Settings

_ROWS, _COLUMNS = np.triu_indices(4)
_PRODUCT_WEIGHTS = np.where(_ROWS == _COLUMNS, np.sqrt(0.5), 1.0)


def _without_signs(quaternions: Floats) -> Floats:
    """Replace each quaternion by the products of its components, which q and -q share."""
    each = quaternions.reshape(len(quaternions), quaternions.shape[1] // 4, 4)
    products: Floats = each[..., _ROWS] * each[..., _COLUMNS] * _PRODUCT_WEIGHTS
    return np.ascontiguousarray(products.reshape(len(each), each.shape[1] * len(_ROWS)))


def _rotation_distance(a: Sequence[float], b: Sequence[float]) -> float:
    pairs = ((a[i : i + 4], b[i : i + 4]) for i in range(0, len(a), 4))
    return math.hypot(*(min(math.dist(p, q), math.dist(p, [-x for x in q])) for p, q in pairs))


@dataclass(frozen=True)
class Device:
    defaults: Settings
    inflation: float
    """How much more people vary on this device than synthetic variants do (9.1.2)."""
    axes: int | None = None
    """Coordinates come in groups of this many. `None` takes any number."""
    convert: Callable[[Floats], Floats] | None = None
    """Maps (n, m) samples to the space in which paths are compared."""
    distance: Callable[[Sequence[float], Sequence[float]], float] = math.dist
    """Between two samples, in the unit of that space."""

    def settings(self, overrides: Mapping[str, Any]) -> Settings:
        names = [field.name for field in fields(Settings)]
        for name in overrides.keys() - names:
            raise InputError(unknown("setting", name, names))
        return replace(self.defaults, **overrides)

    def places(self, points: Floats) -> Floats | None:
        """Where (n, m) samples are in space, as (n, k, 3). A rotation is the tip of a wand."""
        count, dimensions = points.shape
        if self.axes == 4:
            x, y, z, w = points.reshape(count, -1, 4).T
            return np.array([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)]).T
        if dimensions in (7, 14):
            return points.reshape(count, -1, 7)[..., :3]
        return None if dimensions % 3 else points.reshape(count, -1, 3)

    def to_path(self, points: Floats) -> Floats:
        return self.convert(points) if self.convert else points


DEVICES = {
    "pointer": Device(Settings(), 1.1),
    "controller": Device(Settings(resample_count=32, start_angle=65), 2.0),
    "rotation": Device(
        Settings(resample_count=16, start_angle=65), 2.0, 4, _without_signs, _rotation_distance
    ),
    "skeleton": Device(Settings(resample_count=20, start_angle=65), 1.5),
    "hand": Device(Settings(resample_count=20, start_angle=65), 2.0),
    "inertial": Device(Settings(resample_count=32, start_angle=65), 2.0),
    "generic": Device(Settings(resample_count=32, start_angle=40), 1.5),
}
