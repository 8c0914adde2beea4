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
HAND = "hand"  # the `source` of a camera's gestures
CROP_WIDTH = 3.5  # width of the crop that the classifier gets, in hand sizes
LEAD_IN = 0.15  # share of a clip's length that is kept from before the hand moved
# Seconds with no detection after which the hand has gone, or with no motion, has stopped.
LOST_AFTER = 0.35
SHORTEST_WINDOW = 0.4  # share of a clip's length needed to classify it, if the hand leaves early
# The hand is moving if over a share MOVING of its box changes by CHANGE grey levels.
CHANGE, MOVING = 24, 0.04
LEAST_PROBABILITY = 0.5  # the least probability at which a label is accepted
SHORTEST_PATH = 0.15  # share of the view's width; shorter paths are only the box's jitter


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
    """Crop all frames to the same square around `box`, which preserves the hand's movement."""
    side = max(round(min(CROP_WIDTH * max(box[2:4] - box[:2]), *frames[0].shape[:2])), 2)
    left, top = np.round((box[:2] + box[2:4]) / 2 - side / 2)
    return [
        cv2.warpAffine(frame, np.array([[1, 0, -left], [0, 1, -top]]), (side, side))
        for frame in frames
    ]


def centred(detector: Detector, frames: Sequence[Image]) -> Sequence[Image]:
    """Crop a training clip as a `Watcher` would. If no hand is found, it is left as it is."""
    for frame in frames[: len(frames) // 2 + 1]:
        if len(found := detector.find(in_colour(frame))):
            return centred_on(found[0], frames)
    return frames


class Watcher:
    """Tracks a hand, and classifies a window of frames from when it appears or starts to move.

    The state is "passive" with no hand in view, "detect" with one, and "active" on the frame in
    which a window is classified.
    """

    def __init__(self, detector: Detector, classifier: Classifier | None = None) -> None:
        self.detector, self.classifier = detector, classifier
        """Either may be replaced at any time, from any thread."""
        self._window: deque[tuple[float, Image, np.ndarray]] = deque()
        self._recent: deque[tuple[float, Image]] = deque()
        self._box: np.ndarray | None = None
        self._last_seen = self._last_moved = self._began_moving = -np.inf
        self._open = self._awaiting_rest = False

    def see(self, t: float, frame: Image) -> Sighting:
        frame, classifier = shrunk(frame, STORED_SIZE), self.classifier
        box, gesture, active = self._follow(t, frame), None, False
        if classifier and self._box is not None:
            active = self._collect(t, frame, self._box, classifier.card.seconds)
            gesture = self._classify(classifier) if active else None
        if t - self._last_seen > LOST_AFTER:
            self._box, self._open, self._awaiting_rest = None, False, False
            self._window.clear()
        state: State = "active" if active else "passive" if self._box is None else "detect"
        return Sighting(t, state, None if box is None else _mirrored(box, frame), gesture, frame)

    def _follow(self, t: float, frame: Image) -> np.ndarray | None:
        """Detect the hand.

        Of several, take the nearest to the last one, so that it does not jump.
        """
        found = self.detector.find(frame)
        if not len(found):
            return None
        nearest = 0 if self._box is None else abs(found[:, :4] - self._box).sum(axis=1).argmin()
        self._box, self._last_seen = found[nearest, :4], t
        return self._box

    def _collect(self, t: float, frame: Image, box: np.ndarray, seconds: float) -> bool:
        """Add a frame to the window. True when the window is ready to classify."""
        if self._moving(t, frame, box):
            if t - self._last_moved > LOST_AFTER:
                self._began_moving = t
            self._last_moved = t
        if self._awaiting_rest:  # the hand's return after a gesture is not a new one
            self._awaiting_rest = t - self._last_moved < LOST_AFTER
            return False
        self._window.append((t, frame, box))
        self._open |= self._last_moved == t
        while not self._open and t - self._window[0][0] > LEAD_IN * seconds:
            self._window.popleft()
        lasted, gone = t - self._window[0][0], t - self._last_seen > LOST_AFTER
        if gone:
            while self._window and self._window[-1][0] > self._last_seen + LOST_AFTER / 3:
                self._window.pop()
        return self._open and (
            lasted - LOST_AFTER >= SHORTEST_WINDOW * seconds if gone else lasted >= seconds
        )

    def _moving(self, t: float, frame: Image, box: np.ndarray) -> bool:
        grey = cv2.blur(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), (3, 3))
        if self._recent and (
            self._recent[-1][1].shape != grey.shape or t - self._recent[-1][0] > LOST_AFTER
        ):
            self._recent.clear()
        self._recent.append((t, grey))
        while len(self._recent) > 2 and t - self._recent[1][0] >= LOST_AFTER / 2:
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
        self._open = False
        self._awaiting_rest = chance >= LEAST_PROBABILITY and name.casefold() not in NOTHING
        if not self._awaiting_rest:
            # The window may have held the hand's entry and then the start of a gesture, so keep the
            # frames of the latest movement.
            start = self._began_moving - LEAD_IN * classifier.card.seconds
            if start > times[0] + LOST_AFTER / 2:
                self._window, self._open = deque(each for each in window if each[0] >= start), True
            return None
        corners = np.array([_mirrored(box, frames[0]) for box in boxes])
        return Gesture(
            name, chance, np.array(times), (corners[:, :2] + corners[:, 2:]) / 2, HAND, 1 - chance
        )


def _mirrored(box: np.ndarray, frame: Image) -> tuple[float, float, float, float]:
    left, top, right, bottom = (box / np.tile(frame.shape[1::-1], 2)).tolist()
    return 1 - right, top, 1 - left, bottom
