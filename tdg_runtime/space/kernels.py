"""From a sample to a point of a path.

A point is a row of vectors. Row `v` of `plan` says what kind vector `v` is, where in the sample it
comes from, and where it comes from for a mirrored player. `gains` has the weight of each vector.
"""

import math

import numpy as np

from tdg_runtime.arrays import Floats, Ints
from tdg_runtime.compiled import kernel

# A controller's rotation is where its up and forward axes point, which is the same for q and -q.
PLACE, CENTRE, JOINT, UP, FORWARD = range(5)
# Turning takes axis FROM towards axis TOWARDS. REFERENCE is a posture that faces straight ahead.
FROM, TOWARDS, REFERENCE = range(3)
HEADING, MIRRORED, FOUND_HEADING = range(3)
TWIST = 0.4  # radians by which a body turns within a gesture
QUICK, SLOW = 0.5, 8.0  # seconds for the heading to follow a larger turn, and a smaller one


@kernel
def place(samples: Floats, plan: Ints, gains: Floats, mirrored: bool, out: Floats) -> None:
    size, column, flip = out.shape[1] // len(plan), 2 if mirrored else 1, -1.0 if mirrored else 1.0
    for i in range(len(samples)):
        sample, point = samples[i], out[i]
        if plan[0, 0] == CENTRE:
            x = y = z = 0.0
            for v in range(1, len(plan)):
                at = np.uint32(plan[v, column])  # an index that cannot be negative needs no check
                x, y, z = x + sample[at], y + sample[at + 1], z + sample[at + 2]
            x, y, z = x / (len(plan) - 1), y / (len(plan) - 1), z / (len(plan) - 1)
            point[0], point[1], point[2] = x * gains[0] * flip, y * gains[0], z * gains[0]
            for v in range(1, len(plan)):
                at, to = np.uint32(plan[v, column]), np.uint32(3 * v)
                point[to] = (sample[at] - x) * flip
                point[to + 1], point[to + 2] = sample[at + 1] - y, sample[at + 2] - z
            continue
        for v in range(len(plan)):
            at, first = plan[v, column], size * v
            if plan[v, 0] == PLACE:
                for axis in range(size):
                    point[first + axis] = sample[at + axis] * gains[v]
            else:
                x, y, z, w = sample[at], sample[at + 1], sample[at + 2], sample[at + 3]
                gain = gains[v] / max(x * x + y * y + z * z + w * w, 1e-300)
                if plan[v, 0] == UP:
                    axes = 2 * (x * y - z * w), w * w - x * x + y * y - z * z, 2 * (y * z + x * w)
                else:
                    axes = 2 * (x * z + y * w), 2 * (y * z - x * w), w * w - x * x - y * y + z * z
                for axis in range(3):
                    point[first + axis] = axes[axis] * gain
            point[first] *= flip


@kernel
def heading_of(points: Floats, compass: Floats) -> float:
    """The turn that takes the reference posture nearest to the mean of `points`."""
    a, b, along, across = int(compass[FROM]), int(compass[TOWARDS]), 0.0, 0.0
    for first in range(0, len(compass) - REFERENCE, 3):
        u, v = compass[REFERENCE + first + a], compass[REFERENCE + first + b]
        for i in range(len(points)):
            along += u * points[i, first + a] + v * points[i, first + b]
            across += u * points[i, first + b] - v * points[i, first + a]
    return math.atan2(across, along)


@kernel
def turn(points: Floats, compass: Floats, angle: float) -> None:
    a, b, cos, sin = int(compass[FROM]), int(compass[TOWARDS]), math.cos(angle), math.sin(angle)
    for i in range(len(points)):
        for first in range(0, points.shape[1], 3):
            u, v = points[i, first + a], points[i, first + b]
            points[i, first + a], points[i, first + b] = u * cos - v * sin, u * sin + v * cos


@kernel
def steer(
    sample: Floats, plan: Ints, gains: Floats, compass: Floats, player: Floats,
    previous: Floats, step: Floats, point: Floats, fresh: bool, duration: float,
) -> None:  # fmt: skip
    """Move `point` on to a stream's next sample. The arrays of points have one row each."""
    place(sample, plan, gains, player[MIRRORED] > 0, step)
    heading = -player[HEADING] if player[MIRRORED] > 0 else player[HEADING]
    if len(compass) > REFERENCE:
        off = (heading_of(step, compass) - player[FOUND_HEADING] + math.pi) % math.tau - math.pi
        rate = math.copysign(max(abs(off) - TWIST, 0), off) / QUICK + off / SLOW
        heading = player[FOUND_HEADING] = player[FOUND_HEADING] + (
            off if fresh else rate * min(duration, QUICK)
        )
    # Places are summed from their steps, so that a change of heading moves nothing.
    size = point.shape[1] // len(plan)
    for axis in range(point.shape[1]):
        here = step[0, axis]
        if fresh or plan[axis // size, 0] > CENTRE:
            point[0, axis] = 0.0
        else:
            step[0, axis] -= previous[0, axis]
        previous[0, axis] = here
    if heading:
        turn(step, compass, -heading)
    for axis in range(point.shape[1]):
        point[0, axis] += step[0, axis]
