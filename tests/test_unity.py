"""The Unity package under Mono, with the real library and a stand-in for Unity."""

import time
from contextlib import closing, nullcontext
from pathlib import Path

import numpy as np
import pytest
from engine_projects import compile_unity, gestures, needs_mono, only
from peers import bridge_process, free_port
from shapes import SHAPES, shape
from test_contract import pixels
from test_godot import ODD_NAMES, STORED, wand

from tdg_runtime import GesturePack

pytestmark = needs_mono
STAR, HOOK = pixels(shape("star")), pixels([(0, 0), (300, 0), (300, 300), (180, 180)])


class Scene:
    def __init__(self, mono, folder, **fields):
        self.do, self._news, self.now, self.heard = mono.do, mono.news, 0.0, []
        self.do("open", str(folder), fields)
        self.frames()

    def frames(self, count=1):
        for _ in range(count):
            self.now += 1 / 60
            self.do("time", self.now)
            self.do("frame")
        self.heard += self._news()
        return self.heard

    def until(self, kind, count=1):
        deadline = time.monotonic() + 30
        while len(only(kind, self.frames())) < count:
            assert time.monotonic() < deadline, self.heard
            time.sleep(1 / 60)

    def trace(self, points, source="mouse"):
        for i, point in enumerate(points):
            self.do("pointer", "move" if i else "press", source, *point)
            self.frames()

    def draw(self, points, source="mouse"):
        self.trace(points, source)
        self.do("pointer", "release", source, *points[-1])
        return self.frames(60)

    def call(self, method, *args):
        self.do("client", method, args)

    def carry(self, field, place, heading=0.0):
        right = {"x": np.cos(np.radians(heading)), "y": 0, "z": -np.sin(np.radians(heading))}
        self.do("set", field, {"position": dict(zip("xyz", place, strict=True)), "right": right})


@pytest.fixture
def scene(obeying_mono, tmp_path):
    return lambda **fields: Scene(obeying_mono, tmp_path, **fields)


def test_the_mouse_and_a_finger_draw_and_the_centre_is_in_unitys_pixels(scene):
    game = scene()
    game.draw(STAR)
    x, y = (np.min(STAR, axis=0) + np.max(STAR, axis=0)) / 2
    found = only("gesture_recognized", game.draw(STAR, "touch 0"), 0, 2, 3)
    assert found == [("star", [x, 1024 - y], source) for source in ("mouse", "touch 0")]


def test_a_tap_that_slides_between_pixels_is_no_swipe(scene):
    game = scene(pack="swipes")
    for length in (9, 60):
        heard = game.draw(np.linspace((400.3, 300.3), (400.3 + length, 300.3), 12), "touch 0")
    assert (len(only("tapped", heard)), gestures(heard)) == (1, ["right"])


def test_a_cancelled_touch_and_lost_focus_cast_nothing(scene):
    game = scene()
    game.trace(STAR, "touch 0")
    for action in ("cancel", "release"):
        game.do("pointer", action, "touch 0", *STAR[-1])
        game.frames()
    game.trace(STAR)
    game.do("message", "OnApplicationFocus", [False])
    game.frames(5)
    game.do("pointer", "release", "mouse", *STAR[-1])
    game.frames(60)
    assert [each[0] for each in game.draw(STAR)] == ["connection_changed", "gesture_recognized"]


@pytest.mark.parametrize("remote", [False, True], ids=["in the game", "over OSC"])
def test_a_second_stroke_after_orient_is_still_oriented(scene, remote):
    ports = free_port(), free_port()
    with bridge_process(*ports, "swipes") if remote else nullcontext():
        game = scene(pack="swipes", startBridge=not remote, bridgePort=ports[0], replyPort=ports[1])
        game.until("connection_changed")
        game.call("Orient", "mouse", 180, False)
        for count in (1, 2):
            game.draw(pixels(SHAPES["right"]))
            game.until("gesture_recognized", count)
            game.call("Leave", "mouse")
    assert gestures(game.heard) == ["left", "left"]


def test_choices_outlast_a_restart_of_the_bridge(scene):
    ports = free_port(), free_port()
    game = scene(startBridge=False, bridgePort=ports[0], replyPort=ports[1])
    game.call("EnableOnly", ["house"])
    for run in (1, 2):
        with bridge_process(*ports, "town"):
            game.until("connection_changed", 2 * run - 1)
            game.call("RequestGestures")
            game.draw(STAR)
            game.until("stroke_rejected", run)
        game.frames(200)
    assert (gestures(game.heard), len(only("gestures_listed", game.heard, 0)[1])) == ([], 10)


def test_a_thrust_is_forward_while_its_player_walks_and_turns(scene, tmp_path):
    wand().save(tmp_path / "gestures.json")
    game = scene(tracked={})
    for walking in (False, True):
        for step in range(30):
            heading, body = walking * (100 + step), np.array([step / 40 * walking, 0, 0])
            reach = (
                np.array([np.sin(np.radians(heading)), 0, np.cos(np.radians(heading))]) * step / 50
            )
            game.carry("tracked", body + reach)
            if walking:
                game.carry("reference", body, heading)
            game.do("set", "Drawing", step < 29)
            game.frames()
    assert (
        only("gesture_recognized", game.frames(), 0, 1)
        == [("thrust", pytest.approx(1, abs=0.01))] * 2
    )


def test_a_player_teaches_a_gesture_beside_those_that_a_bridge_recorded(scene, tmp_path):
    old = GesturePack.load(STORED / "pack-1.yaml")
    for name in ODD_NAMES:
        old.add(name, [SHAPES["L"], SHAPES["up"]])
    old.save(tmp_path / "town.recorded.yaml")
    game = scene(mode="Continuous", budgetMs=1e9)
    game.call("RecordExample", "火 hook")
    assert only("example_recorded", game.draw(HOOK)) == [("火 hook", 1)]
    again = scene()
    assert gestures(again.draw(HOOK)) == ["火 hook"]
    again.call("ForgetExamples", "火 hook")
    again.frames()
    kept = GesturePack.load(tmp_path / "town.recorded.json")
    assert kept.as_file(Path("a.yaml")) == old.as_file(Path("a.yaml"))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"pack": "lost.yaml"}, "no lost.json in StreamingAssets"),
        ({"pack": "cut.json"}, "cut.json: The pack is damaged"),
        ({"pack": "wand.json"}, "3 coordinates, and a mouse 2"),
        ({"tracked": {}}, "2 coordinates, and Tracked needs"),
    ],
)
def test_a_mistake_is_an_event(scene, tmp_path, fields, words):
    wand().save(tmp_path / "wand.json")
    (tmp_path / "cut.json").write_text((tmp_path / "wand.json").read_text()[:200])
    (message,) = only("trouble", scene(**fields).draw(STAR), 0)
    assert words in message


def test_it_compiles_with_the_input_system_switched_on_and_its_package_missing(tmp_path):
    with closing(compile_unity(tmp_path, "ENABLE_INPUT_SYSTEM")) as mono:
        assert "package is not installed" in only("trouble", Scene(mono, tmp_path).heard, 0)[0]
