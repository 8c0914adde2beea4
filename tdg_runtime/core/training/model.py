"""Everything that has been learned from one pack. `Learner` fills it in."""

from tdg_runtime.core.machine import Array, Ints, Owner, new, slots
from tdg_runtime.core.matching.classifier import StrokeClassifier
from tdg_runtime.core.matching.parts import Parts
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.training.pack import KEPT_ATTEMPTS, Example, Pack


class Model:
    """If it is `empty`, then `vocabulary`, `prefixes`, `classifier` and `spotting` are not set."""

    pack: Pack
    examples: Array[Example]
    """Each gesture's own examples, followed by its confirmed attempts."""
    example_starts: Ints
    """The index in `examples` at which each gesture begins, followed by the total."""
    several: bool = False
    """Whether any example has several strokes, one after another."""
    parts: Parts | None = None
    """The unfinished forms of those examples. Only for a session that has `strokes`."""
    vocabulary: Vocabulary
    prefixes: Prefixes
    classifier: StrokeClassifier
    """Only for a session that has `strokes`."""
    spotting: SpottingModel
    """Only for a session that has `streams`."""

    def __init__(self, owner: Owner, pack: Pack) -> None:
        self.pack, self.examples = (
            pack,
            slots(self, Example, pack.examples + KEPT_ATTEMPTS * pack.count),
        )
        self.example_starts = new(self, Ints, pack.count + 1)

    @property
    def empty(self) -> bool:
        return self.pack.count == 0

    @property
    def example_count(self) -> int:
        return self.example_starts[self.pack.count]

    def examples_of(self, gesture: int) -> Array[Example]:
        return self.examples[self.example_starts[gesture] : self.example_starts[gesture + 1]]
