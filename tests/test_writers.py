"""Several programs write one file, or the disk fills, and nothing is lost."""

import subprocess
import sys

import numpy as np
import pygame
import pytest
from disks import disk_full_after
from peers import Peer, message, stroke
from shapes import SHAPES, pack_of, shape
from test_cli import tdg
from test_studio import Designer, app, on_pad  # noqa: F401

from tdg_apps.studio.document import Document
from tdg_runtime import FileError, GesturePack
from tdg_runtime.recording import Label, Recording, Review, Stroke, find_recordings


def counts(pack):
    pack = pack if isinstance(pack, GesturePack) else GesturePack.load(pack)
    return {name: len(pack.examples(name)) for name in pack}


@pytest.fixture
def path(tmp_path):
    pack_of("circle", "square").save(tmp_path / "pack.yaml")
    return tmp_path / "pack.yaml"


def test_a_save_keeps_what_another_program_changed(path):
    ours, theirs = GesturePack.load(path), GesturePack.load(path)
    theirs.add("L", SHAPES["L"])
    theirs.add_ordinary(SHAPES["zigzag"])
    theirs.remove("square")
    theirs.set_options("circle", any_start=True)
    theirs.strictness = "strict"
    theirs.save(path)
    ours.add("circle", shape("circle") * 2)
    ours.set_options("circle", either_hand=True)
    for _ in range(2):
        ours.with_y_axis("up").save(path)
    both = GesturePack.load(path).with_y_axis("down")
    assert counts(both) == {"circle": 2, "L": 1}
    assert (both.examples("L")[0].points == SHAPES["L"]).all()
    assert both.options("circle").any_start and both.options("circle").either_hand
    assert (both.strictness, len(both.ordinary)) == ("strict", 1)


def test_a_lone_writer_gets_exactly_what_it_saves(path):
    first = GesturePack.load(path)
    second = first.copy()
    second.add("L", SHAPES["L"])
    second.save(path)
    first.save(path)
    assert counts(path) == {"circle": 1, "square": 1}
    pack_of("up").save(path)
    assert counts(path) == {"up": 1}


@pytest.mark.parametrize("seed", range(5))
def test_writers_in_any_order_lose_and_revive_nothing(path, seed):
    rng, writers = np.random.default_rng(seed), [GesturePack.load(path) for _ in range(3)]
    expected = {"circle", "square"}
    for step in range(40):
        i = rng.integers(3)
        if rng.random() < 0.7:
            writers[i].add(f"g{step}", rng.normal(size=(3, 2)))
            expected.add(f"g{step}")
        elif writers[i]:
            writers[i].remove(name := str(rng.choice(writers[i].names)))
            expected.discard(name)
        if rng.random() < 0.3:
            writers[i].save(path)
        elif rng.random() < 0.3:
            writers[i] = writers[i].sync(path)
    for each in writers:
        each.save(path)
    assert counts(path) == dict.fromkeys(expected, 1)


def test_processes_that_write_at_once_keep_each_others_examples(tmp_path):
    script = """
import sys
from tdg_runtime import GesturePack
pack = GesturePack.load(sys.argv[1], default=GesturePack())
print(flush=True), input()
for i in range(1, 26):
    pack.add(sys.argv[2], [(0, 0), (i, 1)])
    pack.save(sys.argv[1])
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script, tmp_path / "new.yaml"]
    writers = [subprocess.Popen([*command, name], **pipes) for name in "abc"]
    for each in writers:
        each.stdout.readline()
    for each in writers:
        each.stdin.write(b"\n")
        each.stdin.flush()
    for each in writers:
        each.communicate()
    assert counts(tmp_path / "new.yaml") == dict.fromkeys("abc", 25)
    assert [each.name for each in tmp_path.iterdir()] == ["new.yaml"]


@pytest.mark.parametrize("change", ["half edited", "another device"])
def test_changes_that_cannot_be_combined_overwrite_nothing(path, change):
    ours, other = GesturePack.load(path), GesturePack("controller")
    ours.add("L", SHAPES["L"])
    other.add("thrust", [(0, 0, 0), (0, 0, 1)])
    other.save(path) if change == "another device" else path.write_text("format: tdg-pack\n")
    theirs = path.read_bytes()
    with pytest.raises(FileError, match="Another program has changed"):
        ours.save(path)
    assert path.read_bytes() == theirs


def test_the_studio_shows_and_keeps_imports_and_undoes_only_its_own_edits(app, path):  # noqa: F811
    designer = Designer(app, path)
    for name in ("fire", "ice"):
        designer.draw(on_pad("circle", len(name)))
        (path.parent / f"{name}.csv").write_text(f"x,y\n0,0\n9,{len(name)}\n3,20\n")
        tdg("import", path.parent / f"{name}.csv", "--add", "--out", path)
    while "ice" not in designer.studio.state.names:
        designer.frames()
    assert "Another program" in designer.studio.state.note
    designer.draw(on_pad("circle", 9))
    assert designer.saved() == {"circle": 4, "square": 1, "fire": 1, "ice": 1}
    for _ in range(4):
        designer.key(pygame.K_z, pygame.KMOD_CTRL)
    assert designer.saved() == {"circle": 1, "square": 1, "fire": 1, "ice": 1}
    designer.press("Redo")
    assert designer.saved()["circle"] == 2


def test_two_studios_share_a_new_pack(tmp_path):
    documents = [Document.open(str(tmp_path / "new.yaml"), None, "pointer") for _ in "ab"]
    for document, name in zip(documents, ("circle", "L"), strict=True):
        with document.edit() as pack:
            pack.add(name, SHAPES[name])
    for document in documents:
        document.close()
    assert counts(tmp_path / "new.yaml") == {"circle": 1, "L": 1}


def test_a_full_disk_leaves_the_backup_whole(path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(path.parent / "home"))
    backup = path.with_name("pack.yaml.bak")
    backup.write_bytes(before := path.read_bytes())
    document = Document.open(str(path), None, "pointer")
    with document.edit() as pack:
        pack.add("L", SHAPES["L"])
    with disk_full_after(100), pytest.raises(FileError):
        document.close()
    assert backup.read_bytes() == path.read_bytes() == before


def test_two_reviewers_keep_each_others_labels(start_bridge, peer, tmp_path):
    bridge = start_bridge(record=tmp_path)
    peer.send(*stroke("star"), *stroke("house", start=5000))
    bridge.recorder.close()
    recording = Recording.load(*find_recordings(tmp_path))
    for review, each in zip(
        [Review(recording), Review(recording)], recording.all(Stroke), strict=True
    ):
        review.set(each, Label("confirmed"))
    assert len(Review(recording).labels) == 2


def test_bridges_that_record_to_one_file_share_their_examples(start_bridge, peer, path):
    bridge, examples = start_bridge(str(path)), path.with_suffix(".recorded.yaml")
    pack_of("L").save(examples)
    peer.send(message("/tdg/record", "zigzag"), *stroke("zigzag"))
    assert peer.expect("/tdg/recorded") == [["zigzag", 1]]
    assert counts(examples) == {"L": 1, "zigzag": 1}
    other = GesturePack.load(examples)
    other.add("up", SHAPES["up"])
    other.save(examples)
    peer.until(lambda: "up" in bridge.packs.pack)


def test_an_example_that_cannot_be_saved_is_not_called_recorded(start_bridge, peer, path):
    bridge = start_bridge(str(path))
    with disk_full_after(100):
        peer.send(message("/tdg/record", "mine"), *stroke("zigzag"))
        assert peer.expect("/tdg/recorded") == [["mine", 0]]
    assert "Could not save" in peer.got("/tdg/error")[0][1] and "Could not save" in bridge.log[-1]
    peer.send(message("/tdg/record", "mine"), *stroke("zigzag", start=9000))
    assert peer.expect("/tdg/recorded", 2)[1] == ["mine", 1]


@pytest.fixture
def other(peer):
    """A second sender to the same bridge, which answers `peer`."""
    end = Peer()
    end.bridge_port, end.pump = peer.bridge_port, lambda wait: peer.pump(wait)
    with end.socket:
        yield end


def wait(bridge, seconds):
    bridge._started -= seconds
    bridge.step(0)


@pytest.mark.parametrize(("silence", "answer"), [(2, [1]), (12, []), (33, [0])])
def test_a_request_to_record_does_not_outlive_its_sender(
    start_bridge, peer, other, silence, answer
):
    bridge = start_bridge()
    peer.send(message("/tdg/record", "fireball"))
    wait(bridge, silence)
    other.send(*stroke("star", source="b"))
    wait(bridge, 1)
    peer.until(lambda: not bridge.packs.busy)
    assert [count for _, count in peer.got("/tdg/recorded")] == answer
    assert ("fireball" in bridge.packs.pack) != bool(peer.got("/tdg/gesture"))


def test_a_game_that_stays_may_take_its_time_and_gets_its_own_stroke(start_bridge, peer, other):
    bridge = start_bridge()
    peer.send(*stroke("house"), message("/tdg/record", "fireball"))
    for _ in range(6):
        wait(bridge, 20)
        peer.send(message("/tdg/ping"))
    other.send(*stroke("star", source="b"))
    peer.send(*stroke("zigzag", start=200_000))
    assert peer.expect("/tdg/recorded") == [["fireball", 1]]
    assert peer.gestures(2) == ["house", "star"]


def test_a_recording_goes_on_through_confirmations_and_lessons(start_bridge, peer, tmp_path):
    bridge = start_bridge(pack_of("L", "square"), record=tmp_path / "play")
    for i in range(3):
        peer.send(*stroke("L", start=9000 * i), message("/tdg/confirm", "L", "a"))
        peer.until(lambda: len(bridge.packs.pack.examples("L")) == 2 + i)  # noqa: B023
    for i in range(3):
        peer.send(message("/tdg/record", "zigzag"), *stroke("zigzag", start=9000 * (i + 3)))
        peer.expect("/tdg/recorded", i + 1)
    assert len(find_recordings(tmp_path / "play")) == 1
    peer.send(*stroke("zigzag", start=90_000))
    bridge.recorder.close()
    packs = [Recording.load(each).pack() for each in find_recordings(tmp_path / "play")]
    assert sorted(map(len, packs)) == [2, 3]
