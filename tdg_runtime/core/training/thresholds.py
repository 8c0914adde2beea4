"""Learns each template's thresholds from the pack alone.

They depend on how much the example's synthetic variants differ from it (its spread), how much it
bends (intricacy), how many examples are like it (its crowd), and how far apart the gestures are
(separation). A higher threshold misses fewer gestures, and accepts more false ones.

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
VARIANTS = 24  # per example; more give a steadier spread, but take longer to learn
MOST_VARIED = 6  # examples of one gesture that are varied; the others copy the previous spread
# Up to this share of a variant is cut off each end, as people start and stop unevenly.
END_CUT = 0.1
LEAST_SPREAD = 1e-3  # floor on a variant's score, so that no threshold becomes 0

# A stroke must be told apart from other gestures, taught or not. On a surface, its threshold is
# STROKE * spread ** SPREAD_POWER * separation ** SEPARATION_POWER.
STROKE, SPREAD_POWER, SEPARATION_POWER = 0.52, 0.24, 0.45
# The expected separation is this times the root of the spread. A pack of one gesture uses it as it is.
USUAL_SEPARATION = 4.2
# A measured separation counts as at least this share of the expected one. Otherwise near-identical
# gestures would make every threshold too strict.
CLOSEST = 0.6
# It counts as at most these multiples. The limit on a surface is lower, since untaught shapes there
# can differ from taught ones in small details.
FURTHEST_ON_A_SURFACE, FURTHEST = 1.3, 8.0
HIGHEST = 0.88  # cap on a stroke's threshold, since unrelated paths can score just under 1
# For clouds, whose spread is not measured, the threshold is INK * separation ** SEPARATION_POWER.
INK = 0.29
USUAL_INK_SEPARATION = 0.28  # the expected separation of clouds

# A stretch of a stream must be told apart from ordinary movement, which often traces a simple path
# and seldom an intricate one. On a surface, its threshold is STREAM * intricacy ** INTRICACY_POWER.
STREAM, INTRICACY_POWER = 0.22, 0.55
# Multiplies that for other devices, since chance matches are rarer with more axes.
OFF_A_SURFACE = 2.6
# A path is cut into this many steps; intricacy is its mean squared bend over two.
INTRICACY_STEPS = 48
LEAST_INTRICACY = 0.1  # added to every intricacy, so that a straight line's threshold is not 0
# The intricacy of an L or a triangle. If an example in a crowd is below it, the whole crowd takes
# the lowest intricacy, since any more is only wobble.
SIMPLE = 0.35
# A path with less intricacy than INTRICATE is easily traced by chance, so its haste penalty is
# raised to the power (INTRICATE / intricacy) ** HASTE_POWER.
INTRICATE, HASTE_POWER = 0.5, 0.4

# Each example in a crowd covers some of the gesture's variation, so each must accept less.
# Otherwise adding examples would add false gestures.
CROWD_REACH = 1.5  # another example is in the crowd if it scores under this many thresholds
# One that scores under this share of the threshold is a near copy, and counts in part.
NEAR_COPY = 0.15
LARGEST_CROWD = 12.0  # cap on a crowd's size, so that thresholds stop shrinking
CROWD_POWER = -0.17  # exponent of the size: 0.76 for five, as the simulation in 9.1.2.1 also gives
MOST_FELLOWS = 6 * WIDTH  # neighbouring templates that are compared, which bounds the cost

STRICTNESS_POWER = 0.35  # exponent of beta: the strictest pack gets 0.57 of the usual threshold


class ThresholdLearner:
    """For each template, call `vary` until it returns True. Then `outline` each, and `settle` each."""

    _vocabulary: Vocabulary
    _strictness: float
    _synthesiser: Synthesiser
    _path: Path
    _outline: Query
    _spreads: Vector
    _intricacies: Vector
    """`_spreads` and `_intricacies` have one value for each template."""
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
        own, before = self._vocabulary.templates[template], self._spreads[max(template - 1, 0)]
        # A line is not matched by its path, so it has no spread for the next template to borrow.
        if own.straight or not own.traced:
            return True
        if template > 0 and before > 0 and not self._is_varied(template):
            self._spreads[template] = before
            return True
        bank = self._vocabulary.bank
        self._describe_variant(self._vocabulary.templates[template].path)
        score = bank.nearest(bank.query, template, template + 1, FAR)[1]
        self._spreads[template] += clamp(score, LEAST_SPREAD, tdg.WORST_SCORE) / VARIANTS
        self._made = (self._made + 1) % VARIANTS
        return self._made == 0

    def outline(self, template: int) -> None:
        """Measure a template's intricacy."""
        self._outline.describe(self._vocabulary.templates[template].path)
        self._intricacies[template] = self._outline.bends(2)[1] + LEAST_INTRICACY

    def settle(self, template: int, separation: Separation) -> None:
        """Set a template's thresholds."""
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
        # A crowd of simple paths catches most by chance, so its threshold shrinks further.
        stream *= math.pow(scale, own.haste_power**2)
        scale, stream = scale * self._strictness, stream * self._strictness
        vocabulary.set_thresholds(template, Thresholds(stroke * scale, ink * scale, stream))

    def _for_drawings(self, spread: float, separation: Separation) -> tuple[float, float]:
        """The thresholds for a stroke and for a cloud, as if this were the gesture's only example."""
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

        Counting all the examples would penalise a gesture that can be drawn in several ways.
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
        for i in range(0 if own.way else varied):  # noqa: SIM110 (generators do not compile)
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
    """`measured`, kept within limits around `usual`. It is 0 in a pack of one gesture, which gets `usual`."""
    return clamp(measured, CLOSEST * usual, furthest * usual) if measured else usual
