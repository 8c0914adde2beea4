"""One sample thrown far off the path, as by a glint."""

import numpy as np
import pygame
import pytest
from shapes import CROSSES, SHAPES, crosses, names, pack_of, play, stream

from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.packs.geometry import Path
from tdg_runtime.pygame import GESTURE, GestureInput


def dense(corners, count=80):
    return Path.through(np.array(corners, float)).at(np.linspace(0, 1, count))


def glinted(points, index, angle=1.0, widths=2.5):
    thrown = np.array(points, float)
    thrown[index] += (
        widths * np.ptp(points, axis=0).max() * np.array([np.cos(angle), np.sin(angle)])
    )
    return thrown


@pytest.mark.parametrize("index", [0, 1, 2, 20, 47, 77, 78, 79])
def test_a_stroke_is_named_wherever_its_stray_is(index):
    recognizer = Recognizer(pack_of(*SHAPES))
    for angle in range(6):
        stroke = glinted(dense(SHAPES["square"]), index, angle)
        assert recognizer.classify(stroke).name == recognizer.rank(stroke)[0].name == "square"


def test_every_town_gesture_survives_a_stray_in_strokes_and_streams(rng):
    town = GesturePack.builtin("town")
    recognizer = Recognizer(town)
    for name in town:
        times, points = stream(name, pause=0)
        for index in rng.integers(3, len(points) - 3, 3):
            thrown = glinted(points, index, rng.uniform(0, 7))
            assert recognizer.classify(thrown).name == name
            assert names(play(Runtime(town, None), times, thrown)) == [name]


def test_a_stray_that_the_game_reads_twice_is_still_left_out():
    _, points = stream("square", pause=0)
    twice = np.repeat(glinted(points, 40), 2, axis=0)
    found = play(Runtime(pack_of(*SHAPES), None), np.arange(len(twice)) / 120, twice)
    assert names(found) == ["square"]


def test_a_stray_in_one_of_several_strokes_is_left_out():
    for name, strokes in CROSSES.items():
        first, *rest = (dense(each, 30) for each in strokes)
        assert Recognizer(crosses()).classify([glinted(first, 12), *rest]).name == name


def test_a_recorded_example_is_learned_without_its_stray_and_stored_with_it():
    pack, square = pack_of("circle", "L"), dense(SHAPES["square"])
    pack.add("square", glinted(square, 30), times=np.arange(80) / 60)
    assert Recognizer(pack).classify(square).name == "square"
    assert len(pack.examples("square")[0].points) == 80


def test_corners_dots_and_sudden_flicks_are_no_strays(rng):
    pack = pack_of("right", "down")
    pack.add("comb", [(0, 0), (20, 0), (40, 0), (40, 90), (40, 0), (60, 0), (80, 0), (100, 0)])
    pack.add("bang", [dense([(0, 0), (0, 100)], 30), [(0, 300)]])
    recognizer = Recognizer(pack)
    for name in ("comb", "bang"):
        assert recognizer.classify(pack.examples(name)[0].strokes).name == name
    flick = np.r_[rng.normal(0, 0.5, (12, 2)), [(200, 0)]]
    assert recognizer.classify(flick).name == "right"
    late_touch = [(0, 0), (90, 0), *((97, y) for y in range(8))]
    assert recognizer.classify(late_touch).name == "right"


def test_a_shape_whose_last_sample_jumps_to_the_origin_is_still_that_shape():
    recognizer = Recognizer(pack_of("right", "left", "up", "down", "L", "circle"))
    for name in ("L", "circle"):
        assert recognizer.classify(np.r_[dense(SHAPES[name]) / 2 + 500, [(0, 0)]]).name == name


def test_a_knock_on_a_sensor_is_no_stray():
    def knock(axis):
        signal = np.outer(np.sin(np.linspace(0, 3, 40)), [0.1, 0.1, 0.1])
        signal[20, axis] += 3
        return signal

    pack = GesturePack("inertial")
    for axis, name in enumerate("xyz"):
        pack.add(name, knock(axis), times=np.arange(40) / 50)
    assert [Recognizer(pack).classify(knock(axis)).name for axis in range(3)] == list("xyz")


def test_a_stray_does_not_move_or_stretch_a_drawn_gesture():
    pygame.display.init()
    pygame.display.set_mode((1000, 1000))
    gestures, Event = GestureInput(pack_of("square", "circle")), pygame.event.Event
    stroke = (glinted(dense(SHAPES["square"]), 47) + 100).round().tolist()
    gestures.process(Event(pygame.MOUSEBUTTONDOWN, pos=stroke[0], button=1))
    for point in stroke[1:]:
        gestures.process(Event(pygame.MOUSEMOTION, pos=point, rel=(0, 0), buttons=(1, 0, 0)))
    gestures.process(Event(pygame.MOUSEBUTTONUP, pos=stroke[-1], button=1))
    for _ in range(10):
        gestures.update()
    (event,) = pygame.event.get(GESTURE)
    pygame.display.quit()
    assert (event.name, tuple(event.center)) == ("square", pytest.approx((200, 200), abs=5))
    assert event.size == pytest.approx(np.hypot(200, 200), abs=5)
