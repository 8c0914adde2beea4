"""Held poses, told apart by the distances between joints, which no turn of the hand changes."""

from collections.abc import Mapping, Sequence

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.compiled import kernel

STILL = 0.25  # of a body's radius, within which it may waver
HELD_SHARE, HELD_SECONDS = 0.45, 0.7  # of an example, for it to be a pose
THRESHOLD = 0.02  # on the mean squared difference between the distances, over the body's radius


@kernel
def wavered(point: Floats, anchor: Floats) -> bool:
    moved = radius = 0.0
    for axis in range(len(point)):
        moved += (point[axis] - anchor[axis]) ** 2
        radius += anchor[axis] ** 2 if axis >= 3 else 0.0
    return moved > STILL**2 * radius


@kernel
def longest_hold(points: Floats) -> tuple[int, int]:
    """The start and stop of the longest stretch in which a body stays still."""
    best_start, best_stop, start = 0, 1, 0
    for i in range(len(points)):
        if wavered(points[i], points[start]):
            start = i
        if i + 1 - start > best_stop - best_start:
            best_start, best_stop = start, i + 1
    return best_start, best_stop


def held_posture(points: Floats) -> tuple[Floats, slice]:
    hold = slice(*longest_hold(points))
    return np.median(points[hold], axis=0), hold


class Poses:
    """`held` maps templates to their postures. `others` are postures that are no pose."""

    def __init__(self, held: Mapping[int, Floats], others: Sequence[Floats]) -> None:
        postures = np.array([*held.values(), *others])
        self._pairs = np.triu_indices(postures.shape[1] // 3 - 1, 1)
        distances = self._distances(postures)
        # The steadiest distances are bones, and give the body's size in any pose.
        unsteadiness = distances.std(axis=0) / (distances.mean(axis=0) + 1e-300)
        self._bones = unsteadiness <= np.quantile(unsteadiness, 0.2)
        self._unit = distances[:, self._bones].mean() / (distances.mean() + 1e-300)
        self.templates = np.array(list(held))
        self._shapes = self._shapes_of(postures)
        # An example may well start in the pose of another, so only what is unlike them all counts.
        apart = [self._apart(shape)[: len(held)].min() > THRESHOLD / 2 for shape in self._shapes]
        self._shapes = self._shapes[np.array(apart) | (np.arange(len(apart)) < len(held))]

    def scores(self, posture: Floats) -> Floats:
        """For each of `templates`. One that is further than a posture that is no pose fails."""
        scores = self._apart(self._shapes_of(posture[None])[0])
        poses, others = np.split(scores, [len(self.templates)])
        return np.asarray(np.maximum(poses, THRESHOLD * poses / others.min(initial=np.inf)))

    def _apart(self, shape: Floats) -> Floats:
        return np.asarray(((self._shapes - shape) ** 2).mean(axis=1))

    def _distances(self, postures: Floats) -> Floats:
        joints = postures[:, 3:].reshape(len(postures), -1, 3)
        return np.asarray(
            np.linalg.norm(joints[:, self._pairs[0]] - joints[:, self._pairs[1]], axis=-1)
        )

    def _shapes_of(self, postures: Floats) -> Floats:
        distances = self._distances(postures)
        return np.asarray(
            distances
            * self._unit
            / (distances[:, self._bones].mean(axis=1, keepdims=True) + 1e-300)
        )
