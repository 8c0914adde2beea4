"""Walks each example in equal steps, for `StepSearch`, and gives it a threshold there."""

import math

from tdg_runtime.core.geometry.idle import active_span
from tdg_runtime.core.geometry.space import UP, Space, joint_distance
from tdg_runtime.core.geometry.vectors import TINY, copy, distance, dot, evenly
from tdg_runtime.core.machine import Matrix, Owner, Vector, new
from tdg_runtime.core.spotting.steering import clear_turn
from tdg_runtime.core.spotting.step_templates import StepTemplates
from tdg_runtime.core.spotting.walk import Walk
from tdg_runtime.core.training.model import Model
from tdg_runtime.core.training.pack import Example
from tdg_runtime.core.training.variants import VariantMaker
from tdg_runtime.core.training.ways import Way, nth_way

STEPS_IN_REACH = 10.0  # of the pack's usual gesture
FEWEST_IN_REACH = 3.0  # of its smallest, for whose sake steps may be up to three times as short
MOST_COLUMNS = 512  # a longer template is matched by its last so many steps
BONE_FRAMES = 24
SCATTER = 0.618  # whose multiples fall evenly through an example
# The threshold, chosen on half of `boxing` and of `hand`, and on single joints of theirs as controllers.
BODY_THRESHOLD, HAND_THRESHOLD = 1.12, 1.76  # a hand's score holds more for posture
CHANCE = (
    1.25  # over the root of the axes, the share taken off, since few axes often agree by chance
)
FEWEST_AXES = 3
USUAL_COLUMNS, LONGEST = 25, 3.0  # the second is the most times the first that count
LENGTH_POWER = 0.2  # a long match is less often chance
COUNT_POWER = -0.1  # of a gesture's templates, each of which has its own chance of a false match
MOST_COUNTED = 26
STRICTNESS_POWER = 0.12  # of beta; unrelated movement scores only twice what a good match does


class StepLearner:
    """In turn: `study_bones`, `join_bones`, `measure`, `choose_stride`, `count`, and `fill`."""

    _model: Model
    _templates: StepTemplates
    _variants: VariantMaker
    _walk: Walk
    _strictness: float
    _furthest: Matrix
    """For each two joints, the furthest apart that they get."""
    _origin: Vector
    _reaches: Vector
    """For each gesture, the furthest that an example gets from its start."""
    _log_reaches: float = 0.0
    _measured: int = 0
    _usual_stride: float = 0.0

    def __init__(self, owner: Owner, model: Model, variants: VariantMaker, beta: float) -> None:
        self._model, self._templates, self._variants = model, model.spotting.steps, variants
        gait = self._templates.gait
        self._strictness = math.pow(beta, STRICTNESS_POWER) * model.vocabulary.config.inflation
        self._walk, self._origin = Walk(self, gait), new(self, Vector, gait.axes)
        self._furthest = new(self, Matrix, gait.joints, gait.joints)
        self._reaches = new(self, Vector, model.pack.count)

    def study_bones(self, frame: int) -> None:
        """One of `BONE_FRAMES`."""
        point = self._frame(frame)
        for a in range(len(self._furthest)):
            for b in range(len(self._furthest)):
                self._furthest[a][b] = max(self._furthest[a][b], joint_distance(point, a, b))

    def join_bones(self) -> None:
        """A joint is joined to the one that it never gets far from."""
        gait, radii, lengths = self._templates.gait, 0.0, 0.0
        for a in range(gait.joints):
            nearest = math.inf
            for b in range(gait.joints):
                if 0 < self._furthest[a][b] < nearest:
                    gait.bones[a], nearest = b, self._furthest[a][b]
        for frame in range(BONE_FRAMES if gait.joints else 0):
            point = self._frame(frame)
            radii += math.sqrt(dot(point[3:], point[3:]) / gait.joints)
            lengths += gait.bone_length(point)
        gait.radius_per_bone, gait.stride = radii / max(lengths, TINY), math.inf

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
        self._templates.gait.stride = max(stride, self._usual_stride / 3)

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
        vocabulary, gait = self._model.vocabulary, self._templates.gait
        if vocabulary.config.threshold:
            return vocabulary.templates[template].thresholds.stream
        axes = gait.axes
        for v in range(gait.space.vectors):
            axes -= 3 * (gait.space.kinds[v] >= UP)  # a hand turns as it moves, so that adds little
        threshold = HAND_THRESHOLD if gait.spans else BODY_THRESHOLD
        threshold *= 1 - CHANCE / math.sqrt(max(axes, FEWEST_AXES))
        length = min(steps * gait.stride / (USUAL_COLUMNS * self._usual_stride), LONGEST)
        word = vocabulary.word_of(template)
        crowd = math.pow(min(word.stop - word.first, MOST_COUNTED), COUNT_POWER)
        return threshold * math.pow(length, LENGTH_POWER) * crowd * self._strictness

    def _go_through(self, template: int, first_kept: int) -> tuple[int, float]:
        """Its steps and its reach. They are put in the templates from `first_kept` on, unless that is -1."""
        space, walk, example, way = (
            self._templates.gait.space,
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
        """One of `BONE_FRAMES` points from all through the pack."""
        model, point = self._model, self._origin[: self._templates.gait.space.axes]
        samples = model.examples[evenly(frame, BONE_FRAMES, model.example_count)].ink.points
        model.vocabulary.space.place(samples[int(frame * SCATTER % 1 * len(samples))], False, point)
        return point


def _face_the_front(space: Space, points: Matrix) -> None:
    """A body that faces the front at any moment has only twisted, as for a side kick, and is left alone."""
    for i in range(len(points)):
        if clear_turn(space.heading_of(points[i : i + 1])) == 0:
            return
    space.turn(points, -clear_turn(space.heading_of(points[:1])))
