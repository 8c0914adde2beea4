"""The pipeline for one stream: Pitch Pipe, then Machete, then Jackknife, then arbitration.

Time here is that of the samples. Nothing depends on when, or in how many frames, work is done.
"""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import Ints, Owner, Vector, new, width
from tdg_runtime.core.spotting.arbiter import Arbiter
from tdg_runtime.core.spotting.holds import Holds
from tdg_runtime.core.spotting.judge import NO_CANDIDATE, Candidate, Judge
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.searches import BurstSearch
from tdg_runtime.core.spotting.sketches import FEWEST_STEPS
from tdg_runtime.core.spotting.trail import Trail

REST = 0.12  # seconds without a step, after which the hand has stopped
LONGEST_REST = 2.0  # no gesture spans a longer one
FEWEST_DEAD_ZONES = 4  # a path no longer than this many may be drift
CELLS_AT_ONCE = 4096  # columns times axes in one uninterrupted piece of Machete's work
BURSTS = 3  # a gesture may pause twice and still be taken whole


class Finding(NamedTuple):
    """A gesture, as a stretch of the trail. A pose has the same `first` and `last`."""

    candidate: Candidate
    first: int
    last: int
    start: float
    end: float
    """Seconds."""


NO_FINDING = Finding(NO_CANDIDATE, 0, 0, 0.0, 0.0)


class Spotter:
    """Call `work` while it is `busy`. Otherwise `fire` what is `due`, or `consume` the next sample."""

    model: SpottingModel
    trail: Trail
    machete: Machete
    arbiter: Arbiter
    holds: Holds
    found: Finding
    """A call leaves at most one, for the caller to take."""
    _judge: Judge
    _burst_search: BurstSearch
    bursts: Ints
    """Where the trail last left a rest, the oldest first."""
    burst_count: int = 0
    _next_burst: int = BURSTS
    _blocks_at_once: int
    _next_block: int
    _proposals: int = 0
    _next_proposal: int = 0
    _proposed_end: int = 0
    _last_step: float = math.inf
    _rest_due: float = math.inf

    def __init__(self, owner: Owner, model: SpottingModel) -> None:
        vocabulary, directions = model.vocabulary, model.segments.directions
        self.model, self.trail = model, Trail(self, vocabulary.space, vocabulary.config)
        self.machete = Machete(self, model.segments, vocabulary.bank.handicaps, self.trail.path)
        self._judge = Judge(self, vocabulary, self.trail)
        self.arbiter = Arbiter(self, model, self.machete, self._judge, self.trail)
        self._burst_search, self.holds = (
            BurstSearch(self, vocabulary, self._judge),
            Holds(self, vocabulary),
        )
        self.bursts, self.found = new(self, Ints, BURSTS), NO_FINDING
        self._next_block = blocks = self.machete.blocks
        self._blocks_at_once = max(
            CELLS_AT_ONCE * blocks // (len(directions) * width(directions)), 1
        )

    @property
    def busy(self) -> bool:
        return (
            self._next_proposal < self._proposals
            or self._next_block < self.machete.blocks
            or self._burst_search.active
            or self._next_burst < self.burst_count
            or self.arbiter.busy
        )

    @property
    def due(self) -> float:
        return min(self._rest_due, min(self.arbiter.due, self.holds.due))

    def consume(self, sample: Vector, t: float, moved: float, duration: float) -> None:
        """Take a sample, once all that was due by `t` is done."""
        stepped = self.trail.extend(sample, t, moved, duration)
        self.holds.follow(self.trail.filter.smoothed, t)
        if not stepped:
            return
        if t - self._last_step > LONGEST_REST:
            self.machete.interrupt()
            self.burst_count = 0
        if self._rest_due == math.inf:
            self._note_burst(self.trail.path.last - 1)
        self._last_step, self._rest_due, self._next_block = t, t + REST, 0
        self._step()

    def fire(self, final: bool) -> None:
        """Begin on what is due first. With `final`, no more of this path will come."""
        now, last = self.due, self.trail.path.last
        if now == self._rest_due:
            self._rest_due, self._next_burst = math.inf, 0
            self._proposals, self._next_proposal, self._proposed_end = self.machete.flush(), 0, last
        elif now == self.holds.due:
            pose = self.holds.decide(self.trail.filter.smoothed)
            self.found = Finding(pose, last, last, self.holds.since, now)
        else:
            self.arbiter.decide(now, final)
            self._take_news()

    def work(self) -> None:
        """Do one small piece of what a sample or a timer has left to do."""
        if self._next_proposal < self._proposals:
            self._screen()
        elif self._next_block < self.machete.blocks:
            self._step()
        elif self._burst_search.active:
            self._burst_search.step()
            if not self._burst_search.active:
                self.arbiter.enter(self._burst_search.best, self._last_step)
        elif self._next_burst < self.burst_count:
            first, path = self.bursts[self._next_burst], self.trail.path
            self._next_burst += 1
            if path.last - first >= FEWEST_STEPS and self.long_enough(first):
                self._burst_search.begin(self.trail, first)
        else:
            self.arbiter.work()
            self._take_news()

    def interrupt(self) -> None:
        """End the path here, once nothing is due. No gesture spans the break."""
        self.trail.interrupt()
        self.machete.interrupt()
        self.arbiter.interrupt()

    def reset(self) -> None:
        """Forget what was learned of the device. The path must have been interrupted."""
        self.trail.reset()
        self.machete.reset()

    def finding(self, candidate: Candidate) -> Finding:
        trail, path = self.trail, self.trail.path
        first, last = path.locate(candidate.start), path.locate(candidate.end)
        if candidate.end > (path.arc(last) + path.arc(last + 1)) / 2:
            last += 1
        last = max(last, first + 1)
        # The hand may have waited there.
        start = max(trail.time(first), trail.time(first + 1) - REST / 4)
        return Finding(candidate, first, last, start, trail.time(last))

    def running_scores(self, out: Vector) -> None:
        """A rough distance between the latest movement and each gesture."""
        templates = self.model.vocabulary.templates
        for i in range(len(templates)):
            out[templates[i].gesture] = min(out[templates[i].gesture], self.machete.latest_score(i))

    def _shortest(self) -> float:
        least = max(self.model.vocabulary.config.min_size, tdg.SHORTEST)
        return max(FEWEST_DEAD_ZONES * self.trail.dead_zone, least)

    def long_enough(self, first: int) -> bool:
        """Whether the path from that index on is held, and is more than drift."""
        path = self.trail.path
        return first >= path.first and path.length - path.arc(first) > self._shortest()

    def _note_burst(self, first: int) -> None:
        if self.burst_count == BURSTS:
            for i in range(1, BURSTS):
                self.bursts[i - 1] = self.bursts[i]
            self.burst_count -= 1
        self.bursts[self.burst_count] = first
        self.burst_count, self._next_burst = self.burst_count + 1, BURSTS

    def _step(self) -> None:
        first = self._next_block
        self._next_block = min(first + self._blocks_at_once, self.machete.blocks)
        self._proposals, self._next_proposal = self.machete.step(first, self._next_block), 0
        self._proposed_end = self.trail.path.last - 1

    def _screen(self) -> None:
        template, last = self.machete.proposed[self._next_proposal], self._proposed_end
        first = last - self.machete.proposed_ages[self._next_proposal]
        self._next_proposal += 1
        if self.model.sketches.plausible(template, self.trail.path, first, last):
            candidate = self._judge.screen(template, first, last, self._shortest())
            self.arbiter.enter(candidate, self.trail.time(last))

    def _take_news(self) -> None:
        if not self.arbiter.has_news:
            return
        self.arbiter.has_news, candidate = False, self.arbiter.announced
        # It may have been switched off as it waited.
        if self.model.vocabulary.enabled(candidate.template):
            self.found = self.finding(candidate)
            # After a rest, the same movement again is a new gesture, and not more of this one.
            if self._rest_due == math.inf:
                self.machete.interrupt()
