"""Thresholds that follow the pack: how much each example varies, how intricate it is, how many are
like it, and how far apart the gestures are.

The constants were fitted on half of the people or gestures of each set in docs/figures.md.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import clamp, evenly
from tdg_runtime.core.lanes import FAR, WIDTH
from tdg_runtime.core.machine import Owner, Vector, new
from tdg_runtime.core.matching.lines import THRESHOLD as LINE_THRESHOLD
from tdg_runtime.core.matching.query import Query
from tdg_runtime.core.matching.thresholds import Thresholds
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.training.separation import Separation
from tdg_runtime.core.training.synthesis import MOST_POINTS, Synthesiser

# An example's spread is the mean score of its variants.
VARIANTS = 24
MOST_VARIED = 6  # examples of one gesture; each other one takes the spread of the one before it
END_CUT = 0.1  # of a variant's length, the most that it lacks at either end
LEAST_SPREAD = 1e-3

# A stroke must be told from other gestures, taught or not. Its threshold is
# STROKE * spread ** SPREAD_POWER * separation ** SEPARATION_POWER, on a surface.
STROKE, SPREAD_POWER, SEPARATION_POWER = 0.52, 0.24, 0.45
USUAL_SEPARATION = 4.2  # times the root of the spread; it stands in for a pack of one gesture
CLOSEST = 0.6  # of the usual separation, so that twins do not shut each other out
FURTHEST_ON_A_SURFACE, FURTHEST = 1.3, 8.0  # of the usual; drawn shapes differ in finer ways
HIGHEST = 0.88  # unrelated paths begin to score under 1
INK, USUAL_INK_SEPARATION = 0.29, 0.28  # the same for clouds, whose spread is not measured

# A piece of a stream must be told from chance, which often traces a simple path and seldom an
# intricate one. Its threshold is STREAM * intricacy ** INTRICACY_POWER, on a surface.
STREAM, INTRICACY_POWER = 0.22, 0.55
OFF_A_SURFACE = 2.6  # times that, since chance has more ways to go wrong in more axes
INTRICACY_STEPS = 48  # intricacy is the mean squared bend over two of these
LEAST_INTRICACY = 0.1  # that of a straight line
SIMPLE = 0.35  # an intricacy, as of an L or a triangle
# Haste counts for more with a simple path: by the power INTRICATE over its intricacy, to HASTE_POWER.
INTRICATE, HASTE_POWER = 0.5, 0.4

# Each of a crowd of like examples covers some of the variation, so each must accept less.
CROWD_REACH = 1.5  # times its threshold, within which another example is in its crowd
NEAR_COPY = 0.15  # of its threshold; a nearer one adds little, and counts in proportion
LARGEST_CROWD = 12.0
CROWD_POWER = -0.17  # of its size: 0.76 for five, as the simulation in 9.1.2.1 also gives
MOST_FELLOWS = 6 * WIDTH  # templates about an example's own that are looked at

STRICTNESS_POWER = 0.35  # of beta. The strictest pack gets 0.57 of the usual threshold


class ThresholdLearner:
    """`vary` each template until that is done, `outline` each, and then `settle` each."""

    _vocabulary: Vocabulary
    _strictness: float
    _synthesiser: Synthesiser
    _path: Path
    _outline: Query
    _spreads: Vector
    _intricacies: Vector
    """For each template."""
    _made: int = 0

    def __init__(self, owner: Owner, vocabulary: Vocabulary, beta: float) -> None:
        space, self._vocabulary = vocabulary.space, vocabulary
        self._strictness = math.pow(beta, STRICTNESS_POWER) * vocabulary.config.inflation
        self._synthesiser = Synthesiser(self, space.axes, MOST_POINTS, 0)
        self._path = Path(self, MOST_POINTS, space.axes)
        self._outline = Query(self, space, INTRICACY_STEPS, 1.0, 0.0, 0.0)
        self._spreads = new(self, Vector, len(vocabulary.templates))
        self._intricacies = new(self, Vector, len(vocabulary.templates))

    def vary(self, template: int) -> bool:
        """Score one more variant. True once the template has its spread."""
        if not self._is_varied(template):
            self._spreads[template] = self._spreads[max(template - 1, 0)]
            return True
        bank = self._vocabulary.bank
        self._describe_variant(self._vocabulary.templates[template].path)
        score = bank.nearest(bank.query, template, template + 1, FAR)[1]
        self._spreads[template] += clamp(score, LEAST_SPREAD, tdg.WORST_SCORE) / VARIANTS
        self._made = (self._made + 1) % VARIANTS
        return self._made == 0

    def outline(self, template: int) -> None:
        self._outline.describe(self._vocabulary.templates[template].path)
        self._intricacies[template] = self._outline.bends(2)[1] + LEAST_INTRICACY

    def settle(self, template: int, separation: Separation) -> None:
        vocabulary, own = self._vocabulary, self._vocabulary.templates[template]
        if own.straight and own.traced:
            line = LINE_THRESHOLD * self._strictness
            vocabulary.set_thresholds(template, Thresholds(line, line, line))
        if own.straight or not own.traced:
            return
        if own.way and not vocabulary.templates[template - 1].straight:
            before = vocabulary.templates[template - 1]
            vocabulary.set_thresholds(template, before.thresholds)
            own.haste_power = before.haste_power
            return
        stroke, ink = self._for_drawings(self._spreads[template], separation)
        crowd, simplest = self._crowd(template, stroke)
        intricacy = simplest if simplest < SIMPLE else self._intricacies[template]
        own.haste_power = max(math.pow(INTRICATE / intricacy, HASTE_POWER), 1.0)
        stream = STREAM * math.pow(intricacy, INTRICACY_POWER)
        stream = min(
            stream * (1.0 if vocabulary.space.device.on_a_surface else OFF_A_SURFACE), stroke
        )
        scale = math.pow(crowd, CROWD_POWER)
        stream *= math.pow(
            scale, own.haste_power**2
        )  # a crowd of simple paths catches most by chance
        scale, stream = scale * self._strictness, stream * self._strictness
        vocabulary.set_thresholds(template, Thresholds(stroke * scale, ink * scale, stream))

    def _for_drawings(self, spread: float, separation: Separation) -> tuple[float, float]:
        """The thresholds for a stroke and for ink, were it its gesture's only example."""
        device = self._vocabulary.space.device
        furthest = FURTHEST_ON_A_SURFACE if device.on_a_surface else FURTHEST
        apart = _near_usual(separation.of_paths, USUAL_SEPARATION * math.sqrt(spread), furthest)
        stroke = STROKE * math.pow(spread, SPREAD_POWER) * math.pow(apart, SEPARATION_POWER)
        stroke = min(stroke * device.looseness, HIGHEST)
        ink_apart = _near_usual(separation.of_ink, USUAL_INK_SEPARATION, FURTHEST_ON_A_SURFACE)
        ink = INK * math.pow(ink_apart, SEPARATION_POWER) * device.looseness
        return stroke, ink

    def _crowd(self, template: int, stroke: float) -> tuple[float, float]:
        """How many of its gesture's examples are like it, itself included, and their least intricacy.

        Counting them all would punish a gesture that can be drawn in several ways. What a simple one
        has in intricacy over its fellows is only a wobble.
        """
        vocabulary, bank, crowd = self._vocabulary, self._vocabulary.bank, 1.0
        word = vocabulary.word_of(template)
        first = max(word.first, min(template - MOST_FELLOWS // 2, word.stop - MOST_FELLOWS))
        stop = min(word.stop, first + MOST_FELLOWS)
        intricacy = self._intricacies[template]
        if stop - first > 1:
            bank.query.describe(vocabulary.templates[template].path)
            bank.score_all(bank.query, first, stop)
            for fellow in range(first, stop):
                apart = bank.score(fellow) / stroke
                if vocabulary.templates[fellow].way == 0 and apart < CROWD_REACH:
                    crowd += min(apart / NEAR_COPY, 1.0)
                    intricacy = min(intricacy, self._intricacies[fellow])
        return min(crowd, LARGEST_CROWD), intricacy

    def _is_varied(self, template: int) -> bool:
        own, templates = self._vocabulary.templates[template], self._vocabulary.templates
        examples = templates[self._vocabulary.word_of(template).stop - 1].example + 1
        varied = min(examples, MOST_VARIED)
        for i in range(0 if own.way or not own.traced else varied):
            if evenly(i, varied, examples) == own.example:
                return True
        return False

    def _describe_variant(self, example: Path) -> None:
        synthesiser, path, vocabulary = self._synthesiser, self._path, self._vocabulary
        if self._made == 0:
            # The same distortions for every example, so that none gets its threshold by luck.
            synthesiser.chance.restart(0)
            synthesiser.study(example)
        synthesiser.vary(vocabulary.config, vocabulary.space.device)
        path.trace(synthesiser.variant)
        varied = path if path.count > 1 else example
        start, end = synthesiser.chance.uniform() * END_CUT, synthesiser.chance.uniform() * END_CUT
        vocabulary.bank.query.describe_span(
            varied, start * varied.length, (1 - end) * varied.length
        )


def _near_usual(measured: float, usual: float, furthest: float) -> float:
    """`measured` is 0 in a pack of one gesture."""
    return clamp(measured, CLOSEST * usual, furthest * usual) if measured else usual
