import numpy as np
import pytest

from tdg_runtime import Gesture, Recognizer, Runtime
from tdg_runtime.core.training.vkm import best_cut
from tdg_runtime.evaluation.dataset import find_people, read_person
from tdg_runtime.evaluation.replay import Delivery, replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.truth import Truth


def test_the_scoring_rule():
    truth = [Truth("a", 0, 2, False), Truth("b", 4, 6, False), Truth("a", 8, 9, True)]
    events = [
        ("a", 1, 1.5),
        ("a", 1.6, 2),
        ("a", 4, 6),
        ("a", 8, 9),
        ("b", 8, 9),
    ]  # hit, repeat, wrong, excused, wrong
    tally = Tally()
    tally.add(
        [
            Delivery(end + 1, Gesture(name, 1, [start, end], None, "", 0))
            for name, start, end in events
        ],
        truth,
    )
    figures = tally.figures()
    assert (figures.hits, figures.false_positives, figures.misses) == (1, 3, 1)
    assert (figures.f1, figures.precision, figures.recall, figures.latency_p95) == (
        1 / 3,
        0.25,
        0.5,
        0.5,
    )
    assert tally.figures("b").latency_p95 is None


def test_the_threshold_falls_between_positives_and_negatives(rng):
    scores = np.sort(rng.normal([[2], [6]], 1, (2, 5000)))
    assert best_cut(*scores, 1) == pytest.approx(4, abs=0.4)


@pytest.fixture(scope="module")
def people(data):
    return [read_person(folder) for folder in find_people(data / "mouse")]


def test_folds_wrap_around(people):
    folds, everything = list(people[0].folds(2)), people[0].examples.examples("star")
    assert (len(folds), len(list(people[0].folds(5)))) == (5, 1)
    for taken, original in zip(
        folds[4].examples("star"), (everything[4], everything[0]), strict=True
    ):
        np.testing.assert_array_equal(taken.points, original.points)


@pytest.mark.parametrize(("size", "target"), [(1, 0.93), (2, 0.95), (5, 0.97)])
def test_real_mouse_streams_on_the_first_fold(people, size, target):
    tally = Tally()
    for person in people:
        ((samples, truth),) = person.streams
        tally.add(replay(Runtime(next(person.folds(size)), None), samples), truth)
    assert tally.figures().f1 >= target
    assert tally.figures().latency_p95 <= 0.5


def test_the_town_pack_names_what_people_drew(people, town):
    recognizer, right = Recognizer(town), []
    for person in people:
        assert person.examples.names == town.names
        for name in town:
            matches = [
                recognizer.classify(example.points) for example in person.examples.examples(name)
            ]
            right += [match is not None and match.name == name for match in matches]
    assert np.mean(right) >= 0.95
