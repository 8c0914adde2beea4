"""From a pack to a model, a few microseconds at a time, so that it fits between frames."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.space import Player, Space
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Owner
from tdg_runtime.core.matching.chords import Chords
from tdg_runtime.core.matching.classifier import StrokeClassifier
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.spotting.model import SpottingModel
from tdg_runtime.core.training.holds import PoseFinder
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.ordinary import OrdinaryLearner
from tdg_runtime.core.training.pack import Pack
from tdg_runtime.core.training.parts import PartFinder
from tdg_runtime.core.training.separation import Separation
from tdg_runtime.core.training.spaces import SpaceLearner
from tdg_runtime.core.training.steps import BONE_FRAMES, StepLearner
from tdg_runtime.core.training.templates import TemplateMaker
from tdg_runtime.core.training.thresholds import ThresholdLearner
from tdg_runtime.core.training.variants import WayPathMaker
from tdg_runtime.core.training.vkm import VoightKampff
from tdg_runtime.core.training.ways import count_ways

(
    GATHER,
    SPACE,
    TEMPLATES,
    POSES,
    WORDS,
    THRESHOLDS,
    SCALES,
    PREFIXES,
    PARTS,
    SEGMENTS,
    STEPS,
    ORDINARY,
    DONE,
) = range(13)


class Learner:
    """Each stage is a method that does one piece of work, and is called until it returns True.

    Generators do not compile. So a stage writes its loops as a chain of `if self._turn(count)`
    branches, and each call runs one iteration of the first loop that is not finished.
    """

    model: Model
    _config: Config
    _device: Device
    _stage: int = GATHER
    _loop: int = 0
    _turns: int = 0
    _asked: int = 0
    _index: int = 0
    _templates: int = 0
    _posed: int = 0
    """The templates that have been searched for a pose."""
    _chords: int = 0
    _space: Space
    _spaces: SpaceLearner
    _variants: WayPathMaker
    _maker: TemplateMaker
    _poses: PoseFinder
    _thresholds: ThresholdLearner
    _separation: Separation
    _vkm: VoightKampff
    _steps: StepLearner
    _parts: PartFinder
    _ordinary: OrdinaryLearner

    def __init__(self, owner: Owner, config: Config, device: Device, pack: Pack) -> None:
        self._config, self._device, self.model = config, device, Model(self, pack)
        self._stage = DONE if self.model.empty else GATHER

    @property
    def done(self) -> bool:
        return self._stage == DONE

    def work(self) -> None:
        self._asked, stage = 0, self._stage
        if stage == GATHER:
            finished = self._gather()
        elif stage == SPACE:
            finished = self._learn_space()
        elif stage == TEMPLATES:
            finished = self._make_templates()
        elif stage == POSES:
            finished = not self._device.has_joints or self._find_poses()
        elif stage == WORDS:
            finished = self._finish_words()
        elif stage == THRESHOLDS and self._config.threshold_rule == tdg.THRESHOLD_RULE_VKM:
            finished = self._config.threshold > 0 or self._run_vkm()
        elif stage == THRESHOLDS:
            finished = self._config.threshold > 0 or self._learn_thresholds()
        elif stage == SCALES:
            finished = self._scale_words()
        elif stage == PREFIXES:
            finished = self._make_prefixes()
        elif stage == PARTS:
            finished = not (self._config.strokes and self.model.several) or self._find_parts()
        elif stage == SEGMENTS:
            finished = not self._config.streams or self._make_segments()
        elif stage == STEPS:
            finished = (
                not (self._config.streams and self.model.spotting.by_steps) or self._walk_examples()
            )
        else:
            wanted = (
                self._config.streams
                and self.model.pack.ordinary.count
                and not self._config.threshold
            )
            finished = not wanted or self._learn_ordinary()
        if finished:
            self._stage, self._loop, self._turns = stage + 1, 0, 0

    def _next_iteration(self, count: int) -> bool:
        """Stands for a loop of `count` iterations. True if this call should run iteration `_index` of it."""
        self._asked += 1
        if self._asked <= self._loop:
            return False
        if self._turns < count:
            self._index, self._turns = self._turns, self._turns + 1
            return True
        self._loop, self._turns = self._loop + 1, 0
        return False

    def _gather(self) -> bool:
        model = self.model
        if not self._next_iteration(model.pack.count):
            return True
        gesture, count = model.pack.gestures[self._index], model.example_starts[self._index]
        for attempts in (False, True):
            example = gesture.attempts.first if attempts else gesture.examples.first
            while example is not None:  # an attempt is copied, since a newer one may replace it
                model.examples[count] = example.copy(model) if attempts else example
                ways, together = (
                    count_ways(gesture.options, example.several),
                    example.together(self._device),
                )
                model.several |= example.several and not together
                self._templates, self._chords = (
                    self._templates + ways,
                    self._chords + ways * together,
                )
                example, count = example.next, count + 1
        model.example_starts[self._index + 1] = count
        return False

    def _learn_space(self) -> bool:
        if self._next_iteration(1):
            self._space = Space(self.model, self._device)
            self._spaces = SpaceLearner(self, self._space, self.model.example_count)
        elif self._next_iteration(self._spaces.count):
            example = self.model.examples[self._index * self._spaces.stride]
            self._spaces.clip(self._index, example.ink.points)
        elif self._next_iteration(1):
            self._spaces.plan()
        elif self._next_iteration(self._spaces.count):
            self._spaces.place(self._index)
        else:
            self._spaces.weigh()
            return True
        return False

    def _make_templates(self) -> bool:
        model = self.model
        if self._next_iteration(1):
            model.vocabulary = Vocabulary(
                model, self._config, self._space, model.pack.count, self._templates
            )
            self._variants = WayPathMaker(self, self._space)
            self._maker = TemplateMaker(self, model, self._variants)
        elif self._next_iteration(int(self._config.strokes != 0)):
            model.classifier = StrokeClassifier(model, model.vocabulary)
            if model.several:
                model.classifier.clouds = Clouds(model, self._templates, self._space.axes)
            if self._chords:
                model.classifier.chords = Chords(model, self._chords)
        elif self._next_iteration(self._templates):
            self._maker.make(self._index)
        elif self._next_iteration(model.vocabulary.bank.envelopes):
            model.vocabulary.bank.fill_envelope(self._index)
        else:
            return True
        return False

    def _find_poses(self) -> bool:
        model, vocabulary = self.model, self.model.vocabulary
        if self._next_iteration(1):
            self._poses, self._posed = PoseFinder(self, vocabulary, model.example_count), 0
        elif self._next_iteration(model.example_count):
            example = model.examples[self._index]
            points = self._variants.placed(example, Player(0.0, False))
            self._poses.study(self._index, example, points, self._posed)
            self._posed = vocabulary.example_stop(self._posed)
        elif self._next_iteration(model.pack.count):
            first, stop = model.example_starts[self._index], model.example_starts[self._index + 1]
            self._poses.decide(self._index, model.pack.gestures[self._index].options, first, stop)
        elif self._next_iteration(1):
            self._poses.allocate()
        elif vocabulary.poses is not None and self._next_iteration(self._poses.postures):
            self._poses.add(vocabulary.poses, self._index)
        else:
            return True
        return False

    def _finish_words(self) -> bool:
        if not self._next_iteration(self.model.pack.count):
            return True
        self._maker.finish(self._index, self._beta)
        return False

    def _learn_thresholds(self) -> bool:
        model = self.model
        if self._next_iteration(1):
            self._thresholds = ThresholdLearner(self, model.vocabulary, self._beta)
            self._separation = Separation(self, model, self._variants)
        elif self._next_iteration(self._separation.count):
            self._separation.add(self._index)
        elif self._next_iteration(self._separation.count):
            self._separation.measure(self._index)
        elif self._next_iteration(len(model.vocabulary.templates)):
            if not self._thresholds.vary(self._index):
                self._turns -= 1  # repeat this template
        elif self._next_iteration(len(model.vocabulary.templates)):
            self._thresholds.outline(self._index)
        elif self._next_iteration(len(model.vocabulary.templates)):
            self._thresholds.settle(self._index, self._separation)
        else:
            return True
        return False

    def _run_vkm(self) -> bool:
        if self._next_iteration(1):
            self._vkm = VoightKampff(self, self.model.vocabulary)
        elif self._next_iteration(self._vkm.examples):
            self._vkm.add_example(self._index)
        elif self._next_iteration(self._vkm.seeds):
            self._vkm.add_seed(self._index)
        elif self._next_iteration(self._vkm.samples):
            self._vkm.sample(self._index)
        elif self._next_iteration(3):
            self._vkm.separate(self._index, self._beta)
        elif self._next_iteration(self._vkm.examples):
            self._vkm.set_threshold(self._index)
        else:
            return True
        return False

    def _scale_words(self) -> bool:
        """Recompute each gesture's handicaps, now that all thresholds are known."""
        if not self._next_iteration(self.model.pack.count):
            return True
        self.model.vocabulary.weigh(self._index, 1.0)
        return False

    def _make_prefixes(self) -> bool:
        model = self.model
        if self._next_iteration(1):
            model.prefixes = Prefixes(model, model.vocabulary)
        elif self._next_iteration(model.pack.count):
            model.prefixes.choose(self._index)
        elif self._next_iteration(1):
            model.prefixes.allocate()
        elif self._next_iteration(model.prefixes.bank.count):
            model.prefixes.fill(self._index)
        else:
            return True
        return False

    def _find_parts(self) -> bool:
        model, count = self.model, len(self.model.vocabulary.templates)
        if self._next_iteration(1):
            self._parts = PartFinder(self, model, self._variants)
        elif self._next_iteration(2 * count):
            self._parts.choose(self._index % count, self._index < count)
        elif self._next_iteration(1):
            self._parts.allocate()
        elif model.parts is not None and self._next_iteration(self._parts.count):
            self._parts.add(model.parts, self._index)
        else:
            return True
        return False

    def _make_segments(self) -> bool:
        model, templates = self.model, self.model.vocabulary.templates
        if self._next_iteration(1):
            model.spotting = SpottingModel(model, model.vocabulary)
        elif not model.spotting.by_machete:
            return True
        elif self._next_iteration(len(templates)):
            if not model.spotting.segments.simplify(self._index, templates[self._index].path):
                self._turns -= 1  # repeat this template
        elif self._next_iteration(1):
            model.spotting.segments.allocate()
        elif self._next_iteration(len(templates)):
            model.spotting.segments.fill(self._index, templates[self._index].path)
            model.spotting.coarse_test.put(self._index, templates[self._index].path)
        else:
            return True
        return False

    def _walk_examples(self) -> bool:
        model, count = self.model, len(self.model.vocabulary.templates)
        if self._next_iteration(1):
            self._steps = StepLearner(self, model, self._variants, self._beta)
        elif self._next_iteration(BONE_FRAMES):
            self._steps.study_bones(self._index)
        elif self._next_iteration(1):
            self._steps.join_bones()
        elif self._next_iteration(count):
            self._steps.measure(self._index)
        elif self._next_iteration(1):
            self._steps.choose_stride()
        elif self._next_iteration(count):
            self._steps.count(self._index)
        elif self._next_iteration(1):
            model.spotting.steps.allocate()
        elif self._next_iteration(count):
            self._steps.fill(self._index)
        else:
            return True
        return False

    def _learn_ordinary(self) -> bool:
        if self._next_iteration(1):
            self._ordinary = OrdinaryLearner(self, self.model.spotting, self.model.pack.ordinary)
        return self._ordinary.work()

    @property
    def _beta(self) -> float:
        return self._config.beta if self._config.beta else self.model.pack.beta
