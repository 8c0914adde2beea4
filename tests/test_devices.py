"""Each device, for players who are not as the examples were."""

import bodies
import numpy as np
import pytest
from bodies import MOVES, controller, hand, skeleton, with_rests
from shapes import names, pack_of, play, stream

from tdg_runtime import GesturePack, InputError, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import find_people
from tdg_runtime.exchange.importing import Importer


def both_ways(pack, takes, rng, **settings):
    """The names that strokes get, which a stream of the same takes must get too."""
    recognizer = Recognizer(pack, **settings)
    named = [match.name for take in takes if (match := recognizer.classify(take))]
    assert names(play(Runtime(pack, None, **settings), *with_rests(takes, rng))) == named
    return named


@pytest.mark.parametrize(
    "player", [{}, {"heading": 130}, {"scale": 1.3, "place": (3, 0, -2)}], ids=str
)
def test_a_skeleton_may_stand_anywhere_face_any_way_and_be_taller(player, rng):
    pack = bodies.pack_of("skeleton", skeleton, rng)
    assert both_ways(pack, [skeleton(move, rng, **player) for move in MOVES], rng) == list(MOVES)


@pytest.mark.parametrize(("device", "make"), [("skeleton", skeleton), ("controller", controller)])
def test_a_left_handed_player_is_mirrored(device, make, rng):
    pack, takes = (
        bodies.pack_of(device, make, rng),
        [make(move, rng, heading=70, left=True) for move in MOVES],
    )
    assert both_ways(pack, takes, rng, mirrored=True, heading=70) == list(MOVES)
    assert Recognizer(pack).classify(make("sweep", rng, left=True)) is None
    pack.set_options("sweep", either_hand=True)
    assert Recognizer(pack).classify(make("sweep", rng, left=True)).name == "sweep"


def test_each_source_has_its_own_heading(rng):
    runtime, found = Runtime(bodies.pack_of("controller", controller, rng), None), []
    runtime.orient(120, source="turned")
    times, turned = with_rests([controller("sweep", rng, heading=120)], rng)
    for t, point in zip(times, turned, strict=True):
        for source in ("turned", "not told"):
            runtime.push(point, t, source)
        found += runtime.update(t)
    assert [each.source for each in found if each.name == "sweep"] == ["turned"]


def test_a_turned_players_attempt_is_learned_as_if_they_had_not_turned(rng):
    runtime = Runtime(bodies.pack_of("controller", controller, rng), None)
    runtime.orient(100, mirrored=True)
    runtime.confirm("sweep", controller("sweep", rng, heading=100, left=True))
    runtime.update(0)
    np.testing.assert_allclose(*(each.points for each in runtime.pack.examples("sweep")), atol=0.01)


def test_a_controllers_quaternion_may_flip_at_any_sample(rng):
    takes = [controller(move, rng) for move in MOVES]
    for take in takes:
        take[:, 3:] *= rng.choice([-1, 1], (len(take), 1))
    assert both_ways(bodies.pack_of("controller", controller, rng), takes, rng) == list(MOVES)


def test_an_inertial_sensors_units_do_not_matter(rng):
    def sensed(move, rng):
        spin = MOVES[move] * 300
        return np.c_[MOVES["punch"] + (0, 9.8, 0), spin] + rng.normal(0, 0.003, (len(spin), 6))

    pack = bodies.pack_of("inertial", sensed, rng)
    assert both_ways(pack, [sensed(move, rng) for move in MOVES], rng) == list(MOVES)
    with pytest.raises(InputError, match="cannot be turned"):
        Runtime(pack, heading=90)


def test_idle_ends_of_examples_do_not_count(rng):
    pack = bodies.pack_of(
        "skeleton", lambda move, rng: with_rests([skeleton(move, rng)], rng, 0.004)[1], rng
    )
    assert both_ways(pack, [skeleton(move, rng) for move in MOVES], rng) == list(MOVES)


def test_held_poses_work_beside_movements(rng):
    relaxed, ease = np.full(5, 0.3), np.linspace(0, 1, 8)[:, None]
    poses = {"fist": np.full(5, 1.0), "point": np.array([1, 0, 1, 1, 1.0])}
    drum = relaxed + 0.6 * np.sin(np.linspace(0, np.pi, 30))[:, None] * np.sin(
        np.linspace(0, 9, 30)[:, None] + np.arange(5)
    )
    pack = GesturePack("hand")
    pack.add("drum", hand(drum, rng))
    for name, curls in poses.items():
        pack.add(name, hand([curls] * 60, rng))

    def made(curls):
        there = relaxed + (curls - relaxed) * ease
        return hand([*there, *[curls] * 90, *there[::-1]], rng)

    takes = [made(poses["point"]), hand(drum, rng), made(poses["fist"]), made(poses["fist"])]
    expected = ["point", "drum", "fist", "fist"]
    assert names(play(Runtime(pack, None), *with_rests(takes, rng, 0.0003))) == expected
    assert [Recognizer(pack).classify(take).name for take in takes] == expected
    assert Recognizer(pack).classify(hand([relaxed] * 60, rng)) is None


def test_a_swapped_skeleton_pack_may_track_other_joints(rng):
    def legless(move, rng):
        take = skeleton(move, rng)
        take[:, -3:] = 0
        return take

    runtime = Runtime(bodies.pack_of("skeleton", legless, rng), None)
    runtime.swap(bodies.pack_of("skeleton", skeleton, rng))
    assert names(play(runtime, *with_rests([skeleton(move, rng) for move in MOVES], rng))) == list(
        MOVES
    )


@pytest.mark.parametrize(
    "setting",
    [
        {"filter": "kalman"},
        {"filter": "one-euro"},
        {"filter": "moving-average"},
        {"filter": "double-exponential"},
        {"negatives": "splice"},
        {"count_rule": "scores"},
    ],
    ids=str,
)
def test_the_other_published_methods_spot_noisy_gestures(setting, rng):
    times, points = stream("circle", "zigzag")
    runtime = Runtime(pack_of("circle", "zigzag", "square"), None, **setting)
    assert names(play(runtime, times, points + rng.normal(0, 1.5, points.shape))) == [
        "circle",
        "zigzag",
    ]


@pytest.mark.parametrize(("folder", "device"), [("kinect", "skeleton"), ("vive", "controller")])
def test_one_real_persons_examples_name_anothers(data, folder, device):
    own, other = (
        Importer(device=device).take([each / "examples"]) for each in find_people(data / folder)[:2]
    )
    recognizer = Recognizer(
        own.with_examples((name, own.examples(name)[0]) for name in own), reject=False
    )
    right = [
        recognizer.classify(each.points).name == name
        for name in other
        for each in other.examples(name)
    ]
    assert np.mean(right) > 0.95
