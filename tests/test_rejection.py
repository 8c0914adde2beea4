"""What is accepted and what is refused, with thresholds learned from the pack alone."""

import csv

import bodies
import numpy as np
import pytest
from shapes import SHAPES, crosses, names, pack_of, play, scribble, shape

from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.packs.settings import Settings
from tdg_runtime.synthetic import perform, synthesise

_TURN = np.linspace(0, 2 * np.pi, 60)
ROUND_THE_SQUARE = np.c_[np.cos(_TURN + 0.75 * np.pi), -np.sin(_TURN + 0.75 * np.pi)] * 140


def taught(device="pointer", **gestures):
    pack = GesturePack(device)
    for name, points in gestures.items():
        pack.add(name, points)
    return pack


def named(pack, points, **settings):
    match = Recognizer(pack, **settings).classify(points)
    return match and match.name


def threshold(pack, name, **settings):
    """Of the gesture's first example. A given threshold leaves scores off the pack's common scale."""
    leaning = pack.examples(name)[0].points @ [[1, 0.02], [0, 1]]
    learned, plain = (
        Recognizer(pack, **each).classify(leaning) for each in (settings, {"threshold": 1})
    )
    return plain.score * learned.threshold / learned.score


@pytest.mark.parametrize("others", [(), ("circle", "zigzag"), ("up", "down", "L")], ids=str)
def test_the_legs_of_a_gesture_may_be_unequal(others):
    pack = pack_of(*others)
    pack.add("nod", [(0, 0), (0, -100), (0, 0)])
    assert named(pack, [(0, 0), (0, -100), (0, 150)]) == "nod"


@pytest.mark.parametrize("others", [(), ("right",), ("zigzag", "L", "up")], ids=str)
def test_a_circle_is_not_taken_for_a_square(others, rng):
    pack = pack_of("square", *others)
    assert (
        named(pack, ROUND_THE_SQUARE, corner_weight=0) == "square"
    )  # so it starts and turns alike
    assert named(pack, ROUND_THE_SQUARE) is None
    assert named(pack, perform(SHAPES["square"], rng, sloppiness=2).points) == "square"


@pytest.mark.parametrize("end", [(0, -1, 0), (1, 0, 0), (1, -1, 0), (0, 0, 1)], ids=str)
def test_a_line_in_space_is_not_taken_for_an_l(end, rng):
    ell = np.array([(0, 0, 0), (0, -1, 0), (1, -1, 0)], float)
    pack = taught("controller", L=perform(ell, rng).points)
    assert named(pack, perform([(0, 0, 0), end], rng).points) is None
    assert named(pack, perform(ell, rng, sloppiness=2).points) == "L"


def test_a_letter_of_several_strokes_is_not_taken_for_its_neighbour():
    stem, pack = [(0, 0), (0, 200)], crosses()
    bowl = np.c_[np.sin(_TURN / 2), 1 - np.cos(_TURN / 2)]
    pack.add("P", [stem, bowl * (90, 50)])
    assert named(pack, [stem, bowl * (80, 55)]) == "P"
    assert (
        named(pack, [stem, [(0, 0), (150, 200)], [(150, 200), (150, 0)]]) is None
    )  # an N, beside H


def test_a_gesture_of_several_strokes_leaves_the_others_thresholds_alone():
    pack = pack_of("circle", "zigzag", "L", "square")
    before = threshold(pack, "zigzag")
    pack.add("X", crosses().examples("X")[0].strokes)
    assert threshold(pack, "zigzag") == pytest.approx(before, rel=0.2)


def swing(vigour, rng):
    """An accelerometer's readings in g, at 50 Hz."""
    felt = np.c_[np.sin(_TURN), 0.4 * np.sin(2 * _TURN), 0 * _TURN] * vigour
    return felt + rng.normal((0, 0, -1), 0.001, felt.shape)


@pytest.mark.parametrize(("vigour", "expected"), [(0.02, []), (0.6, ["swing"]), (1.6, ["swing"])])
def test_a_sensors_vigour_is_evidence(vigour, expected, rng):
    pack, attempt = taught("inertial", swing=swing(1, rng)), swing(vigour, rng)
    assert named(pack, attempt) == (expected[0] if expected else None)
    assert names(play(Runtime(pack, None), *bodies.with_rests([attempt], rng))) == expected


def test_real_movement_that_is_no_spell_is_refused(data):
    wand, ordinary = (
        Importer(device="inertial").take([data / "takes" / f"{name}.zip"])
        for name in ("wand", "wand-ordinary")
    )
    recognizer = Recognizer(wand.with_examples((name, wand.examples(name)[0]) for name in wand))

    def accepted(pack):
        return np.mean(
            [bool(recognizer.classify(e.points)) for n in pack for e in pack.examples(n)]
        )

    assert accepted(ordinary) <= 0.2
    assert accepted(wand) >= 0.7


@pytest.mark.parametrize("depth", [0, 1], ids=["x and y", "with a z of 0"])
def test_a_webcam_pose_is_accepted_by_another_frame_of_it(data, depth):
    with (data / "takes" / "poses.csv").open(newline="") as file:
        rows = list(csv.reader(file))[1:]
    landmarks = np.array([row[1:] for row in rows], float).reshape(len(rows), 21, 2)
    frames = np.pad(landmarks, ((0, 0), (0, 0), (0, depth))).reshape(len(rows), 1, -1)
    right = []
    for first in range(10):
        recognizer = Recognizer(
            taught("hand", **{rows[i][0]: frames[i] for i in range(first, 240, 60)})
        )
        for row, frame in zip(rows, frames, strict=True):
            match = recognizer.classify(frame * 300 + 100)  # in pixels, elsewhere in the picture
            right.append(match is not None and match.name == row[0])
    assert np.mean(right) > 0.7


def test_near_copies_of_each_example_bring_no_more_false_gestures(rng):
    pack = GesturePack.builtin("lemarchand")
    crowded = pack.copy()
    for name in pack:
        for _ in range(20):
            crowded.add(name, perform(pack.examples(name)[0].points, rng).points)
    points = np.concatenate([scribble(rng, 400) for _ in range(40)])
    alone, with_copies = (
        len(play(Runtime(each, None), np.arange(len(points)) / 60, points))
        for each in (pack, crowded)
    )
    assert alone > 10
    assert with_copies <= alone
    for name in ("heart", "caret", "two"):
        drawn = perform(pack.examples(name)[0].points * 3, rng)
        assert names(play(Runtime(crowded, None), *drawn)) == [name]


def zigzags(examples):
    """The threshold of a gesture's first example, over what it would be alone."""
    pack = pack_of("circle", "zigzag")
    alone = threshold(pack, "zigzag")
    for example in examples:
        pack.add("zigzag", example)
    return threshold(pack, "zigzag") / alone


def test_each_of_many_similar_examples_accepts_less(rng):
    fellows = [synthesise(SHAPES["zigzag"], rng)[0] for _ in range(11)]
    assert (zigzags(fellows[:2]), zigzags(fellows)) == pytest.approx((0.83, 0.66), abs=0.06)


def test_exact_copies_and_other_ways_of_making_a_gesture_leave_its_threshold_alone():
    assert zigzags([SHAPES["zigzag"]] * 5) == pytest.approx(1, abs=0.01)
    assert zigzags([SHAPES["zigzag"][::-1], SHAPES["up"]]) == pytest.approx(1)


def test_gestures_that_lie_close_together_get_stricter_thresholds():
    ell = np.array(SHAPES["L"], float)
    near, far = (taught(L=ell, other=other) for other in (ell @ [[1, 0.3], [-0.3, 1]], -ell))
    assert 0.6 < threshold(near, "L") / threshold(far, "L") < 0.8


@pytest.mark.parametrize("rule", ["spread", "vkm"])
@pytest.mark.parametrize("synthesiser", ["warp", "gpsr"])
def test_every_way_of_learning_thresholds_tells_attempts_from_scribbles(
    town, rule, synthesiser, rng
):
    recognizer = Recognizer(town, threshold_rule=rule, synthesiser=synthesiser)
    for name in town:
        assert recognizer.classify(perform(shape(name), rng).points).name == name
        assert recognizer.classify(scribble(rng)) is None


def test_stochastic_resampling_is_used_only_when_it_is_asked_for(town):
    assert Settings().synthesiser == "warp"
    default, warp, gpsr = (
        threshold(town, "star", **settings)
        for settings in ({}, {"synthesiser": "warp"}, {"synthesiser": "gpsr"})
    )
    assert default == warp != gpsr
    variants = [
        synthesise(shape("star"), np.random.default_rng(0), **options)[0]
        for options in ({}, {"method": "warp"}, {"count": 20})
    ]
    np.testing.assert_array_equal(variants[0], variants[1])
    assert len(variants[2]) <= 22


def test_straight_examples_do_not_loosen_the_bent_ones_beside_them():
    x, pack = np.linspace(0, 200, 30), GesturePack()
    for i in range(12):
        pack.add("slash", np.c_[x, 80 * (i % 2) * np.sin(x / 200 * np.pi) + i * x / 100])
    assert named(pack, np.c_[x, 75 * np.sin(x / 200 * np.pi)]) == "slash"
    assert named(pack, [(0, 0), (0, 200), (200, 200), (200, 0)]) is None
