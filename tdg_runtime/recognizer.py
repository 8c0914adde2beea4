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
        templates = vocabulary.templates
        templates.query.set_span(path, arcs, NO_WRAP, 0, count - 1, 0.0, length)
        index, score = templates.nearest(templates.query, 0, templates.count, self._limit)
        if index < 0 or (self._reject and score > self._thresholds[index]):
            return None
        sureness = confidence(score / self._thresholds[index])
        score /= vocabulary.handicap(index)
        example = index - vocabulary.siblings[index].start
        return Match(
            vocabulary.names[index],
            score,
            sureness,
            example,
            skipped,
        )
