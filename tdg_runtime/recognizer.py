"""Naming a stroke whose start and end are known."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tdg_runtime.errors import InputError
from tdg_runtime.lanes import FAR
from tdg_runtime.matching.vocabulary import Context, as_weights, confidence
from tdg_runtime.pack import GesturePack
from tdg_runtime.strokes import SHORTEST, Points, as_strokes
from tdg_runtime.training.learning import learn
from tdg_runtime.trajectory import NO_WRAP, trace

# Whoever draws a stroke means something by it, so it needs less proof than a piece of a stream.
LENIENCY = 1.5


@dataclass(frozen=True, slots=True)
class Match:
    name: str
    score: float
    """0 for the very shape of an example, and more for one less alike."""
    confidence: float
    """From 0 to 1, whatever the other gestures scored. A match under 0.5 is rejected."""
    example: int
    """The index of the nearest example in `pack.examples(name)`."""
    skipped: int
    """How many points were left out for being NaN or infinite."""


class Recognizer:
    """Classifies strokes. With `reject=False`, any stroke that moves gets the nearest gesture.

    Learning happens here, and later changes to `pack` have no effect. `settings` are fields of
    `Settings`. One recognizer serves one thread at a time.
    """

    def __init__(self, pack: GesturePack, *, reject: bool = True, **settings: Any) -> None:
        self._vocabulary = vocabulary = learn(pack, settings)
        leniency = LENIENCY if vocabulary.settings.threshold is None else 1
        self._thresholds = [threshold * leniency for threshold in vocabulary.thresholds]
        self._limit = max(self._thresholds) if reject else FAR
        self._reject = reject
        self._shortest = max(SHORTEST, vocabulary.settings.min_size)
        self.classify(pack.examples(pack.names[0])[0].points)  # compiles the kernels

    def enable(self, gestures: Context = None) -> None:
        """Choose only among these gestures, or with `None` among all. A mapping gives weights."""
        self._vocabulary.weigh(as_weights(gestures, self._vocabulary.gestures))

    def classify(self, points: Points) -> Match | None:
        """Name (n, m) points, or a list of such strokes. `None` if they are no gesture."""
        templates = self._vocabulary.templates
        if (skipped := self._describe(points)) is None:
            return None
        index, score = templates.nearest(templates.query, 0, templates.count, self._limit)
        if index < 0 or (self._reject and score > self._thresholds[index]):
            return None
        return self._match(index, score, skipped)

    def rank(self, points: Points) -> list[Match]:
        """Each gesture's nearest example, best first and however poor. A tap gets none."""
        vocabulary = self._vocabulary
        if (skipped := self._describe(points)) is None:
            return []
        scores = vocabulary.templates.scores(vocabulary.templates.query).tolist()
        nearest = [min(own, key=scores.__getitem__) for own in vocabulary.gestures.values()]
        nearest.sort(key=scores.__getitem__)
        return [self._match(i, scores[i], skipped) for i in nearest if scores[i] < FAR / 2]

    def nearest_fellow(self, name: str, example: int) -> Match | None:
        """The best match for one of the pack's examples among the others of its gesture."""
        vocabulary = self._vocabulary
        templates, own = vocabulary.templates, vocabulary.gestures[name]
        templates.query.set(vocabulary.paths[own[example]])
        spans = (own.start, own[example]), (own[example] + 1, own.stop)
        found = [templates.nearest(templates.query, *span) for span in spans if span[0] < span[1]]
        index, score = min(found, key=lambda each: each[1], default=(-1, 0.0))
        return self._match(index, score, 0) if index >= 0 else None

    def _describe(self, points: Points) -> int | None:
        """Make the points the templates' query. Returns how many were skipped, or `None` for a tap."""
        vocabulary = self._vocabulary
        strokes = as_strokes(points)
        if not strokes:
            return None
        joined = strokes[0] if len(strokes) == 1 else np.concatenate(strokes)
        if joined.shape[1] != vocabulary.dimensions:
            raise InputError(
                f"The pack's points have {vocabulary.dimensions} coordinates, but these have "
                f"{joined.shape[1]}."
            )
        path, arcs = vocabulary.device.to_path(joined), np.empty(len(joined))
        count, skipped = trace(path, arcs)
        if count < 2 or (length := arcs.item(count - 1)) <= self._shortest:
            return None
        vocabulary.templates.query.set_span(path, arcs, NO_WRAP, 0, count - 1, 0.0, length)
        return skipped

    def _match(self, index: int, score: float, skipped: int) -> Match:
        vocabulary = self._vocabulary
        sureness = confidence(score / self._thresholds[index])
        example = index - vocabulary.siblings[index].start
        return Match(
            vocabulary.names[index], score / vocabulary.handicap(index), sureness, example, skipped
        )
