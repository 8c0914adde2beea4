"""Finds the gestures of bodies, hands and controllers in one stage, by following every step.

Their moves are quick and rounded, and leave Machete too few straight segments to follow.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.lanes import FAR, WIDTH, any_less
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate, evidence_of
from tdg_runtime.core.spotting.candidates import ZERO_EVIDENCE_RATIO as MACHETE_DOUBT
from tdg_runtime.core.spotting.partials import MOST_UNDER_WAY, Partial, Partials
from tdg_runtime.core.spotting.step_cutter import StepCutter
from tdg_runtime.core.spotting.step_matcher import StepMatcher
from tdg_runtime.core.spotting.step_templates import StepTemplates
from tdg_runtime.core.spotting.trail import LONGEST_REST, Trail

MEMORY = 2048  # steps that are remembered, and so the longest match; a power of two
MASK = MEMORY - 1
# A match needs at least this share of its example's steps. Lower lets twitches pass; higher misses
# small versions of a gesture.
LEAST_STEP_SHARE = 0.35
# With `OPTION_SIZE_MATTERS`, a match's steps must be within this factor of the example's.
SIZE_MATTERS = 1.5
# The last share of a reported gesture's steps that may also begin the next. Higher finds one
# movement twice; lower loses moves that run into each other.
REUSED = 0.25
# A match under way holds a candidate back only if it began before this share of it.
HOLD_SHARE = 0.5
# Seconds without a step, after which a match under way no longer holds a candidate back:
RIVAL_PAUSE = 1.0  # for another gesture; a grab rests for a second before it opens
TWIN_PAUSE = 0.2  # for another example of the same gesture, which is not worth a long wait
# The ratio at which a match's evidence falls to 0. It is lower than in `candidates.py` because
# scores here lie close to their thresholds.
ZERO_EVIDENCE_RATIO = 1.1


class StepSearch:
    """`follow` each sample, and then `work` for as long as it is `busy`."""

    last_step: float = -math.inf
    """The time of the latest step."""
    _vocabulary: Vocabulary
    _templates: StepTemplates
    _trail: Trail
    _walk: StepCutter
    _matcher: StepMatcher
    _now: float = 0.0
    _steps: int = 0
    _spent: int = 0
    """Steps up to this one cannot be part of a new gesture."""
    _arcs: Vector
    """The trail's arc at each step, as a ring buffer."""
    _next_block: int
    _under_way: Partials

    def __init__(
        self, owner: Owner, vocabulary: Vocabulary, templates: StepTemplates, trail: Trail
    ) -> None:
        self._vocabulary, self._templates, self._trail = vocabulary, templates, trail
        self._walk, self._matcher = (
            StepCutter(self, templates.step_space),
            StepMatcher(self, templates),
        )
        self._arcs, self._next_block = new(self, Vector, MEMORY), len(templates.columns)
        self._under_way = new(self, Partials, MOST_UNDER_WAY)

    @property
    def busy(self) -> bool:
        return self._next_block < len(self._templates.columns) or self._walk.behind

    def follow(self, point: Vector, t: float, duration: float, fresh: bool) -> None:
        unbroken = self._walk.follow(point, duration, fresh)
        if fresh or not unbroken or t - self.last_step > LONGEST_REST:
            self._spent, self._arcs[self._steps & MASK] = self._steps, self._trail.path.length
        self._now = t

    def work(self) -> Candidate:
        """Take a step in one block of templates. Returns its best whole match, if any is good enough."""
        if self._next_block == len(self._templates.columns):
            self._walk.step()
            self._steps, self._next_block, self.last_step = self._steps + 1, 0, self._now
            self._arcs[self._steps & MASK] = self._trail.path.length
        block, self._next_block = self._next_block, self._next_block + 1
        matcher, templates, best = self._matcher, self._templates, NO_CANDIDATE
        matcher.advance(block, self._walk, min(self._steps - 1 - self._spent, MASK - 2))
        scores = matcher.costs[block] * self._vocabulary.bank.handicaps[block]
        allowed = templates.columns[block] * templates.thresholds[block]
        for lane in range(WIDTH if any_less(scores, allowed) else 0):
            if scores[lane] < allowed[lane] and self._vocabulary.enabled(block * WIDTH + lane):
                found = self._candidate(
                    block * WIDTH + lane, scores[lane], int(matcher.ages[block][lane])
                )
                best = found if found.template >= 0 and found.evidence > best.evidence else best
        return best

    def spend(self, announced: Candidate) -> None:
        """Keep a gesture's steps from being found again as part of another."""
        first, last = self._step_at(announced.start), self._step_at(announced.end)
        self._spent = max(self._spent, last - int(REUSED * (last - first)))

    def may_outdo(self, candidate: Candidate, now: float) -> bool:
        """Whether an unfinished match over the same stretch would have more evidence once it is complete."""
        if now - self.last_step > RIVAL_PAUSE:
            return False
        vocabulary = self._vocabulary
        begun = self._step_at(candidate.start + HOLD_SHARE * (candidate.end - candidate.start))
        for block in range(len(self._templates.columns)):
            count = self._matcher.find_under_way(
                block, self._steps - begun, self._steps - self._spent, self._under_way, 0
            )
            for i in range(count):
                template, ratio = self._under_way[i].template, self._under_way[i].score
                ratio *= (
                    vocabulary.score_factor(template) / vocabulary.word_of(template).stream_scale
                )
                twin = vocabulary.word_of(template) is vocabulary.word_of(candidate.template)
                if twin and now - self.last_step > TWIN_PAUSE:
                    continue
                if ratio < 1 and self._evidence(template, ratio) > candidate.evidence:
                    return True
        return False

    def find_under_way(self, youngest: int, out: Partials) -> int:
        """As `Machete.find_under_way`. The ages in `out` are converted to the trail's steps."""
        count, path = 0, self._trail.path
        for block in range(len(self._templates.columns)):
            count = self._matcher.find_under_way(
                block, youngest, self._steps - self._spent, out, count
            )
        for i in range(count):
            first = path.locate(self._start(out[i].age))
            out[i] = Partial(out[i].template, out[i].column, path.last - first, out[i].score)
        return count

    def latest_score(self, template: int) -> float:
        """The score of the template's best whole match that ends at the latest step."""
        cost, columns = (
            self._matcher.costs[template // WIDTH][template % WIDTH],
            self._templates.columns_of(template),
        )
        return cost / columns if columns and self._steps > self._spent else FAR

    def _candidate(self, template: int, cost: float, age: int) -> Candidate:
        word, columns = self._vocabulary.word_of(template), self._templates.columns_of(template)
        size, score = age / columns, cost / columns
        ratio = score / (self._templates.threshold_of(template) * word.stream_scale)
        start, end = self._start(age), self._trail.path.length
        fits = (
            1 / SIZE_MATTERS <= size <= SIZE_MATTERS
            if word.size_matters
            else size >= LEAST_STEP_SHARE
        )
        if not (fits and ratio <= 1 and end - start > self._vocabulary.config.min_size):
            return NO_CANDIDATE
        return Candidate(template, start, end, score, ratio, self._evidence(template, ratio))

    def _evidence(self, template: int, ratio: float) -> float:
        explained = self._templates.columns_of(template) * self._templates.step_space.stride
        if self._vocabulary.config.spotter == tdg.SPOTTER_BOTH:
            # Put it on the same scale as Machete's candidates, with which it competes.
            return evidence_of(explained, ratio * MACHETE_DOUBT / ZERO_EVIDENCE_RATIO)
        # Length counts only by its root: a long example is mostly wind-up and follow-through, which
        # the neighbouring moves may match by chance.
        return math.sqrt(explained) * (ZERO_EVIDENCE_RATIO - ratio)

    def _start(self, age: int) -> float:
        """The trail's arc where a match began, leaving out any drift before its first step."""
        arcs, first = self._arcs, self._steps - age + 1
        mean_step = (arcs[self._steps & MASK] - arcs[first & MASK]) / max(age - 1, 1)
        return max(arcs[first & MASK] - mean_step, arcs[(first - 1) & MASK])

    def _step_at(self, arc: float) -> int:
        """The first step that took the trail that far, or the latest."""
        step = self._steps
        while step > max(self._spent, self._steps - MASK) and self._arcs[(step - 1) & MASK] >= arc:
            step -= 1
        return step
