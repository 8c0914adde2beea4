"""Fills a vocabulary with a template for each way of performing each example."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.interface import Config
from tdg_runtime.core.lanes import WIDTH, set_lane
from tdg_runtime.core.machine import Owner
from tdg_runtime.core.matching.chords import THRESHOLD as CHORD_THRESHOLD
from tdg_runtime.core.matching.poses import pose_thresholds
from tdg_runtime.core.matching.thresholds import Thresholds
from tdg_runtime.core.matching.vocabulary import Template, Word
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.thresholds import STRICTNESS_POWER
from tdg_runtime.core.training.variants import WayPathMaker
from tdg_runtime.core.training.ways import count_ways, nth_way

# Size may differ from the example's by these log ratios with no penalty. Lower rejects more
# attempts for their size alone.
SIZE_SLACK = 0.15  # with `OPTION_SIZE_MATTERS`: about 16%
SCALE_SLACK = 0.35  # otherwise, on a device that `has_scale`: about 42%
HIGHEST_THRESHOLD = 1e20  # accepts anything, but stays far below FAR, which switches a template off


class TemplateMaker:
    """`make` each template in order. Once it is known which are poses, `finish` each gesture."""

    _model: Model
    _config: Config
    _variants: WayPathMaker
    _gesture: int = 0
    _example: int = 0
    _way: int = 0

    def __init__(self, owner: Owner, model: Model, variants: WayPathMaker) -> None:
        self._model, self._config, self._variants = model, model.vocabulary.config, variants

    def make(self, index: int) -> None:
        model, vocabulary, gesture = self._model, self._model.vocabulary, self._gesture
        examples, options = model.examples_of(gesture), model.pack.gestures[gesture].options
        example = examples[self._example]
        if self._way == 0:
            self._variants.take(example)
            if self._example == 0:
                vocabulary.words[gesture] = Word(vocabulary)
                vocabulary.words[gesture].first = index
        way = nth_way(options, example.several, self._way)
        vocabulary.templates[index] = template = Template(
            vocabulary, gesture, self._example, example.several
        )
        template.path, vocabulary.words[gesture].stop = (
            self._variants.make(template, way),
            index + 1,
        )
        vocabulary.bank.query.describe(template.path)
        vocabulary.bank.put(index, vocabulary.bank.query)
        template.way, template.together = self._way, example.together(vocabulary.space.device)
        template.straight = vocabulary.bank.lines.holds(index) and not example.several
        if example.several:
            vocabulary.bank.lines.leave_out(index)
        vocabulary.shortest_example = min(vocabulary.shortest_example, template.path.length)
        if self._config.strokes:
            classifier, clouds = model.classifier, model.classifier.clouds
            if template.together and classifier.chords is not None:
                placed = self._variants.placed(example, way.player)
                classifier.chords.describe(example.ink.times, placed, example.ink.breaks)
                classifier.chords.put(index)
            elif clouds is not None:
                points = (
                    self._variants.placed(example, way.player)
                    if example.several
                    else template.path.rows
                )
                clouds.describe(points, example.ink.breaks)
                clouds.put(index)
        self._way = (self._way + 1) % count_ways(options, example.several)
        self._example = (self._example + (self._way == 0)) % len(examples)
        self._gesture += self._way == 0 and self._example == 0

    def finish(self, gesture: int, beta: float) -> None:
        """Set how much a gesture's size may vary, and any thresholds that are fixed instead of learned."""
        vocabulary, config = self._model.vocabulary, self._config
        word = vocabulary.words[gesture]
        options = self._model.pack.gestures[gesture].options
        word.size_matters = size_matters = options & tdg.OPTION_SIZE_MATTERS != 0
        for i in range(word.first, word.stop):
            template = vocabulary.templates[i]
            if config.threshold:
                given = min(config.threshold, HIGHEST_THRESHOLD)
                vocabulary.set_thresholds(i, Thresholds(given, given, given))
            elif template.together:
                chord = CHORD_THRESHOLD * math.pow(beta, STRICTNESS_POWER) * config.inflation
                vocabulary.set_thresholds(i, Thresholds(chord, chord, chord))
            elif template.motionless:
                examples, scale = (
                    len(self._model.examples_of(gesture)),
                    math.sqrt(beta) * config.inflation,
                )
                vocabulary.set_thresholds(
                    i, pose_thresholds(vocabulary.space.flat, examples, scale)
                )
            if size_matters or vocabulary.space.device.has_scale:
                slack = SIZE_SLACK if size_matters else SCALE_SLACK
                set_lane(vocabulary.bank.slacks, i // WIDTH, i % WIDTH, slack)
        vocabulary.weigh(gesture, 1.0)
