"""Finds the gestures that one stroke of a drawing of several may pass for.

Such a stroke must wait to see whether more follow. Any other can be answered at once.
"""

from tdg_runtime.core.geometry.ink import Ink, stroke_span
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.machine import Owner
from tdg_runtime.core.training.model import Model

MOST_STUDIED = 200  # examples of several strokes
PASSES_FOR = 0.25  # confidence; well under acceptance, since people's strokes vary


class PartFinder:
    _model: Model
    _stride: int
    _stroke: Ink
    _example: int = 0
    _seen: int = 0
    _step: int = 0
    """Counts each stroke of the example twice: forwards, and backwards."""

    def __init__(self, owner: Owner, model: Model) -> None:
        several = 0
        for i in range(model.example_count):
            several += model.examples[i].several
        self._model, self._stride = model, several // MOST_STUDIED + 1
        self._stroke = Ink(self, 0, model.vocabulary.config.dimensions)

    def work(self) -> bool:
        """Do one small piece. True once all is done."""
        if self._example == self._model.example_count:
            return True
        ink = self._model.examples[self._example].ink
        if (
            len(ink.breaks)
            and self._seen % self._stride == 0
            and self._step < 2 * (len(ink.breaks) + 1)
        ):
            self._try(ink, self._step // 2, self._step % 2 == 1)
            self._step += 1
        else:
            self._example, self._seen, self._step = (
                self._example + 1,
                self._seen + (len(ink.breaks) > 0),
                0,
            )
        return False

    def _try(self, ink: Ink, stroke: int, backwards: bool) -> None:
        start, stop = stroke_span(ink.breaks, ink.count, stroke)
        self._stroke.clear()
        self._stroke.reserve(stop - start)
        for i in range(start, stop):
            self._stroke.append(0.0, ink.points[start + stop - 1 - i if backwards else i])
        model, classifier = self._model, self._model.classifier
        for rank in range(
            classifier.rank(self._stroke.points, self._stroke.breaks, Player(0.0, False))
        ):
            template = classifier.ranked[rank]
            if classifier.confidence(template, classifier.ranked_score(rank)) > PASSES_FOR:
                model.may_be_part[model.vocabulary.templates[template].gesture] = 1
