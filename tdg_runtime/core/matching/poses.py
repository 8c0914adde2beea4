"""Held poses, told apart by the distances between joints, which no turn of the hand changes."""

import math

from tdg_runtime.core.geometry.space import joint_distance
from tdg_runtime.core.geometry.vectors import TINY, dot, quantile, squared_distance
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new, release, width
from tdg_runtime.core.matching.thresholds import Thresholds

# A body is still while it stays within this share of its radius. Lower lets tracking noise break a
# hold; higher takes slow movement for one.
STILL = 0.25
# An example is a pose if it keeps still for over this share of its samples and this many seconds.
# Lower values take gestures with a pause for poses.
HELD_SHARE, HELD_SECONDS = 0.45, 0.7
OUTWARDS = 0.2  # weight of the bones' directions, where the distances between joints have 1
# A bone counts as at least this share of the typical distance between joints, since the direction
# of a shorter one is noise.
SHORTEST_BONE = 0.03
# The worst accepted scores for a pose with one example, chosen on half of `hand` and of `poses`.
THRESHOLD = 0.075  # for 3D joints
FLAT_THRESHOLD = 0.28  # for 2D joints, whose distances change as the hand turns
# More examples each accept less: the threshold is multiplied by min(examples, MANY) ** MANY_POWER.
MANY, MANY_POWER = 16, -0.3
# Share of the threshold that applies in streams, where a hand also rests without meaning a pose.
IN_STREAMS = 0.6
# A posture that scores under this against a known non-pose has its pose scores inflated. Higher
# gives fewer false poses at rest, but misses poses that look like a resting hand.
RIVAL = 0.025


def wavered(point: Vector, anchor: Vector) -> bool:
    return squared_distance(point, anchor) > STILL**2 * dot(anchor[3:], anchor[3:])


def longest_hold(points: Matrix) -> tuple[int, int]:
    """The start and stop of the longest stretch in which a body stays still."""
    best_start, best_stop, start = 0, 1, 0
    for i in range(len(points)):
        if wavered(points[i], points[start]):
            start = i
        if i + 1 - start > best_stop - best_start:
            best_start, best_stop = start, i + 1
    return best_start, best_stop


def median_posture(owner: Owner, points: Matrix, posture: Vector) -> None:
    column = new(owner, Vector, len(points))
    for axis in range(width(points)):
        for i in range(len(points)):
            column[i] = points[i][axis]
        posture[axis] = quantile(column, 0.5)
    release(column)


class Poses:
    """`add` all the poses first, and then the non-poses: postures that should not be recognised."""

    count: int = 0
    """The number of poses, without the non-poses."""
    templates: Ints
    """For each pose, its example's first template."""
    scores: Vector
    _shapes: Matrix
    _kept: int = 0
    _shape: Vector

    def __init__(self, owner: Owner, capacity: int, axes: int) -> None:
        joints = axes // 3 - 1
        features = joints * (joints - 1) // 2 + joints - 1
        self.templates, self.scores = new(self, Ints, capacity), new(self, Vector, capacity)
        self._shapes, self._shape = (
            new(self, Matrix, capacity, features),
            new(self, Vector, features),
        )

    def add(self, posture: Vector, template: int) -> None:
        """`template` is -1 for a posture that is no pose."""
        shape = self._shapes[self._kept]
        _describe(posture, shape)
        if template >= 0:
            self.templates[self.count], self.count = template, self.count + 1
        # A non-pose is dropped if it is close to a pose, since a moving example may start in one.
        self._kept += template >= 0 or self._nearest(shape, 0, self.count) > RIVAL / 2

    def score_all(self, posture: Vector) -> None:
        """Fill in `scores`. They are inflated if the posture is also close to a non-pose."""
        shape = self._shape
        _describe(posture, shape)
        rival = max(self._nearest(shape, self.count, self._kept), TINY)
        for pose in range(self.count):
            self.scores[pose] = squared_distance(shape, self._shapes[pose]) * max(
                1.0, RIVAL / rival
            )

    def _nearest(self, shape: Vector, first: int, stop: int) -> float:
        nearest = math.inf
        for other in range(first, stop):
            nearest = min(nearest, squared_distance(shape, self._shapes[other]))
        return nearest


def pose_thresholds(flat: bool, examples: int, scale: float) -> Thresholds:
    """The thresholds of a pose that has this many examples."""
    shown = (
        (FLAT_THRESHOLD if flat else THRESHOLD) * math.pow(min(examples, MANY), MANY_POWER) * scale
    )
    return Thresholds(shown, shown, shown * IN_STREAMS)


def _describe(posture: Vector, shape: Vector) -> None:
    """The distances between joints, as a unit vector, and then how far each bone points outwards.

    The second part tells a straight finger from a bent one even when a picture foreshortens it.
    """
    joints, pairs = len(posture) // 3 - 1, 0
    for a in range(joints):
        for b in range(a + 1, joints):
            shape[pairs], pairs = joint_distance(posture, a, b), pairs + 1
    size = math.sqrt(dot(shape[:pairs], shape[:pairs])) + TINY
    shortest, weight = SHORTEST_BONE * size / math.sqrt(pairs), math.sqrt(OUTWARDS / (joints - 1))
    for joint in range(1, joints):
        # How much further this joint is from joint 0 than the joint before it.
        gain = shape[joint - 1] - (shape[joint - 2] if joint > 1 else 0.0)
        shape[pairs + joint - 1] = (
            weight * gain / max(joint_distance(posture, joint - 1, joint), shortest)
        )
    for pair in range(pairs):
        shape[pair] /= size
