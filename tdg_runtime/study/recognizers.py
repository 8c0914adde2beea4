"""How well the strokes would be recognised from other examples, by ours and by others (5.4)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from statistics import fmean, median
from time import perf_counter

import numpy as np

from tdg_runtime.packs.examples import Example
from tdg_runtime.study import baselines
from tdg_runtime.study.corpus import Attempt, Corpus, Track
from tdg_runtime.study.effects import estimate
from tdg_runtime.study.folds import SIZES, DistanceTables, Folds, Trainer
from tdg_runtime.study.tables import Table

ANY = "(any)"
MOST_OWN = 12  # strokes of a gesture by one participant in one condition, which bounds the time
FEW_OTHERS = 5  # strokes of a gesture by other people, unless the participant has 10 of their own
TIMED_STROKES = 40


class RecognizerTests:
    """Its tables have a row for each participant, condition and number of examples."""

    def __init__(self, corpus: Corpus, trainers: Mapping[str, Trainer], track: Track) -> None:
        self._corpus, self._trainers, self._rng = corpus, trainers, np.random.default_rng(0)
        self._matchers = (
            baselines.IN_THE_PLANE if corpus.pack.dimensions == 2 else {}
        ) | baselines.IN_THE_CORE
        self.by_examples, self.compared, self.costs = Table(), Table(), Table()
        self._own: dict[str, list[Attempt]] = defaultdict(list)
        for (participant, _, _), cell in corpus.cells.items():
            if usable := [each for each in cell if each.counted]:
                self._own[participant] += self._sample(usable, MOST_OWN)
        # As in 5.4, examples are from the calmest condition that a participant did.
        self._calmest = {
            who: min({each.condition for each in own}, key=corpus.conditions.index)
            for who, own in self._own.items()
        }
        self._timed: Folds | None = None
        for participant in track(sorted(self._own), "Recognising"):
            self._test(participant)
        if self._timed:
            self._time(self._timed)

    def means(self) -> Table:
        """Over participants, with each recogniser's paired difference from ours."""
        found: dict[tuple[str, str, int], dict[str, list[float]]] = {}
        for row in self.compared:
            cell = found.setdefault((row["examples_by"], row["condition"], row["examples"]), {})
            cell.setdefault(row["recognizer"], []).append(row["accuracy"])
        table, place = Table(), self._corpus.conditions.index
        for key in sorted(found, key=lambda key: (key[0] != "own", place(key[1]), key[2])):
            for name, shares in found[key].items():
                mean = estimate(shares)
                gap = estimate(np.subtract(shares, found[key][baselines.OURS]))
                table.append(
                    dict(zip(("examples_by", "condition", "examples"), key, strict=True))
                    | {"recognizer": name, "participants": mean.count}
                    | {"accuracy": mean.mean, "low": mean.low, "high": mean.high}
                    | {"less_ours": gap.mean, "less_ours_low": gap.low, "less_ours_high": gap.high}
                )
        return table

    def learning_curve(self, whose: str) -> dict[str, dict[str, float]]:
        """For each number of examples, each participant's accuracy with ours, within conditions."""
        shares: dict[int, dict[str, list[float]]] = {}
        for row in self.by_examples:
            if row["examples_by"] == whose and row["trained_on"] in (row["tested_on"], ANY):
                own = shares.setdefault(row["examples"], {})
                own.setdefault(row["participant"], []).append(row["accuracy"])
        return {
            f"{size} example{'s' * (size > 1)}": {
                who: fmean(own) for who, own in shares[size].items()
            }
            for size in sorted(shares)
            # A point that rests on few of the participants and conditions is no part of the curve.
            if 2 * sum(map(len, shares[size].values())) > sum(map(len, shares[1].values()))
        }

    def transfer(self) -> dict[tuple[str, str], float]:
        """Accuracy from one example of the participant's own, by where it came from and was tested."""
        shares: dict[tuple[str, str], list[float]] = {}
        for row in self.by_examples:
            if (row["examples_by"], row["examples"]) == ("own", 1):
                shares.setdefault((row["trained_on"], row["tested_on"]), []).append(row["accuracy"])
        return {pair: fmean(own) for pair, own in shares.items()}

    def _test(self, participant: str) -> None:
        trials, calmest = self._own[participant], self._calmest[participant]
        folds = partial(Folds, self._corpus.pack, trials=trials)
        own = {
            name: folds([each for each in trials if each.condition == name])
            for name in self._corpus.conditions
        }
        others = [each for who, all_ in self._own.items() if who != participant for each in all_]
        anyones = folds(self._of_each_gesture(others, SIZES[-1]))
        pools = {("own", name): each for name, each in own.items()} | {("others", ANY): anyones}
        ours = DistanceTables(self._corpus.pack, pools.values(), trials).of(baselines.ours)
        self.by_examples += (
            {"participant": participant, "examples_by": whose, "trained_on": trained}
            | {"tested_on": score.condition, "examples": score.examples, "accuracy": score.accuracy}
            for (whose, trained), each in pools.items()
            for score in each.scores(each.by_distance(ours))
        )
        calm = [each for each in others if each.condition == self._calmest[each.participant]]
        depth = max([FEW_OTHERS, *own[calmest].sizes])
        self._compare(
            participant, {"own": own[calmest], "others": folds(self._of_each_gesture(calm, depth))}
        )

    def _compare(self, participant: str, pools: dict[str, Folds]) -> None:
        pools = {whose: folds for whose, folds in pools.items() if folds.sizes}
        tables = DistanceTables(self._corpus.pack, pools.values(), self._own[participant])
        distances = {name: tables.of(each) for name, each in self._matchers.items()}
        for whose, folds in pools.items():
            if not self._timed or len(folds.sizes) > len(self._timed.sizes):
                self._timed = folds
            namers = {name: folds.by_distance(each) for name, each in distances.items()}
            namers |= {name: folds.by_training(each) for name, each in self._trainers.items()}
            self.compared += (
                {"participant": participant, "recognizer": name, "examples_by": whose}
                | score._asdict()
                for name, namer in namers.items()
                for score in folds.scores(namer)
            )

    def _time(self, folds: Folds) -> None:
        strokes = [each.example for each in self._sample(folds.pool, TIMED_STROKES)]
        for size in folds.sizes:
            examples = folds.labelled(folds.choice(size))
            pack = self._corpus.pack.with_examples(examples)
            ready: dict[str, Callable[[Example], object]] = {
                **{name: matcher(pack) for name, matcher in self._matchers.items()},
                **{name: train(list(examples)) for name, train in self._trainers.items()},
            }
            self.costs += (
                {"recognizer": name, "compiled": name in baselines.IN_THE_CORE, "examples": size}
                | {"microseconds": 1e6 * median(_seconds(classify, each) for each in strokes)}
                for name, classify in ready.items()
            )

    def _sample(self, attempts: list[Attempt], most: int) -> list[Attempt]:
        return [attempts[i] for i in self._rng.permutation(len(attempts))[:most]]

    def _of_each_gesture(self, attempts: Iterable[Attempt], most: int) -> list[Attempt]:
        groups: dict[str, list[Attempt]] = defaultdict(list)
        for each in attempts:
            groups[each.gesture].append(each)
        return [each for group in groups.values() for each in self._sample(group, most)]


def _seconds(classify: Callable[[Example], object], stroke: Example) -> float:
    began = perf_counter()
    classify(stroke)
    return perf_counter() - began
