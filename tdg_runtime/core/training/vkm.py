"""The Voight-Kampff Machine (chapter 9): the published way to learn a threshold."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.vectors import evenly, sort
from tdg_runtime.core.lanes import FAR, WIDTH
from tdg_runtime.core.machine import Cube, Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.bank import Bank, query_for
from tdg_runtime.core.matching.query import Query
from tdg_runtime.core.matching.thresholds import Thresholds
from tdg_runtime.core.matching.vocabulary import Template, Vocabulary
from tdg_runtime.core.training.mincer import STEPS, fill_steps, mince, splice, turn_at_random
from tdg_runtime.core.training.synthesis import MOST_POINTS, Synthesiser

SAMPLES = 1500  # synthetic variants, and as many near misses; more are steadier but slower to learn
MOST_SEEDS = 60  # examples that they are made from; a larger pack is sampled evenly
FLAT_PEAK = 0.01  # thresholds whose F-beta is within this of the best count as equally good
# Examples are in one crowd if they score under this many times the threshold at beta 1.
CROWD_REACH = 2.5
# What to scale the threshold by for a crowd of 1, 2, ... examples, by the simulation in 9.1.2.1.
# tests/test_stages.py runs it.
CROWD_SCALES = (1.3375, 1.15, 1.1, 1.075, 1.025, 0.9875, 0.9, 0.9, 0.9, 0.8875)
LEAST_THRESHOLD = 1e-9
# Strokes get this many times the threshold of streams. A drawn stroke is meant as a gesture, so it
# needs less proof.
LENIENCY = 1.5


class VoightKampff:
    """Learns one threshold from the examples that move. `Learner` calls each public method in turn."""

    examples: int = 0
    seeds: int
    """How many of the examples are varied."""
    samples: int
    """The number of variants and near misses together."""
    _vocabulary: Vocabulary
    _firsts: Ints
    """Each example's first template."""
    _bank: Bank
    _batch: Bank
    _seed_query: Query
    _synthesiser: Synthesiser
    _path: Path
    _steps: Cube
    _turned: Matrix
    _positives: Vector
    _negatives: Vector
    _each: int
    _threshold: float = 0.0
    _reach: float = 0.0

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        space, method, count = vocabulary.space, vocabulary.method, len(vocabulary.templates)
        self._vocabulary, self._firsts, first = vocabulary, new(self, Ints, count), 0
        while first < count:
            if vocabulary.templates[first].traced:
                self._firsts[self.examples], self.examples = first, self.examples + 1
            first = vocabulary.example_stop(first)
        self.seeds = min(self.examples, MOST_SEEDS)
        self._each = (SAMPLES + self.seeds - 1) // self.seeds if self.seeds else 0
        self.samples = 2 * self.seeds * self._each
        self._bank, self._batch = (
            Bank(self, space, method, self.examples, False),
            Bank(self, space, method, WIDTH, False),
        )
        self._seed_query, self._path = (
            query_for(self, space, method),
            Path(self, MOST_POINTS, space.axes),
        )
        self._synthesiser = Synthesiser(self, space.axes, MOST_POINTS, 0)
        self._steps, self._turned = (
            new(self, Cube, self.seeds, STEPS, space.axes),
            new(self, Matrix, STEPS + 1, space.axes),
        )
        self._positives, self._negatives = (
            new(self, Vector, self.samples // 2),
            new(self, Vector, self.samples // 2),
        )

    def add_example(self, index: int) -> None:
        self._bank.query.describe(self._example(index).path)
        self._bank.put(index, self._bank.query)

    def add_seed(self, seed: int) -> None:
        fill_steps(self._seed(seed).path, self._turned, self._steps[seed])

    def sample(self, index: int) -> None:
        """Make a variant or a near miss. Each is scored against its seed, sixteen at a time."""
        run, number = divmod(index, self._each)
        seed, negative = run // 2, run % 2 == 1
        synthesiser, config, batch = self._synthesiser, self._vocabulary.config, self._batch
        if number == 0 and not negative:
            synthesiser.study(self._seed(seed).path)
            self._seed_query.describe(self._seed(seed).path)
        if negative:
            self._make_near_miss(seed)
            synthesiser.slant(config.slant)
            synthesiser.settle()
        else:
            synthesiser.vary(config, self._vocabulary.space.device)
        self._path.trace(synthesiser.variant)
        batch.query.describe(self._path if self._path.count > 1 else self._seed(seed).path)
        lanes = number % WIDTH + 1
        batch.put(lanes - 1, batch.query)
        if lanes == WIDTH or number == self._each - 1:
            batch.score_all(self._seed_query, 0, lanes)  # a score is the same either way round
            scores = self._negatives if negative else self._positives
            for lane in range(lanes):
                score = batch.score(lane)
                scores[seed * self._each + number + 1 - lanes + lane] = (
                    score if score < FAR else FAR
                )

    def separate(self, step: int, beta: float) -> None:
        """Find the threshold in three calls, with `step` 0, 1 and 2: sort each list of scores, then cut."""
        if step < 2:
            sort(self._negatives if step else self._positives)
        elif self.samples:
            self._threshold = best_cut(self._positives, self._negatives, beta)
            self._reach = CROWD_REACH * best_cut(self._positives, self._negatives, 1.0)

    def set_threshold(self, index: int) -> None:
        """Set the thresholds of one example's templates. They shrink with the number of similar examples.

        Counting all of a gesture's examples would penalise one that can be drawn in several ways.
        """
        bank, own, vocabulary = self._bank, self._example(index), self._vocabulary
        block = index - index % WIDTH
        first, stop = index, index + 1
        while first > max(block - WIDTH, 0) and self._example(first - 1).gesture == own.gesture:
            first -= 1
        while (
            stop < min(block + 2 * WIDTH, self.examples)
            and self._example(stop).gesture == own.gesture
        ):
            stop += 1
        crowd = 0
        if stop - first > 1:
            bank.query.describe(own.path)
            bank.score_all(bank.query, first, stop)
            for fellow in range(first, stop):
                crowd += fellow != index and bank.score(fellow) < self._reach
        threshold = (
            self._threshold
            * CROWD_SCALES[min(crowd, len(CROWD_SCALES) - 1)]
            * vocabulary.config.inflation
        )
        stream = max(threshold, LEAST_THRESHOLD)
        thresholds = Thresholds(LENIENCY * stream, LENIENCY * stream, stream)
        for template in range(self._firsts[index], vocabulary.example_stop(self._firsts[index])):
            vocabulary.set_thresholds(template, thresholds)

    def _example(self, index: int) -> Template:
        return self._vocabulary.templates[self._firsts[index]]

    def _seed(self, seed: int) -> Template:
        return self._example(evenly(seed, self.seeds, self.examples))

    def _make_near_miss(self, seed: int) -> None:
        chance, gesture = self._synthesiser.chance, self._seed(seed).gesture
        first, stop = seed, seed + 1
        while first and self._seed(first - 1).gesture == gesture:
            first -= 1
        while stop < self.seeds and self._seed(stop).gesture == gesture:
            stop += 1
        donor = self._turned
        if stop - first < self.seeds:
            other = chance.between(0, self.seeds - (stop - first))
            donor = self._steps[other if other < first else other + stop - first]
        else:
            turn_at_random(self._steps[seed], chance, donor[STEPS], donor)
        out = self._synthesiser.begin(STEPS + 1)
        if self._vocabulary.config.negatives == tdg.NEGATIVES_MINCER:
            mince(self._steps[seed], donor, chance, out)
        else:
            splice(self._steps[seed], donor, chance, out)


def best_cut(positives: Vector, negatives: Vector, beta: float) -> float:
    """The threshold that gives the best F-beta (eq. 9.2), from sorted scores.

    The peak is flat, so its middle is far steadier than its highest point.
    """
    best, near_best, counted = 0.0, 0, 0
    for sweep in range(3):  # find the peak, count the cuts that are near it, then find their middle
        false_alarms = 0
        for i in range(len(positives)):
            while false_alarms < len(negatives) and negatives[false_alarms] <= positives[i]:
                false_alarms += 1
            merit = (1 + beta**2) * (i + 1) / (i + 1 + false_alarms + beta**2 * len(positives))
            best = max(best, merit)
            if sweep == 1 and merit >= best - FLAT_PEAK:
                near_best += 1
            elif sweep == 2 and merit >= best - FLAT_PEAK:
                counted += 1
                if 2 * counted > near_best:
                    return positives[i]
    return positives[len(positives) - 1]
