"""The dock in a real editor, and the trail and the ghost in a real window."""

import json
import shutil
import subprocess
import time

import numpy as np
import pygame
import pytest
from desktop import Window
from engine_projects import DRIVERS, gestures, needs_godot
from shapes import SHAPES, pack_of, shape
from test_contract import pixels

from tdg_runtime import GesturePack

pytestmark = needs_godot


class Dock:
    def __init__(self, window, folder):
        self.window, self._file = window, folder / ".shown"
        self.until(lambda shown: "pad" in shown)
        window.resize(1600, 900)
        self.until(lambda shown: shown["width"] == 1600)

    def until(self, condition):
        deadline, last = time.monotonic() + 45, None
        while True:
            shown = json.loads(self._file.read_text()) if self._file.exists() else {}
            if (
                shown == last and shown and condition(shown)
            ):  # twice, so that the layout has settled
                return shown
            assert time.monotonic() < deadline, shown
            last = shown
            time.sleep(0.3)

    def says(self, words):
        return self.until(lambda shown: words in shown["note"])

    def click(self, label):
        self.window.click(*self.until(lambda shown: label in shown)[label])

    def name(self, gesture):
        self.click("name")
        self.window.xdotool("key", "ctrl+a", "type", gesture)

    def draw(self, corners):
        points = np.array(pixels(corners, step=20))
        points = (
            (points - (points.min(axis=0) + points.max(axis=0)) / 2)
            * 150
            / np.ptp(points, axis=0).max()
        )
        self.window.draw(points + self.until(bool)["pad"], pause=0.04)


@pytest.fixture
def dock(godot, display):
    shutil.copytree(DRIVERS / "probe", godot.folder / "addons" / "probe")
    with (godot.folder / "project.godot").open("a") as settings:
        settings.write(
            '[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n'
        )
    command = godot.command("--editor", "--single-window", "--rendering-driver", "opengl3")
    environment, log = godot.environment | {"DISPLAY": display}, godot.folder.parent / "editor.log"
    with (
        log.open("w") as output,
        subprocess.Popen(command, env=environment, stderr=output) as editor,
    ):
        try:
            yield Dock(Window(editor, environment), godot.folder)
        finally:
            editor.kill()
    assert "res://" not in log.read_text()


@pytest.mark.extras
def test_a_gesture_is_taught_and_tried_in_the_dock_and_the_node_finds_it(godot, dock):
    def saved():
        pack = GesturePack.load(path)
        return {name: len(pack.examples(name)) for name in pack}

    path = godot.folder / "gestures.json"
    dock.draw(shape("star"))
    dock.says("Name the gesture first")
    dock.name("spark")
    dock.draw(shape("star"))
    dock.says("Saved")
    assert saved() == {"spark": 1}

    elsewhere = GesturePack.load(path)  # as `tdg studio` would
    elsewhere.merge(pack_of("zigzag", "circle"))
    elsewhere.save(path)
    dock.name("twin")
    dock.draw(shape("star"))
    dock.says("also passes for “spark”")
    dock.click("Any start")
    dock.says("Saved.")
    assert GesturePack.load(path).options("twin").any_start
    dock.click("Undo")
    dock.says("Undone")
    dock.click("Delete")
    dock.says("Deleted")
    assert saved() == {"spark": 1, "zigzag": 1, "circle": 1}

    dock.click("Try")
    dock.draw(SHAPES["zigzag"])
    dock.says("That is “zigzag”")
    dock.draw([(0, 0), (200, 0), (0, 200), (200, 200), (260, 60), (300, 110)])
    dock.says("The nearest is “zigzag”")
    dock.click("Keep")
    dock.says("Kept")
    assert saved()["zigzag"] == 2
    dock.window.xdotool("key", "ctrl+z")
    dock.says("Undone")
    assert saved()["zigzag"] == 1
    assert gestures(godot.play("open()\nawait draw(STAR)")) == ["spark"]


def test_the_trail_follows_the_stroke_and_the_ghost_shows_its_gesture(godot, display):
    godot.environment["DISPLAY"] = display
    godot.write_test("""
        RenderingServer.set_default_clear_color(Color.BLACK)
        open()
        add(load("res://addons/tdg/gesture_trail.gd").new())
        var ghost = add(load("res://addons/tdg/gesture_ghost.gd").new())
        ghost.gesture = "star"
        ghost.seconds = 0
        ghost.size = Vector2(100, 100)
        var place = await trace(STAR)
        for moment in 3:
            await RenderingServer.frame_post_draw
            root.get_texture().get_image().save_png("res://%d.png" % moment)
            press(place, false)
            await wait(1.0 if moment else 0.05)
    """)
    godot.run("--rendering-driver", "opengl3", "--fixed-fps", 60, "--script", "test.gd")
    drawing, accepted, after = (pygame.image.load(godot.folder / f"{i}.png") for i in range(3))
    on_the_star = (350, 308)
    assert [each.get_at(on_the_star)[:3] for each in (drawing, accepted, after)] == [
        pytest.approx(color, abs=4) for color in ((0x78, 0xDC, 0xFF), (0xFF, 0xD1, 0x66), (0, 0, 0))
    ]
    assert pygame.surfarray.array3d(after)[:100, :100, 2].mean() > 20 and after.get_at((50, 52))[
        :3
    ] == (0, 0, 0)
