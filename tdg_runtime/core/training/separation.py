"""How far apart a pack's gestures are: the median score from each to its nearest neighbour.

Gestures that were not taught tend to lie as near to the taught ones as those do to each other.
"""

from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.vectors import evenly, quantile
from tdg_runtime.core.lanes import FAR
from tdg_runtime.core.machine import Ints, Owner, Vector, new
from tdg_runtime.core.matching.bank import Bank
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.variants import WayPathMaker

MOST_GESTURES = 64  # a larger pack is sampled evenly, since the cost grows with the square


class Separation:
    """`add` each of `count` gestures, and then `measure` each. Only first examples are compared."""

    count: int
    of_paths: float = 0.0
    of_ink: float = 0.0
    """The separation by path scores and by cloud scores. Each is 0 if there is nothing to measure."""
    _model: Model
    _variants: WayPathMaker
    _moving: Ints
    """The gestures that are neither poses nor chords."""
    _bank: Bank
    _clouds: Clouds | None = None
    _paths: Vector
    _inks: Vector

    def __init__(self, owner: Owner, model: Model, variants: WayPathMaker) -> None:
        vocabulary, moving = model.vocabulary, 0
        self._model, self._variants = model, variants
        gestures = new(self, Ints, len(vocabulary.words))
        for gesture in range(len(gestures)):
            gestures[moving] = gesture
            moving += vocabulary.templates[vocabulary.words[gesture].first].traced
        self._moving = gestures[:moving]
        self.count = count = min(moving, MOST_GESTURES) if moving > 1 else 0
        self._bank = Bank(self, vocabulary.space, vocabulary.method, count, False)
        self._paths, self._inks = new(self, Vector, count), new(self, Vector, count)
        if model.several:
            self._clouds = Clouds(self, count, vocabulary.space.axes)

    def add(self, index: int) -> None:
        self._describe(index)
        self._bank.put(index, self._bank.query)
        if self._clouds is not None:
            self._clouds.put(index)

    def measure(self, index: int) -> None:
        bank, clouds = self._bank, self._clouds
        self._describe(index)
        bank.score_all(bank.query, 0, self.count)
        if clouds is not None:
            clouds.score_all()
        self._paths[index] = self._inks[index] = FAR
        for other in range(self.count):
            if other != index:
                self._paths[index] = min(self._paths[index], bank.score(other))
                ink = 0.0 if clouds is None else clouds.score(other)
                self._inks[index] = min(self._inks[index], ink)
        if index == self.count - 1:
            self.of_paths, self.of_ink = quantile(self._paths, 0.5), quantile(self._inks, 0.5)

    def _describe(self, index: int) -> None:
        model, vocabulary = self._model, self._model.vocabulary
        gesture = self._moving[evenly(index, self.count, len(self._moving))]
        self._bank.query.describe(vocabulary.templates[vocabulary.words[gesture].first].path)
        if self._clouds is not None:
            example = model.examples_of(gesture)[0]
            points = self._variants.placed(example, Player(0.0, False))
            self._clouds.describe(points, example.ink.breaks)
