"""Device names, and helpers that interpret each device's coordinates."""

from typing import cast

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.space import joint_width
from tdg_runtime.core.machine import Vector
from tdg_runtime.native import check, core, pointer

DEVICES = tuple(
    name.removeprefix("DEVICE_").lower() for name in vars(tdg) if name.startswith("DEVICE_")
)
"""In the order of the core's numbers."""


def device_of(name: str, dimensions: int) -> Device:
    return Device(None, DEVICES.index(name), dimensions)


def unflipped(name: str, points: Floats) -> Floats:
    """A copy of (n, m) samples with quaternion signs made continuous, as q and -q are one rotation."""
    points, device = points.copy(), device_of(name, points.shape[1])
    for first in range(device.first_quaternion, device.dimensions, device.quaternion_stride):
        part = points[:, first : first + 4]
        part[1:] *= np.where((part[1:] * part[:-1]).sum(axis=1) < 0, -1, 1).cumprod()[:, None]
    return points


def active_span(name: str, points: Floats) -> slice:
    """The slice of (n, m) samples that leaves out stillness and fidgeting at either end."""
    span = np.empty(2, np.int64)
    check(core.active_span(pointer(unflipped(name, points)), *points.shape, pointer(span)))
    return slice(*span.tolist())


def places(name: str, points: Floats) -> Floats | None:
    """The 3D positions in (n, m) samples, as (n, k, 3), or `None` if the device has none.

    A pure rotation is shown as the point to which it turns the z axis.
    """
    count, device = len(points), device_of(name, points.shape[1])
    if device.has_joints and joint_width(cast(Vector, points[0])) == 2:
        return np.pad(points.reshape(count, -1, 2), ((0, 0), (0, 0), (0, 1)))
    if not device.has_quaternions:
        return points.reshape(count, -1, 3) if device.can_turn and device.dimensions > 2 else None
    if device.first_quaternion:
        return points.reshape(count, -1, 7)[..., :3]
    x, y, z, w = points.reshape(count, -1, 4).T
    return np.array([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)]).T
