"""Draws a stroke from lines, arcs and smooth curves. y grows downwards, as on a screen."""

from typing import Self

import numpy as np

from tdg_runtime.arrays import Floats

Point = tuple[float, float]


class Pen:
    def __init__(self, *start: Point) -> None:
        self._points: list[Point] = list(start)

    @property
    def points(self) -> Floats:
        return np.array(self._points, np.float64).round(2)

    def lines(self, *corners: Point) -> Self:
        self._points += corners
        return self

    def arc(
        self, centre: Point, radii: float | Point, start: float, sweep: float, growth: float = 1
    ) -> Self:
        """Angles are degrees anticlockwise from the right. The radii end `growth` times as large."""
        along = np.linspace(0, 1, int(abs(sweep) / 7.5) + 2)
        angles = np.radians(start + sweep * along)
        offsets = np.column_stack([np.cos(angles), -np.sin(angles)]) * radii
        self._points += (centre + offsets * (1 + (growth - 1) * along[:, None])).tolist()
        return self

    def curve(self, *through: Point) -> Self:
        """A Catmull-Rom spline from where the pen is, through each point."""
        knots = np.array([*self._points[-1:], *through], np.float64)
        slopes = np.gradient(knots, axis=0)
        t = np.linspace(0, 1, 9)[:, None]
        for i in range(len(knots) - 1):
            ends = knots[i] + (knots[i + 1] - knots[i]) * t * t * (3 - 2 * t)
            self._points += (
                ends + t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t)
            ).tolist()
        return self
