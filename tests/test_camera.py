"""The camera, on video files and tiny models that are trained for real."""

import json
import pickle
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pygame
import pytest
from shapes import pack_of, stream
from test_cli import tdg

from tdg_runtime import FileError, TDGError
from tdg_runtime.pygame import GESTURE, CameraInput, GestureInput

pytest.importorskip("cv2")
import cv2
import scenes

from tdg_runtime.camera import (
    Camera,
    Classifier,
    Detector,
    Watcher,
    boxes,
    clips,
    composing,
    images,
)
from tdg_runtime.camera.recipe import Recipe
from tdg_runtime.camera.video import Video

pytestmark = pytest.mark.extras


@pytest.fixture
def play(rng, tmp_path):
    """A sweep, a raise from a hand that has waited, a hand that only waits, and a drawn zigzag."""
    room = scenes.room(rng)
    sweep, lift = (scenes.move(room, name, rng) for name in ("sweep", "raise"))
    empty = [room] * 20
    frames = [
        *empty,
        *sweep,
        *empty,
        *lift[:1] * 20,
        *lift,
        *lift[-1:] * 20,
        *empty,
        *sweep[:1] * 45,
        *empty,
    ]
    return scenes.write_video(tmp_path / "play.avi", frames)


@pytest.fixture
def zigzag(rng, tmp_path):
    room, path = scenes.room(rng), stream("zigzag", rate=30, speed=350)[1]
    places = (path - path[0]) * (-0.35, 0.35) + (115, 25)  # a camera sees it mirrored
    return scenes.write_video(
        tmp_path / "zigzag.avi", [scenes.with_hand(room, each) for each in places] + [room] * 15
    )


def test_the_command_finds_each_gesture_once_and_sends_it(tiny_models, play, peer, tmp_path):
    options = "--classifier", tiny_models / "classifier", "--source", play, "--send", peer.port
    output = tdg(
        "camera",
        "run",
        tiny_models / "detector",
        *options,
        "--headless",
        "--json",
        "--screenshot",
        tmp_path / "last.png",
    )
    assert (
        [json.loads(line)["name"] for line in output.splitlines()]
        == peer.gestures(2)
        == ["sweep", "raise"]
    )
    assert all(
        (tiny_models / "classifier run" / name).stat().st_size
        for name in ("curves.png", "confusions.png")
    )
    assert sorted(each.name for each in tmp_path.iterdir()) == ["last.png", "play.avi"]


def test_the_states_go_round(tiny_models, play):
    watcher = Watcher(Detector(tiny_models / "detector"), Classifier(tiny_models / "classifier"))
    states = [watcher.see(*frame).state for frame in Video(play)]
    assert [
        state for state, before in zip(states, [None, *states], strict=False) if state != before
    ][:3] == ["passive", "detect", "active"]
    assert 2 <= states.count("active") <= 5 and states[-1] == "passive"


def test_a_pointer_pack_is_drawn_in_the_air_in_pygame(tiny_models, zigzag):
    pygame.display.init()
    screen, found = pygame.display.set_mode((640, 480)), []
    gestures = GestureInput(pack_of("zigzag", "circle"), continuous=True)
    with Camera(tiny_models / "detector", source=zigzag) as camera:
        hand = CameraInput(camera)
        while camera.running:
            hand.update()
            for event in pygame.event.get():
                gestures.process(event)
                found += [(event.name, event.source)] if event.type == GESTURE else []
            gestures.update()
            hand.draw(screen, pygame.Rect(0, 0, 200, 150))
            time.sleep(0.01)
    assert found == [("zigzag", "hand")] and screen.get_at((100, 20))[:3] != (0, 0, 0)
    pygame.display.quit()


def test_the_bridge_takes_a_camera(tiny_models, zigzag, peer, start_bridge):
    bridge = start_bridge(pack_of("zigzag", "circle"))
    with Camera(tiny_models / "detector", source=zigzag) as bridge.camera:
        assert peer.gestures(1) == ["zigzag"]


def test_follow_the_leader_takes_a_hand(tiny_models, zigzag, tmp_path):
    from tdg_runtime.recording import Recording, Sample, find_recordings

    tdg(
        "play",
        "--detector",
        tiny_models / "detector",
        "--source",
        zigzag,
        "--autoplay",
        "--headless",
        "--out",
        tmp_path,
    )
    assert "hand" in {
        each.source for each in Recording.load(find_recordings(tmp_path)[0]).all(Sample)
    }


def test_a_game_that_never_closes_its_camera_still_exits_cleanly(tiny_models, zigzag):
    game = """
import sys, time, cv2, numpy
from tdg_runtime.camera import Camera
camera, big = Camera(sys.argv[1], source=sys.argv[2]), numpy.zeros((500, 500), "f4")
def find(frame):
    for _ in range(300):
        cv2.GaussianBlur(big, (31, 31), 0)
camera.watcher.detector.find = find
time.sleep(0.3)
"""
    command = [sys.executable, "-c", game, tiny_models / "detector", zigzag]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_slow_model_drops_frames_and_does_not_lag(tiny_models, zigzag):
    with Camera(tiny_models / "detector", source=zigzag) as camera:
        find, seen = camera.watcher.detector.find, []
        camera.watcher.detector.find = lambda frame: time.sleep(0.2) or find(frame)
        while camera.running:
            seen += camera.poll()
            time.sleep(0.05)
    assert camera.dropped > 3 * len(seen) > 0


def test_a_resumed_run_is_the_same_as_an_unbroken_one(tiny_models, tmp_path):
    from tdg_runtime.camera.training import train
    from tdg_runtime.camera.training.loop import read_checkpoint

    def interrupt(line):
        raise KeyboardInterrupt

    recipe = Recipe(
        kind="classifier",
        data=[str(tiny_models / "clips")],
        size="tiny",
        frames=8,
        epochs=2,
        optimizer="sgd",
        rate="decay",
    )
    with pytest.raises(KeyboardInterrupt):
        train(recipe, tmp_path / "broken", say=interrupt)
    for name in ("broken", "whole"):
        train(recipe, tmp_path / name)
    assert (
        read_checkpoint(tmp_path / "broken")["history"]
        == read_checkpoint(tmp_path / "whole")["history"]
    )
    recipe.seed = 1
    with pytest.raises(FileError, match=r"other settings \(seed\)"):
        train(recipe, tmp_path / "whole")


def test_an_export_that_disagrees_is_not_written(tiny_models, tmp_path, monkeypatch):
    from tdg_runtime.camera.training import exporting

    other = exporting.openvino.Core().read_model(tiny_models / "detector" / "model.xml")
    scaled = exporting.openvino.preprocess.PrePostProcessor(other)
    scaled.input().preprocess().scale(2.0)
    compiled, wrong = exporting.compiled, scaled.build()
    monkeypatch.setattr(exporting, "compiled", lambda _: compiled(wrong))
    with pytest.raises(TDGError, match="differs from the trained model"):
        exporting.export(tiny_models / "detector run", tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_composed_hands_have_tight_boxes_that_do_not_overlap(rng):
    wall = np.full((100, 100, 3), 220, np.uint8)
    assert composing.cut_out(wall) is None
    hand, dark = (
        composing.cut_out(scenes.with_hand(wall, (50, 50))),
        boxes.Photo(np.zeros((240, 320, 3), np.uint8), np.empty((0, 4))),
    )
    for image, found, _ in composing.compose([hand], [dark], 20, rng):
        assert np.count_nonzero(boxes.iou(found, found)) == len(found) > 0
        outside = image.max(axis=2) > 0
        for left, top, right, bottom in found.astype(int):
            inside = outside[top:bottom, left:right]
            assert all(edge.any() for edge in (inside[0], inside[-1], inside[:, 0], inside[:, -1]))
            inside[:] = False
        assert not outside.any()


def test_average_precision_by_hand():
    one, other = [0, 0, 10, 10], [20, 20, 30, 30]
    found = np.array([[*one, 0.9], [*one, 0.8], [*other, 0.7]])
    assert boxes.average_precision(
        [found], [np.array([one, other, [50, 50, 60, 60]])]
    ) == pytest.approx((1 + 2 / 3) / 3)
    assert images.sampled(20, 8) == [0, 2, 5, 7, 10, 12, 15, 17]


def frames_in(folder):
    folder.mkdir(parents=True)
    for number in range(1, 12):
        cv2.imwrite(str(folder / f"frame-{number}.png"), np.full((8, 8, 3), number, np.uint8))


def test_jesters_and_cambridges_layouts_load(tmp_path):
    for number in (1, 2, 3):
        frames_in(tmp_path / "jester" / "20bn-jester-v1" / str(number))
        for label in ("0000", "0001"):
            frames_in(tmp_path / "cambridge" / f"Set{number}" / label / "0000")
    (tmp_path / "jester" / "jester-v1-train.csv").write_text(
        "1;Swiping Left\n2;Doing other things\n"
    )
    (tmp_path / "jester" / "jester-v1-validation.csv").write_text("3;Swiping Left\n")
    for name, expected in (("jester", [2, 1]), ("cambridge", [4, 2])):
        parts = clips.split(clips.find_clips(tmp_path / name))
        assert list(map(len, parts)) == expected
        assert clips.load(parts[0], 11, 8).frames[0, :, 0, 0, 0].tolist() == list(range(1, 12))
    (tmp_path / "cambridge" / "Set1" / "0002").mkdir()
    with pytest.raises(FileError, match="0002: This gesture has no clips"):
        clips.find_clips(tmp_path / "cambridge")


def test_bad_sources_say_what_to_do(tiny_models, play, tmp_path):
    (tmp_path / "junk.avi").write_text("junk")
    play.write_bytes(play.read_bytes()[: play.stat().st_size // 2])
    for source, words in (
        (97, "Plug it in"),
        ("rtsp://127.0.0.1/a", "no such video file"),
        (tmp_path / "junk.avi", "damaged"),
        (play, "cut short"),
    ):
        assert words in tdg(
            "camera", "run", tiny_models / "detector", "--source", source, "--headless", status=1
        )


def test_a_camera_that_goes_away_raises_once_on_the_games_thread(tiny_models, zigzag, monkeypatch):
    capture = cv2.VideoCapture(str(zigzag))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture)
    with Camera(tiny_models / "detector", source=0) as camera:
        with pytest.raises(TDGError, match="Camera 0 has gone away"):
            while camera.running:
                camera.poll()
        camera.poll()


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_bad_models_say_what_to_do_and_run_nothing(tiny_models, tmp_path):
    from tdg_runtime.camera.training import export

    model = shutil.copytree(tiny_models / "detector", tmp_path / "model")
    with pytest.raises(FileError, match="a detector, where a classifier"):
        Classifier(model)
    (model / "model.bin").write_bytes(b"short")
    with pytest.raises(FileError, match="Export it again"):
        Detector(model)
    (model / "model.json").write_text('{"version": 2}')
    with pytest.raises(FileError, match=r"format version 2.*upgrade"):
        Detector(model)
    (tmp_path / "checkpoint.pt").write_bytes(pickle.dumps(Payload(tmp_path / "ran"), 2))
    with pytest.raises(FileError, match="not one of our checkpoints"):
        export(tmp_path, tmp_path / "out")
    assert not (tmp_path / "ran").exists()


def test_running_needs_no_torch_and_reports_to_nobody_and_a_missing_extra_is_named():
    script = (
        "import sys; sys.modules['torch'] = None; from tdg_runtime.cli import main; import "
        "tdg_runtime.camera;"
    )
    script += "assert sys.modules['openvino_telemetry'] is None; main()"
    result = subprocess.run(
        [sys.executable, "-c", script, "camera", "export", "run", "--out", "model"],
        capture_output=True,
        text=True,
    )
    assert 'pip install ".[camera-train]"' in result.stderr
