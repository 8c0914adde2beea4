"""Tells a pack's held poses from its movements."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.vectors import copy, quantile, squared_distance
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.poses import (
    HELD_SECONDS,
    HELD_SHARE,
    Poses,
    longest_hold,
    median_posture,
    wavered,
)
from tdg_runtime.core.matching.vocabulary import Vocabulary
from tdg_runtime.core.training.pack import Example

MOST_OTHERS = 200  # limit on the non-poses that are kept, since each is compared at every hold


class PoseFinder:
    """`study` each example, `decide` on each gesture, `allocate`, and `add` each index under `postures`."""

    _vocabulary: Vocabulary
    _templates: Ints
    _postures: Matrix
    _shares: Vector
    _seconds: Vector
    _held: Ints
    _held_count: int = 0
    _others: Matrix
    """Non-poses: the postures that examples begin in, before they move."""
    _other_count: int = 0
    _probe: Vector

    def __init__(self, owner: Owner, vocabulary: Vocabulary, examples: int) -> None:
        axes, self._vocabulary = vocabulary.space.axes, vocabulary
        self._templates, self._held = new(self, Ints, examples), new(self, Ints, examples)
        self._shares, self._seconds = new(self, Vector, examples), new(self, Vector, examples)
        self._postures, self._others = (
            new(self, Matrix, examples, axes),
            new(self, Matrix, examples, axes),
        )
        self._probe = new(self, Vector, axes)

    @property
    def postures(self) -> int:
        others = (self._other_count + self._other_stride - 1) // self._other_stride
        return self._held_count + others if self._held_count else 0

    @property
    def _other_stride(self) -> int:
        return self._other_count // MOST_OTHERS + 1

    def study(self, index: int, example: Example, points: Matrix, template: int) -> None:
        """`points` are all the example's samples, converted. `template` is its first template."""
        start, stop = longest_hold(points)
        posture, self._templates[index] = self._postures[index], template
        median_posture(self, points[start:stop], posture)
        # A hold at the start, or back in the starting posture at the end, is idling and not a pose.
        copy(posture, self._probe)
        copy(points[0][:3], self._probe)
        returned = start > 0 and stop == len(points) and not wavered(self._probe, points[0])
        waits = returned or (start == 0 and stop < len(points))
        self._shares[index] = (stop - start) / len(points)
        device = self._vocabulary.space.device
        seconds = example.clock(stop - 1, device) - example.clock(start, device)
        self._seconds[index] = 0.0 if waits else seconds
        if start > 0 or waits:
            copy(points[0], self._others[self._other_count])
            self._other_count += 1
        frozen = True
        for i in range(len(points)):
            frozen = frozen and squared_distance(points[i], points[0]) == 0
        for each in range(template, self._vocabulary.example_stop(template)):
            self._vocabulary.templates[each].motionless = frozen

    def decide(self, gesture: int, options: int, first: int, stop: int) -> None:
        """Decide whether a gesture is a pose. Its examples are those from `first` to `stop - 1`."""
        templates, word = self._vocabulary.templates, self._vocabulary.words[gesture]
        held = (
            quantile(self._shares[first:stop], 0.5) > HELD_SHARE
            and quantile(self._seconds[first:stop], 0.5) > HELD_SECONDS
            and not self._vocabulary.space.device.upright
        )
        for template in range(word.first, word.stop):
            held = held or templates[template].motionless
        if options & tdg.OPTION_HELD or (held and not options & tdg.OPTION_NOT_HELD):
            for template in range(word.first, word.stop):
                templates[template].motionless = True
            for index in range(first, stop):
                self._held[self._held_count], self._held_count = index, self._held_count + 1

    def allocate(self) -> None:
        if self.postures:
            self._vocabulary.poses = Poses(
                self._vocabulary, self.postures, self._vocabulary.space.axes
            )

    def add(self, poses: Poses, index: int) -> None:
        if index < self._held_count:
            poses.add(self._postures[self._held[index]], self._templates[self._held[index]])
        else:
            poses.add(self._others[(index - self._held_count) * self._other_stride], -1)
