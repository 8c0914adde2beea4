"""Tests recognisers on recorded strokes, with some of those strokes as the examples.

Every recogniser gets the same examples and the same trials, so their figures can be compared.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tdg_runtime.arrays import Ints, Singles
from tdg_runtime.errors import InputError
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.study.baselines import Matcher
from tdg_runtime.study.corpus import Attempt

# A researcher's recogniser takes (name, example) pairs, and gives a function that names a stroke.
Trainer = Callable[[list[tuple[str, Example]]], Callable[[Example], str | None]]
# For a choice of examples, as indices into the pool, the number of each trial's gesture.
Namer = Callable[[Ints], Ints]

SIZES = (1, 2, 3, 5, 10)  # examples of each gesture
FOLDS = 5  # choices of examples for each size
LEAST_GESTURES = 0.8  # of the pack's; with few rivals, a test would be too easy


class Score(NamedTuple):
    examples: int
    condition: str
    trials: int
    accuracy: float


class DistanceTables:
    """Works out each distance from some pools' strokes to the trials once, for all their folds."""

    def __init__(self, pack: GesturePack, pools: Iterable["Folds"], trials: Sequence[Attempt]):
        place = {name: i for i, name in enumerate(pack)}
        strokes = (each for folds in pools for each in folds.pool)
        self._strokes, self._trials = sorted(strokes, key=lambda each: place[each.gesture]), trials
        self._pack = pack.with_examples((each.gesture, each.example) for each in self._strokes)

    def of(self, matcher: Matcher) -> dict[Attempt, Singles]:
        if not self._strokes:
            return {}
        distances = matcher(self._pack)
        table = np.array([distances(each.example) for each in self._trials]).T
        return dict(zip(self._strokes, table, strict=True))


class Folds:
    """A pool of strokes, from which examples are taken in turn. Shuffle it first."""

    def __init__(self, pack: GesturePack, pool: Sequence[Attempt], trials: Sequence[Attempt]):
        self._numbers = {name: i for i, name in enumerate(pack)}
        self.pool = sorted(pool, key=lambda each: self._numbers[each.gesture])
        self._trials = trials
        self._owners, self._truth = (
            np.array([self._numbers[each.gesture] for each in own], int)
            for own in (self.pool, trials)
        )
        self._groups = [np.flatnonzero(self._owners == each) for each in np.unique(self._owners)]
        enough = len(self._groups) >= max(LEAST_GESTURES * len(pack), min(2, len(pack)))
        fewest = min(map(len, self._groups)) if enough and trials else 0
        self.sizes = [each for each in SIZES if each <= fewest]

    def choice(self, size: int, fold: int = 0) -> Ints:
        """`size` strokes of each gesture. The folds start evenly round its strokes, and wrap."""
        return np.concatenate(
            [
                group[(fold * len(group) // FOLDS + np.arange(size)) % len(group)]
                for group in self._groups
            ]
        )

    def labelled(self, choice: Sequence[int] | Ints) -> list[tuple[str, Example]]:
        return [(self.pool[i].gesture, self.pool[i].example) for i in choice]

    def by_distance(self, distances: Mapping[Attempt, Singles]) -> Namer:
        apart = np.array([distances[each] for each in self.pool])
        return lambda choice: self._owners[choice][apart[choice].argmin(axis=0)]

    def by_training(self, train: Trainer) -> Namer:
        def name_all(choice: Ints) -> Ints:
            classify = train(self.labelled(choice))
            return np.array([self._number(classify(each.example)) for each in self._trials])

        return name_all

    def scores(self, name_all: Namer) -> Iterator[Score]:
        """For each number of examples that every gesture has, and each condition of the trials."""
        conditions = np.array([each.condition for each in self._trials], object)
        places = {each: i for i, each in enumerate(self.pool)}
        in_pool = np.array([places.get(each, -1) for each in self._trials])
        known = np.isin(self._truth, self._owners)
        for size in self.sizes:
            choices = [self.choice(size, fold) for fold in range(FOLDS)]
            right = np.array([name_all(each) for each in choices]) == self._truth
            # A stroke is not tested where it is an example.
            counted = known & (np.array(choices)[:, :, None] != in_pool).all(axis=1)
            for condition in dict.fromkeys(conditions):
                tested = counted & (conditions == condition)
                used = tested.any(axis=0)
                if len(set(self._truth[used].tolist())) >= len(self._groups) / 2:
                    yield Score(size, condition, int(used.sum()), float(right[tested].mean()))

    def _number(self, name: object) -> int:
        if name is not None and not (isinstance(name, str) and name in self._numbers):
            raise InputError(f"A recogniser must return a gesture's name or None, not {name!r}.")
        return -1 if name is None else self._numbers[name]
