"""Lengths and places along a stroke, for drawing it, scripting it and measuring it."""

from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core.interface import LARGEST


class Path(NamedTuple):
    points: Floats
    arcs: Floats
    """The distance travelled up to each point."""

    @classmethod
    def through(cls, points: Floats) -> "Path":
        """The path through a copy of `points`, without repeated or unusable ones."""
        points = np.asarray(points, np.float64)
        points = points[np.abs(points).max(axis=1) < LARGEST]
        steps = np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1)
        moved = (steps > 0) | (np.arange(len(points)) == 0)
        return cls(points[moved], steps[moved].cumsum())

    @property
    def length(self) -> float:
        length: float = self.arcs.item(-1)
        return length

    @property
    def diagonal(self) -> float:
        """The diagonal of the bounding box."""
        return float(np.linalg.norm(np.ptp(self.points, axis=0)))

    def at(self, shares: Floats) -> Floats:
        """The points at `shares` (any shape) of the way along, with a last axis of coordinates."""
        position = np.interp(shares * self.length, self.arcs, np.arange(len(self.arcs)))
        before = np.minimum(position.astype(int), len(self.arcs) - 2)
        start, end = self.points[before], self.points[before + 1]
        return np.asarray(start + (position - before)[..., None] * (end - start))


def unit(vectors: Floats) -> Floats:
    """Scale vectors along the last axis to length 1. Zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


def arcs_of(points: Floats) -> Floats:
    """The distance travelled to each of (n, m) points. Unlike a `Path`, it keeps repeated ones."""
    return np.asarray(np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
