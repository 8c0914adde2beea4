"""Turns a stream's samples into points, for a player who may turn as they go."""

import math

from tdg_runtime.core.geometry.space import CENTRE, Player, Space
from tdg_runtime.core.geometry.vectors import clamp
from tdg_runtime.core.machine import Matrix, Owner, Vector, new

TWIST = 0.8  # radians by which a body turns within a gesture
QUICK, SLOW = 0.5, 8.0  # seconds for the heading to follow a larger turn, and a smaller one
FRONTAL, TURNED = 0.7, 1.1  # radians; a fighter's stance alone turns the trunk by the first


def clear_turn(heading: float) -> float:
    """A body's heading, or 0 if it is so small that the player has likely not turned at all."""
    heading = (heading + math.pi) % math.tau - math.pi
    return heading * clamp((abs(heading) - FRONTAL) / (TURNED - FRONTAL), 0.0, 1.0)


class Steering:
    point: Vector
    _space: Space
    _previous: Vector
    _step: Matrix
    """One row."""
    _found_heading: float = 0.0

    def __init__(self, owner: Owner, space: Space) -> None:
        self._space, self._step = space, new(self, Matrix, 1, space.axes)
        self.point, self._previous = new(self, Vector, space.axes), new(self, Vector, space.axes)

    def follow(self, sample: Vector, player: Player, fresh: bool, duration: float) -> None:
        """Move `point` on to the next sample, which if `fresh` begins a path."""
        space, step = self._space, self._step[0]
        space.place(sample, player.mirrored, step)
        heading = -player.heading if player.mirrored else player.heading
        if len(space.front):
            off = (
                space.heading_of(self._step) - self._found_heading + math.pi
            ) % math.tau - math.pi
            rate = math.copysign(max(abs(off) - TWIST, 0.0), off) / QUICK + off / SLOW
            self._found_heading += off if fresh else rate * min(duration, QUICK)
            heading = clear_turn(self._found_heading)
        # Places are summed from their steps, so that a change of heading moves nothing.
        for v in range(space.vectors):
            summed = not fresh and space.kinds[v] <= CENTRE
            for axis in range(v * space.width, (v + 1) * space.width):
                here = step[axis]
                if summed:
                    step[axis] -= self._previous[axis]
                else:
                    self.point[axis] = 0.0
                self._previous[axis] = here
        space.turn(self._step, -heading)
        for axis in range(len(step)):
            self.point[axis] += step[axis]
