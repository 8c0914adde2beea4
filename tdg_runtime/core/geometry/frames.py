"""Samples as seen from a player's body, which may walk and turn while the hands make a gesture."""

import math

from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.vectors import copy
from tdg_runtime.core.machine import Vector

PLACE_AXES = 3


def place_axes(device: Device) -> int:
    """How many coordinates a body's place has."""
    return 2 if device.dimensions == 2 else PLACE_AXES


def into_frame(device: Device, sample: Vector, place: Vector, heading: float, out: Vector) -> None:
    """Set `out` to `sample` as seen from a body at `place` that has turned by `heading`.

    `heading` is in radians: from z towards x or, in a plane, from x towards y.
    """
    axes = place_axes(device)
    stride = device.quaternion_stride if device.has_quaternions else axes
    a, b = (0, 1) if axes == 2 else (2, 0)
    copy(sample, out)
    for first in range(0, len(sample) - axes + 1 if device.first_quaternion else 0, stride):
        for axis in range(axes):
            out[first + axis] -= place[axis]
        turn_place(out[first : first + axes], a, b, -heading)
    for first in range(device.first_quaternion, len(sample), stride):
        turn_quaternion(out[first : first + 4], -heading)


def turn_place(place: Vector, a: int, b: int, angle: float) -> None:
    """Rotate `place` in place by `angle` radians, from axis `a` towards axis `b`."""
    p, q, cos, sin = place[a], place[b], math.cos(angle), math.sin(angle)
    place[a], place[b] = p * cos - q * sin, p * sin + q * cos


def turn_quaternion(turn: Vector, angle: float) -> None:
    """Rotate the quaternion `turn` in place by `angle` radians about the y axis."""
    x, y, z, w, cos, sin = (
        turn[0],
        turn[1],
        turn[2],
        turn[3],
        math.cos(angle / 2),
        math.sin(angle / 2),
    )
    turn[0], turn[1] = cos * x + sin * z, cos * y + sin * w
    turn[2], turn[3] = cos * z - sin * x, cos * w - sin * y
