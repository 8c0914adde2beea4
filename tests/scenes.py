"""Synthetic camera frames: a drawn hand in front of clutter."""

import cv2
import numpy as np

from tdg_runtime.camera.boxes import Photo

WIDTH, HEIGHT, RATE = 160, 120, 30
MOVES = {"sweep": (1, 0), "raise": (0, -1), "no gesture": (0, 0)}


def room(rng):
    patches = rng.integers(30, 160, (6, 8, 3), np.uint8)
    patches[..., 2] //= 2
    return cv2.resize(patches, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def with_hand(background, place):
    frame, (x, y) = background.copy(), np.round(place).astype(int).tolist()
    cv2.ellipse(frame, (x, y + 7), (13, 13), 0, 0, 360, (130, 160, 225), -1)
    for finger in (-10, -3, 4, 11):
        cv2.line(frame, (x + finger, y + 4), (x + finger, y - 18), (130, 160, 225), 3)
    return frame


def photos(rng, count):
    for place in rng.uniform(22, (WIDTH - 22, HEIGHT - 22), (count, 2)):
        yield Photo(with_hand(room(rng), place), place[[0, 1, 0, 1]] + [[-13, -20, 13, 20]])


def move(background, name, rng):
    """One second, from anywhere that leaves it room."""
    start, along = rng.uniform((25, 70), (90, 98)), np.linspace(0, 45, RATE)[:, None]
    return [
        with_hand(background, place + rng.normal(0, 0.5, 2))
        for place in start + along * MOVES[name]
    ]


def write_video(path, frames):
    writer = cv2.VideoWriter(
        str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, frames[0].shape[1::-1]
    )
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path
