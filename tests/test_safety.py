"""No call, in any order and with any numbers, crashes the core, and it frees all that it takes.

`FUZZ_ROUNDS=20000 pytest tests/test_safety.py` goes on for longer. The tests of memory need the
bounds-checked build, which `pytest --checked` uses; there a bad index is an `ERROR_INTERNAL`.
"""

import ctypes
import math
import os

import bodies
import numpy as np
import pytest
from shapes import crosses, names, pack_of, play, shape, stream

from tdg_runtime import Recognizer, Runtime, TDGError, native
from tdg_runtime.core import api
from tdg_runtime.core import interface as tdg
from tdg_runtime.native import core, pointer
from tdg_runtime.session import Session

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
ODD = [0, 1, -1, 1e-320, 1e-30, 1e14, -9e14, 1e15, 1e300, math.inf, -math.inf, math.nan]
SIZES = {
    tdg.DEVICE_POINTER: [2, 2, 2, 1, 3],
    tdg.DEVICE_CONTROLLER: [3, 4, 6, 7, 8, 14, 5],
    tdg.DEVICE_ROTATION: [4, 8, 12],
    tdg.DEVICE_SKELETON: [12, 21, 9, 2, 20, 24],
    tdg.DEVICE_HAND: [12, 18],
    tdg.DEVICE_INERTIAL: [1, 3, 6],
    tdg.DEVICE_GENERIC: [1, 2, 5, 40],
}


@pytest.fixture
def memory():
    """The checked build's counters."""
    library = None if native.INTERPRETED else ctypes.CDLL(native.CHOSEN)
    if not hasattr(library, "tdg_test_bytes"):
        pytest.skip("it needs the bounds-checked build: pytest --checked")
    counters = {
        name: ctypes.c_int64.in_dll(library, f"tdg_test_{name}")
        for name in ("bytes", "allocations", "failing")
    }
    yield type("Memory", (), counters)
    counters["failing"].value = 0


class Fuzzer:
    """A host that keeps to the header's sizes of arrays, and to nothing else."""

    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        device, self.config = int(rng.integers(7)), tdg.Config()
        self.dimensions, self.now, self.codes = int(rng.choice(SIZES[device])), 0.0, set()
        core.defaults(self.config, device, self.dimensions)
        self.config.resample_count, self.config.sources = (
            int(rng.choice([4, 9, 24])),
            int(rng.integers(3)),
        )
        self.config.threshold, self.config.max_backlog = (
            rng.choice([0, 0.05, 0.5, math.inf]),
            rng.choice([1, 50, 9999]),
        )
        self.config.spotter, self.config.threshold_rule = map(int, rng.integers([3, 2]))
        self.config.budget = rng.choice([1e-9, 1e-4, math.inf])
        for name, kind in self.config._fields_[2:]:
            if rng.random() < 0.04 and name != "clock":
                setattr(
                    self.config, name, self.number() if kind is ctypes.c_double else self.whole()
                )
        self.paths = [self.path() for _ in range(4)]

    def number(self):
        return float(self.rng.choice(ODD) if self.rng.random() < 0.2 else self.rng.random())

    def whole(self):
        return int(self.rng.choice([0, 0, 1, 1, 2, 3, -1, 2**62, -(2**63)]))

    def path(self):
        rng, count = self.rng, int(self.rng.choice([0, 1, 2, 3, 12, 40, 40, 90]))
        points = rng.normal(size=(count, self.dimensions)).cumsum(axis=0).cumsum(axis=0)
        points *= rng.choice([1, 1, 1, 1, 1, 0, 1e-170, 1e-25, 1e12]) * (
            rng.random(self.dimensions) > 0.1
        )
        if count and rng.random() < 0.2:
            points[rng.integers(count, size=2), rng.integers(self.dimensions)] = rng.choice(ODD)
        return points.round() if rng.random() < 0.2 else points

    def drawing(self, timed=False):
        points = self.paths[self.rng.integers(4)] if self.rng.random() < 0.8 else self.path()
        breaks = np.unique(self.rng.integers(0, len(points) + 1, self.rng.choice([0, 0, 1, 5])))
        times = [
            pointer(np.arange(len(points)) * self.number()) if self.rng.random() < 0.5 else None
        ]
        with np.errstate(all="ignore"):
            return pointer(points), *times * timed, len(points), pointer(breaks), len(breaks)

    def call(self, name, *arguments):
        result = getattr(core, name)(self.session, *arguments)
        self.codes.add(min(result, 0))
        return result

    def run(self):
        self.session = core.open_session(self.config)
        if isinstance(self.session, int):
            return self.codes | {self.session}
        moves = [
            self.teach,
            self.teach,
            self.move,
            self.move,
            self.move,
            self.draw,
            self.ask,
            self.meddle,
        ]
        for _ in range(25):
            moves[self.rng.integers(len(moves))]()
        core.close_session(self.session)
        return self.codes

    def teach(self):
        rng = self.rng
        self.call("begin_pack", 1.0 if rng.random() < 0.9 else self.number())
        for name in rng.permutation([b"a\0", b"b\0", b"\0"])[: rng.integers(4)]:
            if (
                self.call(
                    "add_gesture",
                    bytes(name) + b"\0",
                    int(rng.choice([0, 0, 0, 1, 2, 4, 8, 16, 32, 64])),
                )
                == 0
            ):
                for _ in range(3):
                    self.call("add_example", *self.drawing(timed=True))
        if rng.random() < 0.2:
            self.call("add_ordinary", *self.drawing(timed=True)[:3])
        self.call("swap")
        self.call("hurry", rng.choice([math.inf, math.inf, 1e-4, self.number() / 1e3]))

    def move(self):
        source, way = int(self.rng.integers(3)), self.rng.choice(["push"] * 5 + ["push_motion"])
        for point in self.paths[self.rng.integers(4)]:
            self.now += 1 / 60
            self.call(
                way,
                source,
                self.now if self.rng.random() < 0.98 else self.number(),
                point.tobytes(),
            )
            if self.rng.random() < 0.3:
                self.frame()
        self.now += self.rng.choice([0, 0.3, 1, 100, -5])
        self.frame()

    def draw(self):
        for source in range(2):
            self.call("begin_stroke", source, self.whole())
        for _ in range(self.rng.integers(1, 4)):
            self.move()
        self.call("end_stroke", 0, self.whole())
        if self.call("take_stroke", 1, event := tdg.Event()) == 0:
            self.read(event)

    def frame(self):
        self.call("update", self.now if self.rng.random() < 0.98 else self.number(), 0.0)
        while self.rng.random() < 0.95 and self.call("next_event", event := tdg.Event()) > 0:
            assert event.gesture < self.call("gesture_count")
            self.read(event)

    def read(self, event):
        self.call("event_samples", *self.room(event))
        self.call("measure_event", tdg.Measures())

    def room(self, size):
        points, times = np.empty((size.count, self.dimensions)), np.empty(size.count)
        return (
            pointer(points),
            pointer(times),
            size.count,
            pointer(np.empty(size.breaks, int)),
            size.breaks,
        )

    def ask(self):
        source, count = int(self.rng.integers(3)), self.call("gesture_count")
        examples = sum(self.call("example_count", gesture) for gesture in range(count))
        self.call("classify", source, *self.drawing(), self.whole(), tdg.Match())
        self.call("rank", source, *self.drawing())
        self.call("ranked", self.whole(), tdg.Match())
        self.call("distances", source, *self.drawing(), pointer(np.empty(examples)), examples)
        self.call("running_scores", source, pointer(np.empty(count)), count)
        among = pointer(self.rng.integers(0, 2, count)) if self.rng.random() < 0.5 else None
        for name, points in (("progress", ()), ("progress_of", self.drawing()[:2])):
            self.call(name, source, *points, among, count)
            self.call(
                "get_guess",
                self.whole(),
                tdg.Guess(),
                pointer(np.empty((tdg.REST_POINTS, self.dimensions))),
            )
        if self.call("candidate", source, self.whole(), event := tdg.Event()) > 0:
            self.read(event)
        if (
            self.call("example_size", *(which := (self.whole(), self.whole())), size := tdg.Size())
            == 0
        ):
            self.call("example_samples", *which, *self.room(size))
        self.call("gesture_name", self.whole(), ctypes.create_string_buffer(2), 2)
        self.call("proposals", *self.drawing()[:2], pointer(np.empty((5, 2), int)), 5)
        self.call("get_stats", tdg.Stats())
        self.call("knows_source", source)

    def meddle(self):
        source, count = int(self.rng.integers(3)), self.call("gesture_count")
        self.call("confirm", b"a\0", source, *self.drawing(timed=True))
        self.call("confirm_last", b"a\0", source)
        self.call("record", self.whole())
        self.call("orient", source, 360 * self.number(), self.whole())
        place = pointer(np.array([self.number() for _ in range(3)]))
        self.call("move_body", source, place if self.rng.random() < 0.7 else None, self.number())
        weights = self.rng.choice([0, 1, 1, 100, self.number()], count)
        self.call("enable", pointer(weights) if self.rng.random() < 0.7 else None, count)
        self.call(
            *[("end_source", source), ("drop_drawings",), ("forget_attempts",)][
                self.rng.integers(3)
            ]
        )
        points, out = self.path(), np.empty((300, self.dimensions))
        arguments = (
            self.whole(),
            self.whole() % 400,
            self.whole(),
            pointer(out),
            pointer(np.empty(300)),
            300,
        )
        self.codes.add(
            min(core.synthesise(self.config, pointer(points), len(points), *arguments), 0)
        )
        self.codes.add(core.active_span(pointer(points), *points.shape, pointer(np.empty(2, int))))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_calls_give_results_or_error_codes():
    seen = set()
    for seed in range(ROUNDS):
        seen |= (codes := Fuzzer(seed).run())
        assert tdg.ERROR_INTERNAL not in codes, seed
    assert {
        0,
        tdg.ERROR_ARGUMENT,
        tdg.ERROR_ORDER,
        tdg.ERROR_NO_MOVEMENT,
        tdg.ERROR_CANNOT_TURN,
    } <= seen


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_an_allocation_may_fail_anywhere_and_nothing_leaks(memory):
    failures, before = 0, memory.bytes.value
    for seed in range(4 * ROUNDS):
        memory.failing.value = memory.allocations.value + 1 + seed * 37 % 1500
        codes = Fuzzer(seed).run()
        failures += tdg.ERROR_MEMORY in codes
        assert (tdg.ERROR_INTERNAL in codes, memory.bytes.value) == (False, before), seed
    assert failures > ROUNDS


def test_each_failed_allocation_is_an_error_after_which_the_old_pack_serves(memory):
    runtime, richer = Session(pack_of("L", "zigzag"), None, sources=1, threshold=0.1), crosses()
    richer.merge(pack_of("L"))
    richer.add_ordinary(shape("circle"))
    times, points = stream("L")
    for nth in range(1, 10_000):
        memory.failing.value = memory.allocations.value + nth
        try:
            runtime.swap(richer)
            runtime.update(times[0])
        except TDGError as error:
            assert "not enough memory" in str(error)
        else:
            break
        times += 10
        assert names(play(runtime, times, points)) == ["L"]
        assert (runtime.swapping, runtime.pack.names) == (False, ("L", "zigzag"))
    assert nth > 100 and runtime.pack.names == richer.names


def test_nothing_is_allocated_for_a_sample_and_memory_stays_flat(memory, town, rng):
    session = Session(town, None, sources=2)
    wandering = rng.normal(size=(20_000, 2)).cumsum(axis=0)
    session.begin_stroke("pen")
    before = memory.allocations.value
    for i, point in enumerate(wandering):
        session.push(point, i / 60)
        session.push(point, i / 60, "pen")
        assert session.update(i / 60) == [] and session.progress() is not None
    assert memory.allocations.value == before
    sizes, (times, points) = [], stream("star", "house")
    for lap in range(1, 12):
        session.confirm("star", shape("star") * (1, 1 + lap / 100))
        session.swap(town)
        assert names(play(session, times + 1000 * lap, points)) == ["star", "house"]
        sizes.append(memory.bytes.value)
    assert sizes[-1] == pytest.approx(sizes[4], rel=0.001)


def test_a_dropped_recogniser_gives_all_its_memory_back(memory, rng):
    before, pack = memory.bytes.value, bodies.pack_of("skeleton", bodies.skeleton, rng)
    learning = Runtime(pack, 0.05)
    learning.swap(pack)
    learning.update(0)
    made = [learning, Recognizer(pack)]
    assert memory.bytes.value > before + 10**6 and learning.swapping
    del learning, made
    assert memory.bytes.value == before


@pytest.mark.skipif(native.INTERPRETED, reason="only the library checks pointers")
def test_null_pointers_are_refused():
    for function in api.ENTRY_POINTS:
        *parameters, _ = function.__annotations__.values()
        if not set(parameters) <= {int, float}:
            nulls = [0 if kind in (int, float) else None for kind in parameters]
            assert getattr(core, function.__name__)(*nulls) == tdg.ERROR_ARGUMENT


def test_a_pack_too_large_for_memory_is_refused_at_once(rng):
    pack = type(crosses())("generic")
    for _ in range(190):
        pack.add("a", rng.normal(size=(2, 510)))
    pack.set_options("a", any_rotation=True, any_start=True)
    with pytest.raises(TDGError, match="not enough memory"):
        Recognizer(pack, resample_count=512)
