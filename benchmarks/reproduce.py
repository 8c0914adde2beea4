"""The dissertation's experiments on the data at hand: `python -m benchmarks.reproduce DATA [NAME...]`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.accuracy import classify_all
from benchmarks.core import people
from benchmarks.datasets import chosen, labelled, packs
from benchmarks.measure import REFERENCE_YARDSTICK, best_of, yardstick
from tdg_runtime import Example, GesturePack, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import Person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import Truth
from tdg_runtime.native import check, core, pointer
from tdg_runtime.pruning import select
from tdg_runtime.session.config import config_for
from tdg_runtime.study.baselines import IN_THE_CORE, IN_THE_PLANE, JACKKNIFE, PENNY_PINCHER
from tdg_runtime.study.effects import estimate
from tdg_runtime.study.streams import length_error
from tdg_runtime.synthetic import synthesise

PINCHER: dict[str, Any] = PENNY_PINCHER | {"reject": False}
PUBLISHED: dict[str, Any] = {
    "shape_weight": 0,
    "corner_weight": 0,
    "stretch": 0,
    "resample_count": 95,
    "band": 0.1,
    "synthesiser": "gpsr",
    "threshold_rule": "vkm",
}
MOUSE_INFLATION = 1.1


class Row(NamedTuple):
    what: str
    theirs: float
    ours: Sequence[float]
    """A value for each person."""


class Pool:
    """Everyone's strokes. Several strokes are joined in the order drawn, as Penny Pincher has them."""

    def __init__(self, data: Path, name: str) -> None:
        everyone = packs(data, name)
        self.names = everyone[0].names
        rows = [
            (who, gesture, Example((each.points,)))
            for gesture in self.names
            for who, pack in enumerate(everyone)
            for each in pack.examples(gesture)
        ]
        self.labelled = [row[1:] for row in rows]
        self.writers = np.array([row[0] for row in rows])
        self.truth = np.array([self.names.index(row[1]) for row in rows])
        self.groups = [np.flatnonzero(self.truth == i) for i in range(len(self.names))]

    def pack(self, rows: Sequence[int] | np.ndarray) -> GesturePack:
        return GesturePack().with_examples(self.labelled[row] for row in rows)

    def distances(self, **settings: Any) -> np.ndarray:
        recognizer = Recognizer(self.pack(range(len(self.truth))), **settings)
        return np.array([recognizer.distances(each.points) for _, each in self.labelled]).T

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return np.concatenate([rng.permutation(group)[:count] for group in self.groups])

    def by_writer(self, wrong: Sequence[np.ndarray]) -> list[float]:
        """From each trial's errors, which are NaN for a stroke that was not tested."""
        return [
            float(np.nanmean(np.array(wrong)[:, self.writers == who]))
            for who in np.unique(self.writers)
        ]

    def errors(self, distances: np.ndarray, rows: np.ndarray) -> np.ndarray:
        wrong = (self.truth[rows][distances[rows].argmin(axis=0)] != self.truth).astype(float)
        wrong[rows] = np.nan
        return np.asarray(wrong)

    def standard_test(
        self, distances: np.ndarray, rng: np.random.Generator, count: int
    ) -> list[float]:
        return self.by_writer([self.errors(distances, self.draw(count, rng)) for _ in range(200)])

    def from_one_writer(
        self, distances: np.ndarray, rng: np.random.Generator, count: int
    ) -> list[float]:
        """Each writer's accuracy as the source of examples, on the other writers (6.2.1)."""
        shares = []
        for who in np.unique(self.writers):
            own = [group[self.writers[group] == who] for group in self.groups]
            draws = (
                np.concatenate([rng.permutation(each)[:count] for each in own]) for _ in range(100)
            )
            wrong = [self.errors(distances, rows)[self.writers != who] for rows in draws]
            shares.append(1 - float(np.mean(wrong)))
        return shares

    def errors_of(self, pack: GesturePack, tested: np.ndarray) -> np.ndarray:
        recognizer, wrong = Recognizer(pack, **PINCHER), np.full(len(self.truth), np.nan)
        for row in tested:
            match = recognizer.classify(self.labelled[row][1].points)
            wrong[row] = not match or match.name != self.labelled[row][0]
        return wrong


pool = cache(Pool)


def penny_pincher(data: Path) -> Iterator[Row]:
    rng, stick = np.random.default_rng(0), yardstick() / REFERENCE_YARDSTICK
    for name, standard, budgets in (
        ("dollar1", (0.0858, 0.013), (0.0032, 0.0018)),
        ("mmg", (0.3831, 0.08), (0.0213, 0.0125)),
    ):
        strokes = pool(data, name)
        apart, queries = (
            strokes.distances(**PINCHER),
            [each.points for _, each in strokes.labelled[::10]],
        )

        errors = partial(strokes.standard_test, apart, rng)
        for count, theirs in zip((1, 10), standard, strict=True):
            yield Row(f"5.3.3, `{name}`, {count} of each: error", theirs, errors(count))
        counts = range(10, min(map(len, strokes.groups)) - 9, 20)
        recognizers = (
            Recognizer(strokes.pack(strokes.draw(count, rng)), **PINCHER) for count in counts
        )
        seconds = [
            best_of(partial(classify_all, each, queries)) / len(queries) / stick
            for each in recognizers
        ]
        for budget, theirs in zip((20, 40), budgets, strict=True):
            fits = max(
                (
                    count
                    for count, took in zip(counts, seconds, strict=True)
                    if took <= budget * 1e-6
                ),
                default=1,
            )
            yield Row(f"5.3.4, `{name}`, {budget} µs ({fits} of each): error", theirs, errors(fits))


def jackknife(data: Path) -> Iterator[Row]:
    """One writer's examples against the other writers."""
    strokes, rng = pool(data, "dollar1"), np.random.default_rng(0)
    for cost, stretch, published in (
        ("euclidean", 1, (0.91, 0.92)),
        ("inner-product", 0, (0.94, 0.95)),
    ):
        for corrections in (False, True):
            varied = {"cost": cost, "stretch": stretch, "corrections": corrections}
            apart = strokes.distances(**JACKKNIFE | varied)
            for count, theirs in zip((1, 2), published, strict=True):
                shares = strokes.from_one_writer(apart, rng, count)
                yield Row(
                    (
                        f"Table 6.1, {cost}, {'with' if corrections else 'no'} corrections, "
                        f"{count} of each: accuracy"
                    ),
                    theirs,
                    shares,
                )


def baselines(data: Path) -> Iterator[Row]:
    """The recognisers of `tdg report`, just as it runs them."""
    strokes, rng = pool(data, "dollar1"), np.random.default_rng(0)
    for name, errors, accuracies in (
        ("$1", (0.0858, 0.019), (0.88, 0.90)),
        ("Protractor", (0.1216, 0.0155), ()),
        ("$P", (), (0.84, 0.86)),
        ("Penny Pincher", (0.0858, 0.013), ()),
        ("Jackknife", (), (0.94, 0.95)),
    ):
        distances = (IN_THE_PLANE | IN_THE_CORE)[name](strokes.pack(range(len(strokes.truth))))
        apart = np.array([distances(each) for _, each in strokes.labelled]).T
        for count, theirs in zip((1, 10), errors, strict=False):
            yield Row(
                f"5.3.3, {name}, {count} of each: error",
                theirs,
                strokes.standard_test(apart, rng, count),
            )
        for count, theirs in zip((1, 2), accuracies, strict=False):
            yield Row(
                f"Table 6.2, {name}, {count} of each: accuracy",
                theirs,
                strokes.from_one_writer(apart, rng, count),
            )


def _by_machete(runtime: Runtime, points: np.ndarray) -> Iterator[tuple[int, int]]:
    """Machete's own proposals, with none of the runtime's sifting, refining or arbitration."""
    spans = np.empty((len(points), 2), np.int64)
    given = pointer(np.ascontiguousarray(points)), len(points), pointer(spans), len(spans)
    yield from spans[: check(core.proposals(runtime.handle, *given))].tolist()


def _best(
    recognizer: Recognizer, near: Samples, row: Truth, spans: Iterable[tuple[int, int]]
) -> float:
    """The length error of the best stretch that overlaps the true gesture, or NaN."""
    matches = [
        (recognizer.classify(near.points[a : b + 1]), near.times[a], near.times[b])
        for a, b in spans
    ]
    inside = [
        (match.score, a, b) for match, a, b in matches if match and a < row.end and b > row.start
    ]
    return length_error(near, min(inside)[1], min(inside)[2], row) if inside else np.nan


def machete(data: Path) -> Iterator[Row]:
    """Each segmenter has one example, and looks at three seconds either side of each true gesture."""
    errors, savings = [], []
    for person in people(data):
        (times, points), truth = person.streams[0]
        found, spent = [], np.zeros(2)
        for row in (each for each in truth if not each.ignored):
            pack = chosen(person.examples, [0], row.gesture.__eq__)
            runtime, recognizer = (
                Runtime(pack, sources=1, threshold=1, **PUBLISHED),
                Recognizer(pack, reject=False, threshold=1, **PUBLISHED),
            )
            first, stop = np.searchsorted(times, [row.start - 3, row.end + 3])
            near, width = (
                Samples(times[first:stop], points[first:stop]),
                len(pack.examples(row.gesture)[0].points),
            )
            windows = ((max(last - width, 0), last) for last in range(stop - first))
            for i, spans in enumerate((_by_machete(runtime, near.points), windows)):
                began = perf_counter()
                found.append(_best(recognizer, near, row, spans))
                spent[i] += perf_counter() - began
        pairs = np.reshape(found, (-1, 2))
        errors.append(
            pairs[np.isfinite(pairs).all(axis=1)].mean(axis=0)
        )  # a miss by either is left out (7.5.3)
        savings.append(1 - spent[0] / spent[1])
    yield Row("Table 7.9, Machete: length error", 0.0561, [each[0] for each in errors])
    yield Row("Table 7.9, sliding window: length error", 0.1008, [each[1] for each in errors])
    yield Row("Table 7.2: share of the window's time that Machete saves", 0.9788, savings)


def synthesis(data: Path) -> Iterator[Row]:
    strokes, rng = pool(data, "dollar1"), np.random.default_rng(0)
    draws = [strokes.draw(1, rng) for _ in range(60)]
    for variants, theirs in ((0, 0.0859), (8, 0.0605), (64, 0.0476)):
        wrong = []
        for rows in draws:
            pack = GesturePack() if variants else strokes.pack(rows)
            for name, example in [strokes.labelled[row] for row in rows] * variants:
                pack.add(name, synthesise(example.points, rng, method="gpsr"))
            wrong.append(strokes.errors_of(pack, np.setdiff1d(np.arange(len(strokes.truth)), rows)))
        yield Row(
            f"Table 8.3, `dollar1`, {variants or 'no'} variants of each: error",
            theirs,
            strokes.by_writer(wrong),
        )


def _f1(
    person: Person, pack: GesturePack, weights: dict[str, float] | None = None, **settings: Any
) -> float:
    runtime, tally = Runtime(pack, None, sources=1, **PUBLISHED | settings), Tally()
    runtime.enable(weights)
    tally.add(replay(runtime, person.streams[0][0]), person.streams[0][1])
    return tally.figures().f1 or 0.0


def _as_printed(person: Person, pack: GesturePack) -> float:
    def unslanted(*arguments: Any) -> Any:
        config = config_for(*arguments)
        config.slant = 0
        return config

    with patch("tdg_runtime.session.session.config_for", unslanted):
        return _f1(person, pack, count_rule="scores")


def _by_rule(person: Person, pack: GesturePack) -> dict[str, float]:
    recognizer, rng = Recognizer(pack, threshold=1, **PUBLISHED), np.random.default_rng(0)
    examples, positives, between = list(labelled([pack])), dict[str, list[float]](), []
    for seed, (name, example) in enumerate(examples):
        variants = (synthesise(example.points, rng, count="scores") for _ in range(30))
        positives.setdefault(name, []).extend(
            float(recognizer.distances(each)[seed]) for each in variants
        )
        between += recognizer.distances(example.points)[
            [other != name for other, _ in examples]
        ].tolist()

    def three_sigma(scores: Any) -> float:
        return float(np.mean(scores) + 3 * np.std(scores))

    overall = three_sigma(list(positives.values()))
    return {
        "Mincer": _f1(person, pack, count_rule="scores", inflation=MOUSE_INFLATION),
        "Mincer, with no slant or inflation": _as_printed(person, pack),
        "3 sigma by class": _f1(
            person,
            pack,
            {name: three_sigma(own) / overall for name, own in positives.items()},
            threshold=overall,
        ),
        "3 sigma": _f1(person, pack, threshold=overall),
        "minimum distance": _f1(person, pack, threshold=min(between)),
        "splicing": _f1(person, pack, count_rule="scores", negatives="splice"),
        "average distance": _f1(person, pack, threshold=float(np.mean(between))),
    }


def thresholds(data: Path) -> Iterator[Row]:
    for size, published in (
        (1, (0.91, 0.92, 0.92, 0.89, 0.85, 0.67, 0.58, 0.32)),
        (5, (0.95, 0.94, 0.94, 0.84, 0.73, 0.64, 0.36, 0.18)),
    ):
        runs = [(person, next(person.folds(size))) for person in people(data)]
        sweep = [[_f1(*run, threshold=each) for run in runs] for each in (0.03, 0.04, 0.06, 0.08)]
        yield Row(
            f"Table 9.10, best threshold, {size} of each: F1", published[0], max(sweep, key=sum)
        )
        scores = [_by_rule(*run) for run in runs]
        for rule, theirs in zip(scores[0], published[1:], strict=True):
            yield Row(
                f"Table 9.10, {rule}, {size} of each: F1", theirs, [each[rule] for each in scores]
            )


def selection(data: Path) -> Iterator[Row]:
    published = {
        "dollar1": {1: (0.020, 0.015, 0.088), 3: (0.005, 0.005, 0.034), 5: (0.002, 0.005, 0.023)},
        "mmg": {1: (0.234, 0.226, 0.378), 3: (0.086, 0.045, 0.202), 5: (0.052, 0.024, 0.140)},
    }
    for name, table in published.items():
        strokes = pool(data, name)
        folds = np.array_split(np.random.default_rng(0).permutation(len(strokes.truth)), 5)
        rests = [strokes.pack(np.setdiff1d(np.arange(len(strokes.truth)), fold)) for fold in folds]
        for keep, row in table.items():
            for method, theirs in zip(("genetic", "hill-climb", "random"), row, strict=True):
                search: Any = method
                wrong = [
                    strokes.errors_of(select(rest, keep, search, seed=i, **PINCHER), fold)
                    for i, (rest, fold) in enumerate(zip(rests, folds, strict=True))
                ]
                yield Row(
                    f"Table 11.2, `{name}`, {method}, {keep} of each: error",
                    theirs,
                    strokes.by_writer(wrong),
                )


if __name__ == "__main__":
    print("| What | Theirs | Ours | 95% interval |\n| --- | --- | --- | --- |")
    for experiment in (
        penny_pincher,
        jackknife,
        baselines,
        machete,
        synthesis,
        thresholds,
        selection,
    ):
        for what, theirs, ours in (
            experiment(Path(sys.argv[1]))
            if experiment.__name__ in (sys.argv[2:] or [experiment.__name__])
            else ()
        ):
            mean = estimate(ours)
            low, high = max(mean.low or 0, 0), min(mean.high or 0, 1)
            print(
                f"| {what} | {theirs:.3f} | {mean.mean:.3f} | {low:.3f} to {high:.3f} |", flush=True
            )
