"""How well the strokes were recognised in play, and how well they would be from other examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, median

import numpy as np

from tdg_runtime.arrays import Ints, Singles
from tdg_runtime.packs.geometry import arcs_of
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.study.corpus import Attempt, Corpus, Track
from tdg_runtime.study.tables import Table

SIZES = (1, 2, 3, 5, 10)
DRAWS = 20  # of random examples
MOST_OWN, MOST_OTHERS = (
    12,
    24,
)  # strokes of a gesture: one participant's in a condition, and everyone's
ANY = "(any)"
KINDS = ("misfire", "mistaken", "malformed", "false negative")


def scored(corpus: Corpus) -> list[Attempt]:
    return [each for each in corpus.attempts if each.first and each.fair and each.scorable]


def in_play(corpus: Corpus) -> Table:
    hits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for each in scored(corpus):
        hits[each.participant, each.condition].append(each.recognized == each.gesture)
    return Table(
        {
            "participant": participant,
            "condition": condition,
            "attempts": len(own),
            "right": sum(own),
            "accuracy": fmean(own),
        }
        for (participant, condition), own in hits.items()
    )


def confusions(corpus: Corpus) -> Table:
    """`recognized` is empty for a stroke that was rejected."""
    counts = Counter((each.condition, each.gesture, each.recognized) for each in scored(corpus))
    return Table(
        dict(zip(("condition", "intended", "recognized", "count"), (*key, count), strict=True))
        for key, count in counts.items()
    )


def errors(corpus: Corpus) -> list[tuple[Attempt, str]]:
    """The first attempts that failed, the worst first, each with its kind of error (5.4.5)."""
    lengths = {each: float(arcs_of(each.example.points)[-1]) for each in corpus.attempts}
    usual: dict[tuple[str, str], list[float]] = defaultdict(list)
    for each, length in lengths.items():
        usual[each.condition, each.gesture].append(length)
    medians = {key: median(values) for key, values in usual.items()}

    def kind(each: Attempt) -> str:
        if each.mark:
            return each.mark if each.mark in KINDS else "false negative"
        if lengths[each] < 0.4 * medians[each.condition, each.gesture]:
            return "misfire"
        if each.recognized and each.confidence > 0.8:
            return "mistaken"
        return "malformed" if each.confidence < 0.1 else "false negative"

    failed = [
        each
        for each in corpus.attempts
        if each.first
        and each.scorable
        and (each.fair or each.mark)
        and each.recognized != each.gesture
    ]
    return [
        (each, kind(each))
        for each in sorted(
            failed, key=lambda each: -each.confidence if each.recognized else each.confidence
        )
    ]


def error_kinds(failed: list[tuple[Attempt, str]]) -> Table:
    counts = Counter((kind, each.mark is not None) for each, kind in failed)
    return Table(
        {"kind": kind, "reviewed": counts[kind, True], "guessed": counts[kind, False]}
        for kind in KINDS
        if failed
    )


def by_examples(corpus: Corpus, track: Track) -> Table:
    """Nearest-gesture accuracy from random examples: the participant's own, or other people's."""
    rng, table = np.random.default_rng(0), Table()
    own: dict[str, list[Attempt]] = defaultdict(list)
    for (participant, _, _), cell in corpus.cells.items():
        if trusted := [each for each in cell if each.scorable]:
            own[participant] += [trusted[i] for i in rng.permutation(len(trusted))[:MOST_OWN]]
    by_gesture: dict[str, list[Attempt]] = defaultdict(list)
    for each in (each for attempts in own.values() for each in attempts):
        by_gesture[each.gesture].append(each)
    sample = [
        group[i] for group in by_gesture.values() for i in rng.permutation(len(group))[:MOST_OTHERS]
    ]
    everyone = _Pool(corpus, sample) if len(own) > 1 else None
    for participant in track(sorted(own), "Recognising"):
        pool = _Pool(corpus, own[participant])
        trials, distances = pool.attempts, pool.distances(pool.attempts)
        conditions = np.array([each.condition for each in trials], object)
        tests = [("own", name, pool, distances, conditions == name) for name in corpus.conditions]
        if everyone:
            others = np.array([each.participant != participant for each in everyone.attempts])
            tests.append(("others", ANY, everyone, everyone.distances(trials), others))
        for whose, trained, source, apart, allowed in tests:
            for size, tested, share in source.accuracies(apart, allowed, trials, rng):
                table.append(
                    {
                        "participant": participant,
                        "examples_by": whose,
                        "trained_on": trained,
                        "tested_on": tested,
                        "examples": size,
                        "accuracy": share,
                    }
                )
    return table


class _Pool:
    """Strokes from which examples are drawn. Each distance is worked out once."""

    def __init__(self, corpus: Corpus, attempts: list[Attempt]) -> None:
        self._numbers = {name: i for i, name in enumerate(corpus.pack)}
        self.attempts = sorted(attempts, key=lambda each: self._numbers[each.gesture])
        pack = corpus.pack.with_examples((each.gesture, each.example) for each in self.attempts)
        self._recognizer = Recognizer(pack, reject=False, threshold=0.2)

    def distances(self, trials: list[Attempt]) -> Singles:
        """A row for each of `attempts`, and a column for each trial."""
        return np.array(
            [self._recognizer.distances(each.example.strokes) for each in trials]
        ).T.copy()

    def accuracies(
        self,
        apart: Singles,
        allowed: np.typing.NDArray[np.bool_],
        trials: list[Attempt],
        rng: np.random.Generator,
    ) -> Iterator[tuple[int, str, float]]:
        """For each number of examples that every gesture can have, and each condition tested."""
        owners, truth = self._owners(self.attempts), self._owners(trials)
        present = np.unique(owners[allowed])
        groups = [np.flatnonzero(allowed & (owners == each)) for each in present]
        if len(groups) < max(0.8 * len(self._numbers), min(2, len(self._numbers))):
            return  # with few rivals, it would be too easy
        fewest, conditions = (
            min(map(len, groups)),
            np.array([each.condition for each in trials], object),
        )
        drawn = np.stack(
            [rng.permuted(np.tile(group, (DRAWS, 1)), axis=1)[:, :fewest] for group in groups],
            axis=1,
        )
        for size in (each for each in SIZES if each <= fewest):
            rows = drawn[..., :size]
            right = present[apart[rows].min(axis=2).argmin(axis=1)] == truth
            counted = np.tile(np.isin(truth, present), (DRAWS, 1))
            if trials is self.attempts:  # a stroke is not tested where it is an example
                np.put_along_axis(counted, rows.reshape(DRAWS, -1), False, axis=1)
            for name in dict.fromkeys(conditions):
                tested = counted & (conditions == name)
                if len(np.unique(truth[tested.any(axis=0)])) >= len(groups) / 2:
                    yield size, name, float(right[tested].mean())

    def _owners(self, attempts: list[Attempt]) -> Ints:
        return np.array([self._numbers[each.gesture] for each in attempts])
