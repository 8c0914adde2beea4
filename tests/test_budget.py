"""The budget's logic, on a clock that counts calls. Real timings are in benchmarks/."""

import ctypes
import gc
import itertools
import tracemalloc

import numpy as np
import pytest
from shapes import names, pack_of, play, scribble, shape, stream

from tdg_runtime import GesturePack, InputError, Runtime
from tdg_runtime.session.config import config_for
from tdg_runtime.synthetic import perform

SPELLS = ["star", "house", "eight", "arrow", "spiral", "at"]


@pytest.fixture
def slow_machine(monkeypatch):
    """Each look at the clock takes 10 µs."""
    ticks = itertools.count()
    clock = ctypes.CFUNCTYPE(ctypes.c_double)(lambda: next(ticks) * 1e-5)

    def on_that_clock(*arguments):
        config = config_for(*arguments)
        config.clock = ctypes.cast(clock, ctypes.c_void_p).value
        return config

    monkeypatch.setattr("tdg_runtime.session.session.perf_counter", clock)
    monkeypatch.setattr("tdg_runtime.session.session.config_for", on_that_clock)


@pytest.mark.parametrize(("budget_ms", "per_frame"), [(0.01, 1), (0.1, 3), (1, 50), (None, 10_000)])
@pytest.mark.parametrize("seed", range(3))
def test_budget_and_frame_rate_change_no_event(town, slow_machine, budget_ms, per_frame, seed):
    times, points = stream(*SPELLS, seed=seed, pause=0.3)
    points = (points + scribble(np.random.default_rng(seed), len(points)) / 4).round()
    moved = np.r_[True, np.diff(points, axis=0).any(axis=1)]  # as from a mouse, silent at rest
    expected = play(Runtime(town, None), times[moved], points[moved])
    assert len(expected) >= 4
    assert play(Runtime(town, budget_ms), times[moved], points[moved], per_frame) == expected


def test_a_frame_stops_at_its_budget_and_the_rest_waits(slow_machine, rng):
    pack = GesturePack()
    for name in SPELLS * 100:
        pack.add(name, perform(shape(name), rng).points)
    runtime, found, frames = Runtime(pack, budget_ms=0.25, sources=1), [], []
    times, points = stream(*SPELLS)
    for i, (t, point) in enumerate(
        zip(np.r_[times, times[-1] + times], np.r_[points, points * 0], strict=True)
    ):
        runtime.push(point, t)
        if i % 3 == 0:
            found += runtime.update(t)
            frames.append(runtime.stats)
    assert 0.19 < max(frame.used_ms for frame in frames) <= 0.25
    assert max(frame.backlog for frame in frames) > 0
    assert names(found) == SPELLS


def test_a_full_backlog_sheds_old_input_and_says_so(town):
    times, points = stream("star", "house", pause=0)
    runtime = Runtime(town, max_backlog=200)
    for t, point in zip(times, points, strict=True):
        runtime.push(point, t)
    assert (runtime.stats.backlog, runtime.stats.dropped) == (200, len(times) - 200)
    assert names(play(runtime, times[-1:], points[-1:])) == ["house"]


def test_without_a_budget_nothing_is_shed(town):
    runtime = Runtime(town, None, max_backlog=10)
    assert names(play(runtime, *stream(*SPELLS), per_frame=10_000)) == SPELLS
    assert runtime.stats.dropped == 0


@pytest.mark.parametrize("budget_ms", [None, 0.02])
def test_sources_do_not_mix_or_starve(town, slow_machine, budget_ms):
    runtime, found = Runtime(town, budget_ms, sources=2), []
    streams = {name: stream(name)[1] for name in SPELLS}
    for frame in range(20_000):
        for name, points in streams.items():
            if frame < len(points):
                runtime.push(points[frame], frame / 60, source=name)
        found += runtime.update(frame / 60)
    assert sorted((each.source, each.name) for each in found) == sorted(
        zip(SPELLS, SPELLS, strict=True)
    )
    assert runtime.stats.sources == 0


def test_an_ended_source_delivers_and_its_memory_is_reused():
    runtime = Runtime(pack_of("L", "square"), None)
    times, points = stream("L", pause=0)
    for finger in range(300):
        for t, point in zip(times + finger, points, strict=True):
            runtime.push(point, t, finger)
        runtime.end(finger)
        assert [(each.name, each.source) for each in runtime.update(t)] == [("L", finger)]


def test_too_many_sources_are_refused():
    runtime = Runtime(pack_of("L"))
    for source in range(256):
        runtime.push((0, 0), 0, source)
    with pytest.raises(InputError, match="256 sources"):
        runtime.push((0, 0), 0, "one more")


@pytest.mark.parametrize(
    "options", [{"budget_ms": 0}, {"budget_ms": "1"}, {"max_backlog": 0}, {"sources": 0}], ids=str
)
def test_bad_limits_are_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Runtime(pack_of("L"), **options)


def test_memory_is_flat(town):
    runtime, (times, points), sizes = Runtime(town, None), stream(*SPELLS), []
    tracemalloc.start()
    for lap in range(12):
        assert names(play(runtime, times + lap * 30, points)) == SPELLS
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[-1] - sizes[4] < 20_000
