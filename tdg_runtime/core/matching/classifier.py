"""Names a drawing whose start and end are known."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.strays import may_have_stray
from tdg_runtime.core.geometry.vectors import usable
from tdg_runtime.core.interface import Match
from tdg_runtime.core.lanes import FAR
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.clicks import is_click
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.matching.poses import HELD_SHARE, longest_hold, median_posture
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.matching.vocabulary import Vocabulary, confidence_of


class StrokeClassifier:
    clouds: Clouds | None = None
    """There if the pack has an example of several strokes."""
    shortest_example: float = math.inf
    ranked: Ints
    """After `rank`, each gesture's nearest template, best first."""
    ranked_count: int = 0
    _vocabulary: Vocabulary
    _path: Path
    _usable: Ink
    _placed: Path
    _posture: Vector
    _keys: Vector
    """What each template is ranked by."""
    _scores: Vector
    _skipped: int = 0
    _several: bool = False
    """Whether the last drawing had several strokes."""

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        count, axes = len(vocabulary.templates), vocabulary.space.axes
        self._vocabulary = vocabulary
        self._path, self._placed = Path(self, 1024, axes), Path(self, 0, axes)
        self._usable, self._posture = (
            Ink(self, 0, vocabulary.config.dimensions),
            new(self, Vector, axes),
        )
        self._keys, self._scores = new(self, Vector, count), new(self, Vector, count)
        self.ranked = new(self, Ints, len(vocabulary.words))

    def nearest(
        self, samples: Matrix, breaks: Ints, player: Player, reject: bool
    ) -> tuple[int, float]:
        """The template and its score. It is -1 for a tap or, with `reject`, for a poor match."""
        vocabulary, best, score = self._vocabulary, -1, FAR
        if self.clouds is not None or vocabulary.poses is not None:
            self._score_all(samples, breaks, player)
            best = self._best(0, len(self._keys))
            score = self._scores[best]
        elif self._trace(samples, breaks, player):
            bank = vocabulary.bank
            bank.query.describe(self._path)
            limit = vocabulary.loosest_stroke if reject else FAR
            best, score = bank.nearest(bank.query, 0, bank.count, limit)
        if best < 0 or not score < FAR / 2 or (reject and score > self._threshold(best)):
            return -1, math.inf
        return best, score

    def rank(self, samples: Matrix, breaks: Ints, player: Player) -> int:
        """Fill in `ranked`, and return how many there are. A tap gets none."""
        self._score_all(samples, breaks, player)
        count, words = 0, self._vocabulary.words
        for gesture in range(len(words)):
            best, slot = self._best(words[gesture].first, words[gesture].stop), count
            if self._keys[best] < FAR / 2:
                while slot and self._keys[self.ranked[slot - 1]] > self._keys[best]:
                    self.ranked[slot] = self.ranked[slot - 1]
                    slot -= 1
                self.ranked[slot], count = best, count + 1
        self.ranked_count = count
        return count

    def ranked_score(self, rank: int) -> float:
        return self._scores[self.ranked[rank]]

    def distances(self, samples: Matrix, breaks: Ints, player: Player, out: Vector) -> None:
        """To every example, in the pack's order."""
        self._score_all(samples, breaks, player)
        first = 0
        for example in range(len(out)):
            stop = self._vocabulary.example_stop(first)
            out[example], first = self._keys[self._best(first, stop)], stop

    def progress(self, samples: Matrix, player: Player, among: Ints, prefixes: Prefixes) -> None:
        if not self._trace(samples, self._usable.breaks[:0], player):
            return
        prefixes.bank.query.describe(self._path)
        for gesture in range(len(self._vocabulary.words)):
            if not len(among) or among[gesture]:
                prefixes.consider(gesture, self._path.length, True)
        here = self._path.point(self._path.last)
        plain = self._vocabulary.space.plain
        prefixes.sort(False, _last_usable(samples) if plain else here[:0], player)

    def confidence(self, template: int, score: float) -> float:
        return confidence_of(score / self._threshold(template)) if template >= 0 else 0.0

    def fill(self, match: Match, template: int, score: float) -> None:
        match.gesture, match.skipped = -1, self._skipped
        match.score, match.confidence = score, self.confidence(template, score)
        if template >= 0:
            own, handicap = (
                self._vocabulary.templates[template],
                self._vocabulary.handicap(template),
            )
            match.gesture, match.example = own.gesture, own.example
            match.score, match.threshold = score / handicap, self._threshold(template) / handicap

    def _threshold(self, template: int) -> float:
        own = self._vocabulary.templates[template]
        inked = self.clouds is not None and (self._several or own.several)
        return own.thresholds.ink if inked else own.thresholds.stroke

    def _best(self, first: int, stop: int) -> int:
        best = first
        for template in range(first + 1, stop):
            best = template if self._keys[template] < self._keys[best] else best
        return best

    def _clean(self, samples: Matrix, breaks: Ints) -> None:
        self._usable.clear()
        self._usable.extend(self._posture[:0], samples, breaks)
        if self._vocabulary.space.device.may_stray:
            self._usable.drop_strays()

    def _trace(self, samples: Matrix, breaks: Ints, player: Player) -> bool:
        """False for a tap."""
        config, space, path = self._vocabulary.config, self._vocabulary.space, self._path
        self._skipped = space.trace(samples, player, path)
        if space.device.may_stray and may_have_stray(path):
            self._clean(samples, breaks)
            if self._usable.count < len(samples) - self._skipped:
                space.trace(self._usable.points, player, path)
        if path.count < 2 or not path.length > max(tdg.SHORTEST, config.min_size):
            return False
        return not is_click(config, path.rows, self.shortest_example, False)

    def _score_all(self, samples: Matrix, breaks: Ints, player: Player) -> None:
        vocabulary, bank = self._vocabulary, self._vocabulary.bank
        moved = self._trace(samples, breaks, player)
        if moved:
            bank.query.describe(self._path)
            bank.score_all(bank.query, 0, bank.count)
        for i in range(bank.count):
            self._keys[i] = self._scores[i] = bank.score(i) if moved else FAR
        if self.clouds is None and vocabulary.poses is None:
            return
        self._clean(samples, breaks)
        self._placed.reserve(self._usable.count)
        placed = self._placed.points[: self._usable.count]
        vocabulary.space.place_all(self._usable.points, player, placed)
        if self.clouds is not None and moved and len(placed):
            self._score_as_ink(self.clouds, placed)
        if len(placed):
            self._score_as_pose(placed)

    def _score_as_ink(self, clouds: Clouds, placed: Matrix) -> None:
        vocabulary = self._vocabulary
        self._several = several = len(self._usable.breaks) > 0
        clouds.describe(placed, self._usable.breaks)
        clouds.score_all()
        any_passes = False
        for i in range(len(self._keys)):
            single = not (several or vocabulary.templates[i].several)
            any_passes |= single and self._scores[i] <= self._threshold(i)
        for i in range(len(self._keys)):
            score = self._scores[i]
            if score < FAR:
                inked = clouds.score(i) * vocabulary.handicap(i) + vocabulary.bank.surcharge(i)
                self._keys[i] = inked
                if several or vocabulary.templates[i].several:
                    self._scores[i] = inked
                elif any_passes and score > self._threshold(i):
                    # Single strokes keep their direction.
                    self._keys[i] = max(score, inked)

    def _score_as_pose(self, placed: Matrix) -> None:
        vocabulary, poses = self._vocabulary, self._vocabulary.poses
        if poses is None:
            return
        start, stop = longest_hold(placed)
        if stop - start >= len(placed) * HELD_SHARE / 2:
            median_posture(self, placed[start:stop], self._posture)
            poses.score_all(self._posture)
            for pose in range(poses.count):
                template = poses.templates[pose]
                if vocabulary.enabled(template):
                    self._scores[template] = poses.scores[pose] * vocabulary.handicap(template)
        for i in range(len(self._keys)):  # poses and paths have scores of different scales
            self._keys[i] = self._scores[i] / self._threshold(i) if self._scores[i] < FAR else FAR


def _last_usable(samples: Matrix) -> Vector:
    last = len(samples) - 1
    while last and not usable(samples[last]):
        last -= 1
    return samples[last]
