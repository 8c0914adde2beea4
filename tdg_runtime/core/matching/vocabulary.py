"""What has been learned from a pack: its templates, their thresholds, and which are switched on."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Space
from tdg_runtime.core.interface import Config
from tdg_runtime.core.lanes import FAR, WIDTH, set_lane, splat
from tdg_runtime.core.machine import Array, LaneVector, Owner, new, slots
from tdg_runtime.core.matching.bank import Bank, Method, method_of
from tdg_runtime.core.matching.poses import Poses
from tdg_runtime.core.matching.thresholds import Thresholds

# In a stream, the beginning of a gesture gets this share of the threshold for strokes. It is
# stricter because no button press says that a gesture has begun.
UNFINISHED = 2 / 3


class Template:
    """One way of performing an example."""

    gesture: int
    example: int
    """The example's index among its gesture's."""
    way: int = 0
    """The index of its way of performing the example (see `training/ways.py`)."""
    path: Path
    several: bool
    """Whether the example has several strokes."""
    together: bool = False
    """Whether those were made at once, by several fingers."""
    straight: bool = False
    """Whether it is a line on a surface, which is matched by its angle."""
    motionless: bool = False
    """Whether it is a placeholder for a held pose."""
    thresholds: Thresholds
    haste_power: float = 1.0
    """The exponent of its haste penalty (see `spotting/pace.py`). It is over 1 for a simple path,
    which differs from ordinary movement only in its pace.
    """

    def __init__(self, owner: Owner, gesture: int, example: int, several: bool) -> None:
        self.gesture, self.example, self.several = gesture, example, several
        self.thresholds = Thresholds(1.0, 1.0, 1.0)

    @property
    def traced(self) -> bool:
        """Whether it is matched by its path, unlike a pose or a chord."""
        return not (self.motionless or self.together)


class Word:
    """One gesture's part of a vocabulary."""

    first: int = 0
    stop: int = 0
    """Its templates are those from `first` to `stop - 1`, in the order of their examples."""
    score_factor: float = 1.0
    """What its scores are multiplied by. FAR switches it off."""
    size_matters: bool = False
    stream_scale: float = 1.0
    """Multiplies its thresholds in streams. It is under 1 if the pack's ordinary movement set it off."""

    def __init__(self, owner: Owner) -> None:
        pass


class Vocabulary:
    config: Config
    space: Space
    method: Method
    words: Array[Word]
    templates: Array[Template]
    bank: Bank
    poses: Poses | None = None
    shortest_example: float = math.inf
    """The path length of the shortest example."""
    loosest_stream: float = 0.0
    usual_threshold: float = 1.0
    """The geometric mean of the thresholds for strokes."""
    drawn_handicaps: LaneVector
    """Handicaps for drawings. They also rescale each template's threshold to `usual_threshold`."""
    flick_handicaps: LaneVector
    """Handicaps for flicks in a stream. Only straight templates are on; the bank's own has them off."""
    _log_thresholds: float = 0.0
    _thresholds_set: int = 0

    def __init__(
        self, owner: Owner, config: Config, space: Space, gestures: int, templates: int
    ) -> None:
        self.config, self.space, self.method = config, space, method_of(config)
        self.words, self.templates = slots(self, Word, gestures), slots(self, Template, templates)
        self.bank = Bank(self, space, self.method, templates, True)
        self.drawn_handicaps = new(self, LaneVector, len(self.bank.handicaps))
        self.flick_handicaps = new(self, LaneVector, len(self.bank.handicaps))
        for block in range(len(self.drawn_handicaps)):
            self.flick_handicaps[block] = splat(FAR)
            self.drawn_handicaps[block] = self.bank.handicaps[block]

    def word_of(self, template: int) -> Word:
        return self.words[self.templates[template].gesture]

    def score_factor(self, template: int) -> float:
        return self.word_of(template).score_factor

    def enabled(self, template: int) -> bool:
        return self.score_factor(template) < FAR

    def stream_threshold(self, template: int) -> float:
        return self.templates[template].thresholds.stream * self.word_of(template).stream_scale

    def prefix_threshold(self, template: int) -> float:
        """For a stream that may be part of the way through it."""
        thresholds = self.templates[template].thresholds
        return (
            max(thresholds.stream, UNFINISHED * thresholds.stroke)
            * self.word_of(template).stream_scale
        )

    def set_thresholds(self, template: int, thresholds: Thresholds) -> None:
        self.templates[template].thresholds = thresholds
        self._log_thresholds += math.log(thresholds.stroke)
        self._thresholds_set += 1
        self.usual_threshold = math.exp(self._log_thresholds / self._thresholds_set)
        self.loosest_stream = max(self.loosest_stream, thresholds.stream)

    def example_stop(self, template: int) -> int:
        """The index after the last template that is made from the same example as this one."""
        stop, own = template + 1, self.templates[template]
        while stop < self.words[own.gesture].stop and self.templates[stop].example == own.example:
            stop += 1
        return stop

    def weight(self, gesture: int) -> float:
        score_factor = self.words[gesture].score_factor
        return 1 / score_factor if score_factor < FAR else 0.0

    def weigh(self, gesture: int, weight: float) -> None:
        """Divide a gesture's scores by `weight`, or with 0 switch it off."""
        word = self.words[gesture]
        word.score_factor = 1 / weight if weight else FAR
        for i in range(word.first, word.stop):
            own = self.templates[i]
            score_factor = word.score_factor if own.traced else FAR
            drawn = (
                score_factor * self.usual_threshold / own.thresholds.stroke
                if score_factor < FAR
                else FAR
            )
            set_lane(self.drawn_handicaps, i // WIDTH, i % WIDTH, drawn)
            set_lane(
                self.flick_handicaps, i // WIDTH, i % WIDTH, score_factor if own.straight else FAR
            )
            set_lane(
                self.bank.handicaps, i // WIDTH, i % WIDTH, FAR if own.straight else score_factor
            )


def confidence_of(ratio: float) -> float:
    """Confidence from a score over its threshold: 1 for a perfect match, `ACCEPTED` at the threshold."""
    return math.pow(tdg.ACCEPTED, ratio * ratio)


def accepted(confidence: float) -> bool:
    return confidence >= tdg.ACCEPTED
