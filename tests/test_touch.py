"""Gestures of several fingers at once, through pygame's finger events."""

import numpy as np
import pygame
import pytest
from pygame.event import Event
from shapes import SWIPES, pack_of
from test_pygame import Game, finger, screen, together  # noqa: F401

from tdg_runtime import Recognizer

T = np.linspace(0, 1, 15)
# Two fingers' places, as complex numbers about their centre.
CHORDS = {
    "pinch": [140 - 100 * T, -140 + 100 * T],
    "spread": [40 + 100 * T, -40 - 100 * T],
    "twist": [100 * np.exp(1.4j * T), -100 * np.exp(1.4j * T)],
    "two up": [40 - 200j * T, -40 - 200j * T],
}


def fingers(name, turn=0, centre=400 + 400j):
    placed = (each * np.exp(1j * np.radians(turn)) + centre for each in CHORDS[name])
    return [np.c_[each.real, each.imag] for each in placed]


@pytest.fixture
def pack():
    pack = pack_of(*SWIPES)
    for name in CHORDS:
        pack.add(name, fingers(name), times=[T / 4, T / 4 + 0.01])
    return pack


def touches(*paths):
    events = [finger(path, number) for number, path in enumerate(paths)]
    return [each for frame in zip(*events, strict=True) for each in frame]


@pytest.mark.parametrize("name", CHORDS)
def test_fingers_at_once_are_one_gesture_and_cast_no_swipe(pack, name):
    assert Game(pack).play(touches(*fingers(name)[::-1]), per_frame=2) == [name]
    assert Recognizer(pack).classify(fingers(name)).name == name


@pytest.mark.parametrize("name", ["pinch", "spread", "twist"])
@pytest.mark.parametrize("turn", [50, 90, 160])
def test_it_does_not_matter_how_the_fingers_are_placed(pack, name, turn):
    assert Game(pack).play(touches(*fingers(name, turn, 300 + 500j)), per_frame=2) == [name]


def test_a_pinch_may_be_three_times_as_wide_unless_its_fingers_land_apart(pack):
    pack.remove("pinch")
    pack.add("pinch", [each / 2 for each in fingers("pinch")], times=[T / 4, T / 4])
    wide = [(each - 400) * 1.5 + 400 for each in fingers("pinch")]
    assert Game(pack).play(touches(*wide), per_frame=2) == ["pinch"]
    events = touches(*wide)[:1] + [Event(pygame.USEREVENT)] * 14 + touches(*wide)[1:]
    assert sorted(Game(pack).play(events, per_frame=2)) == ["left", "right"]


def test_a_thumb_may_keep_still_in_a_pinch(pack):
    thumb, game = finger([(260, 400)], 1), Game(pack)
    assert game.play([thumb[0], *finger(np.c_[540 - 200 * T, 400 + 0 * T]), thumb[-1]]) == ["pinch"]


def test_one_finger_still_swipes_at_once(pack):
    assert Game(pack).play(finger(fingers("two up")[0]), rest=1) == ["up"]


def test_fingers_one_after_another_are_no_chord(pack):
    first, second = fingers("pinch")
    assert Game(pack).play(finger(first) + finger(second, 1)) == ["left", "right"]


def test_two_players_swipe_at_once_on_one_screen(pack):
    left, right = (np.c_[x + 0 * T, 500 - 200 * T] for x in (60, 740))
    assert Game(pack).play(touches(left, right), per_frame=2) == ["up", "up"]


def test_one_player_pinches_while_another_swipes(pack):
    events = touches(*fingers("pinch", 90, 100 + 400j), np.c_[740 + 0 * T, 300 + 200 * T])
    assert sorted(Game(pack).play(events, per_frame=3)) == ["down", "pinch"]


def test_a_lost_window_drops_a_chord(pack):
    events = touches(*fingers("pinch"))
    assert Game(pack).play([*events[:20], Event(pygame.WINDOWFOCUSLOST), *events[20:]]) == []
