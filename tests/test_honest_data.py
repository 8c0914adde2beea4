"""What the games record does not flatter the recogniser."""

import random
from pathlib import Path

import numpy as np
import pygame
import pytest
from players import SCRIBBLE
from shapes import SHAPES, pack_of, shape
from test_cli import tdg

from tdg_games.kit.hand import Hand
from tdg_runtime import Recognizer
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.pygame import fit
from tdg_runtime.recording import (
    Display,
    Label,
    Prompt,
    PromptEnd,
    Recorder,
    Recording,
    Review,
    Stroke,
)
from tdg_runtime.study.improving import improve
from tdg_runtime.study.report import make_report
from tdg_runtime.synthetic import perform

STORED = Path(__file__).parent / "stored"
CROWD = {"short": False, "samples": 2, "tutorial": False, "citizens": 12, "citizen_interval": 1}


def answer_at_random(rules, seed):
    """Stands between the recogniser and the rules."""
    chance, take = random.Random(seed), rules.gesture

    def gesture(event):
        if event.nearest:
            event.nearest = chance.choice(rules.pack.names)
            event.name = chance.choice(
                [event.nearest, "", rules.meant.gesture if rules.meant else ""]
            )
            event.plain = event.name, 0.5
        take(event)

    rules.gesture = gesture


@pytest.mark.parametrize("at_random", [False, True])
def test_in_a_crowd_a_stroke_is_labelled_with_what_was_golden_as_it_began(playing, at_random):
    golden, crowds = [], []

    def look():
        crowds.append(len(rules.awake))
        golden.append((rules.now, rules.aimed and rules.aimed.request.gesture))

    with playing("sleepy-town", **CROWD) as player:
        rules = player.rules
        if at_random:
            answer_at_random(rules, 0)
        strokes = player.finish(hand=Hand(0, "usual"), each_frame=look).all(Stroke)
    labelled = [each for each in strokes if each.intended]
    assert max(crowds) >= 5 and len(labelled) >= 0.9 * len(strokes) >= 18
    for stroke in labelled:
        assert stroke.intended == [name for t, name in golden if t <= stroke.times[0]][-1]
    assert (np.mean([each.intended == each.recognized for each in labelled]) < 0.6) == at_random


def test_the_same_stroke_gets_the_same_label_whatever_is_made_of_it(playing):
    labels, answers = set(), set()
    for seed in range(8):
        with playing("sleepy-town", **CROWD) as player:
            answer_at_random(player.rules, seed)
            player.wait_for(lambda: len(player.rules.awake) > 1)
            player.drag(SCRIBBLE + np.array([300, 300]))
            (stroke,) = player.recording.all(Stroke)
        labels.add(stroke.intended)
        answers.add(stroke.recognized)
    assert len(labels) == 1 and None not in labels and len(answers) >= 3


def test_a_tap_moves_the_aim(playing):
    with playing("sleepy-town", **CROWD) as player:
        rules = player.rules
        player.wait_for(lambda: len(rules.awake) > 1)
        other = next(each for each in rules.awake if each is not rules.aimed)
        player.drag([other.bubble - rules.camera])
        player.drag(SCRIBBLE + np.array([300, 300]))
        assert [each.intended for each in player.recording.all(Stroke)] == [
            None,
            other.request.gesture,
        ]


def draw_with_no_button(player, name, way=1):
    points = perform(shape(name)[::way], player.hand.rng, seconds=1.2).points
    player.do(player.hand.trace([fit(points, pygame.Rect(500, 300, 220, 220))], held=False))
    player.wait(0.8)


@pytest.mark.parametrize("mistake", ["backwards", "the other gesture"])
def test_with_no_button_a_failed_attempt_is_kept_counted_and_asked_for_again(playing, mistake):
    settings = {"continuous": True, "tutorial": False, "samples": 1}
    with playing("follow-the-leader", pack_of("zigzag", "square"), **settings) as player:
        rules = player.rules
        player.wait_for(lambda: rules.request)
        wanted = rules.request.gesture
        (other,) = set(rules.pack) - {wanted}
        player.wait(0.6)
        draw_with_no_button(player, *((wanted, -1) if mistake == "backwards" else (other,)))
        draw_with_no_button(player, wanted)
        attempts = [each for each in player.recording.all(Stroke) if each.intended]
        assert [each.recognized == wanted for each in attempts] == [False, True]
        assert rules.results()["Right first time"] == "at least 0 of 1"
        recording = player.finish()
    assert recording.all(PromptEnd)[0].outcome == "asked again"
    assert [each.gesture for each in recording.all(Prompt)].count(wanted) == 2
    Rerun(recording, plain=True).score(tally := Tally(), Tally())
    assert tally.misses == {wanted: 1}


def test_a_request_that_is_never_spotted_keeps_its_samples(playing):
    with playing("follow-the-leader", continuous=True, tutorial=False) as player:
        player.wait_for(lambda: player.rules.request)
        wanted = player.rules.request.gesture
        player.wait(0.6)
        player.drag(SCRIBBLE + np.array([600, 400]))
        player.wait_for(lambda: not player.rules.request)
        (stroke,) = player.recording.all(Stroke)
        assert (stroke.intended, stroke.recognized, stroke.drawn) == (wanted, None, False)
        assert len(stroke.points) > 0.9 * len(SCRIBBLE)


def test_what_is_recorded_is_the_plain_recognisers_answer(playing):
    with playing("lemarchand", short=False, samples=1, inflation=0.3) as player:
        recording = player.finish(hand=Hand(1, "slow"))
    plain, strokes = Recognizer(recording.pack(), inflation=0.3), recording.all(Stroke)
    answers = [plain.classify(each.example.strokes) for each in strokes]
    assert [each.recognized for each in strokes] == [each and each.name for each in answers]
    assert len(Rerun(recording).events) > len(Rerun(recording, plain=True).events)


def test_strokes_over_guide_dots_are_kept_apart(playing):
    with playing("lemarchand") as player:
        recording = player.finish()
    first, *others = (each for each in recording.all(Stroke) if each.attempt == 1)
    assert first.guided and not any(each.guided for each in others)
    assert player.rules.first_tries == 9
    assert "of 9." in make_report([recording.path]).findings[0]


@pytest.mark.parametrize("pointer", ["mouse", "touch"])
def test_a_recording_notes_the_window_the_frame_rate_and_the_pointer(playing, pointer):
    with playing("standard") as player:
        noted = player.finish(as_finger=pointer == "touch").all(Display)
    assert {(each.window, each.frame_rate, each.pointer) for each in noted} == {
        ((1280, 720), 60, pointer)
    }


def record_mislabelled(folder, rng, person):
    pack = pack_of("circle", "zigzag", "square")
    recorder = Recorder(folder, pack, game="game", participant=person, canvas=(1280, 720))
    for i, name in enumerate(pack.names * 4, 1):
        drawn = pack.names[i % 3] if i <= 3 else name
        times, points = perform(shape(drawn), rng, sloppiness=2)
        recorder.write(
            Stroke(i, i, "mouse", times.tolist(), points.tolist(), True, name, i, 1, None, 0.0)
        )
    recorder.close(20)
    return recorder.path


def test_improving_learns_no_stroke_that_looks_like_another_gesture(tmp_path, rng):
    for person in "ABCDE":
        record_mislabelled(tmp_path, rng, person)
    pack = improve([tmp_path], 5).pack
    judge = Recognizer(pack_of("circle", "zigzag", "square"), reject=False)
    learned = [(name, each) for name in pack for each in pack.examples(name)[1:]]
    assert len(learned) >= 3
    assert all(judge.classify(each.strokes).name == name for name, each in learned)
    assert all(Recognizer(pack).classify(SHAPES[name]).name == name for name in pack)


def test_an_old_recording_whose_labels_leaned_has_no_accuracy_until_it_is_reviewed(playing):
    with playing("sleepy-town") as player:
        path = player.finish().path
    path.write_bytes(path.read_bytes().replace(b'"version":2', b'"version":1', 1))
    assert "tdg review" in tdg("eval", path, status=1)
    assert not any("were recognised" in line for line in make_report([path]).findings)
    recording = Recording.load(path)
    for stroke in recording.all(Stroke):
        Review(recording).set(stroke, Label("confirmed"))
    assert "tdg review" not in tdg("eval", path)
