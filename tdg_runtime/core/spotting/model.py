"""All that spotting needs to know of a pack. One model serves any number of streams."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.machine import Owner, new
from tdg_runtime.core.matching.bank import Bank, without_corners
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.coarse_test import CoarseShapeTest
from tdg_runtime.core.spotting.partials import MOST_UNDER_WAY, Partials
from tdg_runtime.core.spotting.segments import MacheteTemplates
from tdg_runtime.core.spotting.step_cutter import StepSpace
from tdg_runtime.core.spotting.step_templates import StepTemplates


class SpottingModel:
    vocabulary: Vocabulary
    under_way: Partials
    """Scratch space."""
    by_machete: bool
    """Whether `segments`, `coarse_test` and `spare` are set."""
    segments: MacheteTemplates
    coarse_test: CoarseShapeTest
    spare: Bank
    """Scratch space for the beginning of one template, for `LongerSearch`. It has no corner
    penalty, since an unfinished path may have only just turned a corner.
    """
    by_steps: bool
    """Whether `steps` is set."""
    steps: StepTemplates

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        space, count, config = vocabulary.space, len(vocabulary.templates), vocabulary.config
        self.vocabulary, self.under_way = vocabulary, new(self, Partials, MOST_UNDER_WAY)
        self.by_machete = config.spotter != tdg.SPOTTER_STEPS
        self.by_steps = config.spotter != tdg.SPOTTER_MACHETE
        if self.by_machete:
            self.segments = MacheteTemplates(self, count, space.axes, config.start_angle)
            self.coarse_test = CoarseShapeTest(self, space, count)
            self.spare = Bank(self, space, without_corners(vocabulary.method), 1, False)
        if self.by_steps:
            self.steps = StepTemplates(self, StepSpace(self, space), count)
