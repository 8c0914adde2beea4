"""Three searches that run a piece at a time: call `begin`, and then `step` while it is `active`."""

from tdg_runtime.core.lanes import WIDTH
from tdg_runtime.core.machine import Owner, new
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate, length
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.partials import MOST_UNDER_WAY, Partials
from tdg_runtime.core.spotting.stretch_scorer import GATE, StretchScorer
from tdg_runtime.core.spotting.trail import Trail

# How far `EndSearch` moves an end, coarse to fine, as shares of the candidate's length.
END_SHIFTS = (0.08, 0.04, 0.02)
END_MOVES = ((1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0))  # directions for (start, end)
# Share of the threshold added to both scores when `EndSearch` compares two stretches. Without it,
# tiny differences between near-perfect scores would outweigh the haste penalty.
NEAR_PERFECT = 0.15
MOST_SHIFTS = 3  # times in a row that one shift is repeated in one direction
# A gesture under way holds a candidate back only if it will be this many times as long. Lower
# delays more events; higher reports the beginning of a gesture as another.
LONGER = 1.2
# On a segment longer than this share of its template, three positions are tried instead of one.
WIDE_COLUMN = 0.05
LATEST_START = 0.25  # a longer gesture must have begun before this share of the candidate


class BurstSearch:
    """Scores all the movement since a rest against every template.

    This catches small, quick gestures, which lack the several steps per segment that Machete needs.
    """

    best: Candidate
    active: bool = False
    _vocabulary: Vocabulary
    _judge: StretchScorer
    _next: int = 0
    _start: float = 0.0
    _end: float = 0.0

    def __init__(self, owner: Owner, vocabulary: Vocabulary, judge: StretchScorer) -> None:
        self._vocabulary, self._judge, self.best = vocabulary, judge, NO_CANDIDATE

    def begin(self, trail: Trail, first: int) -> None:
        self._start, self._end = trail.path.arc(first), trail.path.length
        self._judge.query.describe_span(trail.path, self._start, self._end)
        self.best, self._next, self.active = NO_CANDIDATE, 0, True

    def step(self) -> None:
        bank, first = self._vocabulary.bank, self._next
        self._next = min(first + WIDTH * max(16 // bank.query.axes, 1), bank.count)
        limit = (
            self.best.score if self.best.template >= 0 else GATE * self._vocabulary.loosest_stream
        )
        template, score = bank.nearest(self._judge.query, first, self._next, limit)
        if template >= 0:
            self.best = self._judge.candidate(template, self._start, self._end, score)
        self.active = self._next < bank.count


class EndSearch:
    """Refines a candidate's ends, by moving each for as long as that lowers score times haste penalty."""

    best: Candidate
    active: bool = False
    _judge: StretchScorer
    _trail: Trail
    _length: float = 0.0
    _now: float = 0.0
    _haste: float = 1.0
    _move: int = 0
    _repeats: int = 0

    def __init__(self, owner: Owner, judge: StretchScorer, trail: Trail) -> None:
        self._judge, self._trail, self.best = judge, trail, NO_CANDIDATE

    def begin(self, candidate: Candidate, now: float) -> None:
        self.best, self._length, self.active, self._now = candidate, length(candidate), True, now
        self._haste = self._haste_of(candidate.start, candidate.end)
        self._move = self._repeats = 0

    def step(self) -> None:
        best, path = self.best, self._trail.path
        shift = END_SHIFTS[self._move // len(END_MOVES)] * self._length
        at_start, at_end = END_MOVES[self._move % len(END_MOVES)]
        start = max(best.start + at_start * shift, path.arc(path.first))
        end = min(best.end + at_end * shift, path.length)
        better = NO_CANDIDATE
        if end - start >= self._length / 2 and (start != best.start or end != best.end):
            haste = self._haste_of(start, end)
            floor = NEAR_PERFECT * best.score / best.ratio if best.ratio else 0.0
            limit = (best.score + floor) * self._haste / haste - floor
            better = self._judge.score(best.template, start, end, limit) if limit > 0 else better
            self._haste = haste if better.template >= 0 else self._haste
        self._repeats += 1
        if better.template >= 0:
            self.best = better
        if better.template < 0 or self._repeats == MOST_SHIFTS:
            self._move, self._repeats = self._move + 1, 0
        self.active = self._move < len(END_SHIFTS) * len(END_MOVES)

    def _haste_of(self, start: float, end: float) -> float:
        return self._judge.haste(self.best.template, start, end, self._now, True)


class LongerSearch:
    """Asks whether the path so far, with a candidate in it, is the beginning of another gesture."""

    found: bool = False
    active: bool = False
    _model: SpottingModel
    _machete: Machete
    _judge: StretchScorer
    _trail: Trail
    _length: float = 0.0
    _matches: Partials
    _count: int = 0
    _next: int = 0

    def __init__(
        self,
        owner: Owner,
        model: SpottingModel,
        machete: Machete,
        judge: StretchScorer,
        trail: Trail,
    ) -> None:
        self._model, self._machete, self._judge, self._trail = model, machete, judge, trail
        self._matches = new(self, Partials, MOST_UNDER_WAY)

    def begin(self, candidate: Candidate) -> None:
        path, own = self._trail.path, self._model.vocabulary.word_of(candidate.template)
        least_age = path.last - path.locate(candidate.start + LATEST_START * length(candidate))
        self._count = self._machete.find_under_way(least_age, own.first, own.stop, self._matches)
        self._length, self._next, self.found = length(candidate), 0, False
        self.active = self._count > 0

    def step(self) -> None:
        match = self._matches[self._next]
        self.found = self._begins(match.template, match.column, self._trail.path.last - match.age)
        self._next += 1
        self.active = not self.found and self._next < self._count

    def _begins(self, template: int, column: int, first: int) -> bool:
        vocabulary, spare, path = self._model.vocabulary, self._model.spare, self._trail.path
        if first < path.first or not vocabulary.enabled(template):
            return False
        self._judge.query.describe_span(path, path.arc(first), path.length)
        # Machete knows which straight segment the hand is on, but not how far along it.
        ideal, corners = vocabulary.templates[template].path, self._model.segments.corners[template]
        low, high = ideal.arc(corners[column]), ideal.arc(corners[column + 1])
        places = (high, (low + high) / 2, low + (high - low) / 8)
        for i in range(3 if high - low > WIDE_COLUMN * ideal.length else 1):
            if (path.length - path.arc(first)) * ideal.length > LONGER * self._length * places[i]:
                spare.query.describe_span(ideal, 0.0, places[i])
                spare.put(0, spare.query)
                if (
                    spare.nearest(self._judge.query, 0, 1, vocabulary.stream_threshold(template))[0]
                    == 0
                ):
                    return True
        return False
