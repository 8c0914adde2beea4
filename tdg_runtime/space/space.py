"""Works out from a pack's examples how its samples become paths."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.arrays import Floats, Ints
from tdg_runtime.devices import Device
from tdg_runtime.errors import InputError
from tdg_runtime.jobs import breathe
from tdg_runtime.space.kernels import (
    CENTRE,
    FORWARD,
    JOINT,
    PLACE,
    REFERENCE,
    UP,
    heading_of,
    place,
    turn,
)
from tdg_runtime.strokes import Example, Points, as_example
from tdg_runtime.trajectory import Path, trace

MOST_STUDIED, FRAMES = 48, 12  # examples, and frames of each
LEVER = 0.5  # what a controller's turning counts for, beside its moving


class Player(NamedTuple):
    heading: float = 0.0
    """Radians."""
    mirrored: bool = False


class Space:
    def __init__(self, device: Device, examples: Sequence[Example]) -> None:
        self.dimensions = dimensions = examples[0].strokes[0].shape[1]
        self.jitter, self.turnable = device.jitter, device.can_turn(dimensions)
        self.jointed, quaternions = device.has_joints(dimensions), device.quaternions(dimensions)
        self.plain = not (self.jointed or quaternions or device.senses == "forces")
        """Whether, for a player who has not turned, a sample is a point as it is."""
        self.compass = np.array([0.0, 1.0] if dimensions == 2 else [2.0, 0.0])
        self.size = 0.0
        """The radius of a body."""
        clips = np.stack([_clip(each) for each in examples[:: -(-len(examples) // MOST_STUDIED)]])
        width = 3 if dimensions % 3 == 0 or quaternions else dimensions
        if self.jointed:
            rows = self._plan_joints(clips.reshape(len(clips), FRAMES, -1, 3), device.upright)
        else:
            starts = (
                range(0, dimensions, 7 if quaternions else width)
                if not quaternions or quaternions.start
                else range(0)
            )
            rows = (
                _hands(PLACE, starts, device)
                + _hands(UP, quaternions, device)
                + _hands(FORWARD, quaternions, device)
            )
        self.plan: Ints = np.array(rows, np.int64)
        self.axes, self.gains = width * len(rows), np.ones(len(rows))
        turn(np.zeros((1, 3)), self.compass, 0.0)  # compiles it
        placed = self.points(clips.reshape(-1, dimensions)).reshape(
            *clips.shape[:2], len(rows), width
        )
        breathe()
        spreads = np.sqrt(placed.var(axis=1).sum(axis=-1).mean(axis=0)) + 1e-12
        if self.jointed:
            self.gains[0] = device.travel * math.sqrt(len(rows) - 1)
            if device.upright:
                self._find_the_front(placed[:, :, 1:])
        elif device.senses == "forces":  # accelerometers and gyroscopes have different units
            self.gains = np.maximum(spreads, 1e-4 * spreads.max()) ** -1 * spreads.max()
        elif (places := self.plan[:, 0] == PLACE).any() and quaternions:
            self.gains[~places] = LEVER * spreads[places].mean()

    def player(self, heading: float, mirrored: bool) -> Player:
        if not (isinstance(heading, Real) and math.isfinite(heading)):
            raise InputError(f"heading must be a number of degrees, not {heading!r}.")
        if (heading or mirrored) and not self.turnable:
            raise InputError(
                "This pack's points are not in a plane or in space, so they cannot be turned or mirrored."
            )
        return Player(math.radians(heading), bool(mirrored))

    def points(self, samples: Floats, player: Player = Player()) -> Floats:  # noqa: B008
        """(n, m) samples as points. They may be the same array."""
        if self.plain and not any(player):
            return samples
        points = np.empty((len(samples), self.axes))
        place(samples, self.plan, self.gains, player.mirrored, points)
        if player.heading:
            turn(points, self.compass, player.heading if player.mirrored else -player.heading)
        return points

    def trace(self, samples: Floats, player: Player) -> tuple[Path, int]:
        """The path of `samples`, which are used up, and how many of them were unusable."""
        arcs, jitter, skipped = np.empty(len(samples)), self.jitter, 0
        if self.jointed:  # most of a body's frames add nothing, and need not be placed
            count, skipped = trace(samples, arcs, jitter)
            samples, jitter = samples[:count], 0.0
        points = self.points(samples, player)
        count, unusable = trace(points, arcs, jitter)
        return Path(points[:count], arcs[:count]), skipped + unusable

    def path(self, samples: Floats, player: Player = Player()) -> Path:  # noqa: B008
        path = self.trace(np.array(samples), player)[0]
        if len(self.compass) > REFERENCE:
            turn(path.points, self.compass, -heading_of(path.points[:1], self.compass))
        return path

    def as_example(self, points: Points, times: ArrayLike | None, player: Player) -> Example:
        """A player's samples, as they would have been had the player not turned or been mirrored."""
        example = as_example(points, times)
        self.check(example.strokes)
        if not any(player):
            return example
        return as_example([self._restored(each, player) for each in example.strokes], example.times)

    def check(self, strokes: Sequence[Floats]) -> None:
        if strokes and strokes[0].shape[1] != self.dimensions:
            raise InputError(
                f"The pack's points have {self.dimensions} coordinates, but these have "
                f"{strokes[0].shape[1]}."
            )

    def _restored(self, samples: Floats, player: Player) -> Floats:
        restored, width = samples.copy(), self.axes // len(self.plan)
        angle, side = (player.heading, -1) if player.mirrored else (-player.heading, 1)
        for kind, own, other in self.plan.tolist():
            first = other if player.mirrored else own
            if kind in (PLACE, JOINT):
                vectors = samples[:, first : first + width] * [side, 1, 1][:width]
                turn(vectors, self.compass, angle)
                restored[:, own : own + width] = vectors
            elif kind == UP:
                x, y, z, w = (samples[:, first : first + 4] * [1, side, side, 1]).T
                cos, sin = math.cos(angle / 2), math.sin(angle / 2)
                turned = cos * x + sin * z, cos * y + sin * w, cos * z - sin * x, cos * w - sin * y
                restored[:, own : own + 4] = np.column_stack(turned)
        return restored

    def _plan_joints(self, clips: Floats, upright: bool) -> list[tuple[int, int, int]]:
        moves = np.ptp(clips, axis=(0, 1)).any(axis=1)
        tracked = np.flatnonzero(moves if 2 * moves.sum() > len(moves) else ~moves | moves)
        posture = clips[0, 0, tracked] - clips[0, 0, tracked].mean(axis=0)
        self.size = float(np.sqrt((posture**2).sum(axis=1).mean()))
        partners = tracked
        if upright:
            if (extents := np.ptp(clips[:, 0, tracked], axis=1).mean(axis=0))[2] > 1.5 * extents[1]:
                self.compass = np.array([0.0, 1.0])  # z is up
            postures = clips[:, 0, tracked] - clips[:, 0, tracked].mean(axis=1, keepdims=True)
            partners = tracked[_opposites(np.median(postures, axis=0), self.compass.astype(int))]
        return [
            (CENTRE, 0, 0),
            *(
                (JOINT, 3 * own, 3 * other)
                for own, other in zip(tracked.tolist(), partners.tolist(), strict=True)
            ),
        ]

    def _find_the_front(self, joints: Floats) -> None:
        """The joints that move least, which are the trunk's, tell the heading."""
        level = joints[..., self.compass.astype(int)]
        weights = 1 / (
            level.var(axis=1).sum(axis=-1).mean(axis=0) + (0.01 * self.size) ** 2 + 1e-300
        )
        posture = np.median(joints[:, 0], axis=0)
        trunk = np.average(posture, axis=0, weights=weights)
        self.compass = np.r_[
            self.compass, np.zeros(3), ((posture - trunk) * weights[:, None]).ravel()
        ]


def _clip(example: Example) -> Floats:
    breathe()
    points = example.points
    return np.asarray(points[np.linspace(0, len(points) - 1, FRAMES).astype(int)])


def _hands(kind: int, starts: range, device: Device) -> list[tuple[int, int, int]]:
    """In a mirror, two controllers change places."""
    swapped = len(starts) == 2 and device.senses in ("poses", "rotations")
    return [
        (kind, own, other)
        for own, other in zip(starts, starts[::-1] if swapped else starts, strict=True)
    ]


def _opposites(posture: Floats, level: Ints) -> Ints:
    """For each joint, the one on the other side of the body, which is widest from side to side."""
    side = np.zeros(3)
    side[level] = np.linalg.eigh(posture[:, level].T @ posture[:, level]).eigenvectors[:, -1]
    mirrored = posture - 2 * np.outer(posture @ side, side)
    gaps = np.linalg.norm(posture[:, None] - mirrored, axis=-1)
    partners = np.arange(len(posture))
    while np.isfinite(gaps).any():
        breathe()
        pair = list(np.unravel_index(gaps.argmin(), gaps.shape))
        partners[pair] = pair[::-1]
        gaps[pair] = gaps[:, pair] = np.inf
    return partners
