"""Turns a stream's samples into points, for a player who may turn as they go."""

import math

from tdg_runtime.core.geometry.space import CENTRE, Player, Space
from tdg_runtime.core.geometry.vectors import clamp
from tdg_runtime.core.machine import Matrix, Owner, Vector, new

# Radians by which the trunk may twist within a gesture. Only a larger turn is followed quickly.
# Lower cancels the twist that belongs to a gesture.
TWIST = 0.8
QUICK = 0.5  # time constant, in seconds, for following the part of a turn beyond TWIST
SLOW = 8.0  # the same for any turn; it is long so that a gesture barely moves the heading
# A heading under this many radians is ignored, since a fighter's stance alone turns the trunk so far.
FRONTAL = 0.7
TURNED = 1.1  # radians from which a heading counts in full


def clear_turn(heading: float) -> float:
    """A body's heading, faded to 0 where it is so small that the player has likely not turned."""
    heading = (heading + math.pi) % math.tau - math.pi
    return heading * clamp((abs(heading) - FRONTAL) / (TURNED - FRONTAL), 0.0, 1.0)


class HeadingTracker:
    point: Vector
    _space: Space
    _previous: Vector
    _step: Matrix
    """A matrix of one row, since `Space` turns matrices."""
    _found_heading: float = 0.0

    def __init__(self, owner: Owner, space: Space) -> None:
        self._space, self._step = space, new(self, Matrix, 1, space.axes)
        self.point, self._previous = new(self, Vector, space.axes), new(self, Vector, space.axes)

    def follow(self, sample: Vector, player: Player, fresh: bool, duration: float) -> None:
        """Update `point` from the next sample. `fresh` means that it begins a new path."""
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
        # Turn each step and add it up. Turning positions would make them jump when the heading changes.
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
