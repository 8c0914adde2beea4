"""A wrong clock is named within about a second, and an odd but right one never is."""

import copy
import pickle
import time

import pytest
from peers import message
from shapes import names, play, stream

from tdg_runtime import InputError, Runtime, Steadier
from tdg_runtime.checking import check
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.recording import Recorder, Recording, Sample


@pytest.mark.parametrize("rate", [30, 60, 1000])
@pytest.mark.parametrize(
    ("pushed", "updated", "cause"),
    [
        (lambda t: round(t * 1000), lambda t: round(t * 1000), "milliseconds"),
        (lambda t: t * 1e9, lambda t: t * 1e9, "far faster"),
        (lambda t: round(t * 1000), lambda t: t, "milliseconds|different clocks"),
        (lambda t: t, lambda t: round(t * 1000), "different clocks"),
        (lambda t: t, lambda t: t + 1.8e9, "different clocks"),
        (lambda t: t + 3, lambda t: t, "different clocks"),
    ],
)
def test_a_wrong_clock_raises_within_a_second(town, pushed, updated, cause, rate):
    runtime, (times, points) = Runtime(town), stream("star", rate=rate)
    with pytest.raises(InputError, match=cause):
        for t, point in zip(times[:rate], points, strict=False):
            runtime.push(point, pushed(t))
            runtime.update(updated(t))


def test_a_clock_that_crawls_raises(town):
    runtime, until = Runtime(town), time.perf_counter() + 5
    with pytest.raises(InputError, match="far slower"):
        while (t := time.perf_counter()) < until:
            runtime.push((t, 0), t / 1000)
            runtime.update(t / 1000)
            time.sleep(0.01)


@pytest.mark.parametrize("interval", [1, 2.5, 45])
def test_a_slow_device_is_no_fault(town, interval):
    runtime = Runtime(town)
    for frame in range(int(40 * interval * 10)):
        if frame % int(interval * 10) == 0:
            runtime.push((frame, 0), frame / 10)
        runtime.update(frame / 10)
    times, points = stream("star")
    assert names(play(runtime, times + 40 * interval, points)) == ["star"]


@pytest.mark.parametrize("pause", [0, 3, 100, 86400, -50])
def test_pauses_restarts_and_whole_gestures_at_once_are_no_fault(town, pause):
    runtime, (times, points), found = Runtime(town, None), stream("star"), []
    for i in range(25):
        start = i * (times[-1] + 2 + pause)
        for t, point in zip(times + start, points, strict=True):
            runtime.push(point, t)
        found += runtime.update(t + 2)
    assert names(found) == ["star"] * 25


def test_a_frozen_clock_is_no_fault(town):
    runtime = Runtime(town)
    for frame in range(130):
        t = 0.001 * (frame > 0) + 0.001 * (frame > 120)
        runtime.push((frame, 0), t)
        runtime.update(t)
        time.sleep(0.01)
    assert runtime.stats.dropped == 0


@pytest.mark.parametrize(
    ("stamp", "pace"),
    [
        (float, "slower"),
        (int, "slower"),
        (lambda t: int(t * 1e6), "faster"),
        (lambda t: int(t * 1e3), None),
    ],
)
def test_the_bridge_tells_the_sender_and_its_console(start_bridge, peer, stamp, pace):
    bridge = start_bridge()
    for frame in range(130):
        bridge._started -= 1 / 60
        peer.send(message("/tdg/point", "pen", stamp(frame / 60), float(frame), 0.0))
    told = peer.got("/tdg/error")
    assert [source for source, _ in told] == ["pen"] * bool(pace)
    assert [words for _, words in told] == bridge.log
    assert all(pace in words and "milliseconds" in words for words in bridge.log)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copied_steadier_carries_on_as_the_original_does(clone, rng):
    steadier, points = Steadier(), 100 + rng.normal(size=(300, 2))
    for point in points[:200]:
        steadier.update(point)
    twin = clone(steadier)
    assert [twin.update(p) for p in points[200:]] == [steadier.update(p) for p in points[200:]]


def test_stored_input_on_a_wrong_clock_still_opens(town, tmp_path):
    times, points = stream("star")
    recorder = Recorder(tmp_path, town, game="bridge")
    for t, point in zip(times.tolist(), points.tolist(), strict=True):
        recorder.write(Sample(t + 50, "ahead", "hover", point, spotted=True))
        recorder.write(Sample(t * 1000, "in milliseconds", "hover", point, spotted=True))
    recorder.close(times[-1] + 60)
    assert Rerun(Recording.load(recorder.path)).continuous
    pack = town.copy()
    pack.add_ordinary(points, times=times * 1000)
    assert check(pack).frame_ms > 0
