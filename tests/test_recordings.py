from pathlib import Path

import pygame
import pytest
from shapes import SHAPES, pack_of

from tdg_apps.review import CELLS, ReviewScreen
from tdg_games.kit.app import open_app
from tdg_runtime import FileError
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.recording import Label, Recorder, Recording, Review, Sample, Stroke, Verdict

STORED = Path(__file__).parent / "stored"


def stroke(number, shape, intended, attempt=1):
    points = [list(map(float, point)) for point in SHAPES[shape]]
    seen = shape if shape in ("L", "square") else None
    return Stroke(
        number,
        number,
        "mouse",
        list(range(len(points))),
        points,
        True,
        intended,
        number,
        attempt,
        seen,
        0.9 if seen else 0,
    )


def record(folder):
    recorder = Recorder(folder, pack_of("L", "square"), game="test", participant="火")
    for each in (
        Sample(0.5, "mouse", "hover", [1, 2]),
        stroke(1, "L", "L"),
        stroke(2, "L", "square"),
        stroke(3, "zigzag", "L"),
        stroke(4, "square", None, None),
        stroke(5, "zigzag", "L", attempt=2),
        stroke(6, "zigzag", "square"),
        Verdict(6, 6, kept=False),
    ):
        recorder.write(each)
    recorder.close(7)
    return recorder.path


def outcome(path):
    tally = Tally()
    Rerun(Recording.load(path)).score(tally, Tally())
    return tally.hits.total(), tally.false_positives.total(), tally.misses.total()


def test_version_1_files_open():
    recording = Recording.load(STORED / "recording-1.tdg.jsonl")
    assert (recording.header.participant, recording.pack().names, len(recording.records)) == (
        "火",
        ("L", "square"),
        9,
    )
    assert Review(recording).labels == {2: Label("relabelled", "L")}
    assert outcome(recording.path) == (2, 0, 1)


def test_only_kept_first_attempts_of_known_intent_are_scored(tmp_path):
    assert outcome(record(tmp_path)) == (1, 1, 2)


def test_a_recording_never_overwrites_another(tmp_path):
    assert len({record(tmp_path) for _ in range(5)}) == 5


def test_a_recording_cut_off_anywhere_opens_with_its_whole_lines(tmp_path):
    path = record(tmp_path)
    whole, records = path.read_bytes(), Recording.load(path).records
    for length in range(whole.index(b"\n") + 1, len(whole) - 1):
        path.write_bytes(whole[:length])
        cut = Recording.load(path)
        assert cut.truncated
        assert cut.records == records[: whole[: length + 1].count(b"\n") - 1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version":2', b'"version":3', "version 3"),
        (b'"hover"', b'"hov', "line 2"),
        (b'"times":[0,', b'"times":[', "line 3"),
        (b"{", b"t,x", "not the header"),
    ],
)
def test_a_bad_recording_is_named_with_the_cause(tmp_path, old, new, cause):
    path = record(tmp_path)
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(FileError, match=f"jsonl.*{cause}"):
        Recording.load(path)


def test_a_review_changes_the_score_and_not_the_recording(tmp_path):
    path = record(tmp_path)
    raw = path.read_bytes()
    with open_app("test", headless=True) as app:
        app.scene = scene = ReviewScreen(app, Recording.load(path))
        assert [each.id for each in scene.strokes] == [3, 5, 6, 2, 4, 1]
        for event in (
            pygame.event.Event(pygame.KEYDOWN, key=pygame.K_1),
            pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=CELLS[3].center, button=1),
            pygame.event.Event(pygame.KEYDOWN, key=pygame.K_r),
            pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=CELLS[0].center, button=1),
        ):
            pygame.event.post(event)
            app.frame(1 / 60)
    assert Review(Recording.load(path)).labels == {3: Label("misfire"), 2: Label("relabelled", "L")}
    assert outcome(path) == (2, 0, 0)
    assert path.read_bytes() == raw
