"""Weighs the evidence that a stretch of a stream is a gesture."""

import math
from typing import NamedTuple

from tdg_runtime.core.geometry.vectors import clamp
from tdg_runtime.core.lanes import WIDTH
from tdg_runtime.core.machine import Array, Owner, new
from tdg_runtime.core.matching.bank import query_for
from tdg_runtime.core.matching.query import Query
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.trail import Trail

GATE = 2.0  # a first score this many times the threshold may still come good at its true ends
SAME_STRETCH = 0.04  # of a proposal's steps, by which another's ends may differ
END_WINDOW = 0.05  # of a candidate's length, on each side of an end
# The hand's speed through an end, over its mean: it has surely stopped below the first,
# and counts as sweeping through no more above the second.
CALM, RUSHED = 0.4, 1.3
START_POWER, END_POWER = 0.25, 0.5  # people blur a gesture's start more than its end
GROWTH_SLACK = 0.05  # of the threshold


class Candidate(NamedTuple):
    template: int
    """-1 for no candidate."""
    start: float
    end: float
    """`start` and `end` are arcs of the trail."""
    score: float
    ratio: float
    """The score over its threshold; up to 1 is a match."""


class Proposal(NamedTuple):
    template: int
    first: int
    last: int


NO_CANDIDATE = Candidate(-1, 0.0, 0.0, 0.0, 0.0)
Proposals = Array[Proposal]


def length(candidate: Candidate) -> float:
    return candidate.end - candidate.start


class Judge:
    query: Query
    _vocabulary: Vocabulary
    _trail: Trail
    _screened: Proposals
    """For each group of templates, by its first, the last proposal that was scored."""

    def __init__(self, owner: Owner, vocabulary: Vocabulary, trail: Trail) -> None:
        self._vocabulary, self._trail = vocabulary, trail
        self.query = query_for(self, vocabulary.space, vocabulary.method)
        self._screened = new(self, Proposals, len(vocabulary.templates))

    def screen(self, template: int, first: int, last: int, shortest: float) -> Candidate:
        """Have Jackknife score one of Machete's proposals, from index `first` to `last`."""
        start, end = self._trail.path.arc(first), self._trail.path.arc(last)
        if end - start <= shortest or not self._vocabulary.enabled(template):
            return NO_CANDIDATE
        # Similar examples propose nearly the same stretch, and one score covers them all.
        group = self._group(template)[0]
        seen = self._screened[group]
        shift = max(abs(first - seen.first), abs(last - seen.last))
        if seen.template != template and shift <= SAME_STRETCH * (last - first):
            return NO_CANDIDATE
        self._screened[group] = Proposal(template, first, last)
        return self.score(template, start, end, GATE * self._vocabulary.stream_threshold(template))

    def score(self, template: int, start: float, end: float, limit: float) -> Candidate:
        """The best of a template's group for a stretch, if that is under `limit`."""
        self.query.describe_span(self._trail.path, start, end)
        first, stop = self._group(template)
        nearest, score = self._vocabulary.bank.nearest(self.query, first, stop, limit)
        return self.candidate(nearest, start, end, score)

    def candidate(self, template: int, start: float, end: float, score: float) -> Candidate:
        if template < 0:
            return NO_CANDIDATE
        return Candidate(
            template, start, end, score, score / self._vocabulary.stream_threshold(template)
        )

    def grown(self, candidate: Candidate) -> Candidate:
        """The candidate taken up to the newest point, if that matches about as well.

        Machete cannot tell where in a last straight line a gesture ends (7.1.4).
        """
        latest = self._trail.path.length
        if latest - candidate.end < END_WINDOW * length(candidate):
            return NO_CANDIDATE
        slack = GROWTH_SLACK * self._vocabulary.stream_threshold(candidate.template)
        return self.score(candidate.template, candidate.start, latest, candidate.score + slack)

    def haste(self, candidate: Candidate, now: float) -> float:
        """1 if the hand slowed at both ends, and more if it swept through them.

        People slow down to begin and to finish a gesture. A chance likeness starts anywhere.
        """
        trail, path, window = self._trail, self._trail.path, END_WINDOW * length(candidate)
        usual = trail.time_at(candidate.end - window) - trail.time_at(candidate.start + window)
        usual *= 2 * END_WINDOW / (1 - 2 * END_WINDOW)  # the time to cross an end at the mean speed
        haste = 1.0
        for arc, power in ((candidate.start, START_POWER), (candidate.end, END_POWER)):
            if arc - window >= path.arc(path.first):
                left = now if arc + window > path.length else trail.time_at(arc + window)
                speed = usual / max(left - trail.time_at(arc - window), 1e-9)
                haste *= math.pow(clamp(speed, CALM, RUSHED) / CALM, power)
        return haste

    def _group(self, template: int) -> tuple[int, int]:
        """The gesture's templates in the same block of lanes, which are scored for the price of one."""
        word, block = self._vocabulary.word_of(template), template - template % WIDTH
        return max(word.first, block), min(word.stop, block + WIDTH)
