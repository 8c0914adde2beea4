"""The pipeline for one stream: Pitch Pipe, then Machete, then Jackknife, then arbitration.

Time here is that of the samples. Nothing depends on when, or in how many frames, work is done.
"""

import math
from collections import deque
from collections.abc import Callable, Hashable

from tdg_runtime.lanes import FAR
from tdg_runtime.matching.vocabulary import confidence
from tdg_runtime.spotting.arbiter import Arbiter
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.spotting.judge import Candidate, Judge, Work
from tdg_runtime.spotting.machete import Machete
from tdg_runtime.spotting.model import Model
from tdg_runtime.spotting.trail import Trail
from tdg_runtime.strokes import SHORTEST

REST = 0.12  # seconds without a step, after which the hand has stopped
LONGEST_REST = 2.0  # no gesture spans a longer one
FEWEST_DEAD_ZONES = 4  # a path no longer than this many may be drift
CELLS_AT_ONCE = 4096  # columns times axes in one uninterrupted piece of Machete's work
SIFTED_AT_ONCE = 24
LONGEST_REPLAY = 800  # steps that a new model goes back over
UNDECIDED = 0.7  # seconds of those in which a gesture may have ended and not yet been reported
WORST_SCORE = 4.0


class Spotter:
    def __init__(self, model: Model, trail: Trail, deliver: Callable[[Gesture], None]) -> None:
        self.source: Hashable = None
        self.model, self.trail, self._deliver = model, trail, deliver
        self._vocabulary, self._sketches = model.vocabulary, model.sketches
        self._machete = Machete(model.blades, trail.points, trail.arcs)
        blocks = self._machete.blocks
        self._blocks_at_once = min(
            max(CELLS_AT_ONCE * blocks // model.blades.columns[..., 0].size, 1), blocks
        )
        self._judge = Judge(model.vocabulary, model.blades, self._machete, trail)
        self._arbiter = Arbiter(model.vocabulary, self._judge, trail, self._announce)
        self._last_step = self._rest_due = self.due = math.inf
        """When `advance` next has something to do."""

    def take_over(self, old: "Spotter") -> Work[None]:
        """Go over the end of the trail that another model followed, so that no gesture is lost."""
        trail, announced = self.trail, old._arbiter.announced
        self.source, self._last_step, self._arbiter.announced = (
            old.source,
            old._last_step,
            announced,
        )
        for newest in range(max(trail.oldest, trail.newest - LONGEST_REPLAY) + 1, trail.newest + 1):
            undecided = old.due < math.inf and trail.time(newest) > old._last_step - UNDECIDED
            undecided &= not announced or trail.arc(newest) > announced.end
            yield from self._step(newest, 0, undecided)
        self._rest_due = old._last_step + REST if old.due < math.inf else math.inf
        self._schedule()

    def scores(self) -> dict[str, float]:
        latest = self._machete.latest_scores().clip(max=WORST_SCORE).tolist()
        return {
            name: min(latest[own.start : own.stop])
            for name, own in self._vocabulary.gestures.items()
        }

    def candidates(self) -> list[Gesture]:
        return [self._as_gesture(candidate) for candidate in self._arbiter.waiting]

    def reset(self) -> None:
        """Forget what was learned of the device. The stream must have been interrupted."""
        self.trail.reset()
        self._machete.reset()

    def warm_up(self) -> None:
        """Call each kernel once, so that none is compiled or loaded during a frame."""
        for place in (0.0, 1.0):
            self.trail.extend((place,) * self._vocabulary.dimensions, place, 0.0, 0.0)
        self._machete.step(self.trail.newest, 0, 1)
        self._machete.flush()
        self._sketches.sift(self._machete.proposals[:1], self.trail, 0)
        self._machete.under_way(0, 0.0, range(0))
        self.trail.index_at(0.0)
        deque(self.interrupt(), maxlen=0)
        self.reset()

    def consume(
        self, values: tuple[float, ...], t: float, distance: float, duration: float
    ) -> Work[None] | None:
        """Take a sample, once all that was due by `t` is done. Returns what work is left over."""
        trail, machete = self.trail, self._machete
        if not trail.extend(values, t, distance, duration):
            return None
        if t - self._last_step > LONGEST_REST:
            machete.interrupt()
        self._last_step = t
        self._rest_due = t + REST
        self._schedule()
        count = machete.step(trail.newest, 0, self._blocks_at_once)
        return self._finish_step(count) if count or self._blocks_at_once < machete.blocks else None

    def advance(self, t: float, final: bool = False) -> Work[None]:
        """Do, in order, all that falls due up to time `t`."""
        while (now := self.due) <= t and now < math.inf:
            if now == self._rest_due:
                self._rest_due = math.inf
                yield from self._screen(self._machete.flush(), self.trail.newest)
            else:
                yield from self._arbiter.decide(now, final)
            self._schedule()
            yield

    def interrupt(self) -> Work[None]:
        """End the path here. What is complete is reported, and no gesture spans the break."""
        yield from self.advance(math.inf, final=True)
        self.trail.interrupt()
        self._machete.interrupt()
        self._arbiter.interrupt()

    def _schedule(self) -> None:
        deciding = self._arbiter.due
        self.due = deciding if deciding < self._rest_due else self._rest_due  # faster than min()

    def _finish_step(self, count: int) -> Work[None]:
        yield from self._screen(count, self.trail.newest - 1)
        yield from self._step(self.trail.newest, self._blocks_at_once, screen=True)
        self._schedule()

    def _step(self, newest: int, first_block: int, screen: bool) -> Work[None]:
        blocks, at_once = self._machete.blocks, self._blocks_at_once
        for first in range(first_block, blocks, at_once):
            yield
            count = self._machete.step(newest, first, min(first + at_once, blocks))
            yield from self._screen(count * screen, newest - 1)

    def _screen(self, count: int, last: int) -> Work[None]:
        trail = self.trail
        for first in range(0, count, SIFTED_AT_ONCE):
            yield
            proposals = self._machete.proposals[first : min(first + SIFTED_AT_ONCE, count)]
            for template, age in proposals[: self._sketches.sift(proposals, trail, last)].tolist():
                yield
                shortest = max(
                    FEWEST_DEAD_ZONES * trail.dead_zone,
                    self._vocabulary.settings.min_size,
                    SHORTEST,
                )
                if candidate := self._judge.screen(template, last - age, last, shortest):
                    self._arbiter.enter(candidate, trail.time(last))

    def _announce(self, candidate: Candidate) -> None:
        if self._vocabulary.handicap(candidate.template) >= FAR / 2:
            return  # it was switched off while it waited
        self._deliver(self._as_gesture(candidate))
        # After a rest, the same movement again is a new gesture, and not more of this one.
        if self._rest_due == math.inf:
            self._machete.interrupt()

    def _as_gesture(self, candidate: Candidate) -> Gesture:
        trail = self.trail
        first, last = trail.index_at(candidate.start), trail.index_at(candidate.end)
        if candidate.end > (trail.arc(last) + trail.arc(last + 1)) / 2:
            last += 1
        times, points = trail.between(first, max(last, first + 1))
        times[0] = max(times[0], times[1] - REST / 4)  # the hand may have waited at the first point
        score = candidate.score / self._vocabulary.handicap(candidate.template)
        name, sureness = self._vocabulary.names[candidate.template], confidence(candidate.ratio)
        return Gesture(name, sureness, times, points, self.source, score)
