"""Pictures, as OpenCV has them: (height, width, 3) bytes, in the order blue, green, red."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from tdg_runtime.errors import FileError

Image = np.ndarray
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp")
GREY = 114  # the level that pads a picture whose shape differs from the detector's input


def decode(path: Path, data: bytes) -> Image:
    try:
        image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None:
        raise FileError(f"{path}: This is not a picture that can be read. Replace it or remove it.")
    return image


def in_colour(image: Image) -> Image:
    return image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)


def shrunk(image: Image, longest: int) -> Image:
    scale = longest / max(image.shape[:2])
    size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA) if scale < 1 else image


def letterboxed(image: Image, width: int, height: int) -> tuple[Image, float]:
    """Fit the picture into the top left of a grey canvas. Returns the canvas and the scale."""
    scale = min(width / image.shape[1], height / image.shape[0])
    across, down = (max(round(side * scale), 1) for side in image.shape[1::-1])
    canvas = np.full((height, width, 3), GREY, np.uint8)
    canvas[:down, :across] = cv2.resize(image, (across, down), interpolation=cv2.INTER_AREA)
    return canvas, scale


def sampled(count: int, frames: int) -> list[int]:
    """The indices of `frames` evenly spaced frames out of `count` (eq. 3.4)."""
    return [frame * count // frames for frame in range(frames)]


def as_clip(images: Sequence[Image], frames: int, size: int, channels: int = 3) -> Image:
    """(frames, size, size, channels) bytes."""
    squares = [
        cv2.resize(images[i], (size, size), interpolation=cv2.INTER_AREA)
        for i in sampled(len(images), frames)
    ]
    if channels == 1 and squares[0].ndim == 3:
        squares = [cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in squares]
    return np.reshape(squares, (frames, size, size, channels))
