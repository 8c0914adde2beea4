"""Recognises a drawing whose start and end are known.

Scores are rescaled so that every template's threshold is the pack's `usual_threshold`. So the
lowest score is also the most confident, whether it comes from a path, a cloud, a pose or a chord.
"""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.strays import may_have_stray
from tdg_runtime.core.geometry.vectors import fill, usable
from tdg_runtime.core.interface import Match
from tdg_runtime.core.lanes import FAR
from tdg_runtime.core.machine import Ints, Matrix, Owner, Vector, new
from tdg_runtime.core.matching.chords import Chords
from tdg_runtime.core.matching.clicks import is_click
from tdg_runtime.core.matching.clouds import Clouds
from tdg_runtime.core.matching.poses import HELD_SHARE, longest_hold, median_posture
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.matching.vocabulary import Vocabulary, confidence_of

# A stroke with the right shape but the wrong direction is rejected, but should still be reported as
# nearest to that gesture. Its score is capped at the threshold plus this share of its cloud score.
NEAR_MISS = 0.15


class StrokeClassifier:
    clouds: Clouds | None = None
    """Set if the pack has an example of several strokes, one after another."""
    chords: Chords | None = None
    """Set if the pack has an example of several fingers at once."""
    ranked: Ints
    """After `rank`, each gesture's nearest template, best first."""
    ranked_count: int = 0
    _vocabulary: Vocabulary
    _path: Path
    _usable: Ink
    _placed: Path
    _posture: Vector
    _scores: Vector
    _skipped: int = 0

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        self._vocabulary, axes = vocabulary, vocabulary.space.axes
        self._path, self._placed = Path(self, 1024, axes), Path(self, 0, axes)
        self._usable = Ink(self, 0, vocabulary.config.dimensions)
        self._posture, self._scores = (
            new(self, Vector, axes),
            new(self, Vector, len(vocabulary.templates)),
        )
        self.ranked = new(self, Ints, len(vocabulary.words))

    def nearest(
        self, samples: Matrix, breaks: Ints, player: Player, reject: bool
    ) -> tuple[int, float]:
        """The template and its score. It is -1 for a tap or, with `reject`, for a poor match."""
        vocabulary, bank = self._vocabulary, self._vocabulary.bank
        limit = vocabulary.usual_threshold if reject else FAR
        if self.clouds is not None or self.chords is not None or vocabulary.poses is not None:
            self._score_all(samples, breaks, player, True)
            return self._winner(limit)
        if not self._trace(samples, breaks, player):
            return -1, math.inf
        bank.query.describe(self._path)
        best, score = bank.nearest_by(vocabulary.drawn_handicaps, bank.query, 0, bank.count, limit)
        return (best, score) if best >= 0 and score < FAR / 2 else (-1, math.inf)

    def nearest_in_turn(self, samples: Matrix, breaks: Ints, player: Player) -> tuple[int, float]:
        """As `nearest` without rejection, but never a chord: the strokes came one after another."""
        if self.chords is None:
            return self.nearest(samples, breaks, player, False)
        self._score_all(samples, breaks, player, False)
        return self._winner(FAR)

    def nearest_at_once(self, ink: Ink, player: Player) -> tuple[int, float]:
        """The chord that is accepted for these fingers, or -1."""
        fill(self._scores, FAR)
        if self.chords is not None:
            self._score_as_chord(
                self.chords, ink.times, self.placed(ink.points, player), ink.breaks
            )
        return self._winner(self._vocabulary.usual_threshold)

    def placed(self, samples: Matrix, player: Player) -> Matrix:
        """The samples converted to points. The next call overwrites them."""
        self._placed.reserve(len(samples))
        self._vocabulary.space.place_all(samples, player, self._placed.points)
        return self._placed.points[: len(samples)]

    def rank(self, samples: Matrix, breaks: Ints, player: Player) -> int:
        """Fill in `ranked`, and return how many there are. A tap gets none."""
        self._score_all(samples, breaks, player, True)
        count, words, scores = 0, self._vocabulary.words, self._scores
        for gesture in range(len(words)):
            best, slot = self._best(words[gesture].first, words[gesture].stop), count
            if scores[best] < FAR / 2:
                while slot and scores[self.ranked[slot - 1]] > scores[best]:
                    self.ranked[slot] = self.ranked[slot - 1]
                    slot -= 1
                self.ranked[slot], count = best, count + 1
        self.ranked_count = count
        return count

    def ranked_score(self, rank: int) -> float:
        return self._scores[self.ranked[rank]]

    def distances(self, samples: Matrix, breaks: Ints, player: Player, out: Vector) -> None:
        """Fill `out` with the score against each example, in the pack's order."""
        self._score_all(samples, breaks, player, True)
        first = 0
        for example in range(len(out)):
            stop = self._vocabulary.example_stop(first)
            out[example], first = self._scores[self._best(first, stop)], stop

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
        return confidence_of(score / self._vocabulary.usual_threshold) if template >= 0 else 0.0

    def fill(self, match: Match, template: int, score: float) -> None:
        match.gesture, match.example, match.threshold, match.skipped = -1, -1, 0.0, self._skipped
        match.score, match.confidence = score, self.confidence(template, score)
        if template >= 0:
            vocabulary = self._vocabulary
            own, score_factor = vocabulary.templates[template], vocabulary.score_factor(template)
            match.gesture, match.example = own.gesture, own.example
            match.score, match.threshold = (
                score / score_factor,
                vocabulary.usual_threshold / score_factor,
            )

    def _winner(self, limit: float) -> tuple[int, float]:
        best = self._best(0, len(self._scores))
        return (
            (best, self._scores[best])
            if self._scores[best] <= min(limit, FAR / 2)
            else (-1, math.inf)
        )

    def _best(self, first: int, stop: int) -> int:
        best = first
        for template in range(first + 1, stop):
            best = template if self._scores[template] < self._scores[best] else best
        return best

    def _clean(self, samples: Matrix, breaks: Ints) -> None:
        self._usable.clear()
        self._usable.extend(self._posture[:0], samples, breaks)
        if self._vocabulary.space.device.may_stray:
            self._usable.drop_strays()

    def _trace(self, samples: Matrix, breaks: Ints, player: Player) -> bool:
        """Build `_path` from the samples, without strays. False for a tap."""
        config, space, path = self._vocabulary.config, self._vocabulary.space, self._path
        self._skipped = space.trace(samples, player, path)
        if space.device.may_stray and may_have_stray(path):
            self._clean(samples, breaks)
            if self._usable.count < len(samples) - self._skipped:
                space.trace(self._usable.points, player, path)
        if path.count < 2 or not path.length > max(tdg.SHORTEST, config.min_size):
            return False
        return not is_click(config, path.rows, self._vocabulary.shortest_example, False)

    def _score_all(
        self, samples: Matrix, breaks: Ints, player: Player, maybe_at_once: bool
    ) -> None:
        vocabulary, bank = self._vocabulary, self._vocabulary.bank
        moved = self._trace(samples, breaks, player)
        if moved:
            bank.query.describe(self._path)
            bank.score_all_by(vocabulary.drawn_handicaps, bank.query, 0, bank.count)
        for i in range(bank.count):
            self._scores[i] = bank.score(i) if moved else FAR
        if self.clouds is None and self.chords is None and vocabulary.poses is None:
            return
        self._clean(samples, breaks)
        if not self._usable.count:
            return
        placed = self.placed(self._usable.points, player)
        if self.clouds is not None and moved:
            self._score_as_ink(self.clouds, placed)
        if self.chords is not None and moved and maybe_at_once:
            self._score_as_chord(self.chords, self._posture[:0], placed, self._usable.breaks)
        self._score_as_pose(placed)

    def _score_as_ink(self, clouds: Clouds, placed: Matrix) -> None:
        vocabulary, several = self._vocabulary, len(self._usable.breaks) > 0
        clouds.describe(placed, self._usable.breaks)
        clouds.score_all()
        for i in range(len(self._scores)):
            own = vocabulary.templates[i]
            if self._scores[i] >= FAR or (own.straight and not several):
                continue
            inked = self._on_scale(
                i, clouds.score(i), own.thresholds.ink
            ) + vocabulary.bank.penalty(i)
            if own.straight:  # a cloud ignores direction, so several strokes must not match a swipe
                self._scores[i] = max(self._scores[i], max(inked, 2 * vocabulary.usual_threshold))
            elif several or own.several:
                self._scores[i] = inked
            else:  # one stroke against one: direction counts, so the cloud gives only a near miss
                near_miss = max(inked, vocabulary.usual_threshold) + NEAR_MISS * inked
                self._scores[i] = min(self._scores[i], near_miss * 1.001)

    def _score_as_chord(self, chords: Chords, times: Vector, placed: Matrix, breaks: Ints) -> None:
        chords.describe(times, placed, breaks)
        chords.score_all()
        for chord in range(chords.count):
            self._set_score(chords.templates[chord], chords.score(chord))

    def _score_as_pose(self, placed: Matrix) -> None:
        poses = self._vocabulary.poses
        if poses is None:
            return
        start, stop = longest_hold(placed)
        if stop - start >= len(placed) * HELD_SHARE / 2:
            median_posture(self, placed[start:stop], self._posture)
            poses.score_all(self._posture)
            for pose in range(poses.count):
                self._set_score(poses.templates[pose], poses.scores[pose])

    def _set_score(self, template: int, score: float) -> None:
        if self._vocabulary.enabled(template) and score < FAR:
            threshold = self._vocabulary.templates[template].thresholds.stroke
            self._scores[template] = self._on_scale(template, score, threshold)

    def _on_scale(self, template: int, score: float, threshold: float) -> float:
        return (
            score
            * self._vocabulary.score_factor(template)
            * (self._vocabulary.usual_threshold / threshold)
        )


def _last_usable(samples: Matrix) -> Vector:
    last = len(samples) - 1
    while last and not usable(samples[last]):
        last -= 1
    return samples[last]
