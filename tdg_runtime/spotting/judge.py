"""Weighs the evidence that a stretch of a stream is a gesture.

Methods that can take long are generators, which yield wherever the frame's budget may stop them.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from tdg_runtime.lanes import FAR, WIDTH
from tdg_runtime.matching.templates import Query
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.spotting.machete import Blades, Machete
from tdg_runtime.spotting.trail import Trail

Result = TypeVar("Result")
Work = Generator[None, None, Result]

GATE = 2.0  # a first score this many times the threshold may still come good at its true ends
SAME_STRETCH = 0.04
END_SHIFTS = (0.08, 0.04, 0.02)  # shares of the candidate's length
MOST_SHIFTS = 3  # of one size, in one direction
END_WINDOW = 0.05
CALM, RUSHED = 0.4, 1.3
START_POWER, END_POWER = 0.25, 0.5
GROWTH_SLACK = 0.05  # of the threshold
PREFIX_SCORE = 0.1


@dataclass(slots=True, eq=False)
class Candidate:
    template: int
    start: float
    end: float
    """`start` and `end` are arcs of the trail."""
    score: float
    ratio: float
    """The score over its threshold; up to 1 is a match."""
    due: float = 0.0
    refined: bool = False

    @property
    def length(self) -> float:
        return self.end - self.start


class Judge:
    def __init__(
        self, vocabulary: Vocabulary, blades: Blades, machete: Machete, trail: Trail
    ) -> None:
        self._vocabulary, self._blades, self._machete, self._trail = (
            vocabulary,
            blades,
            machete,
            trail,
        )
        self._loosest = max(vocabulary.thresholds)
        self._at_once = WIDTH * max(16 // trail.points.shape[1], 1)
        self._screened: dict[int, tuple[int, int, int]] = {}
        self._query = Query(vocabulary.settings, trail.points.shape[1], vocabulary.space)
        self._prefix = Query(vocabulary.settings, trail.points.shape[1], vocabulary.space)

    def screen(self, template: int, first: int, last: int, shortest: float) -> Candidate | None:
        """Have Jackknife score one of Machete's proposals, from index `first` to `last`."""
        trail = self._trail
        start, end = trail.arc(first), trail.arc(last)
        if end - start <= shortest or self._vocabulary.handicap(template) >= FAR / 2:
            return None
        # Similar examples propose nearly the same stretch, and one score covers them all.
        group = self._group(template).start
        proposer, seen_first, seen_last = self._screened.get(group, (template, 0, 0))
        shift = max(abs(first - seen_first), abs(last - seen_last))
        if proposer != template and shift <= SAME_STRETCH * (last - first):
            return None
        self._screened[group] = template, first, last
        return self._score(template, start, end, GATE * self._vocabulary.thresholds[template])

    def screen_burst(self, first: int, shortest: float) -> Work[Candidate | None]:
        """Score all that came since a rest against every template.

        Machete needs several steps for each of a template's lines, which a small, quick gesture lacks.
        """
        trail, vocabulary = self._trail, self._vocabulary
        start, end = trail.arc(first), trail.arc(trail.newest)
        if first < trail.oldest or end - start <= shortest:
            return None
        trail.describe(start, end, self._query)
        best, limit = -1, GATE * self._loosest
        for template in range(0, vocabulary.templates.count, self._at_once):
            yield
            stop = min(template + self._at_once, vocabulary.templates.count)
            index, limit = vocabulary.templates.nearest(self._query, template, stop, limit)
            best = max(best, index)
        return (
            Candidate(best, start, end, limit, limit / vocabulary.thresholds[best])
            if best >= 0
            else None
        )

    def grown(self, candidate: Candidate) -> Candidate | None:
        """The candidate taken up to the newest point, if that matches about as well.

        Machete cannot tell where in a last straight line a gesture ends (7.1.4).
        """
        latest = self._trail.arc(self._trail.newest)
        if latest - candidate.end < END_WINDOW * candidate.length:
            return None
        slack = GROWTH_SLACK * self._vocabulary.thresholds[candidate.template]
        return self._score(candidate.template, candidate.start, latest, candidate.score + slack)

    def refine(self, candidate: Candidate, now: float) -> Work[None]:
        """Search for the candidate's true ends, and weigh how the hand moved there."""
        trail = self._trail
        earliest, latest = trail.arc(trail.oldest), trail.arc(trail.newest)
        best, length = candidate, candidate.length
        for share in END_SHIFTS:
            shift = share * length
            for at_start, at_end in ((shift, 0), (-shift, 0), (0, -shift), (0, shift)):
                for _ in range(MOST_SHIFTS):
                    start, end = (
                        max(best.start + at_start, earliest),
                        min(best.end + at_end, latest),
                    )
                    if end - start < length / 2 or (start, end) == (best.start, best.end):
                        break
                    yield
                    if not (better := self._score(best.template, start, end, best.score)):
                        break
                    best = better
        candidate.template, candidate.score = best.template, best.score
        candidate.start, candidate.end = best.start, best.end
        candidate.ratio = best.ratio * self._haste(best, now)
        candidate.refined = True

    def longer_under_way(self, candidate: Candidate) -> Work[bool]:
        """Whether the path so far, with the candidate in it, is the beginning of another gesture."""
        trail, vocabulary = self._trail, self._vocabulary
        least_age = trail.newest - trail.index_at(candidate.start + 0.25 * candidate.length)
        own = vocabulary.siblings[candidate.template]
        yield
        for template, column, age in self._machete.under_way(least_age, PREFIX_SCORE, own):
            yield
            first = trail.newest - age
            if first < trail.oldest or vocabulary.handicap(template) >= FAR / 2:
                continue
            start, end = trail.arc(first), trail.arc(trail.newest)
            trail.describe(start, end, self._query)
            # Machete knows which straight segment the hand is on, but not how far along it.
            low, high = self._blades.shares[template][column : column + 2].tolist()
            limit = vocabulary.thresholds[template]
            for share in (high, (low + high) / 2, low + (high - low) / 8)[
                : 3 if high - low > 0.05 else 1
            ]:
                if (end - start) / share > 1.2 * candidate.length:
                    self._prefix.set(vocabulary.paths[template], share)
                    if vocabulary.templates.compare(self._query, self._prefix, limit) < limit:
                        return True
                    yield
        return False

    def _group(self, template: int) -> range:
        """The gesture's examples in the same block of lanes, which are scored for the price of one."""
        siblings, block = self._vocabulary.siblings[template], template - template % WIDTH
        return range(max(siblings.start, block), min(siblings.stop, block + WIDTH))

    def _score(self, template: int, start: float, end: float, limit: float) -> Candidate | None:
        vocabulary = self._vocabulary
        self._trail.describe(start, end, self._query)
        group = self._group(template)
        nearest, score = vocabulary.templates.nearest(self._query, group.start, group.stop, limit)
        if nearest < 0:
            return None
        return Candidate(nearest, start, end, score, score / vocabulary.thresholds[nearest])

    def _haste(self, candidate: Candidate, now: float) -> float:
        """1 if the hand slowed at both ends, and more if it swept through them.

        People slow down to begin and to finish a gesture. A chance likeness starts anywhere.
        """
        trail, window = self._trail, END_WINDOW * candidate.length
        usual = trail.time_at(candidate.end - window) - trail.time_at(candidate.start + window)
        usual *= 2 * END_WINDOW / (1 - 2 * END_WINDOW)  # the time to cross an end at the mean speed
        haste = 1.0
        for arc, power in ((candidate.start, START_POWER), (candidate.end, END_POWER)):
            if arc - window < trail.arc(trail.oldest):
                continue
            left = now if arc + window > trail.arc(trail.newest) else trail.time_at(arc + window)
            speed = usual / max(left - trail.time_at(arc - window), 1e-9)
            haste *= (min(max(speed, CALM), RUSHED) / CALM) ** power
        return float(haste)
