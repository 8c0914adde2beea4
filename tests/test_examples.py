import re
import subprocess
import sys
from pathlib import Path

import numpy as np
from desktop import window
from shapes import SHAPES, stream

from tdg_runtime import GesturePack

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_own_gestures(tmp_path):
    output = subprocess.check_output(
        [sys.executable, EXAMPLES / "own_gestures.py"], cwd=tmp_path, text=True
    )
    assert re.fullmatch(r"stroke: check\nstream: bolt, .*\n", output)


def test_hand_landmarks():
    assert subprocess.check_output([sys.executable, EXAMPLES / "hand_landmarks.py"]).split() == [
        b"beckon",
        b"grab",
    ]


def test_spells_in_a_real_window(display, tmp_path):
    log, star = tmp_path / "log", stream("star", speed=1200, pause=0)[1] + (0, 150)
    with log.open("w") as output, window(display, EXAMPLES / "spells.py", output=output) as game:
        game.until(lambda: "star" in log.read_text().split(), lambda: game.draw(star))


def test_the_demo_spots_a_gesture_without_the_button_in_a_real_window(display, tmp_path):
    log, house = tmp_path / "log", stream("house", speed=800, pause=0)[1] + (100, 100)
    with (
        log.open("w") as output,
        window(display, "-m", "tdg_runtime", "demo", output=output) as demo,
    ):
        demo.until(lambda: "house" in log.read_text().split(), lambda: demo.draw(house, held=False))
        demo.xdotool("key", "Escape")
        assert demo.process.wait(10) == 0


def test_a_player_records_a_gesture_in_a_real_window(display, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    log, bolt = tmp_path / "log", stream("zigzag", speed=1200, pause=0)[1]
    with (
        log.open("w") as output,
        window(display, EXAMPLES / "player_gestures.py", output=output) as game,
    ):
        game.until(lambda: "fireball" in log.read_text(), lambda: game.draw(bolt))
    assert len(GesturePack.load("my-spells.yaml").examples("fireball")) == 2


def test_a_combo_in_a_real_window(display, tmp_path):
    log = tmp_path / "log"
    circle, up = (stream(name, speed=1500, pause=0)[1] for name in ("circle", "up"))
    with log.open("w") as output, window(display, EXAMPLES / "combo.py", output=output) as game:
        game.until(lambda: "up" in log.read_text().split(), lambda: game.draw(up))
        assert "tornado" not in log.read_text()
        game.until(lambda: "tornado" in log.read_text(), lambda: (game.draw(circle), game.draw(up)))


def test_a_grabbed_and_hidden_mouse_draws_in_a_real_window(display, tmp_path):
    first_person = (
        (EXAMPLES / "combo.py")
        .read_text()
        .replace(
            "last = None",
            "last = None; pygame.event.set_grab(True); pygame.mouse.set_visible(False)",
        )
    )
    (tmp_path / "game.py").write_text(first_person)
    # Far wider than the window, whose edges would stop a pointer.
    motions = np.diff((SHAPES["circle"] * 9).round(), axis=0).astype(int)
    moves = [word for x, y in motions for word in ("mousemove_relative", "--", x, y, "sleep", 0.01)]
    log = tmp_path / "log"
    with log.open("w") as output, window(display, tmp_path / "game.py", output=output) as game:
        game.until(
            lambda: "circle" in log.read_text(),
            lambda: game.xdotool("mousedown", 1, *moves, "mouseup", 1),
        )
