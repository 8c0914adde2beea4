"""Held poses, told apart by the distances between joints, which no turn of the hand changes."""

import math

from tdg_runtime.core.geometry.vectors import TINY, copy, dot, quantile, squared_distance
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new, release, width

STILL = 0.25  # of a body's radius, within which it may waver
HELD_SHARE, HELD_SECONDS = 0.45, 0.7  # of an example, for it to be a pose
THRESHOLD = 0.02  # on the mean squared difference between the distances, over the body's radius
BONE_SHARE = 0.2  # of the distances between joints, the steadiest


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
    """`add` each pose and then each posture that is none, `find_bones`, and `settle` each in turn."""

    count: int = 0
    """Of the poses."""
    added: int = 0
    templates: Ints
    """For each pose, its example's first template."""
    scores: Vector
    _shapes: Matrix
    _kept: int = 0
    _shape: Vector
    _sums: Vector
    _squares: Vector
    _bones: Vector
    """Weights that turn the distances into the body's size."""

    def __init__(self, owner: Owner, capacity: int, axes: int) -> None:
        joints = axes // 3 - 1
        pairs = joints * (joints - 1) // 2
        self.templates, self.scores = new(self, Ints, capacity), new(self, Vector, capacity)
        self._shapes, self._shape = new(self, Matrix, capacity, pairs), new(self, Vector, pairs)
        self._sums, self._squares = new(self, Vector, pairs), new(self, Vector, pairs)
        self._bones = new(self, Vector, pairs)

    def add(self, posture: Vector, template: int) -> None:
        """`template` is -1 for a posture that is no pose."""
        distances = self._shapes[self.added]
        _fill_distances(posture, distances)
        for pair in range(len(distances)):
            self._sums[pair] += distances[pair]
            self._squares[pair] += distances[pair] ** 2
        self.templates[self.added] = template
        self.added += 1
        self.count += template >= 0

    def find_bones(self) -> None:
        """The steadiest distances are bones, and give the body's size in any pose."""
        unsteadiness, pairs = self._squares, len(self._sums)
        for pair in range(pairs):
            mean = self._sums[pair] / self.added
            variance = max(self._squares[pair] / self.added - mean * mean, 0.0)
            unsteadiness[pair] = math.sqrt(variance) / (mean + TINY)
        copy(unsteadiness, self._shape)
        steady, of_bones, of_all = quantile(self._shape, BONE_SHARE), 0.0, 0.0
        for pair in range(pairs):
            of_bones += self._sums[pair] if unsteadiness[pair] <= steady else 0.0
            of_all += self._sums[pair] / pairs
        for pair in range(pairs):
            self._bones[pair] = of_all / (of_bones + TINY) if unsteadiness[pair] <= steady else 0.0

    def settle(self, index: int) -> None:
        shape = self._shapes[index]
        self._scale(shape)
        # An example may well start in the pose of another, so only what is unlike them all counts.
        if index < self.count or self._nearest(shape, 0, self.count) > THRESHOLD / 2:
            copy(shape, self._shapes[self._kept])
            self._kept += 1

    def score_all(self, posture: Vector) -> None:
        """Fill in `scores`. A pose that is further than a posture that is no pose fails."""
        shape = self._shape
        _fill_distances(posture, shape)
        self._scale(shape)
        rival = max(self._nearest(shape, self.count, self._kept), TINY)
        for pose in range(self.count):
            self.scores[pose] = self._nearest(shape, pose, pose + 1) * max(1.0, THRESHOLD / rival)

    def _scale(self, distances: Vector) -> None:
        size = dot(distances, self._bones) + TINY
        for pair in range(len(distances)):
            distances[pair] /= size

    def _nearest(self, shape: Vector, first: int, stop: int) -> float:
        nearest = math.inf
        for other in range(first, stop):
            nearest = min(nearest, squared_distance(shape, self._shapes[other]) / len(shape))
        return nearest


def _fill_distances(posture: Vector, distances: Vector) -> None:
    pair = 0
    for a in range(3, len(posture), 3):
        for b in range(a + 3, len(posture), 3):
            distances[pair] = math.sqrt(squared_distance(posture[a : a + 3], posture[b : b + 3]))
            pair += 1
