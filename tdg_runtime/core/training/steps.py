"""Cuts each example into equal steps for `StepSearch`, and sets its threshold for that search."""

import math

from tdg_runtime.core.geometry.idle import active_span
from tdg_runtime.core.geometry.space import UP, Space, joint_distance
from tdg_runtime.core.geometry.vectors import TINY, copy, distance, dot, evenly
from tdg_runtime.core.machine import Matrix, Owner, Vector, new
from tdg_runtime.core.spotting.heading_tracker import clear_turn
from tdg_runtime.core.spotting.step_cutter import StepCutter
from tdg_runtime.core.spotting.step_templates import StepTemplates
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.pack import Example
from tdg_runtime.core.training.variants import WayPathMaker
from tdg_runtime.core.training.ways import Way, nth_way

# Steps in the reach of the pack's typical gesture, where reach is the furthest distance from the
# start. More see finer detail, but also more noise, and cost more.
STEPS_IN_REACH = 10.0
FEWEST_IN_REACH = 3.0  # steps are shortened so that the smallest gesture's reach has this many
MOST_SHORTENING = 3  # but by at most this factor, since every template gets more columns
MOST_COLUMNS = 512  # steps; a longer template loses its beginning
BONE_FRAMES = 24  # frames sampled from the pack to work out which joints are connected
SCATTER = 0.618  # multiples of the golden ratio spread those frames evenly through an example

# The rest make up the threshold (see `_threshold`). They were chosen on half of `boxing` and of
# `hand`, and on single joints from those sets standing in for controllers.
BODY_THRESHOLD = 1.12  # starting value; higher misses fewer gestures, and finds more false ones
HAND_THRESHOLD = 1.76  # higher, since a hand's score includes more posture cost
# Few axes often agree by chance, so the threshold is multiplied by 1 - CHANCE / sqrt(axes).
CHANCE = 1.25
FEWEST_AXES = 3  # fewer axes count as this many, which keeps that factor well above 0
USUAL_COLUMNS = 25  # a template of this many usual steps has a length of 1
LONGEST = 3.0  # cap on that length
LENGTH_POWER = 0.2  # exponent of the length: a long match is less often chance, so it may be looser
# Exponent of the number of a gesture's templates, each of which adds a chance of a false match.
COUNT_POWER = -0.1
MOST_COUNTED = 26  # cap on that number
# Exponent of beta. It is small because unrelated movement scores only twice what a good match does.
STRICTNESS_POWER = 0.12


class StepLearner:
    """In turn: `study_bones`, `join_bones`, `measure`, `choose_stride`, `count`, and `fill`."""

    _model: Model
    _templates: StepTemplates
    _variants: WayPathMaker
    _walk: StepCutter
    _strictness: float
    _furthest: Matrix
    """For each pair of joints, the furthest apart that they get."""
    _origin: Vector
    _reaches: Vector
    """For each gesture, the furthest that an example gets from its start."""
    _log_reaches: float = 0.0
    _measured: int = 0
    _usual_stride: float = 0.0

    def __init__(self, owner: Owner, model: Model, variants: WayPathMaker, beta: float) -> None:
        self._model, self._templates, self._variants = model, model.spotting.steps, variants
        step_space = self._templates.step_space
        self._strictness = math.pow(beta, STRICTNESS_POWER) * model.vocabulary.config.inflation
        self._walk, self._origin = StepCutter(self, step_space), new(self, Vector, step_space.axes)
        self._furthest = new(self, Matrix, step_space.joints, step_space.joints)
        self._reaches = new(self, Vector, model.pack.count)

    def study_bones(self, frame: int) -> None:
        """Update `_furthest` from one of the `BONE_FRAMES` frames."""
        point = self._frame(frame)
        for a in range(len(self._furthest)):
            for b in range(len(self._furthest)):
                self._furthest[a][b] = max(self._furthest[a][b], joint_distance(point, a, b))

    def join_bones(self) -> None:
        """Connect each joint to the one that always stays nearest to it."""
        step_space, radii, lengths = self._templates.step_space, 0.0, 0.0
        for a in range(step_space.joints):
            nearest = math.inf
            for b in range(step_space.joints):
                if 0 < self._furthest[a][b] < nearest:
                    step_space.bones[a], nearest = b, self._furthest[a][b]
        for frame in range(BONE_FRAMES if step_space.joints else 0):
            point = self._frame(frame)
            radii += math.sqrt(dot(point[3:], point[3:]) / step_space.joints)
            lengths += step_space.bone_length(point)
        step_space.radius_per_bone, step_space.stride = radii / max(lengths, TINY), math.inf

    def measure(self, template: int) -> None:
        own = self._model.vocabulary.templates[template]
        if own.way or not own.traced:
            return
        reach = self._go_through(template, -1)[1]
        if reach > 0:
            self._reaches[own.gesture] = max(self._reaches[own.gesture], reach)
            self._log_reaches, self._measured = (
                self._log_reaches + math.log(reach),
                self._measured + 1,
            )

    def choose_stride(self) -> None:
        if not self._measured:
            return
        stride = self._usual_stride = math.exp(self._log_reaches / self._measured) / STEPS_IN_REACH
        for gesture in range(len(self._reaches)):
            if self._reaches[gesture]:
                stride = min(stride, self._reaches[gesture] / FEWEST_IN_REACH)
        self._templates.step_space.stride = max(stride, self._usual_stride / MOST_SHORTENING)

    def count(self, template: int) -> None:
        if self._measured and self._model.vocabulary.templates[template].traced:
            steps = min(self._go_through(template, -1)[0], MOST_COLUMNS)
            self._templates.describe(
                template, steps * (steps > 1), self._threshold(template, steps)
            )

    def fill(self, template: int) -> None:
        columns = self._templates.columns_of(template)
        if columns:
            surplus = self._go_through(template, -1)[0] - columns if columns == MOST_COLUMNS else 0
            self._go_through(template, surplus)

    def _threshold(self, template: int, steps: int) -> float:
        vocabulary, step_space = self._model.vocabulary, self._templates.step_space
        if vocabulary.config.threshold:
            return vocabulary.templates[template].thresholds.stream
        axes = step_space.axes
        for v in range(step_space.space.vectors):
            # A rotation mostly follows the movement, so its axes do not count.
            axes -= 3 * (step_space.space.kinds[v] >= UP)
        threshold = HAND_THRESHOLD if step_space.spans else BODY_THRESHOLD
        threshold *= 1 - CHANCE / math.sqrt(max(axes, FEWEST_AXES))
        length = min(steps * step_space.stride / (USUAL_COLUMNS * self._usual_stride), LONGEST)
        word = vocabulary.word_of(template)
        crowd = math.pow(min(word.stop - word.first, MOST_COUNTED), COUNT_POWER)
        return threshold * math.pow(length, LENGTH_POWER) * crowd * self._strictness

    def _go_through(self, template: int, first_kept: int) -> tuple[int, float]:
        """Walk a template's example, and return its step count and reach.

        Unless `first_kept` is -1, also store its steps from that one on as the template's columns.
        """
        space, walk, example, way = (
            self._templates.step_space.space,
            self._walk,
            self._example(template),
            self._way(template),
        )
        points = self._variants.placed(example, way.player)
        start, stop = active_span(points) if space.device.jitter else (0, len(points))
        if len(space.front):
            _face_the_front(space, points[start:stop])
        count, steps, reach, before = stop - start, 0, 0.0, 0.0
        for i in range(count):
            index = (i + int(way.start * count)) % count
            index = stop - 1 - index if way.backwards else start + index
            clock = example.clock(index, space.device)
            walk.follow(points[index], abs(clock - before), i == 0)
            if i == 0:
                copy(walk.target, self._origin)
            reach, before = max(reach, distance(walk.target, self._origin)), clock
            while walk.behind:
                walk.step()
                if 0 <= first_kept <= steps < first_kept + self._templates.columns_of(template):
                    self._templates.put(template, steps - first_kept, walk)
                steps += 1
        return steps, reach

    def _example(self, template: int) -> Example:
        own = self._model.vocabulary.templates[template]
        return self._model.examples_of(own.gesture)[own.example]

    def _way(self, template: int) -> Way:
        own = self._model.vocabulary.templates[template]
        return nth_way(self._model.pack.gestures[own.gesture].options, own.several, own.way)

    def _frame(self, frame: int) -> Vector:
        """One of `BONE_FRAMES` points that are spread through the whole pack."""
        model, point = self._model, self._origin[: self._templates.step_space.space.axes]
        samples = model.examples[evenly(frame, BONE_FRAMES, model.example_count)].ink.points
        model.vocabulary.space.place(samples[int(frame * SCATTER % 1 * len(samples))], False, point)
        return point


def _face_the_front(space: Space, points: Matrix) -> None:
    """Turn an example to the front, unless it faces the front at some moment, as in a side kick."""
    for i in range(len(points)):
        if clear_turn(space.heading_of(points[i : i + 1])) == 0:
            return
    space.turn(points, -clear_turn(space.heading_of(points[:1])))
