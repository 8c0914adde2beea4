"""Works out from a pack's examples how its samples become points."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.space import FORWARD, PLACE, UP, Space
from tdg_runtime.core.geometry.vectors import copy
from tdg_runtime.core.machine import Cube, Matrix, Owner, Vector, new
from tdg_runtime.core.training.bodies import find_the_front, plan_joints

MOST_STUDIED = 48  # examples that are sampled from the pack, which bounds the time taken
FRAMES = 12  # frames that are sampled from each
# Weight of a controller's rotation: its unit axes are scaled to this share of its position's
# typical spread. Higher makes the way it is held matter more.
ROTATION_WEIGHT = 0.5


class SpaceLearner:
    """Call `clip` for each of `count` examples, then `plan`, `place` for each clip, and `weigh`."""

    count: int
    stride: int
    """One example in every `stride` is studied."""
    _space: Space
    _clips: Cube
    _variances: Vector
    """For each axis, the mean over the clips."""
    _starts: Matrix
    """Each clip's first point."""
    _placed: Matrix

    def __init__(self, owner: Owner, space: Space, examples: int) -> None:
        self._space, self.stride = space, (examples + MOST_STUDIED - 1) // MOST_STUDIED
        self.count = (examples + self.stride - 1) // self.stride
        self._clips = new(self, Cube, self.count, FRAMES, space.device.dimensions)

    def clip(self, index: int, samples: Matrix) -> None:
        for frame in range(FRAMES):
            copy(samples[frame * (len(samples) - 1) // (FRAMES - 1)], self._clips[index][frame])

    def plan(self) -> None:
        space, device = self._space, self._space.device
        if device.has_joints:
            plan_joints(self, space, self._clips)
        elif not device.has_quaternions:
            _add_hands(space, PLACE, 0, space.width)
        else:
            if device.first_quaternion:
                _add_hands(space, PLACE, 0, device.quaternion_stride)
            _add_hands(space, UP, device.first_quaternion, device.quaternion_stride)
            _add_hands(space, FORWARD, device.first_quaternion, device.quaternion_stride)
        self._variances, self._placed = (
            new(self, Vector, space.axes),
            new(self, Matrix, FRAMES, space.axes),
        )
        self._starts = new(self, Matrix, self.count, space.axes)

    def place(self, index: int) -> None:
        placed = self._placed
        for frame in range(FRAMES):
            self._space.place(self._clips[index][frame], False, placed[frame])
        copy(placed[0], self._starts[index])
        for axis in range(len(self._variances)):
            mean = 0.0
            for frame in range(FRAMES):
                mean += placed[frame][axis] / FRAMES
            for frame in range(FRAMES):
                self._variances[axis] += (placed[frame][axis] - mean) ** 2 / (FRAMES * self.count)

    def weigh(self) -> None:
        space, device = self._space, self._space.device
        widest = of_places = 0.0
        places = 0
        for v in range(space.vectors):
            widest = max(widest, self._spread(v))
            if space.kinds[v] == PLACE:
                places, of_places = places + 1, of_places + self._spread(v)
        if device.has_joints:
            space.gains[0] = device.travel * math.sqrt(space.vectors - 1)
            if device.upright and space.given_width == 3:
                find_the_front(self, space, self._starts, self._variances)
        for v in range(space.vectors):
            if device.kind == tdg.DEVICE_INERTIAL:
                # Accelerometers and gyroscopes have different units.
                space.gains[v] = widest / max(self._spread(v), 1e-4 * widest)
            elif places and space.kinds[v] != PLACE:
                space.gains[v] = ROTATION_WEIGHT * of_places / places

    def _spread(self, vector: int) -> float:
        variance = 0.0
        for axis in range(vector * self._space.width, (vector + 1) * self._space.width):
            variance += self._variances[axis]
        return math.sqrt(variance) + 1e-12


def _add_hands(space: Space, kind: int, first: int, stride: int) -> None:
    """Add a vector at every `stride` coordinates. For a mirrored player, two controllers swap."""
    device = space.device
    handheld = device.kind == tdg.DEVICE_CONTROLLER or device.kind == tdg.DEVICE_ROTATION
    pair = handheld and device.dimensions == 2 * stride
    for origin in range(first, device.dimensions, stride):
        space.add_vector(kind, origin, (origin + stride) % (2 * stride) if pair else origin)
