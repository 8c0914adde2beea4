"""All that spotting needs to know of a pack. One model serves any number of streams."""

from tdg_runtime.matching.prefixes import Prefixes
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.spotting.machete import Blades
from tdg_runtime.spotting.sketches import Sketches


class Model:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.blades = Blades(
            vocabulary.paths, vocabulary.settings.start_angle, vocabulary.templates.handicaps
        )
        self.sketches = Sketches(vocabulary.paths, vocabulary.space)
        self.prefixes = Prefixes(vocabulary)
