import numpy as np
import pytest
from shapes import SHAPES, SWIPES, pack_of, scribble, shape

from tdg_runtime import GesturePack, InputError, PackError, Recognizer, Runtime
from tdg_runtime.synthetic import perform

STILL = [[], [[]], [(5, 5)], [(5, 5), (5, 5)], [(5, 5), (5, 5 + 1e-12)], [(np.nan, 1), (2, np.inf)]]


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(pack_of(*SHAPES))


@pytest.mark.parametrize("points", STILL, ids=str)
def test_a_stroke_without_movement_is_no_match_and_no_example(points, recognizer):
    assert recognizer.classify(points) is None
    assert Recognizer(pack_of("L"), reject=False).classify(points) is None
    with pytest.raises(PackError, match="no movement"):
        GesturePack().add("tap", points)


@pytest.mark.parametrize("name", SHAPES)
def test_lines_closed_shapes_and_their_parts_are_told_apart(name, recognizer, rng):
    assert recognizer.classify(SHAPES[name]).name == name
    for _ in range(10):
        assert recognizer.classify(perform(SHAPES[name], rng).points).name == name


@pytest.mark.parametrize(
    "options",
    [
        {"matcher": "penny-pincher"},
        {"cost": "euclidean"},
        {"shape_weight": 0},
        {"synthesiser": "warp"},
    ],
    ids=str,
)
def test_every_method_accepts_gestures_and_rejects_scribbles(options, town, rng):
    recognizer = Recognizer(town, **options)
    assert [recognizer.classify(perform(shape(name), rng).points).name for name in town] == list(
        town
    )
    assert sum(recognizer.classify(scribble(rng)) is not None for _ in range(100)) <= 2


def test_extra_points_along_a_path_leave_the_score_alone(recognizer):
    corners = np.array([(0, 0), (10, 190), (220, 200)])
    dense = np.r_[np.linspace(*corners[:2], 50), np.linspace(*corners[1:], 3)]
    assert recognizer.classify(dense).score == pytest.approx(
        recognizer.classify(corners).score, rel=1e-4
    )


def test_unusable_points_are_skipped_and_counted(recognizer, rng):
    points = perform(SHAPES["circle"], rng).points
    points[[0, 20, 40, 60], [0, 1, 0, 1]] = np.nan, np.inf, -np.inf, 1e300
    match = recognizer.classify(points)
    assert (match.name, match.skipped) == ("circle", 4)


def test_confidence_is_absolute(rng):
    lenient = Recognizer(pack_of("circle", "zigzag"), reject=False)
    assert lenient.classify(scribble(rng)).confidence < 0.1
    assert lenient.classify(SHAPES["circle"]).confidence > 0.99


@pytest.mark.parametrize("name", ["right", "circle", "square"])
def test_a_pack_with_one_gesture_still_rejects(name, rng):
    recognizer = Recognizer(pack_of(name))
    assert recognizer.classify(perform(SHAPES[name], rng).points).name == name
    assert [
        recognizer.classify(other) for other in (scribble(rng), SHAPES["zigzag"], SHAPES["left"])
    ] == [None] * 3


@pytest.mark.parametrize("learner", [Recognizer, Runtime])
def test_an_empty_pack_is_a_clear_error(learner):
    with pytest.raises(PackError, match="no gestures"):
        learner(GesturePack())


@pytest.mark.parametrize(("scale", "offset"), [(1e-3, 0.5), (1e-6, 0), (1e6, -1e9)])
def test_the_unit_does_not_matter(recognizer, rng, scale, offset):
    points = perform(SHAPES["zigzag"], rng).points
    assert recognizer.classify(points * scale + offset).score == pytest.approx(
        recognizer.classify(points).score, rel=1e-3
    )


def test_a_pack_converts_to_the_other_y_direction():
    flipped = pack_of(*SWIPES).with_y_axis("up")
    assert flipped.y_axis == "up"
    assert Recognizer(flipped).classify([(0, 0), (0, 1)]).name == "up"


def test_strokes_of_different_lengths_are_joined():
    cross = [[(0, 0), (50, 50), (100, 100)], [(100, 0), (0, 100)]]
    pack = pack_of("circle")
    pack.add("cross", cross)
    assert Recognizer(pack).classify(cross).name == "cross"


def test_a_quaternion_that_flips_sign_has_not_moved():
    angle = np.linspace(0, 1, 40)
    twist, nod = (np.c_[np.outer(np.sin(angle), axis), np.cos(angle)] for axis in np.eye(3)[:2])
    pack = GesturePack("rotation")
    pack.add("twist", twist)
    pack.add("nod", nod)
    recognizer = Recognizer(pack)
    assert recognizer.classify(twist * np.resize([1, -1, -1], 40)[:, None]).score < 1e-5
    assert recognizer.classify([twist[5], -twist[5]]) is None


@pytest.mark.parametrize(
    "points",
    [[1, 2, 3], [(1, 2, 3), (4, 5, 6)], [(1, 2), (3,)], "circle", None, [("a", "b")], 7],
    ids=str,
)
def test_malformed_points_are_a_clear_error(points, recognizer):
    with pytest.raises(InputError, match=r"points|coordinates"):
        recognizer.classify(points)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"treshold": 1}, "Did you mean 'threshold'"),
        ({"band": 2}, "band must be"),
        ({"cost": "x"}, "euclidean"),
        ({"resample_count": 8.5}, "whole"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(InputError, match=message):
        Recognizer(pack_of("L"), **options)


def test_a_given_threshold_replaces_the_learned_one(rng):
    points = perform(SHAPES["L"], rng).points
    score = Recognizer(pack_of("L")).classify(points).score
    assert Recognizer(pack_of("L"), threshold=score * 1.01).classify(points)
    assert not Recognizer(pack_of("L"), threshold=score * 0.99).classify(points)
