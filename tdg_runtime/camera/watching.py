"""From frames to a hand and its gestures (Chang et al. 2022, algorithm 2)."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import cv2
import numpy as np

from tdg_runtime.camera.clips import NOTHING, STORED_SIZE
from tdg_runtime.camera.images import Image, in_colour, shrunk
from tdg_runtime.camera.models import Classifier, Detector
from tdg_runtime.session.events import Gesture

State = Literal["passive", "detect", "active"]
HAND = "hand"  # the source of what a camera sees
REACH = 3.5  # hands across the view that the classifier gets
LEAD = 0.15  # of a clip's time, kept from before the hand moved
LOST = 0.35  # seconds without a hand, after which it has gone
SHORTEST = 0.4  # of a clip's time, for a window whose hand has gone
CHANGE, MOVING = 24, 0.04  # grey levels, and the share of the hand's box that must change by them
LIKELY = 0.5
SHORTEST_PATH = 0.15  # of the view's width; a box wobbles by less


@dataclass(frozen=True)
class Sighting:
    """What one frame showed. Places are from 0 to 1 across and down, as in a mirror."""

    time: float
    state: State
    box: tuple[float, float, float, float] | None
    """The hand's left, top, right and bottom."""
    gesture: Gesture | None
    frame: Image = field(repr=False)
    """As the camera gave it, but at most 320 pixels across."""

    @property
    def hand(self) -> tuple[float, float] | None:
        return self.box and ((self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2)

    @property
    def point(self) -> list[float] | None:
        """The hand in widths of the view, so that a circle stays round."""
        hand, (height, width) = self.hand, self.frame.shape[:2]
        return [hand[0], hand[1] * height / width] if hand else None


def centred_on(box: np.ndarray, frames: Sequence[Image]) -> list[Image]:
    """One shift for all the frames, so that the hand's movement stays."""
    side = max(round(min(REACH * max(box[2:4] - box[:2]), *frames[0].shape[:2])), 2)
    left, top = np.round((box[:2] + box[2:4]) / 2 - side / 2)
    return [
        cv2.warpAffine(frame, np.array([[1, 0, -left], [0, 1, -top]]), (side, side))
        for frame in frames
    ]


def centred(detector: Detector, frames: Sequence[Image]) -> Sequence[Image]:
    """A training clip as a `Watcher` would have given it. One that shows no hand stays as it is."""
    for frame in frames[: len(frames) // 2 + 1]:
        if len(found := detector.find(in_colour(frame))):
            return centred_on(found[0], frames)
    return frames


class Watcher:
    """Passive with no hand in view, detecting while there is one, and active as it classifies.

    A window opens when the hand appears or starts to move, and is classified once.
    """

    def __init__(self, detector: Detector, classifier: Classifier | None = None) -> None:
        self.detector, self.classifier = detector, classifier
        """Either may be replaced at any time, from any thread."""
        self._window: deque[tuple[float, Image, np.ndarray]] = deque()
        self._recent: deque[tuple[float, Image]] = deque()
        self._box: np.ndarray | None = None
        self._seen = self._moved = self._stirred = -np.inf
        self._open = self._spent = False

    def see(self, t: float, frame: Image) -> Sighting:
        frame, classifier = shrunk(frame, STORED_SIZE), self.classifier
        box, gesture, active = self._follow(t, frame), None, False
        if classifier and self._box is not None:
            active = self._collect(t, frame, self._box, classifier.card.seconds)
            gesture = self._classify(classifier) if active else None
        if t - self._seen > LOST:
            self._box, self._open, self._spent = None, False, False
            self._window.clear()
        state: State = "active" if active else "passive" if self._box is None else "detect"
        return Sighting(t, state, None if box is None else _mirrored(box, frame), gesture, frame)

    def _follow(self, t: float, frame: Image) -> np.ndarray | None:
        """Of several hands, the one nearest to the last, so that it does not jump between two."""
        found = self.detector.find(frame)
        if not len(found):
            return None
        nearest = 0 if self._box is None else abs(found[:, :4] - self._box).sum(axis=1).argmin()
        self._box, self._seen = found[nearest, :4], t
        return self._box

    def _collect(self, t: float, frame: Image, box: np.ndarray, seconds: float) -> bool:
        """True when the window is ready."""
        if self._moving(t, frame, box):
            self._stirred, self._moved = t if t - self._moved > LOST else self._stirred, t
        if self._spent:  # the hand's way back is no new gesture
            self._spent = t - self._moved < LOST
            return False
        self._window.append((t, frame, box))
        self._open |= self._moved == t
        while not self._open and t - self._window[0][0] > LEAD * seconds:
            self._window.popleft()
        lasted, gone = t - self._window[0][0], t - self._seen > LOST
        if gone:
            while self._window and self._window[-1][0] > self._seen + LOST / 3:
                self._window.pop()
        return self._open and (lasted - LOST >= SHORTEST * seconds if gone else lasted >= seconds)

    def _moving(self, t: float, frame: Image, box: np.ndarray) -> bool:
        grey = cv2.blur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (3, 3))
        if self._recent and (
            self._recent[-1][1].shape != grey.shape or t - self._recent[-1][0] > LOST
        ):
            self._recent.clear()
        self._recent.append((t, grey))
        while len(self._recent) > 2 and t - self._recent[1][0] >= LOST / 2:
            self._recent.popleft()
        left, top, right, bottom = box.clip(0).astype(int)
        changes = cv2.absdiff(grey, self._recent[0][1])[top : bottom + 1, left : right + 1]
        return bool(changes.size and np.mean(changes > CHANGE) > MOVING)

    def _classify(self, classifier: Classifier) -> Gesture | None:
        window, self._window = self._window, deque()
        times, frames, boxes = zip(*window, strict=True)
        name, chance = classifier.classify(
            centred_on(boxes[0], frames) if classifier.card.centred else frames
        )
        self._open, self._spent = False, chance >= LIKELY and name.casefold() not in NOTHING
        if not self._spent:
            # It may have been the hand coming into view, and then the beginning of a gesture.
            if (start := self._stirred - LEAD * classifier.card.seconds) > times[0] + LOST / 2:
                self._window, self._open = deque(each for each in window if each[0] >= start), True
            return None
        corners = np.array([_mirrored(box, frames[0]) for box in boxes])
        return Gesture(
            name, chance, np.array(times), (corners[:, :2] + corners[:, 2:]) / 2, HAND, 1 - chance
        )


def _mirrored(box: np.ndarray, frame: Image) -> tuple[float, float, float, float]:
    left, top, right, bottom = (box / np.tile(frame.shape[1::-1], 2)).tolist()
    return 1 - right, top, 1 - left, bottom
