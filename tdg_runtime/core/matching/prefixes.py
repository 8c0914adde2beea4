"""Which gestures an unfinished path may become, and how far along it is."""

from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.geometry.vectors import clamp, copy, evenly
from tdg_runtime.core.lanes import WIDTH
from tdg_runtime.core.machine import Array, Ints, Matrix, Owner, Vector, new, slots
from tdg_runtime.core.matching.bank import Bank, Method, method_of
from tdg_runtime.core.matching.vocabulary import Vocabulary, confidence_of

# Templates of a gesture's first, middle and last examples. The limit bounds the cost of a guess.
MOST_WAYS = 32
STEPS = 16  # steps that a beginning is resampled to; more are finer but slower
# Beginnings that score within this share of the threshold of the best one are tied. All those of a
# straight line tie, so the length drawn then decides how far along it is.
TIE = 0.15


class Guess:
    gesture: int
    first_block: int
    stop_block: int
    made: bool = False
    template: int = 0
    share: float = 0.0
    confidence: float = 0.0
    length: float = 0.0
    """The length of the path so far."""

    def __init__(self, owner: Owner, gesture: int, first_block: int, stop_block: int) -> None:
        self.gesture, self.first_block, self.stop_block = gesture, first_block, stop_block


class Prefixes:
    """One block of lanes holds one template's beginnings, from a sixteenth of it to the whole.

    `choose` for each gesture, `allocate`, and `fill` each lane. Then for each path `begin`,
    describe it with the bank's query, `consider` the gestures, and `sort` the guesses.
    """

    bank: Bank
    ranked: Array[Guess]
    count: int = 0
    """The number of guesses in `ranked`."""
    _vocabulary: Vocabulary
    _guesses: Array[Guess]
    _chosen: Ints
    """The template in each block."""
    _blocks: int = 0
    _here: Vector
    _player: Player
    _origin: Vector

    def __init__(self, owner: Owner, vocabulary: Vocabulary) -> None:
        gestures, self._vocabulary = len(vocabulary.words), vocabulary
        self._guesses, self.ranked = slots(self, Guess, gestures), slots(self, Guess, gestures)
        self._chosen = new(self, Ints, len(vocabulary.templates))
        self._here = new(self, Vector, vocabulary.config.dimensions)
        self._origin = new(self, Vector, vocabulary.space.axes)

    def choose(self, gesture: int) -> None:
        word, templates, first = (
            self._vocabulary.words[gesture],
            self._vocabulary.templates,
            self._blocks,
        )
        examples = templates[word.stop - 1].example + 1
        for i in range(word.first, word.stop):
            number = templates[i].example
            wanted = number in (0, evenly(1, 3, examples), examples - 1)
            if wanted and templates[i].traced and self._blocks - first < MOST_WAYS:
                self._chosen[self._blocks] = i
                self._blocks += 1
        self._guesses[gesture] = Guess(self, gesture, first, self._blocks)

    def allocate(self) -> None:
        config = self._vocabulary.config
        whole = method_of(config)
        direction, shape = whole.direction_weight, whole.shape_weight
        method = Method(STEPS, direction, shape, 0.0, True, config.band, False, 0.0)
        self.bank = Bank(self, self._vocabulary.space, method, self._blocks * WIDTH, False)

    def fill(self, lane: int) -> None:
        path = self._vocabulary.templates[self._chosen[lane // WIDTH]].path
        self.bank.query.describe_span(path, 0.0, path.length * _share(lane))
        self.bank.put(lane, self.bank.query)

    def begin(self) -> None:
        for i in range(self.count):
            self.ranked[i].made = False
        self.count = 0

    def consider(self, gesture: int, length: float, drawn: bool) -> None:
        """Guess at one gesture from the path in `bank.query`, unless it has a guess since `begin`."""
        guess, vocabulary, bank = self._guesses[gesture], self._vocabulary, self.bank
        word = vocabulary.words[gesture]
        if (
            guess.made
            or guess.first_block == guess.stop_block
            or not vocabulary.enabled(word.first)
        ):
            return
        first = self._chosen[guess.first_block]
        stroke = vocabulary.templates[first].thresholds.stroke
        threshold = (stroke if drawn else vocabulary.prefix_threshold(first)) / word.score_factor
        best, score = bank.nearest(
            bank.query, guess.first_block * WIDTH, guess.stop_block * WIDTH, threshold
        )
        if best < 0:
            return
        guess.template, guess.share = self._chosen[best // WIDTH], _share(best)
        first = best - best % WIDTH
        bank.score_all(bank.query, first, first + WIDTH)
        ties, least, most = 0, 1.0, 0.0
        for lane in range(first, first + WIDTH):
            if bank.score(lane) <= score + TIE * threshold:
                ties, least, most = ties + 1, min(least, _share(lane)), _share(lane)
        if ties > 2:
            guess.share = clamp(
                length / vocabulary.templates[guess.template].path.length, least, most
            )
        guess.confidence, guess.length, guess.made = confidence_of(score / threshold), length, True
        self.ranked[self.count] = guess
        self.count += 1

    def sort(self, by_share_too: bool, here: Vector, player: Player) -> None:
        """Put the likeliest first. `here` is the path's last sample."""
        copy(here, self._here)
        self._player, ranked = player, self.ranked
        for i in range(1, self.count):
            slot, guess = i, ranked[i]
            while slot and _merit(ranked[slot - 1], by_share_too) < _merit(guess, by_share_too):
                ranked[slot] = ranked[slot - 1]
                slot -= 1
            ranked[slot] = guess

    def rest(self, guess: Guess, out: Matrix) -> int:
        """Fill `out` with points from here to the gesture's end. Returns how many there are."""
        space, path = self._vocabulary.space, self._vocabulary.templates[guess.template].path
        if not (space.plain and 2 <= len(self._here) <= 3):
            return 0
        path.resample(guess.share * path.length, path.length, out)
        copy(out[0], self._origin)
        scale = guess.length / (guess.share * path.length)
        for i in range(len(out)):
            for axis in range(len(self._here)):
                out[i][axis] = (out[i][axis] - self._origin[axis]) * scale
            out[i][0] *= -1 if self._player.mirrored else 1
        space.turn(out, self._player.heading)
        for i in range(len(out)):
            for axis in range(len(self._here)):
                out[i][axis] += self._here[axis]
        return len(out)


def _share(lane: int) -> float:
    return (lane % WIDTH + 1) / WIDTH


def _merit(guess: Guess, by_share_too: bool) -> float:
    return guess.confidence * guess.share if by_share_too else guess.confidence
