"""Splits gestures of several strokes into parts, so that an unfinished drawing can be recognised."""

from tdg_runtime.core.geometry.ink import Ink, stroke_span
from tdg_runtime.core.geometry.vectors import clamp, evenly
from tdg_runtime.core.machine import Ints, Owner, new
from tdg_runtime.core.matching.parts import Parts
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.pack import Example
from tdg_runtime.core.training.variants import WayPathMaker
from tdg_runtime.core.training.ways import nth_way

MOST_EXAMPLES = 6  # examples of one gesture that are split; more use up MOST_PARTS sooner
MOST_PARTS = 2048  # in a pack; every 16 add some microseconds to each stroke
# Up to this many strokes, every subset is a part. With more there would be too many, so only the
# first few strokes or the last few are.
ANY_ORDER = 4
USUAL_WAIT = 0.6  # seconds to wait for the next stroke, if the example has no times
# With times, wait this multiple of the example's longest pause, within the limits below. Longer
# waits delay events; shorter ones split slow writers' drawings. Chosen on half of `mmg`.
PATIENCE = 3.0
SHORTEST_WAIT = 0.45  # seconds
LONGEST_WAIT = 1.5  # seconds


class PartFinder:
    """`choose` among the templates, `allocate`, and `add` each of the `count` parts."""

    count: int = 0
    _model: Model
    _variants: WayPathMaker
    _templates: Ints
    _numbers: Ints
    """For each part: its template, and its number among that template's parts."""
    _ink: Ink

    def __init__(self, owner: Owner, model: Model, variants: WayPathMaker) -> None:
        self._model, self._variants = model, variants
        self._templates, self._numbers = new(self, Ints, MOST_PARTS), new(self, Ints, MOST_PARTS)
        self._ink = Ink(self, 0, model.vocabulary.space.axes)

    def choose(self, template: int, first_examples: bool) -> None:
        """List a template's parts, while there is room.

        It is called for all templates with `first_examples`, and then again without, so that every
        gesture gets some parts before MOST_PARTS is reached.
        """
        own = self._model.vocabulary.templates[template]
        examples, wanted, first = self._model.examples_of(own.gesture), False, 0
        if not own.several or own.together:
            return
        while not examples[first].several:
            first += 1
        for i in range(0 if first_examples else min(len(examples), MOST_EXAMPLES)):
            wanted |= evenly(i, min(len(examples), MOST_EXAMPLES), len(examples)) == own.example
        wanted = own.example == first if first_examples else wanted and own.example != first
        for number in range(
            _count_parts(len(examples[own.example].ink.breaks) + 1) if wanted else 0
        ):
            if self.count < MOST_PARTS:
                self._templates[self.count], self._numbers[self.count] = template, number
                self.count += 1

    def allocate(self) -> None:
        if self.count:
            self._model.parts = Parts(self._model, self._model.vocabulary, self.count)

    def add(self, parts: Parts, index: int) -> None:
        model, own = self._model, self._model.vocabulary.templates[self._templates[index]]
        example = model.examples_of(own.gesture)[own.example]
        way = nth_way(model.pack.gestures[own.gesture].options, True, own.way)
        points, breaks = self._variants.placed(example, way.player), example.ink.breaks
        self._ink.clear()
        for stroke in range(len(breaks) + 1):
            if _holds(len(breaks) + 1, self._numbers[index], stroke):
                start, stop = stroke_span(breaks, len(points), stroke)
                self._ink.extend(example.ink.times[:0], points[start:stop], breaks[:0])
        if self._ink.count:  # conversion may have made all its points too large to use
            wait = _wait_for(example)
            parts.add(self._ink.points, self._ink.breaks, self._templates[index], wait)


def _count_parts(strokes: int) -> int:
    return (1 << strokes) - 2 if strokes <= ANY_ORDER else 2 * (strokes - 1)


def _holds(strokes: int, part: int, stroke: int) -> bool:
    """Whether part number `part` of a drawing with this many `strokes` includes `stroke`."""
    if strokes <= ANY_ORDER:
        return (part + 1) >> stroke & 1 == 1
    return (stroke if part % 2 else strokes - 1 - stroke) <= part // 2


def _wait_for(example: Example) -> float:
    times, breaks, longest = example.ink.times, example.ink.breaks, 0.0
    for i in range(len(breaks)):
        longest = max(longest, times[breaks[i]] - times[breaks[i] - 1])
    return clamp(PATIENCE * longest, SHORTEST_WAIT, LONGEST_WAIT) if longest else USUAL_WAIT
