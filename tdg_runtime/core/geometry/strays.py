"""Finds strays: single samples that a tracking glitch, such as a reflection, put far off the path."""

from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import diagonal, distance, length_of
from tdg_runtime.core.machine import Matrix

# A stray's step is over this many times the steps around it, since a hand cannot speed up so much
# between two samples. Lower would drop real corners; higher misses smaller glitches.
ABRUPT = 6.0
# After a stray, the path returns to within this share of the jump. Higher would drop sharp corners.
RETURN = 1 / 3
FEWEST = 8  # samples; in a shorter stroke, every sample may be a real corner
# A stroke's first or last sample is a stray only between these distances from its neighbour, in
# diagonals of the other samples' bounding box. Nearer, it may be a long side that arrived as one
# step. Further, the other samples may be only the tremble before a flick.
END_NEAREST, END_FURTHEST = 1.5, 8.0
# Samples are a drawn shape, and not the start of a line, if there are this many and their ends are
# closer together than this share of their length.
SHAPE_SAMPLES, SHAPE_GAP = 16, 0.8


def may_have_stray(path: Path) -> bool:
    """A cheap test on step lengths alone, so that most strokes can skip `is_stray`."""
    arcs, last = path.arcs, path.last
    if last < 3:
        return False
    before, out, back = 0.0, arcs[1], arcs[2] - arcs[1]
    if out > ABRUPT * back:
        return True
    for i in range(3, last + 1):
        after = arcs[i] - arcs[i - 1]
        if min(out, back) > ABRUPT * max(before, after):
            return True
        before, out, back = out, back, after
    return back > ABRUPT * min(before, out)


def is_stray(stroke: Matrix, i: int) -> bool:
    last = len(stroke) - 1
    if len(stroke) < FEWEST:
        return False
    if i == 0:
        return _is_far_from(stroke[1:], distance(stroke[0], stroke[1]), False)
    if i == last:
        rest, gap = stroke[:last], distance(stroke[0], stroke[last - 1])
        shape = last >= SHAPE_SAMPLES and gap < SHAPE_GAP * length_of(rest)
        return _is_far_from(rest, distance(stroke[last], stroke[last - 1]), shape)
    out = min(distance(stroke[i - 1], stroke[i]), distance(stroke[i], stroke[i + 1]))
    if not distance(stroke[i - 1], stroke[i + 1]) < RETURN * out:
        return False
    before, after = stroke[max(i - 3, 0) : i], stroke[i + 1 : min(i + 4, len(stroke))]
    return out > ABRUPT * max(_longest_step(before), _longest_step(after))


def _is_far_from(rest: Matrix, step: float, after_a_shape: bool) -> bool:
    """Whether an end sample that is `step` away from the `rest` of its stroke is a stray.

    Touch screens often give most of a line as its first step, so the rest must be longer than it,
    unless the step comes `after_a_shape`.
    """
    reach = diagonal(rest)
    far = END_NEAREST * reach < step < END_FURTHEST * reach
    abrupt = ABRUPT * _longest_step(rest) < step
    return far and abrupt and (after_a_shape or step < length_of(rest))


def _longest_step(points: Matrix) -> float:
    longest = 0.0
    for i in range(1, len(points)):
        longest = max(longest, distance(points[i - 1], points[i]))
    return longest
