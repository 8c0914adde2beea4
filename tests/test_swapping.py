"""A runtime's life beside a game: swapping packs, changing threads, and being dropped."""

import gc
import json
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import bodies
import numpy as np
import pygame
import pytest
from bodies import MOVES, hand, skeleton, with_rests
from shapes import names, pack_of, play, stream

from tdg_runtime import GesturePack, Runtime
from tdg_runtime.pygame import GESTURE, HAND_MOTION, NO_GESTURE, GestureInput

MOST_FRAMES = 1_000_000  # so that a swap that never ends fails, and does not hang


def begin_swap(runtime, pack):
    runtime.swap(pack)
    for _ in range(3):
        runtime.update(0)
    assert runtime.swapping


def finish_swap(runtime):
    for _ in range(MOST_FRAMES):
        if not runtime.swapping:
            break
        runtime.update(0)


def on_another_thread(function, *args):
    with ThreadPoolExecutor(1) as thread:
        thread.submit(function, *args).result()


def test_a_swap_can_be_finished_on_another_thread(town):
    runtime = Runtime(pack_of("circle"), budget_ms=0.2)
    begin_swap(runtime, town)
    on_another_thread(finish_swap, runtime)
    assert runtime.pack.names == town.names
    assert names(play(runtime, *stream("star"))) == ["star"]


def test_a_swap_outlives_the_thread_that_began_it(town):
    runtime = Runtime(pack_of("circle"), budget_ms=0.2)
    on_another_thread(begin_swap, runtime, town)
    finish_swap(runtime)
    assert runtime.pack.names == town.names
    assert names(play(runtime, *stream("star"))) == ["star"]


@pytest.fixture
def no_garbage_collection():
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize("learning", [False, True], ids=["idle", "learning"])
def test_a_dropped_runtime_is_freed_at_once(town, learning, no_garbage_collection):
    runtime = Runtime(pack_of("circle"), budget_ms=0.2)
    play(runtime, *stream("circle"))
    if learning:
        begin_swap(runtime, town)
    reference = weakref.ref(runtime)
    del runtime
    assert reference() is None


def test_no_held_pose_is_lost_repeated_or_delayed_whenever_a_pack_is_swapped(rng):
    relaxed, poses = np.full(5, 0.3), {"fist": np.ones(5), "point": np.array([1, 0, 1, 1, 1.0])}
    pack, curls = GesturePack("hand"), [relaxed] * 5
    for name, pose in poses.items():
        pack.add(name, hand([pose] * 60, rng))
        there = np.linspace(relaxed, pose, 6)
        curls += [*there, *[pose] * 45, *there[::-1]]
    points = hand(curls, rng)

    def deliveries(swap_at):
        runtime, found = Runtime(pack, budget_ms=None, sources=1), []
        for frame, point in enumerate(points):
            if frame == swap_at:
                runtime.swap(pack)
            runtime.push(point, frame / 30)
            found += [(each.name, frame) for each in runtime.update(frame / 30)]
        assert not runtime.swapping
        return found

    expected = deliveries(swap_at=None)
    assert [name for name, _ in expected] == list(poses)
    swapped = {frame: deliveries(frame) for frame in range(len(points) - 1)}
    assert {frame: found for frame, found in swapped.items() if found != expected} == {}


def inertial(move, rng, spin=300):
    """An accelerometer, and a gyroscope in a unit of its own."""
    pull = MOVES[move][:, ::-1] + (0, 9.8, 0)
    return np.c_[pull, MOVES[move] * spin] + rng.normal(0, 0.001, (len(pull), 6))


def without_right_hand(move, rng):
    take = skeleton(move, rng)
    take[:, 9:15] = 0  # as a tracker reports joints that it does not follow
    return take


@pytest.mark.parametrize(
    ("device", "first", "second"),
    [
        ("inertial", lambda move, rng: inertial(move, rng, spin=0.05), inertial),
        ("skeleton", without_right_hand, skeleton),
    ],
    ids=["other units", "other joints"],
)
def test_a_swapped_pack_finds_what_it_would_in_a_new_runtime(device, first, second, rng):
    pack = bodies.pack_of(device, second, rng)
    swapped = Runtime(bodies.pack_of(device, first, rng), budget_ms=None)
    swapped.swap(pack)
    finish_swap(swapped)
    takes = with_rests([second(move, rng) for move in MOVES], rng)
    expected, found = play(Runtime(pack, budget_ms=None), *takes), play(swapped, *takes)
    assert names(expected) == list(MOVES)
    assert [(each.name, each.score, each.confidence) for each in found] == [
        (each.name, pytest.approx(each.score, rel=1e-3), pytest.approx(each.confidence))
        for each in expected
    ]


def test_our_event_types_leave_the_first_hundred_to_the_game():
    ours = {GESTURE, NO_GESTURE, HAND_MOTION}
    assert len(ours) == 3
    assert all(pygame.USEREVENT + 100 < kind < pygame.NUMEVENTS for kind in ours)


@pytest.fixture
def window():
    pygame.display.init()
    pygame.display.set_mode((800, 800))
    yield
    pygame.display.quit()


@pytest.mark.parametrize("new_window", [False, True], ids=["first window", "new window"])
def test_a_games_timers_pass_through_beside_gestures(window, new_window):
    gestures, seen = GestureInput(pack_of("right")), []
    if new_window:
        pygame.display.quit()
        pygame.display.init()
        pygame.display.set_mode((800, 800))
    timers = [pygame.USEREVENT + number for number in (1, 2, 3)]
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(100, 100), button=1))
    for kind in timers:
        pygame.event.post(pygame.event.Event(kind))
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONUP, pos=(300, 100), button=1))
    for _ in range(100):
        for event in pygame.event.get():
            gestures.process(event)
            seen += [event.type] if event.type >= pygame.USEREVENT else []
        gestures.update()
    assert seen == [*timers, GESTURE]


# In a process of its own, since what pygame hands out depends on all that went before.
CLASHES = """
import json, pygame
early = [pygame.event.custom_type() for _ in range(3)]
import tdg_runtime.pygame as ours

def clashes(earlier=()):
    pygame.display.init()
    pygame.display.set_mode((80, 80))
    own = {*earlier, *(pygame.event.custom_type() for _ in range(200))}
    return sorted(own & {ours.GESTURE, ours.NO_GESTURE, ours.HAND_MOTION})

found = {"at the start": clashes(early)}
pygame.display.quit()
found["after display.quit"] = clashes()
pygame.quit()
found["after quit"] = clashes()
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def clashes():
    output = subprocess.check_output([sys.executable, "-c", CLASHES], text=True)
    return json.loads(output.splitlines()[-1])


def test_a_games_custom_types_are_none_of_ours(clashes):
    assert clashes["at the start"] == []


@pytest.mark.parametrize("when", ["after display.quit", "after quit"])
def test_a_games_custom_types_are_none_of_ours_in_a_new_window(clashes, when):
    assert clashes[when] == []
