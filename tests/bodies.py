"""Synthetic skeletons, hands and controllers. y is up."""

import numpy as np

from tdg_runtime import GesturePack

_RIGHT_SIDE = [(0.2, 1.4, 0), (0.25, 1.1, 0), (0.28, 0.85, 0.05), (0.12, 0.9, 0), (0.12, 0.05, 0)]
BODY = np.array([(0, 1.7, 0), (0, 1.2, 0), *_RIGHT_SIDE, *np.multiply(_RIGHT_SIDE, (-1, 1, 1))])
_T = np.linspace(0, 1, 40)
_OUT = np.sin(np.pi * _T) ** 2
MOVES = {
    "punch": np.outer(_OUT, (0, 0.5, 0.6)),
    "wave": np.c_[0.3 * np.sin(4 * np.pi * _T) * _OUT, _OUT, 0 * _T],
    "sweep": np.c_[0.7 * _OUT, 0.3 * _OUT, 0.3 * np.sin(2 * np.pi * _T)],
}


def about_y(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def skeleton(move, rng, heading=0, scale=1, place=(0, 0, 0), left=False):
    joints = np.repeat(BODY[None], len(_T), axis=0)
    elbow = 8 if left else 3
    joints[:, elbow : elbow + 2] += (MOVES[move] * (-1 if left else 1, 1, 1))[:, None] * [
        [0.5],
        [1],
    ]
    joints = joints @ about_y(heading) * scale + place + rng.normal(0, 0.002, joints.shape)
    return joints.reshape(len(_T), -1)


def controller(move, rng, heading=0, left=False):
    """A place, and a turn about the vertical that follows it."""
    side = -1 if left else 1
    places = MOVES[move] * (side, 1, 1) @ about_y(heading) + rng.normal(0, 0.001, (len(_T), 3))
    half = (side * MOVES[move].sum(axis=1) + np.radians(heading)) / 2
    return np.c_[places, 0 * half, np.sin(half), 0 * half, np.cos(half)]


def hand(curls, rng):
    """A wrist and five fingers of three joints. `curls` has a row of five for each frame."""
    angles = np.asarray(curls, float)[..., None] * [1, 2, 3]
    bones = np.stack([0 * angles, -np.sin(angles), np.cos(angles)], axis=-1) * 0.03
    knuckles = np.c_[np.linspace(-0.04, 0.04, 5), np.zeros(5), np.full(5, 0.08)]
    joints = (knuckles[:, None] + bones.cumsum(axis=2)).reshape(len(angles), -1)
    return np.c_[np.zeros((len(angles), 3)), joints] + rng.normal(0, 0.0003, (len(angles), 48))


def pack_of(device, make, rng):
    pack = GesturePack(device)
    for move in MOVES:
        pack.add(move, make(move, rng))
    return pack


def with_rests(takes, rng, noise=0.001):
    """(times, points) at 30 Hz."""
    rested = (np.pad(take, ((30, 30), (0, 0)), "edge") for take in takes)
    points = np.concatenate(list(rested))
    return np.arange(len(points)) / 30, points + rng.normal(0, noise, points.shape)
