"""Pastes hands from a plain wall on to backgrounds (Chang et al. 2022, algorithm 1)."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from tdg_runtime.camera.boxes import Photo, iou
from tdg_runtime.camera.images import Image

TRIES = 10  # attempts to place a hand on each background
MOST_TURN = 30  # degrees
SIZES = (0.2, 0.6)  # least and greatest size of a hand, as a share of the background's shorter side
LIGHTNESS_WEIGHT = 0.1  # a wall has shadows, so its colour tells more than its brightness
LEAST_CONTRAST = 3  # Lab colour distance from the wall, below which no hand is seen


def cut_out(photo: Image) -> Image | None:
    """The hand with a fourth channel of opacity, or `None` if nothing stands out from the wall."""
    colours = cv2.cvtColor(cv2.blur(photo, (3, 3)), cv2.COLOR_BGR2LAB) * (LIGHTNESS_WEIGHT, 1, 1)
    wall = np.median(np.concatenate([colours[0], colours[:, 0], colours[:, -1]]), axis=0)
    unlike = np.linalg.norm(colours - wall, axis=-1).clip(max=255).astype(np.uint8)
    level, mask = cv2.threshold(unlike, 0, 255, cv2.THRESH_OTSU)
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hand = max(outlines, key=cv2.contourArea, default=None)
    if hand is None or level < LEAST_CONTRAST or not 0.03 < cv2.contourArea(hand) / mask.size < 0.7:
        return None
    solid = cv2.drawContours(np.zeros_like(mask), [hand], 0, 255, cv2.FILLED)
    return _cropped(np.dstack([photo, cv2.erode(solid, np.ones((2, 2), np.uint8))]))


def compose(
    hands: Sequence[Image], backgrounds: Sequence[Photo], count: int, rng: np.random.Generator
) -> Iterator[Photo]:
    """Paste up to four hands on each background. Boxes that it already has are kept."""
    for number in range(count):
        background = backgrounds[number % len(backgrounds)]
        image = background.image.copy()
        boxes = background.boxes
        wanted = len(background.boxes) + rng.integers(1, 5)
        for _ in range(TRIES):
            hand = _turned(
                hands[int(rng.integers(len(hands)))],
                min(image.shape[:2]) * rng.uniform(*SIZES),
                rng,
            )
            room = np.subtract(image.shape[1::-1], hand.shape[1::-1])
            if len(boxes) == wanted or room.min() < 0:
                continue
            left, top = rng.integers(0, room + 1)
            box = np.array([[left, top, left + hand.shape[1], top + hand.shape[0]]])
            if not iou(box, boxes).any():
                under, opacity = image[top : box[0, 3], left : box[0, 2]], hand[..., 3:] / 255
                skin = (
                    hand[..., :3]
                    * rng.uniform(0.5, 1.1)
                    * rng.uniform((0.9, 0.9, 1), (1.05, 1, 1.1))
                )
                under[:] = (opacity * skin + (1 - opacity) * under).clip(0, 255)
                boxes = np.r_[boxes, box]
        yield Photo(image, boxes, background.held_out)


def _turned(hand: Image, size: float, rng: np.random.Generator) -> Image:
    """Rotate, scale and perhaps mirror a hand, then crop it again so that its box stays tight."""
    height, width = hand.shape[:2]
    matrix = cv2.getRotationMatrix2D(
        (width / 2, height / 2), rng.uniform(-MOST_TURN, MOST_TURN), size / max(height, width)
    )
    side = int(1.5 * size) + 4
    matrix[:, 2] += (side - width) / 2, (side - height) / 2
    return _cropped(cv2.warpAffine(hand, matrix, (side, side)))[:, :: rng.choice([-1, 1])]


def _cropped(hand: Image) -> Image:
    left, top, width, height = cv2.boundingRect((hand[..., 3] > 127).astype(np.uint8))
    return hand[top : top + max(height, 1), left : left + max(width, 1)]
