"""The published way to find gestures: Machete proposes stretches, and Jackknife scores them."""

from tdg_runtime.core.machine import Ints, Owner, width
from tdg_runtime.core.spotting.candidates import NO_CANDIDATE, Candidate
from tdg_runtime.core.spotting.coarse_test import FEWEST_STEPS, CoarseShapeTest
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.searches import BurstSearch
from tdg_runtime.core.spotting.stretch_scorer import StretchScorer
from tdg_runtime.core.spotting.trail import Trail

# Columns times axes in one piece of Machete's work. Higher overruns the budget by more; lower reads
# the clock more often.
CELLS_AT_ONCE = 4096


class MacheteSearch:
    """Call `stepped` or `rested` when the trail does so, and then `work` for as long as it is `busy`."""

    machete: Machete
    _trail: Trail
    _judge: StretchScorer
    _coarse_test: CoarseShapeTest
    _burst_search: BurstSearch
    _bursts: Ints
    """The trail's indices at which movement resumed after a rest, and that are still to be scored."""
    _blocks_at_once: int
    _next_block: int
    _proposals: int = 0
    _next_proposal: int = 0
    ended: int = 0
    """The trail's index at which the last candidate ended."""

    def __init__(
        self, owner: Owner, model: SpottingModel, judge: StretchScorer, trail: Trail
    ) -> None:
        vocabulary, directions = model.vocabulary, model.segments.directions
        self._trail, self._judge, self._coarse_test = trail, judge, model.coarse_test
        self.machete = Machete(self, model.segments, vocabulary.bank.handicaps, trail.path)
        self._burst_search, self._bursts = BurstSearch(self, vocabulary, judge), trail.bursts[:0]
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
            or len(self._bursts) > 0
        )

    def stepped(self) -> None:
        self._next_block = 0
        self._advance()

    def rested(self) -> None:
        self._proposals, self._next_proposal = self.machete.flush(), 0
        self._bursts, self.ended = self._trail.bursts, self._trail.path.last

    def work(self) -> Candidate:
        trail = self._trail
        if self._next_proposal < self._proposals:
            return self._screen()
        if self._next_block < self.machete.blocks:
            self._advance()
        elif self._burst_search.active:
            self._burst_search.step()
            if not self._burst_search.active:
                return self._burst_search.best
        else:
            first, self._bursts = self._bursts[0], self._bursts[1:]
            if trail.path.last - first >= FEWEST_STEPS and trail.long_enough(first):
                self._burst_search.begin(trail, first)
        return NO_CANDIDATE

    def _advance(self) -> None:
        first = self._next_block
        self._next_block = min(first + self._blocks_at_once, self.machete.blocks)
        self._proposals, self._next_proposal = self.machete.step(first, self._next_block), 0
        self.ended = self._trail.path.last - 1

    def _screen(self) -> Candidate:
        template = self.machete.proposed[self._next_proposal]
        first = self.ended - self.machete.proposed_ages[self._next_proposal]
        self._next_proposal += 1
        if not self._coarse_test.plausible(template, self._trail.path, first, self.ended):
            return NO_CANDIDATE
        return self._judge.screen(template, first, self.ended, self._trail.shortest)
