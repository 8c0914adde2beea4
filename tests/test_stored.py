"""What users have stored keeps opening. The files are synthetic, and are never rewritten."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from shapes import pack_of

from tdg_games.kit.best_scores import BestScores
from tdg_runtime import GesturePack
from tdg_runtime.recording import Body, Display, Recording, Sheet, Stroke, Turn

STORED = Path(__file__).parent / "stored"


def test_a_pack_with_options_and_ordinary_movement():
    pack = GesturePack.load(STORED / "pack-1-options.yaml")
    assert (len(pack.examples("X")[0].strokes), pack.strictness, len(pack.ordinary)) == (
        2,
        "strict",
        1,
    )
    assert pack.options("X").any_rotation


def test_a_pack_that_says_how_it_is_used():
    pack = GesturePack.load(STORED / "pack-2.yaml")
    assert (pack.use, pack.names) == ("button", ("right", "pinch"))


def test_a_recording_of_arcade():
    recording = Recording.load(STORED / "recording-2.tdg.jsonl")
    assert (recording.header.mode, recording.labels_leaned) == ("arcade", False)
    assert recording.all(Display) == [Display(0, (1920, 1080), 59.9, "touch")]
    assert recording.records[1:3] == [Turn(0.1, "pen", 90, True), Body(0.2, "pen", [1, 2], 0)]
    assert [each.guided for each in recording.all(Stroke)] == [False, True]


def test_best_scores(tmp_path):
    shutil.copy(STORED / "best-scores-1.json", tmp_path / "best-scores.json")
    assert BestScores(tmp_path, "sleepy-town", pack_of("L", "square")).get("hard") == 1200


def test_a_study_sheet():
    sheet = Sheet.load(STORED / "sheet-1.json")
    assert (sheet.order, sheet.answers, sheet.workload["Calm"]["effort"]) == (
        ["Calm"],
        {"Hand": "left"},
        20,
    )


def test_a_study_sheet_with_a_group_and_its_own_questions():
    sheet = Sheet.load(STORED / "sheet-2.json")
    assert (sheet.group, sheet.answers, sheet.scales) == ("pen", {"Age": 30}, {"Fun": (1, 7)})
    assert sheet.after == {"Calm": {"Fun": 5, "Dizzy": "no"}}


@pytest.mark.extras
def test_a_model_and_its_checkpoint(tmp_path, rng):
    from tdg_runtime.camera import Classifier
    from tdg_runtime.camera.training import export

    export(STORED / "run-1", tmp_path)
    clip, models = (
        rng.uniform(0, 255, (8, 16, 16, 1)),
        [Classifier(STORED / "model-1.zip"), Classifier(tmp_path)],
    )
    assert models[0].card == models[1].card and models[0].card.labels == ["wave", "no gesture"]
    assert b"classifier.py" not in (tmp_path / "model.onnx").read_bytes()
    np.testing.assert_allclose(*(each.run(clip) for each in models), atol=1e-4)


@pytest.mark.extras
def test_a_repository():
    from tdg_runtime.hub.repository import Repository

    repository = Repository(str(STORED / "repository-1"))
    status = repository.status("spells")
    assert (status.live, status.runs[0].stage, status.devices[0].id) == (1, "promoted", "booth")
    assert repository.fetch("spells", 1) == (STORED / "pack-1.yaml").read_bytes()
