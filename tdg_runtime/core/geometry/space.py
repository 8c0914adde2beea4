"""From a device's samples to points that can be compared, whoever plays and wherever they stand.

A point is several vectors side by side. Each is a position, a joint, or one axis of a rotation.
"""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import FEWEST_LANDMARKS, Device
from tdg_runtime.core.geometry.frames import turn_place, turn_quaternion
from tdg_runtime.core.geometry.path import Path, least_squared_step
from tdg_runtime.core.geometry.vectors import TINY, copy, distance, dot, squared_distance, usable
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new, require, width

# Kinds of vector. A rotation is stored as its up and forward axes, which are the same for q and -q.
PLACE, CENTRE, JOINT, UP, FORWARD = range(5)


class Player(NamedTuple):
    heading: float
    """Radians by which the player has turned from the front."""
    mirrored: bool


def as_recorded(player: Player) -> bool:
    return player.heading == 0 and not player.mirrored


def undoing_turn(player: Player) -> float:
    """The angle that turns a player's points, once mirrored, back to the front."""
    return player.heading if player.mirrored else -player.heading


def player_of(device: Device, degrees: float, mirrored: bool) -> Player:
    require(math.isfinite(degrees), tdg.ERROR_ARGUMENT)
    require(device.can_turn or (degrees == 0 and not mirrored), tdg.ERROR_CANNOT_TURN)
    return Player(math.radians(degrees), mirrored)


class Space:
    """How one pack's samples become points. `training/spaces.py` fills it in from the examples."""

    device: Device
    plain: bool
    """Whether samples can be used as points unchanged, if the player is not turned or mirrored."""
    width: int
    """Coordinates in each vector."""
    given_width: int
    """Coordinates of each vector in a raw sample. It is less than `width` for 2D joints."""
    flat: bool = False
    """Whether its joints have no depth, as in a picture."""
    vectors: int = 0
    kinds: Ints
    origins: Ints
    """For each vector, where in a sample it begins."""
    mirror_origins: Ints
    """The same for a mirrored player, whose left and right change places."""
    gains: Vector
    """For each vector, the factor that it is scaled by."""
    turn_from: int
    turn_towards: int
    """A positive turn takes axis `turn_from` towards axis `turn_towards`."""
    front: Vector
    """For a skeleton, the horizontal coordinates of a posture that faces ahead. Otherwise empty."""
    side: Vector
    """The same after a quarter turn."""
    size: float = 0.0
    """The radius of a body."""

    def __init__(self, owner: Owner, device: Device) -> None:
        dimensions, most = device.dimensions, device.dimensions + 1
        self.device = device
        self.plain = not (
            device.has_joints or device.has_quaternions or device.kind == tdg.DEVICE_INERTIAL
        )
        in_threes = dimensions % 3 == 0 or device.has_quaternions or device.has_joints
        self.width = self.given_width = 3 if in_threes else dimensions
        self.kinds, self.gains = new(self, Ints, most), new(self, Vector, most)
        self.origins, self.mirror_origins = new(self, Ints, most), new(self, Ints, most)
        self.turn_from, self.turn_towards = (0, 1) if dimensions == 2 else (2, 0)
        self.front = self.side = new(self, Vector, 0)

    @property
    def axes(self) -> int:
        return self.width * self.vectors

    def add_vector(self, kind: int, origin: int, mirror_origin: int) -> None:
        v = self.vectors
        self.kinds[v], self.origins[v], self.mirror_origins[v] = kind, origin, mirror_origin
        self.gains[v], self.vectors = 1.0, v + 1

    def place(self, sample: Vector, mirrored: bool, point: Vector) -> None:
        """Set `point` from `sample`, without turning it."""
        origins, flip = (self.mirror_origins, -1.0) if mirrored else (self.origins, 1.0)
        if self.kinds[0] == CENTRE:
            self._place_joints(sample, origins, flip, point)
            return
        for v in range(self.vectors):
            at, first = origins[v], self.width * v
            if self.kinds[v] == PLACE:
                for axis in range(self.width):
                    point[first + axis] = sample[at + axis] * self.gains[v]
            else:
                x, y, z, w = sample[at], sample[at + 1], sample[at + 2], sample[at + 3]
                gain = self.gains[v] / max(x * x + y * y + z * z + w * w, TINY)
                if self.kinds[v] == UP:
                    axes = 2 * (x * y - z * w), w * w - x * x + y * y - z * z, 2 * (y * z + x * w)
                else:
                    axes = 2 * (x * z + y * w), 2 * (y * z - x * w), w * w - x * x - y * y + z * z
                point[first], point[first + 1] = axes[0] * gain, axes[1] * gain
                point[first + 2] = axes[2] * gain
            point[first] *= flip

    def place_all(self, samples: Matrix, player: Player, points: Matrix) -> None:
        for i in range(len(samples)):
            self.place(samples[i], player.mirrored, points[i])
        self.turn(points[: len(samples)], undoing_turn(player))

    def trace(self, samples: Matrix, player: Player, path: Path) -> int:
        """Make `path` that of `samples`. Returns how many of them were unusable."""
        path.reserve(len(samples))
        if self.plain and as_recorded(player):
            return path.trace(samples, self.device.jitter)
        if not self.device.has_joints:
            self.place_all(samples, player, path.points)
            return path.trace(path.points[: len(samples)], self.device.jitter)
        # Drop frames that barely move before converting them, which skips most of a body's frames.
        least = least_squared_step(samples, self.device.jitter)
        kept = previous = skipped = 0
        for i in range(len(samples)):
            step = squared_distance(samples[i], samples[previous]) if kept else math.inf
            if not step < tdg.LARGEST * tdg.LARGEST and not usable(samples[i]):
                skipped += 1
            elif step > least:
                self.place(samples[i], player.mirrored, path.points[kept])
                kept, previous = kept + 1, i
        self.turn(path.points[:kept], undoing_turn(player))
        return skipped if path.measure(kept) else skipped + path.trace(path.points[:kept])

    def heading_of(self, points: Matrix) -> float:
        """The heading in radians: the turn that takes `front` nearest to the mean of `points`."""
        along = across = 0.0
        for i in range(len(points)):
            along, across = along + dot(self.front, points[i]), across + dot(self.side, points[i])
        return math.atan2(across, along)

    def turn(self, points: Matrix, angle: float) -> None:
        if angle == 0:
            return
        a, b, cos, sin = self.turn_from, self.turn_towards, math.cos(angle), math.sin(angle)
        for i in range(len(points)):
            point = points[i]
            for first in range(0, width(points), 3):
                u, v = point[first + a], point[first + b]
                point[first + a], point[first + b] = u * cos - v * sin, u * sin + v * cos

    def restore(self, sample: Vector, player: Player, out: Vector) -> None:
        """Set `out` to `sample` with the player's turn and mirroring undone."""
        copy(sample, out)
        if as_recorded(player):
            return
        angle, side = undoing_turn(player), -1.0 if player.mirrored else 1.0
        a, b = self.turn_from, self.turn_towards
        for v in range(self.vectors):
            own = self.origins[v]
            at = self.mirror_origins[v] if player.mirrored else own
            if self.kinds[v] == PLACE or self.kinds[v] == JOINT:
                copy(sample[at : at + self.given_width], out[own : own + self.given_width])
                out[own] *= side
                turn_place(out[own : own + self.given_width], a, b, angle)
            elif self.kinds[v] == UP:
                copy(sample[at : at + 4], out[own : own + 4])
                out[own + 1], out[own + 2] = out[own + 1] * side, out[own + 2] * side
                turn_quaternion(out[own : own + 4], angle)

    def _place_joints(self, sample: Vector, origins: Ints, flip: float, point: Vector) -> None:
        """The first vector is the joints' centre, and the rest are the joints about it."""
        x = y = z = 0.0
        deep = self.given_width == 3
        for v in range(1, self.vectors):
            at = origins[v]
            x, y, z = x + sample[at], y + sample[at + 1], z + (sample[at + 2] if deep else 0.0)
        share, gain = 1 / (self.vectors - 1), self.gains[0]
        x, y, z = x * share, y * share, z * share
        point[0], point[1], point[2] = x * gain * flip, y * gain, z * gain
        for v in range(1, self.vectors):
            at = origins[v]
            u, w, t = sample[at] - x, sample[at + 1] - y, sample[at + 2] - z if deep else 0.0
            point[3 * v], point[3 * v + 1], point[3 * v + 2] = u * flip, w, t


def joint_width(sample: Vector) -> int:
    """Guess whether a sample's joints have 2 coordinates or 3.

    Where both fit, as with 42 coordinates, pick the one that puts consecutive joints closer together.
    """
    if len(sample) % 6 or len(sample) < 2 * FEWEST_LANDMARKS:
        return 2 if len(sample) % 3 else 3
    in_twos = in_threes = 0.0
    for i in range(3, len(sample)):
        in_twos += abs(sample[i] - sample[i - 2])
        in_threes += abs(sample[i] - sample[i - 3])
    return 2 if in_twos < in_threes else 3


def joint_distance(point: Vector, a: int, b: int) -> float:
    """The distance between two joints. A point's first vector is their centre, so it is skipped."""
    return distance(point[3 * a + 3 : 3 * a + 6], point[3 * b + 3 : 3 * b + 6])


def sample_distance(device: Device, a: Vector, b: Vector) -> float:
    """The distance between two raw samples. A quaternion's flip from q to -q is no movement."""
    if not device.has_quaternions:
        return distance(a, b)
    squared = 0.0
    for first in range(device.first_quaternion, device.dimensions, device.quaternion_stride):
        place = first - device.first_quaternion
        squared += squared_distance(a[place:first], b[place:first])
        sign = math.copysign(1.0, dot(a[first : first + 4], b[first : first + 4]))
        for i in range(first, first + 4):
            squared += (a[i] - sign * b[i]) ** 2
    return math.sqrt(squared)
