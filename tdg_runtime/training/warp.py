"""Variants of a path made by bending space, with no stochastic resampling."""

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.trajectory import Path

SLANT = 0.14
WOBBLE = 0.035
_ALONG = np.linspace(0, 1, 128)
_WAVES = np.cos(np.pi * np.outer(_ALONG, np.arange(1, 7)))


def slant(paths: Floats, rng: np.random.Generator) -> Floats:
    """Turn, stretch and shear each of (count, n, m) paths a little, as a hand does."""
    count, _, axes = paths.shape
    jolt = rng.normal(0, SLANT * np.sqrt(2 / axes), (count, axes, axes))
    return np.asarray(paths + paths @ jolt)


def wobble(path: Path, count: int, rng: np.random.Generator) -> Floats:
    """`count` variants, of shape (count, n, m), that drift slowly off the path."""
    axes = path.points.shape[1]
    drift = _WAVES @ rng.normal(0, WOBBLE / np.sqrt(axes), (count, _WAVES.shape[1], axes))
    return np.asarray(path.at(_ALONG) + drift * path.diagonal)


def placed_like(paths: Floats, model: Floats) -> Floats:
    """Give each of (count, n, m) paths the centre and size of evenly spaced (k, m) points."""
    centred = paths - paths.mean(axis=1, keepdims=True)
    sizes = np.sqrt((centred**2).sum(axis=2).mean(axis=1))[:, None, None]
    return np.asarray(
        centred * (np.sqrt(model.var(axis=0).sum()) / (sizes + 1e-300)) + model.mean(axis=0)
    )
