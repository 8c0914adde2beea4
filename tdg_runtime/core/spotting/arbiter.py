"""Resolves overlapping candidates to one event."""

import math
from typing import NamedTuple

from tdg_runtime.core.machine import Array, Owner, new
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.judge import NO_CANDIDATE, Candidate, Judge, length
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.searches import EndSearch, LongerSearch
from tdg_runtime.core.spotting.trail import Trail

SETTLE = 0.2  # seconds for which a candidate waits for a better one
RECHECK = 0.05  # seconds between looks at a longer gesture that holds one back
LONGEST_PAUSE = 0.4  # a longer gesture may stop for this long and still hold back one inside it
SHARED = 0.25  # of the shorter one's length, two gestures in a row may have in common
MOST_RIVALS = 4
MOST_WAITING = 256  # real play has under twenty
DOUBT = 1.5  # the ratio at which a candidate's length counts for nothing
ANY_GESTURE = -1


class Entry(NamedTuple):
    candidate: Candidate
    due: float
    refined: bool


Entries = Array[Entry]


def _overlap(a: Candidate, b: Candidate, shared: float = SHARED) -> bool:
    common = min(a.end, b.end) - max(a.start, b.start)
    return b.template >= 0 and common > shared * min(length(a), length(b))


def _evidence(candidate: Candidate) -> float:
    """A good match over more of the path explains more, so a square beats the L inside it."""
    return length(candidate) * (DOUBT - candidate.ratio)


class Arbiter:
    """When something is `due`, call `decide`, and then `work` for as long as it is `busy`."""

    waiting: Entries
    count: int = 0
    announced: Candidate
    has_news: bool = False
    """Set when a candidate has just been announced, for the caller to clear."""
    due: float = math.inf
    _vocabulary: Vocabulary
    _judge: Judge
    _trail: Trail
    _ends: EndSearch
    _longer: LongerSearch
    _deciding: Candidate
    _now: float = 0.0
    _final: bool = False

    def __init__(
        self, owner: Owner, model: SpottingModel, machete: Machete, judge: Judge, trail: Trail
    ) -> None:
        self._vocabulary, self._judge, self._trail = model.vocabulary, judge, trail
        self._ends, self._longer = (
            EndSearch(self, judge, trail),
            LongerSearch(self, model, machete, judge, trail),
        )
        self.waiting = new(self, Entries, MOST_WAITING)
        self.announced = self._deciding = NO_CANDIDATE

    @property
    def busy(self) -> bool:
        return self._ends.active or self._longer.active

    def enter(self, candidate: Candidate, t: float) -> None:
        """Take a screened candidate that ended at `t`."""
        if candidate.template < 0 or _overlap(candidate, self.announced, 2 * SHARED):
            return  # with less in common, refining its ends may yet set it free
        # Refining is slow, so only a gesture's best proposal gets that far, and only a few gestures'.
        before = self.count
        if not self._beats(
            candidate, False, self._vocabulary.templates[candidate.template].gesture
        ):
            return
        replaces_twin = self.count < before
        rivals, weakest, least = 0, -1, _evidence(candidate)
        for i in range(self.count):
            other = self.waiting[i]
            if not other.refined and _overlap(other.candidate, candidate):
                rivals += 1
                if _evidence(other.candidate) < least:
                    weakest, least = i, _evidence(other.candidate)
        if rivals >= MOST_RIVALS and not replaces_twin:
            if weakest < 0:
                return
            self._remove(weakest)
        self._add(Entry(candidate, t + SETTLE, False))

    def decide(self, now: float, final: bool) -> None:
        """Begin on the candidate that is due. With `final`, no more of this path will come."""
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
            self._ends.begin(entry.candidate)

    def work(self) -> None:
        if self._ends.active:
            self._ends.step()
            if not self._ends.active:
                best = self._ends.best
                ratio = best.ratio * self._judge.haste(best, self._now)
                self._weigh(Candidate(best.template, best.start, best.end, best.score, ratio))
        else:
            self._longer.step()
            if self._longer.found:
                self._add(Entry(self._deciding, self._now + RECHECK, True))
            elif not self._longer.active:
                self._announce(self._deciding)

    def earliest_arc(self) -> float:
        """Where the first of the candidates that are not yet decided begins."""
        arc = self._deciding.start if self.busy else math.inf
        for i in range(self.count):
            arc = min(arc, self.waiting[i].candidate.start)
        return arc

    def interrupt(self) -> None:
        self.announced = NO_CANDIDATE

    def _weigh(self, candidate: Candidate) -> None:
        """Drop a refined candidate, have it wait for its rivals, or see whether it can be announced."""
        if not candidate.ratio <= 1 or _overlap(candidate, self.announced):
            return
        if not self._beats(candidate, True, ANY_GESTURE):
            return
        last_rival = -math.inf
        for i in range(self.count):
            if _overlap(self.waiting[i].candidate, candidate):
                last_rival = max(last_rival, self.waiting[i].due)
        if last_rival > -math.inf:
            self._add(Entry(candidate, last_rival, True))
            return
        moving = self._now - self._trail.time(self._trail.path.last) < LONGEST_PAUSE
        if moving and not self._final:
            self._deciding = candidate
            self._longer.begin(candidate)
        if not self._longer.active:
            self._announce(candidate)

    def _announce(self, candidate: Candidate) -> None:
        self.announced, self.has_news = candidate, True

    def _beats(self, candidate: Candidate, refined: bool, gesture: int) -> bool:
        """If the candidate has more evidence than all its rivals of that kind, they are dropped."""
        for i in range(self.count):
            other = self.waiting[i]
            if self._rivals(other, candidate, refined, gesture) and _evidence(
                other.candidate
            ) >= _evidence(candidate):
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
            and _overlap(entry.candidate, candidate)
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
