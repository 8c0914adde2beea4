"""Straight lines, the built-in packs of swipes and shapes, and flicks with no button."""

import numpy as np
import pytest
from shapes import CROSSES, SWIPES, names, pack_of, play, scribble

from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.session import Session
from tdg_runtime.synthetic import perform

EIGHT = ("right", "down_right", "down", "down_left", "left", "up_left", "up", "up_right")
ALONG = np.linspace(0, 1, 20)


def line(degrees, bow=0.0, along=ALONG, length=200):
    path = (along * length + 1j * bow * np.sin(np.pi * along)) * np.exp(1j * np.radians(degrees))
    return np.c_[path.real, path.imag] + 500


@pytest.mark.parametrize(
    ("pack", "ways"),
    [
        (GesturePack.builtin("swipes"), EIGHT[::2]),
        (pack_of(*SWIPES), EIGHT[::2]),
        (GesturePack.builtin("swipes8"), EIGHT),
    ],
    ids=["four", "taught", "eight"],
)
def test_the_nearest_direction_wins_with_even_boundaries(pack, ways):
    recognizer, sector = Recognizer(pack), 360 / len(ways)
    for degrees in np.arange(1, 360, 2):
        assert recognizer.classify(line(degrees)).name == ways[round(degrees / sector) % len(ways)]


def test_a_lone_swipe_does_not_take_every_line():
    recognizer = Recognizer(pack_of("right"))
    assert [bool(recognizer.classify(line(each))) for each in (0, 35, 70, 180)] == [1, 1, 0, 0]


def test_a_bowed_swipe_is_ranked_first_in_a_pack_with_an_x():
    pack = pack_of("right", "left")
    pack.add("x", CROSSES["X"])
    pack.add("v", [(0, 0), (100, 200), (200, 0)])
    ranked = Recognizer(pack).rank(line(0, bow=40))
    assert (ranked[0].name, ranked[0].accepted) == ("right", True)
    assert np.all(np.diff([each.confidence for each in ranked]) <= 0)


def test_corners_and_scribbles_are_no_swipes(rng):
    recognizer = Recognizer(GesturePack.builtin("swipes8"))
    others = [[(0, 0), (100, 200), (200, 0)], *(scribble(rng) for _ in range(20))]
    assert not any(map(recognizer.classify, others))


@pytest.mark.parametrize("rate", [30, 60, 1000])
@pytest.mark.parametrize(("seconds", "expected"), [(0.15, ["down"]), (0.3, ["down"]), (2, [])])
def test_with_no_button_a_swipe_is_a_flick(rate, seconds, expected):
    times = np.arange(0, 1 + seconds, 1 / rate)
    share = np.clip((times - 0.5) / seconds, 0, 1)
    points = line(80, along=share**2 * (3 - 2 * share), length=300).round()
    assert names(play(Runtime(GesturePack.builtin("swipes"), None), times, points)) == expected


def test_the_straight_sides_of_a_shape_are_no_flicks(rng):
    square = perform([(0, 0), (0, 300), (300, 300), (300, 0), (0, 0)], rng, seconds=1.2)
    assert play(Runtime(GesturePack.builtin("swipes"), None), *square) == []


@pytest.mark.parametrize(("name", "corners"), [("circle", 40), ("triangle", 3), ("square", 4)])
def test_a_closed_shape_may_start_anywhere_and_go_either_way(name, corners, rng):
    recognizer = Recognizer(GesturePack.builtin("shapes"))
    angles = np.arange(corners) / corners * 2 * np.pi + (np.pi / 4 if corners == 4 else -np.pi / 2)
    outline = np.c_[np.cos(angles), np.sin(angles)] * 150 + 400
    for _ in range(12):
        path = np.roll(outline, rng.integers(corners), axis=0)[:: rng.choice([1, -1])]
        assert recognizer.classify(perform(np.r_[path, path[:1]], rng).points).name == name


@pytest.mark.parametrize(("start", "step"), [(400.25, 1), (0.5, 0.0008)])
def test_a_tap_that_slides_at_fractional_places_is_no_swipe(start, step):
    session, taps = Session(GesturePack.builtin("swipes"), None, streams=False), []
    session.on_tap.append(taps.append)
    session.begin_stroke()
    for i in range(12):
        session.push((start + i * step, start), i / 120)
    session.end_stroke()
    assert not any(each.accepted for t in (0.1, 0.6) for each in session.update(t))
    assert len(taps) == 1
