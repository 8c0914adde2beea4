"""Small decisions of the pipeline, each of which costs accuracy if it is lost.

Learned thresholds depend on random numbers, so these tests give a threshold, or compare two.
"""

import bodies
import numpy as np
import pytest
from shapes import SHAPES, names, pack_of, play, shape, stream

from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.evaluation.dataset import find_people, read_person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.synthetic import perform

CROOKED_ZIGZAG = [(0, 0), (200, 30), (30, 170), (200, 220)]
LEAD_IN, FOLLOW_THROUGH = [(0, 300)], [(200, 520)]
LOOSE = 0.2  # a threshold that is ten times the crooked zigzag's score


def steady(corners, speed=500, rate=60):
    """(times, points) along a path at one speed, from rest to rest."""
    corners = np.asarray(corners, float)
    arcs = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    along = np.linspace(0, arcs[-1], round(arcs[-1] / speed * rate) + 1)
    points = np.column_stack([np.interp(along, arcs, axis) for axis in corners.T])
    return np.arange(len(points)) / rate, points


def spot(pack, samples, **settings):
    return play(Runtime(pack, budget_ms=None, sources=1, **settings), *samples)


def ratio(gesture):
    """The share of its threshold that a gesture used up, from its confidence."""
    return np.sqrt(-np.log2(gesture.confidence))


def stream_threshold(pack, corners, **settings):
    """The learned threshold, as told by one movement's confidence under it and under a known one."""
    (learned,) = spot(pack, steady(corners), **settings)
    (given,) = spot(pack, steady(corners), threshold=LOOSE)
    return LOOSE * ratio(given) / ratio(learned)


def town_pack(name):
    pack = GesturePack()
    pack.add(name, shape(name))
    return pack


def test_a_likeness_that_the_hand_sweeps_through_must_be_closer():
    pack = pack_of("zigzag")
    swept = steady(LEAD_IN + CROOKED_ZIGZAG + FOLLOW_THROUGH)
    (found,) = spot(pack, swept, threshold=LOOSE)
    assert spot(pack, swept, threshold=1.5 * found.score) == []
    assert names(spot(pack, steady(CROOKED_ZIGZAG), threshold=1.5 * found.score)) == ["zigzag"]


@pytest.mark.parametrize(
    ("before", "after", "penalty"),
    [([], [], 1), (LEAD_IN, [], 1.6), ([], FOLLOW_THROUGH, 2)],
    ids=["neither", "start", "end"],
)
def test_rushing_a_gestures_end_costs_more_than_rushing_its_start(before, after, penalty):
    (found,) = spot(pack_of("zigzag"), steady(before + CROOKED_ZIGZAG + after), threshold=LOOSE)
    assert ratio(found) / (found.score / LOOSE) == pytest.approx(penalty, rel=0.06)


def test_a_stream_accepts_up_to_its_threshold_and_no_further():
    pack, samples = pack_of("zigzag"), steady(CROOKED_ZIGZAG)
    (found,) = spot(pack, samples, threshold=LOOSE)
    just_enough = LOOSE * ratio(found)
    assert names(spot(pack, samples, threshold=1.1 * just_enough)) == ["zigzag"]
    assert spot(pack, samples, threshold=0.9 * just_enough) == []


@pytest.mark.parametrize("sources", [("busy", "brief"), ("brief", "busy")], ids=" then ".join)
def test_a_source_with_a_long_backlog_does_not_hold_up_another(sources):
    runtime = Runtime(pack_of("circle", "zigzag"), budget_ms=1e-6)
    streams = {"busy": stream(*["circle"] * 8), "brief": stream("zigzag", "zigzag", "zigzag")}
    for source in sources:
        for t, point in zip(*streams[source], strict=True):
            runtime.push(point, t, source)
    found, now = [], streams["busy"][0][-1] + 1
    for _ in range(1_000_000):
        found += runtime.update(now)
        if len(found) == 11:
            break
    order = [each.source for each in found]
    assert sorted(order) == ["brief"] * 3 + ["busy"] * 8
    assert set(order[:3]) == set(sources)
    assert order[-2:] == ["busy", "busy"]


def test_by_vkm_a_stroke_may_be_half_again_as_far_off_as_a_piece_of_a_stream():
    pack, vkm = pack_of("zigzag", "circle"), {"threshold_rule": "vkm"}
    learned = Recognizer(pack, **vkm).classify(CROOKED_ZIGZAG).threshold
    assert learned / stream_threshold(pack, CROOKED_ZIGZAG, **vkm) == pytest.approx(1.5, rel=0.1)
    given = Recognizer(pack, threshold=LOOSE).classify(CROOKED_ZIGZAG).threshold
    assert given == pytest.approx(LOOSE)


@pytest.mark.parametrize("name", ["car", "flower", "triangle_chain"])
def test_a_gesture_with_fewer_samples_than_corners_is_found_between_rests(name):
    samples = perform(shape(name), np.random.default_rng(0), seconds=10 / 60)
    assert names(spot(town_pack(name), samples, threshold=0.4)) == [name]


def test_a_slow_gesture_is_followed_to_the_end_of_its_last_line():
    times, points = steady(shape("eight"), speed=300)
    (found,) = spot(town_pack("eight"), (times, points), threshold=0.15)
    assert np.linalg.norm(found.points[-1] - points[-1]) < 25
    assert found.score < 0.01


def test_a_gesture_is_cut_out_of_lines_that_run_on_past_its_ends():
    overlong = steady([(-100, 600), (-100, 0), *SHAPES["zigzag"], (300, 200), (300, 800)])
    (found,) = spot(pack_of("zigzag"), overlong, threshold=2 * LOOSE)
    assert found.points[[0, -1], 0] == pytest.approx([0, 200], abs=60)


def test_ordinary_movement_lowers_a_threshold_to_just_under_what_it_set_off():
    pack, samples = pack_of("zigzag", "circle"), steady(CROOKED_ZIGZAG)
    nearly_right = [(0, 0), (200, 20), (20, 180), (200, 210)]
    (false,) = spot(pack, samples)
    inflation = ratio(false) / 0.8  # so that it uses 0.8 of the threshold, whatever was learned
    before = stream_threshold(pack, nearly_right, inflation=inflation)
    pack.add_ordinary(samples[1], times=samples[0])
    after = stream_threshold(pack, nearly_right, inflation=inflation)
    assert after / before == pytest.approx(0.9 * 0.8, rel=0.06)
    assert spot(pack, samples, inflation=inflation) == []


def test_ordinary_movement_leaves_a_gesture_over_half_of_its_threshold():
    pack, (times, points) = pack_of("zigzag", "circle"), steady(SHAPES["zigzag"])
    oval = shape("circle") * (1.3, 1)
    before = [stream_threshold(pack, each) for each in (CROOKED_ZIGZAG, oval)]
    pack.add_ordinary(points, times=times)
    after = [stream_threshold(pack, each) for each in (CROOKED_ZIGZAG, oval)]
    assert np.divide(after, before) == pytest.approx([0.55, 1], rel=0.06)


def test_where_size_matters_a_little_is_free_and_half_again_is_not():
    pack = pack_of("zigzag")
    pack.set_options("zigzag", size_matters=True)
    recognizer = Recognizer(pack, reject=False, threshold=LOOSE)
    scores = [
        recognizer.classify(shape("zigzag") * size).score for size in (1.14, 1 / 1.14, 1.5, 1 / 1.5)
    ]
    assert scores == pytest.approx([0, 0, 0.065, 0.065], rel=0.15, abs=0.002)


def test_a_bodys_gesture_may_be_somewhat_smaller_but_no_twitch(rng):
    recognizer = Recognizer(bodies.pack_of("skeleton", bodies.skeleton, rng), threshold=0.4)
    punch = bodies.skeleton("punch", rng)
    whole, smaller, twitch = (
        recognizer.classify(punch[0] + (punch - punch[0]) * size) for size in (1, 0.8, 0.2)
    )
    assert (smaller.name, smaller.score) == ("punch", pytest.approx(whole.score, abs=0.004))
    assert twitch is None


def fists(curls, rng):
    """What is found where a hand holds each of these curls for a second and a half."""
    pack = GesturePack("hand")
    pack.add("fist", bodies.hand(np.ones((60, 5)), rng))
    eased = np.convolve(np.repeat(curls, 45), np.full(10, 0.1), "valid")  # a jump would be a gap
    points = bodies.hand(np.outer(eased, np.ones(5)), rng)
    return spot(pack, (np.arange(len(points)) / 30, points))


@pytest.mark.parametrize(("loosest", "count"), [(0.68, 1), (0.2, 2)], ids=["loosened", "opened"])
def test_a_pose_fires_again_only_after_it_has_been_clearly_left(loosest, count, rng):
    assert names(fists([1, loosest, 1], rng)) == ["fist"] * count


def test_a_pose_is_held_for_six_tenths_of_a_second(rng):
    (fist,) = fists([1], rng)
    assert fist.end - fist.start == pytest.approx(0.6, abs=0.04)


@pytest.mark.parametrize(
    ("steps", "silence", "found"),
    [(3, 0, ["square"]), (1, 0.3, ["square"]), (3, 0.3, [])],
    ids=["a long step", "a pause", "both"],
)
def test_a_long_step_breaks_a_gesture_only_after_a_silence(steps, silence, found):
    times, points = steady(SHAPES["square"])
    times[40:] += silence
    kept = np.r_[:40, 39 + steps : len(times)]
    assert names(spot(pack_of("square"), (times[kept], points[kept]), threshold=0.1)) == found


def test_a_fast_device_is_thinned_so_that_a_long_gesture_still_fits():
    (found,) = spot(pack_of("square"), steady(SHAPES["square"], speed=800 / 14, rate=1000))
    assert found.end - found.start > 13
    assert np.diff(found.times).min() > 1 / 134


def test_samples_that_share_a_timestamp_are_not_thinned():
    times, points = steady(SHAPES["square"])
    assert names(spot(pack_of("square"), (0 * times, points), threshold=LOOSE)) == ["square"]


def test_real_people_are_understood_from_one_example_of_each_gesture(data):
    tally = Tally()
    for person in map(read_person, find_people(data / "mouse")[:2]):
        ((samples, truth),) = person.streams
        for pack in list(person.folds(1))[:2]:
            tally.add(replay(Runtime(pack, budget_ms=None, sources=1), samples), truth)
    assert tally.figures().f1 >= 0.93
