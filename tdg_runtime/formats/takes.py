"""Where one take ends and the next begins, in a file of several."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.core.interface import SHORTEST
from tdg_runtime.formats.clocks import usual_step
from tdg_runtime.formats.survey import FEWEST_STEPS, finite, steps_of

JUMP = 3.0  # a step this many times those around it is a jump, of the clock or the point
SAME_PLACE = 0.25  # points within this share of a take's size count as the same place
# Share of the empty lines that must show a jump or a return to the start, for all to split takes.
# It is low because an accelerometer's takes often join smoothly.
CLEAR_GAPS = 0.3
PAUSE = 1.0  # seconds without a sample that separate two takes of one label


def restarts(times: Floats) -> list[int]:
    """The rows at which the clock restarts. Jitter and single wrong times do not count."""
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
    """Of the rows that follow an empty line, those that begin a new take."""
    gaps = sorted({row for row in gaps if 0 < row < len(points)})
    if not gaps or 2 * (len(gaps) + 1) > len(points):  # some apps leave a line after every row
        return []
    if times is not None:
        steps = np.diff(times)
        usual = usual_step(finite(steps))
        if skips := [row for row in gaps if not 0 <= steps[row - 1] <= JUMP * usual]:
            return skips
    parts = [part[np.isfinite(part).all(axis=1)] for part in np.split(points, gaps)]
    parts = [part for part in parts if len(part) > 1]
    if len(parts) < 2:
        return []
    jumps = np.array([_jump(before, after) for before, after in pairwise(parts)])
    # A single empty line may be an accident, especially if the clock runs on through it.
    if len(parts) == 2:
        return gaps if jumps[0] > JUMP or (times is None and _is_repeat(*parts)) else []
    restarted = [_near(after[0], before[0], before) for before, after in pairwise(parts)]
    return gaps if np.mean((jumps > JUMP / 2) | restarted) >= CLEAR_GAPS else []


def _jump(before: Floats, after: Floats) -> float:
    """The step from one part to the next, over the longest of the steps around it."""
    around = (before[-FEWEST_STEPS:], after[:FEWEST_STEPS])
    steps = [np.linalg.norm(np.diff(each, axis=0), axis=1).max() for each in around]
    least = np.linalg.norm(np.ptp(before, axis=0)) / len(before)  # for a hand that was at rest
    return float(np.linalg.norm(after[0] - before[-1]) / max(*steps, least, SHORTEST))


def _is_repeat(before: Floats, after: Floats) -> bool:
    centres = before.mean(axis=0), after.mean(axis=0)
    pairs = ((before[0], after[0]), (before[-1], after[-1]), centres)
    return all(_near(a, b, part) for a, b in pairs for part in (before, after))


def _near(a: Floats, b: Floats, part: Floats) -> bool:
    return bool(np.linalg.norm(a - b) < SAME_PLACE * np.linalg.norm(np.ptp(part, axis=0)))
