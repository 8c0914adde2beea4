import numpy as np
import pytest
from shapes import SHAPES, SWIPES, names, pack_of, play, scribble, stream

from tdg_runtime import GesturePack, InputError, Runtime

SPELLS = ["star", "house", "eight", "arrow"]
EITHER_PACE = pytest.mark.parametrize("steady", [False, True], ids=["slowing", "steady"])


def spot(pack, times, points, **options):
    return names(play(Runtime(pack, budget_ms=None), times, points, **options))


def test_an_event_says_when_and_where(town):
    times, points = stream("star", pause=0)
    (star,) = play(Runtime(town), times + 50, points)
    assert (star.start, star.end) == pytest.approx((50, 50 + times[-1]), abs=0.35)
    assert star.center == pytest.approx((points.min(axis=0) + points.max(axis=0)) / 2, abs=10)
    assert (star.name, star.source) == ("star", "default")
    assert star.confidence > 0.9


@pytest.mark.parametrize("name", ["right", "L", "square", "circle"])
def test_a_hand_that_stops_is_answered_within_half_a_second(name):
    runtime, found = Runtime(pack_of("right", "L", "square", "circle"), budget_ms=None), []
    times, points = stream(name, pause=0)
    for t, point in zip(times, points, strict=True):
        runtime.push(point, t)
        found += runtime.update(t)
    assert names(found + runtime.update(times[-1] + 0.48)) == [name]


@EITHER_PACE
def test_swipes_are_told_apart_and_fire_once_each(steady):
    drawn = ["right", "down", "down", "left", "up"]
    assert spot(pack_of(*SWIPES), *stream(*drawn, steady=steady)) == drawn


@EITHER_PACE
@pytest.mark.parametrize("speed", [150, 500, 1200])
@pytest.mark.parametrize("name", SHAPES)
def test_a_gesture_that_begins_or_lies_inside_another_gives_one_event(name, steady, speed):
    slow_line = name in SWIPES and speed < 200  # is no flick
    found = spot(pack_of(*SHAPES), *stream(name, steady=steady, speed=speed))
    assert found == ([] if slow_line else [name])


@EITHER_PACE
@pytest.mark.parametrize("name", ["circle", "square", "zigzag"])
def test_the_same_gesture_twice_with_no_pause_gives_two_events(name, steady):
    pack = pack_of("circle", "square", "zigzag", "spiral")
    assert spot(pack, *stream(name, name, pause=0, steady=steady)) == [name, name]


def test_scribbles_are_no_gesture(town, rng):
    points = np.concatenate([scribble(rng, 400) for _ in range(10)])
    assert spot(town, np.arange(len(points)) / 60, points) == []


@pytest.mark.parametrize("rate", [30, 1000])
def test_a_trembling_hand_at_rest_is_no_gesture(rng, rate):
    points = rng.normal(300, 1, (5000, 2))
    assert spot(pack_of(*SHAPES), np.arange(5000) / rate, points) == []


def test_noisy_input_is_filtered(town, rng):
    times, points = stream(*SPELLS)
    assert spot(town, times, points + rng.normal(0, 4, points.shape)) == SPELLS


def test_unusable_samples_are_skipped_and_counted(town):
    times, points = stream(*SPELLS)
    points[[0, 30, 31, 200], [0, 1, 0, 1]] = np.nan, np.inf, -np.inf, 1e300
    runtime = Runtime(town)
    runtime.push((1, 2), np.nan)
    assert names(play(runtime, times, points)) == SPELLS
    assert runtime.stats.skipped == 5


@pytest.mark.parametrize(
    "gap", ["jump", "silence", "dropout", "lost tracking", "left the window", "long rest"]
)
def test_no_gesture_spans_a_gap(gap):
    pack = pack_of("square", "circle")
    times, points = stream("square", "circle", steady=True)
    runtime, half = Runtime(pack, budget_ms=None), 40
    for t, point in zip(times[:half], points[:half], strict=True):
        runtime.push(point, t)
    times, points = times[half:], points[half:]
    if gap == "jump":
        points = points + np.array([90, 0])
    elif gap == "silence":
        times = times + 1
    elif gap == "dropout":
        times, points = times[3:] + 0.3, points[3:]
    elif gap == "left the window":
        runtime.end()
    else:
        frames, point = (20, (np.nan, np.nan)) if gap == "lost tracking" else (150, points[0])
        for frame in range(frames):
            runtime.push(point, times[0] + frame / 60)
        times = times + frames / 60
    assert names(play(runtime, times, points)) == ["circle"]


@pytest.mark.parametrize("whole_pixels", [False, True])
@pytest.mark.parametrize("rate", [30, 60, 144, 1000])
def test_the_sample_rate_does_not_matter(town, rate, whole_pixels):
    times, points = stream(*SPELLS, rate=rate)
    assert spot(town, times, points.round() if whole_pixels else points) == SPELLS


@pytest.mark.parametrize(
    "clock",
    [
        lambda t: t + 1.8e9,
        lambda t: t - 100,
        lambda t: np.floor(t * 20) / 20,
        lambda t: t - 0.03 * (np.arange(len(t)) % 5 == 4),
        lambda t: np.where(t < 3.3, t + 1000, t),
    ],
    ids=["epoch", "negative", "equal", "backward", "restart"],
)
@pytest.mark.parametrize("rate", [60, 1000])
def test_odd_clocks_give_the_same_gestures(town, clock, rate):
    times, points = stream(*SPELLS, rate=rate)
    assert spot(town, clock(times), points.round()) == SPELLS


@pytest.mark.parametrize("scale", [1 / 1920, 1e-5, 1e4])
def test_the_unit_does_not_matter(town, scale):
    times, points = stream(*SPELLS)
    assert spot(town, times, points.round() * scale) == SPELLS


def test_y_may_point_up(town):
    times, points = stream(*SPELLS)
    assert spot(town.with_y_axis("up"), times, points * (1, -1)) == SPELLS


@pytest.mark.parametrize(("device", "axes"), [("generic", 3), ("generic", 63)])
def test_points_may_have_any_dimension(device, axes, rng):
    lift = np.linalg.qr(rng.normal(size=(axes, 2))).Q.T
    pack = GesturePack(device)
    for name in ("circle", "zigzag"):
        pack.add(name, SHAPES[name] @ lift)
    times, points = stream("zigzag", "circle")
    assert spot(pack, times, points @ lift) == ["zigzag", "circle"]


def test_a_quaternion_stream_may_flip_sign(rng):
    angle = np.sin(np.linspace(0, np.pi, 60))
    twist = np.c_[np.sin(angle), 0 * angle, 0 * angle, np.cos(angle)]
    pack = GesturePack("rotation")
    pack.add("twist", twist)
    points = np.r_[np.repeat(twist[:1], 60, axis=0), twist]
    assert spot(pack, np.arange(120) / 60, points * rng.choice([-1, 1], (120, 1))) == ["twist"]


@pytest.mark.parametrize(
    "point", [(1, 2, 3), ("a", "b"), 5, None, [(1, 2), (3, 4)], np.zeros((2, 2))], ids=str
)
def test_a_malformed_point_is_a_clear_error_and_harms_nothing(point):
    runtime = Runtime(pack_of("L"))
    with pytest.raises(InputError, match="point"):
        runtime.push(point, 0)
    with pytest.raises(InputError, match="time"):
        runtime.update(None)
    assert names(play(runtime, *stream("L"))) == ["L"]
