"""Plausible variants of a path: by warping it, or by stochastic resampling (GPSR, chapter 8)."""

import math

import numpy as np

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import TINY, centre_and_radius, clamp, copy, distance, fill
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new, width
from tdg_runtime.core.training.random import Random

VARIANCE = 0.25  # of the random intervals between GPSR's points; the dissertation's value (8.2)
# Points that GPSR removes, to cut corners. In the dissertation, more spoiled the variants (8.2).
REMOVALS = 2
MOST_POINTS = 256  # the most points that a count rule may give
WARP_POINTS = 128  # points in a warped variant
WAVES = 6  # cosine waves that make up each distortion; more give faster wiggles
# Standard deviation of the log factor by which `warp` lengthens a part of a path. Raising this or
# DRIFT makes variants differ more, which loosens the learned thresholds.
PACE = 0.3
DRIFT = 0.1  # standard deviation, in radians, of the change that `warp` makes to the direction
# Other axes that `slant` mixes into each; all 63 of a body would cost eight times as much.
MOST_SHEARS = 8
OUTLINE_POINTS = 33  # points from which a path's centre, radius and total turning are measured
_WAVES = np.cos(np.pi * np.outer(np.linspace(0, 1, WARP_POINTS), np.arange(1, WAVES + 1)))


class Synthesiser:
    """`study` a path, make a `variant` by `warp` or `resample_stochastically`, then `slant` and `settle`."""

    chance: Random
    variant: Matrix
    shares: Vector
    """How far along the path each of the variant's points was."""
    _path: Path
    _points: Matrix
    _outline: Matrix
    _centre: Vector
    _radius: float = 0.0
    _diagonal: float = 0.0
    _gains: Matrix
    _paces: Vector
    _shifts: Ints
    _doubled: Vector
    _here: Vector
    _before: Vector

    def __init__(self, owner: Owner, axes: int, most_points: int, seed: int) -> None:
        most_points = max(most_points, WARP_POINTS + 1)
        self.chance, self.shares = Random(self, seed), new(self, Vector, most_points)
        self.variant = self._points = new(self, Matrix, most_points, axes)
        self._outline, self._gains = (
            new(self, Matrix, OUTLINE_POINTS, axes),
            new(self, Matrix, MOST_SHEARS, axes),
        )
        self._shifts, self._doubled = new(self, Ints, MOST_SHEARS), new(self, Vector, 2 * axes)
        self._paces = new(self, Vector, WAVES)
        self._centre, self._here, self._before = (
            new(self, Vector, axes),
            new(self, Vector, axes),
            new(self, Vector, axes),
        )

    def study(self, path: Path) -> None:
        path.resample(0.0, path.length, self._outline)
        self._path, self._diagonal = path, max(path.diagonal, TINY)
        self._radius = centre_and_radius(self._outline, self._centre)

    def vary(self, config: Config, device: Device) -> None:
        """Make a whole variant by the method that `config` names."""
        if config.synthesiser == tdg.SYNTHESISER_GPSR:
            self.resample_stochastically(self.optimal_count(config.count_rule, device), REMOVALS)
        else:
            self.warp()
        self.slant(config.slant)
        self.settle()

    def optimal_count(self, rule: int, device: Device) -> int:
        """GPSR's point count, for variants that look like people's (8.2) or score like them (9.3.2)."""
        path = self._path
        density = path.length / self._diagonal
        if rule == tdg.COUNT_RULE_SCORES:
            terms, angle = device.count_rule, self.total_turning()
            count = terms[0] + terms[1] * density + terms[2] * angle + terms[3] * density * angle
            return min(max(round(clamp(count, 0, MOST_POINTS)), 5), MOST_POINTS)  # eq. 9.16
        closedness = 1 - distance(path.points[0], path.points[path.last]) / self._diagonal
        # Eq. 8.9.
        exponent = 1.67 + 0.29 * density + 1.42 * closedness
        return min(max(round(math.exp(min(exponent, math.log(MOST_POINTS)))), 16), MOST_POINTS)

    def total_turning(self) -> float:
        """The sum of the angles by which the path turns, in radians."""
        total, points = 0.0, self._outline
        for i in range(2, len(points)):
            a, b = distance(points[i - 2], points[i - 1]), distance(points[i - 1], points[i])
            across = distance(points[i - 2], points[i])
            total += math.acos(
                clamp((across * across - a * a - b * b) / max(2 * a * b, TINY), -1, 1)
            )
        return total

    def resample_stochastically(self, count: int, removals: int) -> None:
        """Take `count` uneven places along the path (8.1.1), and make the steps between them equal."""
        chance, place, kept = self.chance, 0.0, 0
        for i in range(count + removals):
            place += 1 + chance.uniform() * math.sqrt(12 * VARIANCE) if i else 0.0
            if chance.uniform() * (count + removals - i) < count - kept:
                self.shares[kept], kept = place, kept + 1
        points = self.begin(count)
        for i in range(count):
            self.shares[i] /= place
            self._path.point_at(self.shares[i], self._here)
            step = max(distance(self._here, self._before), TINY)
            for axis in range(width(points) if i else 0):
                points[i][axis] = (
                    points[i - 1][axis] + (self._here[axis] - self._before[axis]) / step
                )
            copy(self._here, self._before)

    def warp(self) -> None:
        """Lengthen some parts of the path, shorten others, and drift slowly off its course."""
        points, axes, before = self.begin(WARP_POINTS), width(self._points), self._before
        self._path.resample(0.0, self._path.length, points)
        stride, paces = self._path.length / (WARP_POINTS - 1), self._paces
        self._draw_gains(WAVES, DRIFT * stride * math.sqrt(2 / (WAVES * axes)))
        for wave in range(WAVES):
            paces[wave] = self.chance.normal() * PACE * math.sqrt(2 / WAVES)
        copy(points[0], before)
        self.shares[0] = 0.0
        for i in range(1, WARP_POINTS):
            self.shares[i], point, last, pace = i / (WARP_POINTS - 1), points[i], points[i - 1], 0.0
            for wave in range(WAVES):
                pace += paces[wave] * _WAVES[i, wave]
            gain = math.exp(pace)
            for axis in range(axes):
                here = point[axis]
                point[axis], before[axis] = last[axis] + (here - before[axis]) * gain, here
            for wave in range(WAVES):
                for axis in range(axes):
                    point[axis] += self._gains[wave][axis] * _WAVES[i, wave]

    def begin(self, count: int) -> Matrix:
        """Start a variant of `count` points, with the first at the origin, for the caller to fill in."""
        self.variant = self._points[:count]
        fill(self.variant[0], 0.0)
        return self.variant

    def slant(self, amount: float) -> None:
        """Turn, stretch and shear the variant a little, as a hand does."""
        axes, doubled = width(self.variant), self._doubled
        shears = min(axes, MOST_SHEARS)
        self._draw_gains(shears, amount * math.sqrt(2 / shears))
        for k in range(shears):
            self._shifts[k] = k if shears == axes else self.chance.between(0, axes)
        for i in range(len(self.variant)):
            point = self.variant[i]
            copy(point, doubled)
            copy(point, doubled[axes:])
            for k in range(shears):
                gains, others = self._gains[k], doubled[self._shifts[k] :]
                for axis in range(axes):
                    point[axis] += gains[axis] * others[axis]

    def settle(self) -> None:
        """Give the variant the path's own centre and size."""
        scale = self._radius / (centre_and_radius(self.variant, self._here) + TINY)
        for i in range(len(self.variant)):
            point = self.variant[i]
            for axis in range(len(point)):
                point[axis] = (point[axis] - self._here[axis]) * scale + self._centre[axis]

    def _draw_gains(self, rows: int, deviation: float) -> None:
        for row in range(rows):
            for axis in range(width(self._gains)):
                self._gains[row][axis] = self.chance.normal() * deviation
