"""Learns a skeleton's or a hand's layout: which joints are tracked, which are pairs, where it faces."""

import math

from tdg_runtime.core.geometry.space import CENTRE, JOINT, Space, joint_width
from tdg_runtime.core.geometry.vectors import (
    TINY,
    centre_and_radius,
    copy,
    extent,
    quantile,
    squared_distance,
)
from tdg_runtime.core.machine import Cube, Ints, Matrix, Owner, Vector, new, width

TALLER = 1.5  # z is taken as up if a body extends this many times as far in z as in y
# Every joint counts as swaying by at least this share of the body's radius, so that one very still
# joint does not decide the heading alone.
TRUNK_SWAY = 0.01


def plan_joints(scratch: Owner, space: Space, clips: Cube) -> None:
    """Add the centre, and each joint that is tracked, to `space`."""
    votes = 0
    for clip in range(len(clips)):
        votes += joint_width(clips[clip][0]) == 2
    space.given_width = each = 2 if 2 * votes > len(clips) else 3
    origins = _tracked(scratch, clips, each)
    postures, centre = new(scratch, Cube, len(clips), len(origins), 3), new(scratch, Vector, 3)
    heights = depths = 0.0
    for clip in range(len(clips) - 1, -1, -1):
        posture = postures[clip]
        for joint in range(len(origins)):
            copy(clips[clip][0][origins[joint] : origins[joint] + each], posture[joint])
        # The loop runs backwards, so clip 0's size is kept.
        space.size = centre_and_radius(posture, centre)
        for joint in range(len(origins)):
            for axis in range(3):
                posture[joint][axis] -= centre[axis]
        heights, depths = heights + extent(posture, 1), depths + extent(posture, 2)
    partners = new(scratch, Ints, len(origins))
    for joint in range(len(origins)):
        partners[joint] = joint
    if space.device.upright:
        if depths > TALLER * heights:
            space.turn_from, space.turn_towards = 0, 1
        _pair_up(scratch, space, _median(scratch, postures), partners)
    space.flat = depths == 0
    if each == 2:
        space.turn_from, space.turn_towards = 0, 1
    space.add_vector(CENTRE, 0, 0)
    for joint in range(len(origins)):
        space.add_vector(JOINT, origins[joint], origins[partners[joint]])


def find_the_front(scratch: Owner, space: Space, starts: Matrix, variances: Vector) -> None:
    """Set `space.front` and `space.side`. The joints that move least, the trunk's, count most."""
    front, column = new(space, Vector, space.axes), new(scratch, Vector, len(starts))
    weights, total = new(scratch, Vector, space.vectors), 0.0
    for v in range(1, space.vectors):
        level = variances[3 * v + space.turn_from] + variances[3 * v + space.turn_towards]
        weights[v] = 1 / (level + (TRUNK_SWAY * space.size) ** 2 + 1e-100)
        total += weights[v]
    for axis in (space.turn_from, space.turn_towards):
        trunk = 0.0
        for v in range(1, space.vectors):
            for clip in range(len(starts)):
                column[clip] = starts[clip][3 * v + axis]
            front[3 * v + axis] = quantile(column, 0.5)
            trunk += front[3 * v + axis] * weights[v] / total
        for v in range(1, space.vectors):
            front[3 * v + axis] = (front[3 * v + axis] - trunk) * weights[v]
    space.front, space.side = front, new(space, Vector, space.axes)
    a, b = space.turn_from, space.turn_towards
    for first in range(0, space.axes, 3):
        space.side[first + a], space.side[first + b] = -front[first + b], front[first + a]


def _tracked(scratch: Owner, clips: Cube, each: int) -> Ints:
    """The index in a sample of each tracked joint.

    A joint that never moves is taken as untracked. If half or more never move, all are kept.
    """
    first = clips[0][0]
    joints = len(first) // each
    origins, count = new(scratch, Ints, joints), 0
    for at in range(0, len(first), each):
        if _moves(clips, at, at + each):
            origins[count], count = at, count + 1
    if 2 * count > joints:
        return origins[:count]
    for joint in range(joints):
        origins[joint] = each * joint
    return origins


def _moves(clips: Cube, start: int, stop: int) -> bool:
    for clip in range(len(clips)):
        for frame in range(width(clips)):
            if squared_distance(clips[clip][frame][start:stop], clips[0][0][start:stop]):
                return True
    return False


def _median(scratch: Owner, postures: Cube) -> Matrix:
    median, column = new(scratch, Matrix, width(postures), 3), new(scratch, Vector, len(postures))
    for joint in range(len(median)):
        for axis in range(3):
            for clip in range(len(postures)):
                column[clip] = postures[clip][joint][axis]
            median[joint][axis] = quantile(column, 0.5)
    return median


def _pair_up(scratch: Owner, space: Space, posture: Matrix, partners: Ints) -> None:
    """Fill `partners` with each joint's mirror image. The body's widest level axis is left to right."""
    a, b, count = space.turn_from, space.turn_towards, len(posture)
    across = difference = 0.0
    for joint in range(count):
        u, v = posture[joint][a], posture[joint][b]
        across, difference = across + 2 * u * v, difference + u * u - v * v
    angle = math.atan2(across, difference + TINY) / 2  # of the principal axis
    cos, sin, mirrored = math.cos(angle), math.sin(angle), new(scratch, Matrix, count, 3)
    for joint in range(count):
        sideways = posture[joint][a] * cos + posture[joint][b] * sin
        copy(posture[joint], mirrored[joint])
        mirrored[joint][a] -= 2 * sideways * cos
        mirrored[joint][b] -= 2 * sideways * sin
    paired = new(scratch, Ints, count)
    while True:  # the closest pair of those that are left
        left, right, closest = -1, -1, math.inf
        for i in range(count):
            for j in range(i, i if paired[i] else count):
                gap = squared_distance(posture[i], mirrored[j])
                if gap < closest and not paired[j]:
                    left, right, closest = i, j, gap
        if left < 0:
            return
        partners[left], partners[right], paired[left], paired[right] = right, left, 1, 1
