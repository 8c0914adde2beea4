"""Resolves overlapping candidates to one event."""

import math
from collections.abc import Callable

from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.spotting.judge import Candidate, Judge, Work
from tdg_runtime.spotting.trail import Trail

SETTLE = 0.2  # seconds for which a candidate waits for a better one
RECHECK = 0.05
LONGEST_PAUSE = 0.4  # a longer gesture may stop for this long and still hold back one inside it
SHARED = 0.25  # of the shorter one's length, two gestures in a row may have in common
MOST_RIVALS = 4
DOUBT = 1.5  # the ratio at which a candidate's length counts for nothing


def _overlap(a: Candidate, b: Candidate, shared: float = SHARED) -> bool:
    return min(a.end, b.end) - max(a.start, b.start) > shared * min(a.length, b.length)


def _evidence(candidate: Candidate) -> float:
    """A good match over more of the path explains more, so a square beats the L inside it."""
    return candidate.length * (DOUBT - candidate.ratio)


class Arbiter:
    def __init__(
        self,
        vocabulary: Vocabulary,
        judge: Judge,
        trail: Trail,
        announce: Callable[[Candidate], None],
    ) -> None:
        self._names, self._judge, self._trail, self._announce = (
            vocabulary.names,
            judge,
            trail,
            announce,
        )
        self.waiting: list[Candidate] = []
        self.announced: Candidate | None = None
        self.due = math.inf
        """When `decide` next has something to do."""

    def enter(self, candidate: Candidate, t: float) -> None:
        """Take a screened candidate that ended at `t`."""
        if self.announced and _overlap(candidate, self.announced, 2 * SHARED):
            return  # with less in common, refining its ends may yet set it free
        # Refining is slow, so only a gesture's best proposal gets that far, and only a few gestures'.
        name = self._names[candidate.template]
        rivals = [
            other for other in self.waiting if not other.refined and _overlap(other, candidate)
        ]
        twins = [other for other in rivals if self._names[other.template] == name]
        if self._beats(candidate, twins):
            candidate.due = t + SETTLE
            self.waiting.append(candidate)
            if len(rivals) >= MOST_RIVALS and not twins:
                self.waiting.remove(min(candidate, *rivals, key=_evidence))
            self.due = min(other.due for other in self.waiting)

    def decide(self, now: float, final: bool) -> Work[None]:
        """Deal with the candidate that is due. With `final`, no more of this path will come."""
        candidate = min(self.waiting, key=lambda each: each.due)
        self.waiting.remove(candidate)
        if candidate.start < self._trail.arc(self._trail.oldest):
            pass  # the trail no longer holds its beginning
        elif not candidate.refined and (grown := self._judge.grown(candidate)):
            self.enter(grown, self._trail.time(self._trail.newest))
        elif (yield from self._survives(candidate, now)):
            rivals = [other.due for other in self.waiting if _overlap(other, candidate)]
            moving = now - self._trail.time(self._trail.newest) < LONGEST_PAUSE
            if rivals or (
                moving and not final and (yield from self._judge.longer_under_way(candidate))
            ):
                candidate.due = max(rivals) if rivals else now + RECHECK
                self.waiting.append(candidate)
            else:
                yield
                self.announced = candidate
                self._announce(candidate)
        self.due = min((other.due for other in self.waiting), default=math.inf)

    def interrupt(self) -> None:
        self.announced = None

    def _survives(self, candidate: Candidate, now: float) -> Work[bool]:
        if not candidate.refined:
            yield from self._judge.refine(candidate, now)
        if candidate.ratio > 1 or (self.announced and _overlap(candidate, self.announced)):
            return False
        return self._beats(
            candidate,
            [other for other in self.waiting if other.refined and _overlap(other, candidate)],
        )

    def _beats(self, candidate: Candidate, rivals: list[Candidate]) -> bool:
        """If the candidate has more evidence than all its rivals, they are dropped."""
        if any(_evidence(rival) >= _evidence(candidate) for rival in rivals):
            return False
        for rival in rivals:
            self.waiting.remove(rival)
        return True
