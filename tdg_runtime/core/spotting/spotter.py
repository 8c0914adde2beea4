"""The pipeline for one stream: its trail, the searches along it, and the choice among their results.

Time here is that of the samples. Nothing depends on when, or in how many frames, work is done.
"""

import math
from typing import NamedTuple

from tdg_runtime.core.machine import Owner, Vector
from tdg_runtime.core.spotting.arbiter import Arbiter
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate
from tdg_runtime.core.spotting.flicks import Flicks
from tdg_runtime.core.spotting.holds import Holds
from tdg_runtime.core.spotting.machete_search import MacheteSearch
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.partials import Partials
from tdg_runtime.core.spotting.searches import LongerSearch
from tdg_runtime.core.spotting.step_search import StepSearch
from tdg_runtime.core.spotting.stretch_scorer import StretchScorer
from tdg_runtime.core.spotting.trail import LONGEST_REST, Trail

# Seconds without a step, after which the hand has stopped. Lower takes slow movement for rests;
# higher delays gestures that end in a stop.
REST = 0.12
# Seconds for which a candidate from `StepSearch` waits for a better one. Lower cuts gestures short;
# higher delivers later.
STEP_SETTLE = 0.18


class Finding(NamedTuple):
    """A gesture, as a stretch of the trail. A pose has the same `first` and `last`."""

    candidate: Candidate
    first: int
    last: int
    start: float
    end: float
    """`start` and `end` are times, in seconds."""


NO_FINDING = Finding(NO_CANDIDATE, 0, 0, 0.0, 0.0)


class Spotter:
    """Call `work` while it is `busy`. Otherwise `fire` what is `due`, or `consume` the next sample."""

    model: SpottingModel
    trail: Trail
    arbiter: Arbiter
    holds: Holds
    found: Finding
    """The gesture that the last call found, if any. The caller must take it before the next call."""
    _by_machete: MacheteSearch | None = None
    _by_steps: StepSearch | None = None
    _flicks: Flicks | None = None
    _judge: StretchScorer
    _last_step: float = math.inf
    _rest_due: float = math.inf

    def __init__(self, owner: Owner, model: SpottingModel) -> None:
        vocabulary, self.model, self.found = model.vocabulary, model, NO_FINDING
        self.trail = trail = Trail(self, vocabulary.space, vocabulary.config)
        judge, self.holds = StretchScorer(self, vocabulary, trail), Holds(self, vocabulary)
        self.arbiter = Arbiter(self, vocabulary, judge, trail)
        self._judge = judge
        if vocabulary.bank.lines.present:
            self._flicks = Flicks(self, vocabulary, trail)
        if model.by_machete:
            self._by_machete = search = MacheteSearch(self, model, judge, trail)
            self.arbiter.longer = LongerSearch(self, model, search.machete, judge, trail)
        if model.by_steps:
            self._by_steps = self.arbiter.steps = StepSearch(self, vocabulary, model.steps, trail)

    @property
    def busy(self) -> bool:
        return (
            (self._by_machete is not None and self._by_machete.busy)
            or (self._by_steps is not None and self._by_steps.busy)
            or self.arbiter.busy
        )

    @property
    def due(self) -> float:
        due = min(self._rest_due, min(self.arbiter.due, self.holds.due))
        return due if self._flicks is None else min(due, self._flicks.due)

    def consume(self, sample: Vector, t: float, moved: float, duration: float) -> None:
        """Take a sample. Everything that was due by `t` must have been done first."""
        trail, fresh = self.trail, self.trail.path.count == 0
        stepped = trail.extend(sample, t, moved, duration)
        self.holds.follow(trail.filter.smoothed, t)
        if self._by_steps is not None:
            self._by_steps.follow(trail.unfiltered(sample), t, duration, fresh)
        if self._flicks is not None:
            self._flicks.follow(trail.unfiltered(sample), t, fresh)
        if not stepped:
            return
        if t - self._last_step > LONGEST_REST:
            self._interrupt_machete()
            trail.forget_bursts()
        if self._rest_due == math.inf:
            trail.note_burst()
        self._last_step, self._rest_due = t, t + REST
        if self._flicks is not None:
            self._flicks.stepped(t)
        if self._by_machete is not None:
            self._by_machete.stepped()

    def fire(self, final: bool) -> None:
        """Start on the timer that is due first. With `final`, the path has ended."""
        now, last = self.due, self.trail.path.last
        if now == self._rest_due:
            self._rest_due = math.inf
            if self._by_machete is not None:
                self._by_machete.rested()
        elif self._flicks is not None and now == self._flicks.due:
            start, end = self._flicks.decide()
            if end > start:
                self.arbiter.enter_refined(self._judge.flick(start, end), now)
        elif now == self.holds.due:
            pose = self.holds.decide(self.trail.filter.smoothed)
            self.found = Finding(pose, last, last, self.holds.since, now)
        else:
            self.arbiter.decide(now, final)
            self._take_news()

    def work(self) -> None:
        """Do one small piece of what a sample or a timer has left to do."""
        by_machete, by_steps = self._by_machete, self._by_steps
        if by_machete is not None and by_machete.busy:
            candidate = by_machete.work()
            self.arbiter.enter(candidate, self.trail.time(by_machete.ended))
        elif by_steps is not None and by_steps.busy:
            candidate = by_steps.work()
            self.arbiter.enter_refined(candidate, by_steps.last_step + STEP_SETTLE)
        else:
            self.arbiter.work()
            self._take_news()

    def interrupt(self) -> None:
        """End the path here, once nothing is due. No gesture spans the break."""
        self.trail.interrupt()
        self._interrupt_machete()
        self.arbiter.interrupt()

    def reset(self) -> None:
        """Forget what was learned of the device. The path must have been interrupted."""
        self.trail.reset()
        if self._flicks is not None:
            self._flicks.reset()
        if self._by_machete is not None:
            self._by_machete.machete.reset()

    def finding(self, candidate: Candidate) -> Finding:
        trail, path = self.trail, self.trail.path
        first, last = path.locate(candidate.start), path.locate(candidate.end)
        if candidate.end > (path.arc(last) + path.arc(last + 1)) / 2:
            last += 1
        last = max(last, first + 1)
        # The hand may have rested at the first point, and that time is no part of the gesture.
        start = max(trail.time(first), trail.time(first + 1) - REST / 4)
        return Finding(candidate, first, last, start, trail.time(last))

    def find_under_way(self, least_age: int, out: Partials) -> int:
        """Fill `out` with the best few unfinished matches, and return how many."""
        if self._by_machete is not None:
            return self._by_machete.machete.find_under_way(least_age, 0, 0, out)
        return 0 if self._by_steps is None else self._by_steps.find_under_way(least_age, out)

    def running_scores(self, out: Vector) -> None:
        """A rough distance between the latest movement and each gesture."""
        templates = self.model.vocabulary.templates
        for i in range(len(templates) if self.trail.path.count else 0):
            gesture = templates[i].gesture
            if self._by_machete is not None:
                out[gesture] = min(out[gesture], self._by_machete.machete.latest_score(i))
            elif self._by_steps is not None:
                out[gesture] = min(out[gesture], self._by_steps.latest_score(i))

    def _interrupt_machete(self) -> None:
        if self._by_machete is not None:
            self._by_machete.machete.interrupt()

    def _take_news(self) -> None:
        if not self.arbiter.has_news:
            return
        self.arbiter.has_news, candidate = False, self.arbiter.announced
        # It may have been switched off as it waited.
        if self.model.vocabulary.enabled(candidate.template):
            self.found = self.finding(candidate)
            if self._by_steps is not None:
                self._by_steps.spend(candidate)
            # After a rest, the same movement again is a new gesture, and not more of this one.
            if self._rest_due == math.inf:
                self._interrupt_machete()
