"""Notices when a body comes to hold a pose."""

import math

from tdg_runtime.core.geometry.vectors import copy
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.matching.poses import Poses, wavered
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate

# Seconds for which a pose must be held. Lower reports poses that the hand only passes through.
HOLD = 0.6
# A pose can be reported again once its score has risen past this many times its threshold. Lower
# repeats a pose when the hand wavers.
RELEASE = 2.0
NO_POSE = -1


class Holds:
    since: float = math.inf
    due: float = math.inf
    _held: int = NO_POSE
    """The gesture that was last announced, until it is left."""
    _vocabulary: Vocabulary
    _anchor: Vector

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._anchor = vocabulary, new(self, Vector, vocabulary.space.axes)

    def follow(self, point: Vector, t: float) -> None:
        poses = self._vocabulary.poses
        if poses is not None and (self.since == math.inf or wavered(point, self._anchor)):
            copy(point, self._anchor)
            self.since, self.due = t, t + HOLD
            if self._held != NO_POSE and not self._still_held(poses, point):
                self._held = NO_POSE

    def decide(self, point: Vector) -> Candidate:
        """The pose that has just been made, if any."""
        vocabulary, poses, best, self.due = (
            self._vocabulary,
            self._vocabulary.poses,
            NO_CANDIDATE,
            math.inf,
        )
        if poses is None:
            return best
        poses.score_all(point)
        for pose in range(poses.count):
            template = poses.templates[pose]
            score = poses.scores[pose] * vocabulary.score_factor(template)
            ratio = score / vocabulary.stream_threshold(template)
            if (
                vocabulary.enabled(template)
                and ratio <= 1
                and (best.template < 0 or ratio < best.ratio)
            ):
                best = Candidate(template, 0.0, 0.0, score, ratio, 0.0)
        if best.template < 0 or vocabulary.templates[best.template].gesture == self._held:
            return NO_CANDIDATE
        self._held = vocabulary.templates[best.template].gesture
        return best

    def interrupt(self) -> None:
        self.since, self.due, self._held = math.inf, math.inf, NO_POSE

    def _still_held(self, poses: Poses, point: Vector) -> bool:
        poses.score_all(point)
        for pose in range(poses.count):
            template = poses.templates[pose]
            near = poses.scores[pose] < RELEASE * self._vocabulary.stream_threshold(template)
            if near and self._vocabulary.templates[template].gesture == self._held:
                return True
        return False
