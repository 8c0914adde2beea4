"""Machete's raw proposals, with no screening, refining or arbitration, to compare with chapter 7."""

from tdg_runtime.core.geometry.vectors import usable
from tdg_runtime.core.machine import Ints, Matrix, Owner
from tdg_runtime.core.spotting.machete import Machete
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.trail import Trail


class Proposer:
    _trail: Trail
    _machete: Machete

    def __init__(self, owner: Owner, model: SpottingModel) -> None:
        self._trail = Trail(self, model.vocabulary.space, model.vocabulary.config)
        self._machete = Machete(
            self, model.segments, model.vocabulary.bank.handicaps, self._trail.path
        )

    def propose(self, samples: Matrix, spans: Ints) -> int:
        """Fill `spans` with pairs of indices of `samples`, for as long as they fit. Returns how many."""
        trail, machete, found = self._trail, self._machete, 0
        for index in range(len(samples)):
            if not (usable(samples[index]) and trail.extend(samples[index], index, 0.0, 0.0)):
                continue
            for i in range(min(machete.step(0, machete.blocks), len(spans) // 2 - found)):
                last = trail.path.last - 1
                spans[2 * found] = int(trail.time(last - machete.proposed_ages[i]))
                spans[2 * found + 1], found = int(trail.time(last)), found + 1
        return found
