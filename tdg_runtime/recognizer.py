"""Naming a stroke whose start and end are known."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.arrays import Floats, Singles
from tdg_runtime.lanes import FAR
from tdg_runtime.matching.clouds import Clouds
from tdg_runtime.matching.poses import HELD_SHARE, held_posture
from tdg_runtime.matching.prefixes import Prefixes, Progress
from tdg_runtime.matching.vocabulary import Context, as_weights, confidence
from tdg_runtime.pack import GesturePack
from tdg_runtime.space.space import Player
from tdg_runtime.strokes import SHORTEST, Example, Points, as_example, as_strokes
from tdg_runtime.training.learning import learn
from tdg_runtime.trajectory import Path

# Whoever draws a stroke means something by it, so it needs less proof than a piece of a stream.
LENIENCY = 1.5


class Match(NamedTuple):
    name: str
    score: float
    """0 for the very shape of an example, and more for one less alike."""
    confidence: float
    """From 0 to 1, whatever the other gestures scored. A match under 0.5 is rejected."""
    example: int
    """The index of the nearest example in `pack.examples(name)`."""
    skipped: int
    """How many points were left out for being NaN or infinite."""
    threshold: float
    """The worst score that would have been accepted."""


class Recognizer:
    """Classifies strokes. With `reject=False`, any stroke that moves gets the nearest gesture.

    Learning happens here, and later changes to `pack` have no effect. `settings` are fields of
    `Settings`. One recognizer serves one thread at a time.
    """

    def __init__(self, pack: GesturePack, *, reject: bool = True, **settings: Any) -> None:
        self._vocabulary = vocabulary = learn(pack, settings)
        leniency = LENIENCY if vocabulary.settings.threshold is None else 1
        self._thresholds = [threshold * leniency for threshold in vocabulary.thresholds]
        self._limits = np.array(self._thresholds, np.float32)
        self._limit = max(self._thresholds) if reject else FAR
        self._reject = reject
        self._shortest = max(SHORTEST, vocabulary.settings.min_size)
        self._several = np.array([len(each.strokes) > 1 for each in vocabulary.variants])
        self._clouds = (
            Clouds([each.strokes for each in vocabulary.variants]) if self._several.any() else None
        )
        self._prefixes = Prefixes(vocabulary)
        # These compile the kernels.
        self._player = Player(1.0 * vocabulary.space.turnable, False)
        self.progress(pack.examples(pack.names[0])[0].points)
        self.classify(pack.examples(pack.names[0])[0].points)
        self.orient(vocabulary.settings.heading, vocabulary.settings.mirrored)

    def enable(self, gestures: Context = None) -> None:
        """Choose only among these gestures, or with `None` among all. A mapping gives weights."""
        self._vocabulary.weigh(as_weights(gestures, self._vocabulary.gestures))

    def orient(self, heading: float = 0, mirrored: bool = False) -> None:
        """Say by how many degrees the player has turned, and whether to swap left and right."""
        self._player = self._vocabulary.space.player(heading, mirrored)

    def classify(self, points: Points) -> Match | None:
        """Name (n, m) points, or a list of such strokes. `None` if they are no gesture."""
        templates, strokes = self._vocabulary.templates, self._strokes(points)
        if self._clouds or self._vocabulary.poses:
            order, scores, skipped = self._scores(strokes)
            index = int(order.argmin())
            score = scores.item(index)
        else:
            path, skipped = self._trace(strokes)
            if path is None:
                return None
            templates.query.set(path)
            index, score = templates.nearest(templates.query, 0, templates.count, self._limit)
        if index < 0 or score >= FAR / 2 or (self._reject and score > self._thresholds[index]):
            return None
        return self._match(index, score, skipped)

    def rank(self, points: Points) -> list[Match]:
        """Each gesture's nearest example, best first and however poor. A tap gets none."""
        order, scores, skipped = self._scores(self._strokes(points))
        keys = order.tolist()
        nearest = sorted(
            (min(own, key=keys.__getitem__) for own in self._vocabulary.gestures.values()),
            key=keys.__getitem__,
        )
        return [self._match(i, scores.item(i), skipped) for i in nearest if keys[i] < FAR / 2]

    def distances(self, points: Points) -> Singles:
        """To every example, in the pack's order. `classify` picks the lowest."""
        return np.minimum.reduceat(self._scores(self._strokes(points))[0], self._vocabulary.firsts)

    def progress(self, points: Points, among: Collection[str] | None = None) -> list[Progress]:
        """The gestures that an unfinished stroke may become, the likeliest first."""
        path = self._trace(self._strokes(points))[0]
        if path is None:
            return []
        self._prefixes.query.set(path)
        return self._prefixes.rank(path.length, path.points[-1], self._player, LENIENCY, among)

    def as_example(self, points: Points, times: ArrayLike | None = None) -> Example:
        """Strokes as they would be in the pack, where the player has not turned or been mirrored."""
        return self._vocabulary.space.as_example(points, times, self._player)

    def _strokes(self, points: Points) -> list[Floats]:
        strokes = as_strokes(points)
        self._vocabulary.space.check(strokes)
        return strokes

    def _trace(self, strokes: list[Floats]) -> tuple[Path | None, int]:
        """Their path, or `None` for a tap, and how many points were skipped. They are used up."""
        if not strokes:
            return None, 0
        samples = strokes[0] if len(strokes) == 1 else np.concatenate(strokes)
        path, skipped = self._vocabulary.space.trace(samples, self._player)
        return path if len(path.arcs) > 1 and path.length > self._shortest else None, skipped

    def _scores(self, strokes: list[Floats]) -> tuple[Singles, Singles, int]:
        """For each template, what it is ranked by and its score; and how many points were skipped."""
        vocabulary = self._vocabulary
        templates, handicaps = vocabulary.templates, vocabulary.handicaps
        usable: list[Floats] = []
        if self._clouds or vocabulary.poses:
            for stroke in as_example(strokes, None).strokes:
                usable.append(vocabulary.space.points(stroke.copy(), self._player))
        path, skipped = self._trace(strokes)
        order = scores = np.full(templates.count, FAR, np.float32)
        if path:
            templates.query.set(path)
            order = scores = templates.scores(templates.query)
        if self._clouds and path:
            inked = np.where(
                scores < FAR,
                self._clouds.scores(usable) * handicaps + templates.surcharges(),
                scores,
            )
            either = self._several | (len(usable) > 1)
            # Single strokes keep their direction. If none passes, the nearest is that of the same shape.
            passes = ~either & (scores <= self._limits)
            order = np.where(either | passes | ~passes.any(), inked, np.maximum(scores, inked))
            scores = np.where(either, inked, scores)
        if (poses := vocabulary.poses) and usable:
            joined = np.concatenate(usable)
            posture, hold = held_posture(joined)
            if hold.stop - hold.start >= len(joined) * HELD_SHARE / 2:
                held = poses.scores(posture) * handicaps[poses.templates]
                scores[poses.templates] = np.where(handicaps[poses.templates] < FAR, held, FAR)
            order = np.where(scores < FAR, scores / self._limits, scores)
        return order, scores, skipped

    def _match(self, index: int, score: float, skipped: int) -> Match:
        handicap = self._vocabulary.handicap(index)
        variant, sureness = (
            self._vocabulary.variants[index],
            confidence(score / self._thresholds[index]),
        )
        return Match(
            variant.name,
            score / handicap,
            sureness,
            variant.number,
            skipped,
            self._thresholds[index] / handicap,
        )
