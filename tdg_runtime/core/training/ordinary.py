"""Lowers the threshold of each gesture that the pack's ordinary movement sets off."""

from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.spotting.intake import LATEST_TIME
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.spotting.spotter import Spotter
from tdg_runtime.core.spotting.stream import Stream
from tdg_runtime.core.training.pack import Example, Examples

# A threshold is lowered to this share of the false gesture's score. Lower also stops similar
# movement, but misses more real gestures.
MARGIN = 0.9
FLOOR = 0.55  # the lowest share of the original threshold; below it, the gesture would seldom pass
PASSES = 3  # passes over the movement, since removing one false gesture may uncover another


class OrdinaryLearner:
    _model: SpottingModel
    _all: Examples
    _stream: Stream
    _cautions: Vector
    """Each gesture's `Word.stream_scale` for the next pass."""
    _movement: Example | None
    _next: int = 0
    _passes: int = 0

    def __init__(self, owner: Owner, model: SpottingModel, ordinary: Examples) -> None:
        self._model, self._all, self._movement = model, ordinary, ordinary.first
        self._stream = Stream(self, model.vocabulary.config.dimensions)
        self._stream.start(Spotter(self, model))
        self._cautions = new(self, Vector, len(model.vocabulary.words))
        for gesture in range(len(self._cautions)):
            self._cautions[gesture] = 1.0

    def work(self) -> bool:
        """Do one small piece. True once all is done."""
        stream, movement, vocabulary = self._stream, self._movement, self._model.vocabulary
        if not stream.idle:
            false = stream.work().candidate
            if false.template >= 0:
                gesture = vocabulary.templates[false.template].gesture
                lowered = vocabulary.words[gesture].stream_scale * false.ratio * MARGIN
                self._cautions[gesture] = max(min(self._cautions[gesture], lowered), FLOOR)
        elif movement is None:
            return self._end_pass()
        elif self._next < movement.ink.count:
            t = movement.clock(self._next, vocabulary.space.device)
            if abs(t) < LATEST_TIME:
                stream.intake.push(movement.ink.points[self._next], t, Player(0.0, False))
            self._next += 1
        else:
            stream.intake.end()
            self._movement, self._next = movement.next, 0
        return False

    def _end_pass(self) -> bool:
        changed, words = False, self._model.vocabulary.words
        for gesture in range(len(words)):
            changed |= words[gesture].stream_scale != self._cautions[gesture]
            words[gesture].stream_scale = self._cautions[gesture]
        self._movement, self._passes = self._all.first, self._passes + 1
        return not changed or self._passes == PASSES
