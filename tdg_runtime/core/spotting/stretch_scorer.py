"""Weighs the evidence that a stretch of a stream is a gesture."""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.lanes import WIDTH
from tdg_runtime.core.machine import Array, Owner, new
from tdg_runtime.core.matching.bank import query_for
from tdg_runtime.core.matching.query import Query
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate, evidence_of
from tdg_runtime.core.spotting.pace import haste, lingers
from tdg_runtime.core.spotting.trail import Trail

# A proposal is kept if it scores under this many times the threshold, since refining its ends may
# still bring it under. Lower misses gestures; higher costs more refining.
GATE = 2.0
# Proposals are the same if their ends differ by at most this share of their steps. Higher saves
# more scoring, but may skip a better stretch.
SAME_STRETCH = 0.04
# A candidate is extended to the newest point if its score gets worse by less than this share of the
# threshold. Lower cuts a last straight line short.
GROWTH_SLACK = 0.05


class Proposal(NamedTuple):
    template: int
    first: int
    last: int


Proposals = Array[Proposal]


class StretchScorer:
    query: Query
    _vocabulary: Vocabulary
    _trail: Trail
    _screened: Proposals
    """The last proposal scored for each `_group`, at the index of the group's first template."""

    def __init__(self, owner: Owner, vocabulary: Vocabulary, trail: Trail) -> None:
        self._vocabulary, self._trail = vocabulary, trail
        self.query = query_for(self, vocabulary.space, vocabulary.method)
        self._screened = new(self, Proposals, len(vocabulary.templates))

    def screen(self, template: int, first: int, last: int, shortest: float) -> Candidate:
        """Have Jackknife score one of Machete's proposals, from index `first` to `last`."""
        start, end = self._trail.path.arc(first), self._trail.path.arc(last)
        wanted = (
            self._vocabulary.enabled(template) and not self._vocabulary.templates[template].straight
        )
        if end - start <= shortest or not wanted:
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

    def flick(self, start: float, end: float) -> Candidate:
        vocabulary, bank = self._vocabulary, self._vocabulary.bank
        self.query.describe_span(self._trail.path, start, end)
        nearest, score = bank.nearest_by(
            vocabulary.flick_handicaps, self.query, 0, bank.count, vocabulary.loosest_stream
        )
        return self.candidate(nearest, start, end, score)

    def candidate(self, template: int, start: float, end: float, score: float) -> Candidate:
        if template < 0:
            return NO_CANDIDATE
        ratio = score / self._vocabulary.stream_threshold(template)
        return Candidate(template, start, end, score, ratio, evidence_of(end - start, ratio))

    def grown(self, candidate: Candidate) -> Candidate:
        """The candidate extended to the newest point, or NO_CANDIDATE unless that matches about as well.

        Machete cannot tell where in a last straight line a gesture ends (7.1.4).
        """
        latest = self._trail.path.length
        if lingers(self._trail, candidate.start, candidate.end):
            return NO_CANDIDATE
        slack = GROWTH_SLACK * self._vocabulary.stream_threshold(candidate.template)
        return self.score(candidate.template, candidate.start, latest, candidate.score + slack)

    def haste(self, template: int, start: float, end: float, now: float, hopeful: bool) -> float:
        """The haste penalty: a factor on the ratio, over 1 if the hand did not slow at the ends."""
        if self._vocabulary.config.device == tdg.DEVICE_INERTIAL:
            return 1.0  # its readings change fastest just as the hand starts and stops
        power = self._vocabulary.templates[template].haste_power
        return math.pow(haste(self._trail, start, end, now, hopeful), power)

    def _group(self, template: int) -> tuple[int, int]:
        """The range of its gesture's templates in the same block, which cost no more to score than one."""
        word, block = self._vocabulary.word_of(template), template - template % WIDTH
        return max(word.first, block), min(word.stop, block + WIDTH)
