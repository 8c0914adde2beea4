"""All that spotting needs to know of a pack. One model serves any number of streams."""

from tdg_runtime.core.machine import Owner, new
from tdg_runtime.core.matching.bank import Bank
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.machete import MOST_UNDER_WAY, Partials
from tdg_runtime.core.spotting.segments import MacheteTemplates
from tdg_runtime.core.spotting.sketches import Sketches


class SpottingModel:
    vocabulary: Vocabulary
    segments: MacheteTemplates
    sketches: Sketches
    under_way: Partials
    """Scratch space."""
    spare: Bank
    """Holds one path for a moment, to compare another with."""

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        space, count, self.vocabulary = vocabulary.space, len(vocabulary.templates), vocabulary
        self.segments = MacheteTemplates(self, count, space.axes, vocabulary.config.start_angle)
        self.sketches = Sketches(self, space, count)
        self.under_way = new(self, Partials, MOST_UNDER_WAY)
        self.spare = Bank(self, space, vocabulary.method, 1, False)
