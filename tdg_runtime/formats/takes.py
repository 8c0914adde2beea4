"""Where one take ends and the next begins, in a file of several."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.formats.clocks import usual_step
from tdg_runtime.formats.survey import FEWEST_STEPS, finite, steps_of

JUMP = 3.0  # times the steps around it, for a clock or a point to have jumped
SAME_START = 0.25  # share of a take's size within which another begins at the same place
PAUSE = 1.0  # seconds with no sample that part two takes of one label


def restarts(times: Floats) -> list[int]:
    """The rows at which the clock starts again, rather than stumbles."""
    back = np.flatnonzero(times[1:] < times[:-1])
    if not back.size:
        return []
    least = FEWEST_STEPS * usual_step(steps_of(times))
    far = (times[back] - times[back + 1] > least) | (times[back + 1] == times[0])
    # After one stray time, the clock goes on from where it was.
    after, before = times[np.minimum(back + 2, len(times) - 1)], times[np.maximum(back - 1, 0)]
    stray = (after > times[back]) | (times[back + 1] > before)
    return [int(row) + 1 for row in back[far & ~stray]]


def pauses(times: Floats) -> list[int]:
    least = max(PAUSE, JUMP * usual_step(steps_of(times)))
    return [int(row) + 1 for row in np.flatnonzero(np.diff(times) > least)]


def gaps_between_takes(gaps: Sequence[int], times: Floats | None, points: Floats) -> list[int]:
    """Of the rows after an empty line, those that begin a take. The movement runs through others."""
    gaps = sorted({row for row in gaps if 0 < row < len(points)})
    if not gaps or 2 * (len(gaps) + 1) > len(points):  # some apps leave a line after every row
        return []
    if times is not None:
        steps = np.diff(times)
        usual = usual_step(finite(steps))
        if jumps := [row for row in gaps if not 0 <= steps[row - 1] <= JUMP * usual]:
            return jumps
    parts = [part[np.isfinite(part).all(axis=1)] for part in np.split(points, gaps)]
    parts = [part for part in parts if len(part) > 1]
    if len(parts) < 2:
        return []
    jumped = [
        np.linalg.norm(after[0] - before[-1])
        > JUMP * np.linalg.norm([before[-1] - before[-2], after[1] - after[0]], axis=1).max()
        for before, after in pairwise(parts)
    ]
    alike = [
        np.linalg.norm(after[0] - before[0]) < SAME_START * np.linalg.norm(np.ptp(before, axis=0))
        for before, after in pairwise(parts)
    ]
    # A clock that runs through a file's only gap outweighs a likeness.
    separate = np.logical_or(jumped, alike) if times is None or len(parts) > 2 else jumped
    return gaps if np.mean(separate) >= 0.5 else []
