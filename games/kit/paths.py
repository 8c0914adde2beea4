"""Distances along a path of (n, 2) points."""

import numpy as np


def length_of(points: np.ndarray) -> float:
    return float(_steps(points).sum())


def points_along(points: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """The points at these distances from the path's start, as complex numbers x + yj."""
    return np.asarray(np.interp(distances, np.r_[0, _steps(points).cumsum()], points @ (1, 1j)))


def _steps(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.hypot(*np.diff(points, axis=0).T))
