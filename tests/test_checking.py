import json

import numpy as np
import pytest
from shapes import SHAPES, names, pack_of, play, shape, stream
from test_cli import tdg

from tdg_runtime import GesturePack, PackError, Recognizer, Runtime
from tdg_runtime.checking import check
from tdg_runtime.synthetic import perform


def found(pack, kind):
    return [each for each in check(pack).findings if each.kind == kind]


def test_a_sound_pack_has_no_findings(town):
    checkup = check(town)
    assert [each for each in checkup.findings if each.kind != "cost"] == []
    assert min(checkup.frame_ms, checkup.stroke_ms) > 0


def test_near_twins_are_confusable():
    pack = pack_of("zigzag", "circle", "L")
    pack.add("oval", SHAPES["circle"] * (1, 0.9))
    assert [each.gestures for each in found(pack, "confusable")] == [("oval", "circle")]


def test_a_gesture_that_begins_or_lies_inside_another():
    problems = [
        each.problem for each in found(pack_of("L", "square", "circle", "spiral"), "inside")
    ]
    assert "“L” begins “square”." in problems
    assert any(problem.startswith("“circle”") and "“spiral”" in problem for problem in problems)


def test_a_swipe_is_set_off_by_ordinary_movement_and_a_star_is_not():
    pack = pack_of("right")
    pack.add("star", shape("star"))
    assert [each.gestures for each in found(pack, "set off")] == [("right",)]


def test_a_misfiled_example_is_odd(rng):
    pack = GesturePack()
    for name in ("star", "star", "house", "star"):
        pack.add("star", perform(shape(name), rng).points)
    assert [each.example for each in found(pack, "odd example")] == [2]


def test_a_runtime_learns_to_ignore_ordinary_movement_and_still_finds_the_gesture(tmp_path):
    pack, times = pack_of("zigzag"), np.arange(91) / 60
    habits = (
        perform(shape("zigzag"), np.random.default_rng(seed), sloppiness=3).points
        for seed in range(99)
    )
    runtime = Runtime(pack)
    habit = next(
        each
        for each in habits
        if any(g.confidence < 0.7 for g in play(runtime, times, each)) or runtime.end()
    )
    pack.add_ordinary(habit, times=times)
    pack.save(tmp_path / "pack.yaml")
    pack = GesturePack.load(tmp_path / "pack.yaml")
    assert names(play(Runtime(pack), times, habit)) == []
    assert names(play(Runtime(pack), *stream("zigzag"))) == ["zigzag"]


def test_each_step_of_strictness_is_more_forgiving(rng):
    pack, attempt, sureness = (
        GesturePack.builtin("town"),
        perform(shape("star"), rng, sloppiness=2).points,
        [],
    )
    for pack.strictness in ("very strict", "strict", "normal", "forgiving", "very forgiving"):
        sureness.append(Recognizer(pack, reject=False).classify(attempt).confidence)
    assert all(np.diff(sureness) > 0)
    with pytest.raises(PackError, match="Did you mean 'strict'"):
        pack.strictness = "stict"


def test_rank_starts_with_what_classify_gives(town, rng):
    recognizer, attempt = Recognizer(town), perform(shape("house"), rng).points
    ranked = recognizer.rank(attempt)
    assert (ranked[0], len(ranked), recognizer.rank([(1, 1)])) == (
        recognizer.classify(attempt),
        10,
        [],
    )
    assert [each.score for each in ranked] == sorted(each.score for each in ranked)


def test_the_command(tmp_path):
    pack_of("L", "square").save(tmp_path / "pack.yaml")
    assert "“L” begins “square”" in tdg("check", tmp_path / "pack.yaml", "--strict", status=1)
    assert all(
        each["advice"]
        for each in json.loads(tdg("check", tmp_path / "pack.yaml", "--json"))["findings"]
    )
