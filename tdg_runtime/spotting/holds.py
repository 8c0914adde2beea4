"""Notices when a body comes to hold a pose."""

import math

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.lanes import FAR
from tdg_runtime.matching.poses import Poses, wavered
from tdg_runtime.matching.vocabulary import Vocabulary

HOLD = 0.6  # seconds
RELEASE = 2.0  # times the threshold, past which a pose has been left and may be made again


class Holds:
    def __init__(self, vocabulary: Vocabulary, poses: Poses) -> None:
        self._vocabulary, self._poses = vocabulary, poses
        self._anchor = np.zeros(vocabulary.space.axes)
        self._limits = np.array(vocabulary.thresholds)[poses.templates]
        self.since = self.due = math.inf
        self.held: str | None = None

    def follow(self, point: Floats, t: float) -> None:
        if self.since == math.inf or wavered(point, self._anchor):
            self._anchor[:], self.since, self.due = point, t, t + HOLD
            if self.held in self._vocabulary.gestures:
                own = np.isin(self._poses.templates, self._vocabulary.gestures[self.held])
                if not (self._poses.scores(point) < RELEASE * self._limits)[own].any():
                    self.held = None

    def decide(self, point: Floats) -> tuple[int, float, float] | None:
        """The template, score and ratio of a pose that has just been made."""
        self.due, templates = math.inf, self._poses.templates
        scores, handicaps = self._poses.scores(point), self._vocabulary.handicaps[templates]
        ratios = np.where(handicaps < FAR, scores * handicaps / self._limits, np.inf)
        best = int(ratios.argmin())
        name = self._vocabulary.names[templates[best]]
        if ratios[best] > 1 or name == self.held:
            return None
        self.held = name
        return int(templates[best]), float(scores[best]), float(ratios[best])

    def interrupt(self) -> None:
        self.since = self.due = math.inf
        self.held = None
