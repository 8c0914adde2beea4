"""Resolves overlapping candidates to one event."""

import math
from typing import NamedTuple

from tdg_runtime.core.machine import Array, Owner, new
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import (
    NO_CANDIDATE,
    SHARED,
    Candidate,
    evidence_of,
    overlap,
)
from tdg_runtime.core.spotting.pace import latest_speed, lingers
from tdg_runtime.core.spotting.searches import EndSearch, LongerSearch
from tdg_runtime.core.spotting.step_search import StepSearch
from tdg_runtime.core.spotting.stretch_scorer import StretchScorer
from tdg_runtime.core.spotting.trail import Trail

# Seconds for which a candidate waits for a better one, which delays every event. With less,
# gestures in `mouse` are cut short.
SETTLE = 0.1
# Above this share of a candidate's mean speed, the hand has not finished it. Lower delays more
# events; higher reports gestures before their end.
STILL_MOVING = 0.8
# Seconds after its end for which a candidate may wait for the hand to slow down. Higher allows a
# slower stop, but delivers later.
PATIENCE = 0.3
RECHECK = 0.025  # seconds between checks of a candidate that is held back; lower costs more work
# Seconds for which a longer gesture may pause and still hold back a candidate inside it. Lower
# reports the beginning of a slow gesture as another; higher delays the shorter gesture.
LONGEST_PAUSE = 0.4
MOST_RIVALS = 4  # overlapping candidates that may wait to be refined; each costs an `EndSearch`
MOST_WAITING = 256  # candidates; real play has under twenty
ANY_GESTURE = -1


class Entry(NamedTuple):
    candidate: Candidate
    due: float
    refined: bool
    """Whether `EndSearch` has already found its ends, or it needs no such search."""


Entries = Array[Entry]


class Arbiter:
    """When something is `due`, call `decide`, and then `work` for as long as it is `busy`."""

    waiting: Entries
    count: int = 0
    announced: Candidate
    has_news: bool = False
    """Set when a candidate has just been announced, for the caller to clear."""
    due: float = math.inf
    longer: LongerSearch | None = None
    steps: StepSearch | None = None
    """`longer` and `steps` tell whether a longer gesture is under way."""
    _vocabulary: Vocabulary
    _judge: StretchScorer
    _trail: Trail
    _ends: EndSearch
    _deciding: Candidate
    _now: float = 0.0
    _final: bool = False

    def __init__(
        self, owner: Owner, vocabulary: Vocabulary, judge: StretchScorer, trail: Trail
    ) -> None:
        self._vocabulary, self._judge, self._trail = vocabulary, judge, trail
        self._ends, self.waiting = EndSearch(self, judge, trail), new(self, Entries, MOST_WAITING)
        self.announced = self._deciding = NO_CANDIDATE

    @property
    def busy(self) -> bool:
        return self._ends.active or (self.longer is not None and self.longer.active)

    def enter(self, candidate: Candidate, t: float) -> None:
        """Add a candidate that ended at `t`, and whose ends are still rough."""
        if candidate.template < 0 or overlap(candidate, self.announced, 2 * SHARED):
            return  # a smaller overlap may go away when its ends are refined
        # Refining is slow, so keep only each gesture's best candidate, and only for a few gestures.
        before = self.count
        if not self._beats(
            candidate, False, self._vocabulary.templates[candidate.template].gesture
        ):
            return
        replaces_twin = self.count < before
        rivals, weakest, least = 0, -1, candidate.evidence
        for i in range(self.count):
            other = self.waiting[i]
            if not other.refined and overlap(other.candidate, candidate):
                rivals += 1
                if other.candidate.evidence < least:
                    weakest, least = i, other.candidate.evidence
        if rivals >= MOST_RIVALS and not replaces_twin:
            if weakest < 0:
                return
            self._remove(weakest)
        self._add(Entry(candidate, t + SETTLE, False))

    def enter_refined(self, candidate: Candidate, due: float) -> None:
        """Add a candidate whose ends need no refining."""
        fresh = (
            candidate.template >= 0
            and candidate.ratio <= 1
            and not overlap(candidate, self.announced)
        )
        if fresh and self._beats(candidate, True, ANY_GESTURE):
            self._add(Entry(candidate, due, True))

    def decide(self, now: float, final: bool) -> None:
        """Start deciding on the candidate that is due first. With `final`, the path has ended."""
        first, path = 0, self._trail.path
        for i in range(self.count):
            first = i if self.waiting[i].due < self.waiting[first].due else first
        entry, self._now, self._final = self.waiting[first], now, final
        self._deciding = entry.candidate
        self._remove(first)
        if entry.candidate.start < path.arc(path.first):
            return  # the trail no longer holds its beginning
        if entry.refined:
            self._weigh(entry.candidate)
            return
        grown = self._judge.grown(entry.candidate)
        if grown.template >= 0:
            self.enter(grown, self._trail.time(path.last))
        else:
            self._ends.begin(entry.candidate, now)

    def work(self) -> None:
        if self._ends.active:
            self._ends.step()
            if not self._ends.active:
                self._judge_pace(self._ends.best)
        elif self.longer is not None:
            self.longer.step()
            if self.longer.found:
                self._add(Entry(self._deciding, self._now + RECHECK, True))
            elif not self.longer.active:
                self._announce(self._deciding)

    def earliest_arc(self) -> float:
        """The earliest start among the undecided candidates."""
        arc = self._deciding.start if self.busy else math.inf
        for i in range(self.count):
            arc = min(arc, self.waiting[i].candidate.start)
        return arc

    def interrupt(self) -> None:
        self.announced = NO_CANDIDATE

    def _judge_pace(self, candidate: Candidate) -> None:
        """Apply the haste penalty. A candidate waits if the hand is near its end and may yet slow down."""
        template, start, end, score, ratio, _ = candidate
        trail, now = self._trail, self._now
        passes = ratio * self._judge.haste(template, start, end, now, self._final) <= 1
        unfinished = not passes or latest_speed(trail, start, end, now) > STILL_MOVING
        may_wait = ratio <= 1 and not self._final and now - trail.time_at(end) < PATIENCE
        if unfinished and may_wait and lingers(trail, start, end):
            self._add(Entry(candidate, now + RECHECK, False))
        elif passes:
            ratio *= self._judge.haste(template, start, end, now, True)
            self._weigh(
                Candidate(template, start, end, score, ratio, evidence_of(end - start, ratio))
            )

    def _weigh(self, candidate: Candidate) -> None:
        """Drop a refined candidate, make it wait for its rivals, or move on to announcing it."""
        if not candidate.ratio <= 1 or overlap(candidate, self.announced):
            return
        if not self._beats(candidate, True, ANY_GESTURE):
            return
        last_rival = -math.inf
        for i in range(self.count):
            if overlap(self.waiting[i].candidate, candidate):
                last_rival = max(last_rival, self.waiting[i].due)
        if last_rival > -math.inf:
            self._add(Entry(candidate, last_rival, True))
            return
        moving = self._now - self._trail.time(self._trail.path.last) < LONGEST_PAUSE
        if (
            self.steps is not None
            and not self._final
            and self.steps.may_outdo(candidate, self._now)
        ):
            self._add(Entry(candidate, self._now + RECHECK, True))
            return
        if self.longer is not None and moving and not self._final:
            self._deciding = candidate
            self.longer.begin(candidate)
        if not self.busy:
            self._announce(candidate)

    def _announce(self, candidate: Candidate) -> None:
        self.announced, self.has_news = candidate, True

    def _beats(self, candidate: Candidate, refined: bool, gesture: int) -> bool:
        """Whether the candidate has more evidence than all its `_rivals`. If so, they are removed."""
        for i in range(self.count):
            other = self.waiting[i]
            if (
                self._rivals(other, candidate, refined, gesture)
                and other.candidate.evidence >= candidate.evidence
            ):
                return False
        for i in range(self.count - 1, -1, -1):
            if self._rivals(self.waiting[i], candidate, refined, gesture):
                self._remove(i)
        return True

    def _rivals(self, entry: Entry, candidate: Candidate, refined: bool, gesture: int) -> bool:
        own = self._vocabulary.templates[entry.candidate.template].gesture
        return (
            entry.refined == refined
            and gesture in (own, ANY_GESTURE)
            and overlap(entry.candidate, candidate)
        )

    def _add(self, entry: Entry) -> None:
        if self.count < MOST_WAITING:
            self.waiting[self.count] = entry
            self.count, self.due = self.count + 1, min(self.due, entry.due)

    def _remove(self, index: int) -> None:
        self.count, self.due = self.count - 1, math.inf
        for i in range(self.count):
            if i >= index:
                self.waiting[i] = self.waiting[i + 1]
            self.due = min(self.due, self.waiting[i].due)
