"""Cuts a movement into steps of one length, so that its pace and its rests make no difference."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.space import Space, joint_distance
from tdg_runtime.core.geometry.vectors import TINY, copy, distance
from tdg_runtime.core.machine import Ints, Owner, Singles, Vector, new

SIZE_MEMORY = 1.0  # seconds over which a body's size is averaged, since trackers stretch bones
SAME_INSTANT = 1 / 120  # seconds that a sample counts for if it shares its time with the last
MOST_STEPS = 24  # steps that one sample may make; a longer move is a tracking jump
# The weights below were chosen on half of `boxing` and of `hand`. A joint's movement about the
# centre has weight 1. `StepSpace.spans` says what a span is.
BODY_TRAVEL, HAND_TRAVEL = 0.3, 0.6  # for the movement of the joints' centre
SPAN = 1.5  # for a change in one of a hand's spans
JOINT_POSTURE = 0.85  # for the joints' positions, in the posture cost
SPAN_POSTURE = 2.9  # for the spans' lengths, in the posture cost


class StepSpace:
    """How one pack's movements are measured. `training/steps.py` fills it in."""

    space: Space
    stride: float = 0.0
    """The length of a step."""
    joints: int
    spans: int
    """How many spans there are: one per joint for a hand, otherwise 0.

    A span is the distance from a joint to the one a third of the list further on. Spans show how
    the fingers move whichever way the wrist is turned.
    """
    bones: Ints
    """For each joint, the one that it is joined to."""
    radius_per_bone: float = 1.0
    """A body's usual radius over its total bone length, which gives a size that posture does not change."""

    def __init__(self, owner: Owner, space: Space) -> None:
        self.space, self.joints = space, space.vectors - 1 if space.device.has_joints else 0
        self.spans = self.joints if space.device.kind == tdg.DEVICE_HAND else 0
        self.bones = new(self, Ints, self.joints)

    @property
    def axes(self) -> int:
        """The number of coordinates in a step's direction."""
        return self.space.axes + self.spans

    @property
    def posture_axes(self) -> int:
        return 3 * self.joints + self.spans

    def bone_length(self, point: Vector) -> float:
        total = 0.0
        for joint in range(self.joints):
            total += joint_distance(point, joint, self.bones[joint])
        return total


class StepCutter:
    """Call `follow` for each point, and then `step` for as long as it is `behind`."""

    direction: Singles
    """The direction of the last step, as a unit vector."""
    posture: Singles
    """The joints and spans after the last step. It is empty for a device with no joints."""
    target: Vector
    """The latest point, smoothed and in units of the body's size. Steps move towards it."""
    _step_space: StepSpace
    _here: Vector
    _gap: float = 0.0
    _measured: Vector
    _centre: Vector
    _size: float = 0.0

    def __init__(self, owner: Owner, step_space: StepSpace) -> None:
        self._step_space, self._centre = step_space, new(self, Vector, 3)
        self.direction, self.posture = (
            new(self, Singles, step_space.axes),
            new(self, Singles, step_space.posture_axes),
        )
        self.target, self._here = (
            new(self, Vector, step_space.axes),
            new(self, Vector, step_space.axes),
        )
        self._measured = new(self, Vector, step_space.axes)

    @property
    def behind(self) -> bool:
        return self._gap >= self._step_space.stride

    def follow(self, point: Vector, duration: float, fresh: bool) -> bool:
        """Take a point of the step space. `fresh` means that it begins a new path. False at a jump."""
        target, measured = self.target, self._measured
        duration = duration if duration > 0 else SAME_INSTANT
        if self._step_space.joints:
            self._measure_body(point, duration, fresh)
        else:
            copy(point, measured)
        if fresh:
            copy(measured, target)
        share = 1 - math.exp(-duration / self._step_space.space.device.lag)
        for axis in range(len(target)):
            target[axis] += share * (measured[axis] - target[axis])
        self._gap = distance(target, self._here)
        if not fresh and self._gap < MOST_STEPS * self._step_space.stride:
            return True
        copy(target, self._here)
        self._gap = 0.0
        return fresh

    def step(self) -> None:
        step_space, here, to_unit = self._step_space, self._here, 1 / self._gap
        for axis in range(len(here)):
            self.direction[axis] = unit = (self.target[axis] - here[axis]) * to_unit
            here[axis] += unit * step_space.stride
        self._gap -= step_space.stride
        for axis in range(3 * step_space.joints):
            self.posture[axis] = here[3 + axis] * JOINT_POSTURE
        for axis in range(3 * step_space.joints, len(self.posture)):
            self.posture[axis] = here[3 + axis] * (SPAN_POSTURE / SPAN)

    def _measure_body(self, point: Vector, duration: float, fresh: bool) -> None:
        step_space, out = self._step_space, self._measured
        size = step_space.bone_length(point) * step_space.radius_per_bone
        self._size = size if fresh else self._size
        self._size += (size - self._size) * min(duration / SIZE_MEMORY, 1.0)
        to_size = 1 / max(self._size, math.sqrt(TINY))
        travel = (
            (HAND_TRAVEL if step_space.spans else BODY_TRAVEL) * to_size / step_space.space.gains[0]
        )
        # Add up scaled moves, since scaling the position would make it jump when the size changes.
        for axis in range(3):
            out[axis] = 0.0 if fresh else out[axis] + (point[axis] - self._centre[axis]) * travel
            self._centre[axis] = point[axis]
        to_mean = to_size / math.sqrt(step_space.joints)
        for axis in range(3, len(point)):
            out[axis] = point[axis] * to_mean
        for joint in range(step_space.spans):
            across = (joint + (step_space.joints + 1) // 3) % step_space.joints
            out[len(point) + joint] = joint_distance(point, joint, across) * SPAN * to_mean
