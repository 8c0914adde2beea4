"""Works out where one drawing ends and the next begins, in a run of one hand's strokes.

Pauses do not show this, since people lift the pen as briefly between gestures as within one. So
each stroke is tried alone, and added to every drawing that may be unfinished. The division with the
lowest total cost wins.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import Array, Ints, Owner, Vector, adopt, new, release, slots
from tdg_runtime.core.session.naming import name_drawing, wait_after
from tdg_runtime.core.session.reports import Report, Reports, Verdict
from tdg_runtime.core.training.model import Model

MOST_STROKES = 12  # in a drawing
LONGEST_RUN = 2 * MOST_STROKES  # strokes; a run this long is reported without waiting for more

# A drawing's cost is the sum of the terms below, which were chosen on half of `mmg`. DRAWING is a
# fixed cost that favours joining, so that a fair X beats the two slashes in it. Higher joins
# separate gestures; lower splits gestures of several strokes.
DRAWING = 0.7
# Each stroke adds the drawing's score over its threshold, up to these limits for a drawing of one
# stroke and of several.
WORST_ALONE, WORST_JOINED = 1.5, 3.0
REFUSED = 0.3  # added if the drawing is rejected
UNUSUAL = 0.6  # added for each stroke more or fewer than its example has

# Seconds with the pen up that end a drawing that is being recorded, or with `always_join`. Lower
# splits a slow writer's drawing; higher delays the event.
TEACHING_PAUSE = 0.6


class Run:
    strokes: Array[Report]
    """The first `count` have not been reported."""
    count: int = 0
    due: float = 0.0
    """The time at which the run ends, unless another stroke has begun."""
    joined: bool
    """Whether all its strokes make one drawing, as when an example is recorded."""
    next: "Run | None" = None
    _costs: Vector
    _starts: Ints
    """For the first `n` strokes, `_costs[n]` is the cost of the best division, and `_starts[n]` is
    the stroke at which its last drawing starts.
    """
    _open: Ints
    """For each stroke, 1 if the drawing from there to the last may be unfinished."""

    def __init__(self, owner: Owner, joined: bool) -> None:
        self.joined = joined
        self.strokes, self._open = slots(self, Report, LONGEST_RUN), new(self, Ints, LONGEST_RUN)
        self._costs, self._starts = (
            new(self, Vector, LONGEST_RUN + 1),
            new(self, Ints, LONGEST_RUN + 1),
        )

    def add(self, stroke: Report, model: Model, now: float) -> None:
        last = self._append(stroke)
        self.due = now
        for first in range(last + 1):
            if not self._open[first]:
                continue
            drawing, strokes = self._joined(first, last + 1), last + 1 - first
            cost = _cost(model, name_drawing(model, drawing), strokes)
            if self._costs[first] + cost < self._costs[last + 1]:
                self._costs[last + 1], self._starts[last + 1] = self._costs[first] + cost, first
            wait = wait_after(model, drawing) if strokes < MOST_STROKES else 0.0
            self._open[first], self.due = int(wait > 0), max(self.due, now + wait)
            release(drawing)

    def join(self, stroke: Report, now: float) -> None:
        """As `add`, where all the strokes are one drawing."""
        last = self._append(stroke)
        self._starts[last + 1], self._open[last], self.due = 0, 0, now + TEACHING_PAUSE
        self._open[0] = int(self.count < MOST_STROKES)

    def report_settled(self, model: Model, finished: Reports, final: bool) -> None:
        """Pass on the drawings that no further stroke can change, or with `final` all of them."""
        settled = self.count
        for first in range(0 if final or self.count == LONGEST_RUN else self.count):
            if self._open[first]:
                settled = self._common(settled, first)
        reported = 0
        while reported < settled:
            stop = settled
            while self._starts[stop] > reported:
                stop = self._starts[stop]
            drawing = self._joined(reported, stop)
            drawing.verdict, reported = name_drawing(model, drawing), stop
            finished.append(drawing)
        self._drop(settled)

    def _append(self, stroke: Report) -> int:
        if self.count == LONGEST_RUN:  # only if `report_settled` ran out of memory
            self._drop(1)
        adopt(self, stroke)
        self.strokes[self.count], self._open[self.count] = stroke, 1
        self.count += 1
        self._costs[self.count], self._starts[self.count] = math.inf, self.count - 1
        return self.count - 1

    def _common(self, a: int, b: int) -> int:
        """The last boundary shared by the best divisions of the first `a` strokes and of the first `b`."""
        while a != b:
            a, b = (self._starts[a], b) if a > b else (a, self._starts[b])
        return a

    def _drop(self, count: int) -> None:
        for i in range(count):
            release(self.strokes[i])
        self.count -= count
        self._costs[0] = self._costs[count]
        for i in range(self.count):
            self.strokes[i], self._open[i] = self.strokes[i + count], self._open[i + count]
            self._costs[i + 1] = self._costs[i + 1 + count]
            self._starts[i + 1] = max(self._starts[i + 1 + count] - count, 0)

    def _joined(self, first: int, stop: int) -> Report:
        drawing = self.strokes[first].copy(self)
        for i in range(first + 1, stop):
            ink = self.strokes[i].ink
            drawing.ink.extend(ink.times, ink.points, ink.breaks)
        return drawing


def _cost(model: Model, verdict: Verdict, strokes: int) -> float:
    # The inverse of `confidence_of`.
    ratio = math.sqrt(-math.log2(max(verdict.confidence, 1e-9)))
    cost = DRAWING + strokes * min(ratio, WORST_JOINED if strokes > 1 else WORST_ALONE)
    if verdict.kind != tdg.EVENT_GESTURE:
        return cost + REFUSED
    usual = len(model.examples_of(verdict.gesture)[verdict.example].ink.breaks) + 1
    return cost + UNUSUAL * abs(strokes - usual)
