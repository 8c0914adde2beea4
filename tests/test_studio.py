import itertools
import time

import numpy as np
import pygame
import pytest
from desktop import window
from peers import Peer, message
from shapes import pack_of, scribble, shape, stream
from test_cli import tdg
from test_examples import EXAMPLES

from tdg_apps.studio import layout, panels
from tdg_apps.studio.document import Document
from tdg_apps.studio.layout import SLOTS
from tdg_apps.studio.pads import OscPad, PointerPad
from tdg_apps.studio.scene import Studio
from tdg_games.kit.app import open_app
from tdg_runtime import FileError, GesturePack, Recognizer
from tdg_runtime.osc import Listener
from tdg_runtime.pygame import fit
from tdg_runtime.synthetic import perform

AREA = layout.PAD.inflate(-340, -180)


def on_pad(name, seed=0, sloppiness=1):
    points = shape(name) if isinstance(name, str) else name
    return perform(
        fit(points, AREA), np.random.default_rng(seed), seconds=1, sloppiness=sloppiness
    ).points


class Designer:
    def __init__(self, app, path, pad=PointerPad, device=None):
        self.app, self.document = app, Document.open(str(path), device, "pointer")
        app.scene = self.studio = Studio(app, self.document, pad(self.document))
        self.frames()

    def frames(self, count=1):
        for _ in range(count):
            self.app.frame(1 / 60, draw=count == 1)

    def settle(self):
        self.frames()
        self.studio.state.checker.finish()
        while not (self.document.saved or self.document.save_error):
            self.frames()
        self.frames()

    def post(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, fields))
        self.app.frame(1 / 60, draw=False)

    def key(self, key, mod=0):
        self.post(pygame.KEYDOWN, key=key, mod=mod)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.key(pygame.K_RETURN)

    def move(self, points, held=False):
        for point in np.asarray(points).tolist():
            self.post(pygame.MOUSEMOTION, pos=point, buttons=(held, 0, 0))

    def draw(self, points):
        points = np.asarray(points).tolist()
        self.post(pygame.MOUSEBUTTONDOWN, pos=points[0], button=1)
        self.move(points, held=True)
        self.post(pygame.MOUSEBUTTONUP, pos=points[-1], button=1)
        self.frames()

    def press(self, label):
        self.draw(
            [
                next(
                    b
                    for b in self.studio._menu.buttons
                    if label == (b.label() if callable(b.label) else b.label)
                ).rect.center
            ]
        )

    def saved(self):
        self.settle()
        pack = GesturePack.load(self.document.path)
        return {name: len(pack.examples(name)) for name in pack}


@pytest.fixture
def app():
    with open_app("", headless=True) as opened:
        yield opened


@pytest.fixture
def designer(app, tmp_path):
    pack_of("circle", "zigzag").save(tmp_path / "pack.yaml")
    made = Designer(app, tmp_path / "pack.yaml")
    made.settle()
    return made


def test_every_edit_is_saved_and_can_be_undone(designer, tmp_path):
    before = (tmp_path / "pack.yaml").read_text()
    designer.key(pygame.K_TAB)
    designer.type("火")
    designer.draw(on_pad("star"))
    designer.draw([layout.PAD.center])
    designer.draw(on_pad("star", 1))
    assert designer.saved() == {"circle": 1, "zigzag": 1, "火": 2}
    designer.draw([(SLOTS[0].right - 10, SLOTS[0].top + 10)])
    designer.press("Rename")
    designer.key(pygame.K_BACKSPACE)
    designer.type("circle")
    assert "already" in designer.studio.state.note
    designer.press("Rename")
    designer.type("!")
    designer.draw([panels.ROWS[0].center])
    designer.press("Delete gesture")
    assert designer.saved() == {"zigzag": 1, "火!": 1}
    for _ in range(3):
        designer.key(pygame.K_z, pygame.KMOD_CTRL)
    assert designer.saved() == {"circle": 1, "zigzag": 1, "火": 2}
    designer.press("Redo")
    assert designer.saved()["火"] == 1
    assert (tmp_path / "pack.yaml.bak").read_text() == before


def test_a_twin_is_reported_at_once_and_until_it_is_fixed(designer):
    designer.key(pygame.K_TAB)
    designer.type("ring")
    designer.draw(on_pad("circle"))
    assert "also passes for “circle”" in designer.studio.state.note
    designer.settle()
    assert [(each.kind, each.gestures) for each in designer.studio.state.findings[:2]] == [
        ("takeover", ("ring", "circle")),
        ("confusable", ("ring", "circle")),
    ]
    designer.key(pygame.K_DELETE)
    designer.draw(on_pad("house"))
    designer.settle()
    assert not {"confusable", "takeover"} & {each.kind for each in designer.studio.state.findings}


def test_one_click_keeps_a_missed_attempt(designer):
    designer.press("Try")
    designer.draw(on_pad("zigzag"))
    assert designer.studio.state.note == "“zigzag”"
    odd = on_pad(np.array([(0, 0), (200, 0), (0, 200), (200, 200), (260, 0), (300, 60)]))
    designer.draw(odd)
    assert "No gesture. The nearest is “zigzag”" in designer.studio.state.note
    designer.press("Keep as example")
    assert designer.saved() == {"circle": 1, "zigzag": 2}
    designer.draw(odd)
    assert designer.studio.state.note == "“zigzag”"


def test_trying_with_no_button(designer):
    designer.press("Try")
    designer.press("With a button")
    designer.move(on_pad("circle"))
    designer.frames(40)
    assert designer.studio.state.note == "“circle”"
    designer.move([(0, 0), *on_pad("star")])
    designer.frames(60)
    assert "No gesture" in designer.studio.state.note


def test_ordinary_movement_shows_what_would_fire_and_is_kept(designer, rng):
    designer.press("Ordinary movement")
    designer.key(pygame.K_SPACE)
    designer.move([*on_pad("circle"), (0, 0), *fit(scribble(rng), AREA)])
    designer.key(pygame.K_SPACE)
    while designer.studio.tab._job is not None:
        designer.frames()
    assert designer.studio.tab.fired[0][0] == "circle"
    designer.press("Learn from it")
    designer.draw([panels.STOPS[1].center])
    designer.settle()
    pack = GesturePack.load(designer.document.path)
    assert (len(pack.ordinary), pack.strictness) == (1, "strict")


def test_a_gesture_of_several_strokes(designer):
    designer.key(pygame.K_TAB)
    designer.type("x")
    designer.press("One stroke")
    designer.draw([AREA.topleft, AREA.bottomright])
    designer.draw([AREA.topright, AREA.bottomleft])
    designer.frames(60)
    assert len(designer.document.pack.examples("x")[0].strokes) == 2


def test_a_take_over_osc_is_counted_down_trimmed_and_from_the_device_that_moved(app, tmp_path):
    peer = Peer()
    listener = Listener(str(peer.bridge_port))
    designer = Designer(
        app,
        tmp_path / "wand.yaml",
        lambda document: OscPad(document, listener, "", 3),
        "controller",
    )
    designer.type("star")
    designer.key(pygame.K_SPACE)
    star = stream("star", pause=0, speed=1200)[1] / 500
    places = [*stream("circle")[1][:170] / 500, *[star[0]] * 70, *star, *[star[-1]] * 150]
    for frame, (x, y) in enumerate(places):
        peer.send(
            message("/tdg/point", "head", frame * 17, 0.0, 1.7, 0.0),
            message("/tdg/point", "wand", frame * 17, x, y, x / 2),
        )
        app.frame(1 / 60, draw=frame % 40 == 0)
    assert designer.saved() == {"star": 1}
    listener.close()
    peer.socket.close()
    (example,) = designer.document.pack.examples("star")
    assert abs(len(example.points) - len(star)) < 8
    assert Recognizer(designer.document.pack).classify(np.c_[star, star[:, 0] / 2]).confidence > 0.9


def test_work_that_cannot_be_saved_is_rescued(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    (tmp_path / "usb").mkdir()
    designer = Designer(app, tmp_path / "usb" / "new.yaml")
    (tmp_path / "usb").rmdir()
    designer.draw(on_pad("star"))
    designer.settle()
    assert "Could not save" in designer.document.save_error
    with pytest.raises(FileError, match="Your work is in"):
        designer.studio.close()
    assert len(GesturePack.load(next(tmp_path.rglob("*new.yaml")))) == 1
    (tmp_path / "usb").mkdir()


def test_a_screenshot_changes_no_file(tmp_path):
    tdg("studio", "town", "--headless", "--screenshot", "studio.png", cwd=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["studio.png"]
    (tmp_path / "notes.yaml").write_text("mine: 1")
    assert "not a gesture pack" in tdg(
        "studio", "notes.yaml", "--headless", "--screenshot", "a.png", cwd=tmp_path, status=1
    )


def test_three_gestures_made_in_a_real_window_survive_a_kill_and_fire_in_a_game(display, tmp_path):
    path, log, spells = (
        tmp_path / "spells.yaml",
        tmp_path / "log",
        {"nova": "star", "home": "house", "bolt": "zigzag"},
    )
    with window(display, "-m", "tdg_runtime", "studio", path) as studio:
        studio.resize(1280, 720)
        studio.until(path.exists, lambda: studio.draw(on_pad("circle")[::3]))
        for name, drawing in spells.items():
            studio.xdotool("key", "Tab", "sleep", 0.1, "key", *name, "Return")
            studio.draw(on_pad(drawing))
        for _ in itertools.takewhile(lambda _: "bolt" not in GesturePack.load(path), range(200)):
            time.sleep(0.05)
    assert GesturePack.load(path).names[1:] == tuple(spells)
    with (
        log.open("w") as output,
        window(display, EXAMPLES / "spells.py", path, output=output) as game,
    ):
        for name, drawing in spells.items():
            game.until(
                lambda name=name: name in log.read_text().split(),
                lambda drawing=drawing: game.draw(on_pad(drawing, 1)),
            )


def test_a_finding_is_fixed_in_one_click_and_the_fix_can_be_undone(designer):
    def click_fix(kind):
        cards = panels.Findings(designer.studio.state)._cards()
        card = next(card for finding, card, *_ in cards if finding.kind == kind)
        designer.draw([panels._fix_button(card).center])
        designer.settle()
        return GesturePack.load(designer.document.path)

    assert click_fix("closed").options("circle").any_start
    designer.press("Undo")
    designer.settle()
    assert not designer.document.pack.options("circle").any_start
    designer.key(pygame.K_TAB)
    designer.type("ring")
    designer.draw(on_pad("circle"))
    designer.settle()
    assert click_fix("takeover").names == ("circle", "zigzag")


def test_the_pack_says_how_it_is_used(designer):
    designer.draw([panels.USES["button"].center])
    designer.settle()
    assert GesturePack.load(designer.document.path).use == "button"


def test_a_pinch_is_taught_with_two_fingers(designer):
    designer.key(pygame.K_TAB)
    designer.type("pinch")
    (x, y), size = layout.PAD.center, pygame.display.get_surface().get_size()
    kinds = [pygame.FINGERDOWN, *[pygame.FINGERMOTION] * 10, pygame.FINGERUP]
    for step, kind in enumerate(kinds):
        for side in (-1, 1):
            across = (x + side * (150 - 10 * step)) / size[0]
            designer.post(kind, x=across, y=y / size[1], touch_id=1, finger_id=side + 1)
    assert designer.saved()["pinch"] == 1
    upright = [[(500, 200), (500, 300)], [(500, 500), (500, 400)]]
    assert Recognizer(designer.document.pack).classify(upright).name == "pinch"
