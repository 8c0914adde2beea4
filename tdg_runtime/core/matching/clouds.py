"""Compares drawings as clouds of short pieces, so the order and direction of strokes do not matter.

Each piece of one drawing is matched to the nearest piece of the other, by position and slant.
"""

import math

from tdg_runtime.core.geometry.ink import stroke_span
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import (
    TINY,
    centre_and_radius,
    copy,
    distance,
    dot,
    length_of,
)
from tdg_runtime.core.lanes import FAR, WIDTH, Lanes, maximum, minimum, set_lane, splat
from tdg_runtime.core.machine import (
    Ints,
    LaneCube,
    LaneMatrix,
    LaneVector,
    Matrix,
    Owner,
    Vector,
    new,
)
from tdg_runtime.core.matching.bank import blocks_for

# Pieces in a drawing. More see finer detail, but the cost grows with the square.
PIECES = 32
SLANT_WEIGHT = 0.3  # weight of a difference in slant, where one in position has 1
# A stroke counts as at least this share of the drawing's length, so that a dot still gets pieces.
DOT = 0.06
# An axis counts as at least this share of the widest when a drawing is stretched. Lower would
# magnify the wobble of a flat drawing.
FLATTEST = 0.3
# A shape drawn twice over has the same cloud as one drawn once, and differs only in density: its
# length over its radius.
DENSITY_SLACK = 0.4  # densities may differ by this log ratio with no penalty
DENSITY_WEIGHT = 2.0  # weight of the squared excess over that
TO_JACKKNIFE = 0.8  # scales scores so that people's attempts score about as they do with Jackknife


class Clouds:
    """`describe` a drawing, and then `put` it as a template or `score_all` against it."""

    _axes: int
    _path: Path
    _fine: Matrix
    _places: Matrix
    _slants: Matrix
    """Each piece's direction, which is shorter on a dot or a corner, and 0 between strokes."""
    _strengths: Vector
    _bank_places: LaneCube
    _bank_slants: LaneCube
    _density: float = 0.0
    """The logarithm of the drawing's length over its radius."""
    _bank_densities: LaneVector
    _nearest: LaneVector
    _scores: LaneVector

    def __init__(self, owner: Owner, count: int, axes: int) -> None:
        blocks, self._axes, self._path = blocks_for(count), axes, Path(self, 0, axes)
        self._fine, self._strengths = (
            new(self, Matrix, 4 * PIECES + 1, axes),
            new(self, Vector, PIECES),
        )
        self._places, self._slants = (
            new(self, Matrix, PIECES, axes),
            new(self, Matrix, PIECES, axes),
        )
        self._bank_places = new(self, LaneCube, blocks, PIECES, axes)
        self._bank_slants = new(self, LaneCube, blocks, PIECES, axes)
        self._bank_densities = new(self, LaneVector, blocks)
        self._nearest, self._scores = new(self, LaneVector, PIECES), new(self, LaneVector, blocks)

    def describe(self, points: Matrix, breaks: Ints) -> None:
        self._lay_out(points, breaks)
        self._path.resample(0.0, self._path.length, self._fine)
        half_piece = self._path.length / PIECES / 2
        for i in range(PIECES):
            before, after = self._fine[4 * i + 1], self._fine[4 * i + 3]
            copy(self._fine[4 * i + 2], self._places[i])
            for axis in range(self._axes):
                self._slants[i][axis] = after[axis] - before[axis]
            length = distance(before, after)
            lifted = length > 1.01 * half_piece
            self._strengths[i] = 0.0 if lifted else min(length / (0.6 * half_piece + TINY), 1.0)
        radius = centre_and_radius(self._places, self._fine[0])
        self._density = math.log(self._path.length / max(radius, self._path.length / 100))
        self._normalise()

    def put(self, template: int) -> None:
        block, lane = divmod(template, WIDTH)
        set_lane(self._bank_densities, block, lane, self._density)
        for i in range(PIECES):
            for axis in range(self._axes):
                set_lane(self._bank_places[block][i], axis, lane, self._places[i][axis])
                set_lane(self._bank_slants[block][i], axis, lane, self._slants[i][axis])

    def score_all(self) -> None:
        for block in range(len(self._scores)):
            total = self._compare(self._bank_places[block], self._bank_slants[block])
            denser = self._bank_densities[block] - self._density
            excess = maximum(maximum(denser, denser * -1) - DENSITY_SLACK, 0.0)
            self._scores[block] = (
                maximum(total * (TO_JACKKNIFE / (2 * PIECES)), 0.0)
                + excess * excess * DENSITY_WEIGHT
            )

    def score(self, template: int) -> float:
        return self._scores[template // WIDTH][template % WIDTH]

    def _lay_out(self, points: Matrix, breaks: Ints) -> None:
        """Join the strokes in a path on which the pen's moves through the air have no length."""
        path, ink = self._path, 0.0
        path.reserve(len(points) + len(breaks) + 1)
        for stroke in range(len(breaks) + 1):
            start, stop = stroke_span(breaks, len(points), stroke)
            ink += length_of(points[start:stop])
        # A drawing of only dots has no length.
        least, arc, path.last = DOT * (ink if ink else 1.0), 0.0, -1
        for stroke in range(len(breaks) + 1):
            start, stop = stroke_span(breaks, len(points), stroke)
            steps = max(stop - start - 1, 1)
            padding = max(least - length_of(points[start:stop]), 0.0) / steps
            for i in range(steps + 1):
                point = points[min(start + i, stop - 1)]
                arc += distance(point, path.points[path.last]) + padding if i else 0.0
                path.last += 1
                path.arcs[path.last] = arc
                copy(point, path.points[path.last])

    def _normalise(self) -> None:
        """Centre the pieces, stretch them halfway to equal spreads, and give them a radius of 1."""
        places, slants, spreads, widest = self._places, self._slants, self._fine[0], 0.0
        for axis in range(self._axes):
            centre = squared = 0.0
            for i in range(PIECES):
                centre += places[i][axis] / PIECES
            for i in range(PIECES):
                places[i][axis] -= centre
                squared += places[i][axis] ** 2
            spreads[axis] = math.sqrt(squared / PIECES)
            widest = max(widest, spreads[axis])
        squared = 0.0
        for axis in range(self._axes):
            stretch = 1 / math.sqrt(max(spreads[axis], FLATTEST * widest + TINY))
            squared += (spreads[axis] * stretch) ** 2
            for i in range(PIECES):
                places[i][axis] *= stretch
                slants[i][axis] *= stretch
        to_radius = 1 / (math.sqrt(squared) + TINY)
        for i in range(PIECES):
            to_strength = self._strengths[i] / (math.sqrt(dot(slants[i], slants[i])) + TINY)
            for axis in range(self._axes):
                places[i][axis] *= to_radius
                slants[i][axis] *= to_strength

    def _compare(self, places: LaneMatrix, slants: LaneMatrix) -> Lanes:
        nearest, total = self._nearest, splat(0.0)
        for j in range(PIECES):
            nearest[j] = splat(FAR)
        for i in range(PIECES):
            best, place, slant = splat(FAR), self._places[i], self._slants[i]
            own_length = splat(dot(slant, slant))
            for j in range(PIECES):
                apart, along, lengths = splat(0.0), splat(0.0), own_length
                for axis in range(self._axes):
                    offset = places[j][axis] - place[axis]
                    apart += offset * offset
                    along += slants[j][axis] * slant[axis]
                    lengths += slants[j][axis] * slants[j][axis]
                # Slants are compared at twice their angles, which makes opposite directions equal.
                cost = apart + (lengths * lengths - along * along * 4) * SLANT_WEIGHT
                best, nearest[j] = minimum(best, cost), minimum(nearest[j], cost)
            total += best
        for j in range(PIECES):
            total += nearest[j]
        return total
