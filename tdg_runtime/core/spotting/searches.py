"""The three searches that would take too long in one piece. Each has a `begin` and a `step`."""

from tdg_runtime.core.lanes import WIDTH
from tdg_runtime.core.machine import Owner, new
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate, length
from tdg_runtime.core.spotting.judge import GATE, Judge
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.partials import MOST_UNDER_WAY, Partials
from tdg_runtime.core.spotting.trail import Trail

END_SHIFTS = (0.08, 0.04, 0.02)  # shares of the candidate's length
END_MOVES = ((1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0))  # of its start and its end
NEAR_PERFECT = (
    0.15  # of the threshold, added to both scores so that haste decides between good ones
)
MOST_SHIFTS = 3  # of one size, in one direction
LONGER = 1.2  # times a candidate's length, for a gesture to hold it back
WIDE_COLUMN = 0.05  # of a template; along a longer segment, three places are tried


class BurstSearch:
    """Scores all that came since a rest against every template.

    Machete needs several steps for each of a template's lines, which a small, quick gesture lacks.
    """

    best: Candidate
    active: bool = False
    _vocabulary: Vocabulary
    _judge: Judge
    _next: int = 0
    _start: float = 0.0
    _end: float = 0.0

    def __init__(self, owner: Owner, vocabulary: Vocabulary, judge: Judge) -> None:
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
    """Looks for a candidate's true ends, by moving each while that lowers its score times its haste."""

    best: Candidate
    active: bool = False
    _judge: Judge
    _trail: Trail
    _length: float = 0.0
    _now: float = 0.0
    _haste: float = 1.0
    _move: int = 0
    _repeats: int = 0

    def __init__(self, owner: Owner, judge: Judge, trail: Trail) -> None:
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
    _judge: Judge
    _trail: Trail
    _length: float = 0.0
    _matches: Partials
    _count: int = 0
    _next: int = 0

    def __init__(
        self, owner: Owner, model: SpottingModel, machete: Machete, judge: Judge, trail: Trail
    ) -> None:
        self._model, self._machete, self._judge, self._trail = model, machete, judge, trail
        self._matches = new(self, Partials, MOST_UNDER_WAY)

    def begin(self, candidate: Candidate) -> None:
        path, own = self._trail.path, self._model.vocabulary.word_of(candidate.template)
        least_age = path.last - path.locate(candidate.start + 0.25 * length(candidate))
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
