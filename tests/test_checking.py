import json

import bodies
import numpy as np
import pytest
from shapes import SHAPES, names, pack_of, play, shape, stream
from test_cli import tdg

from tdg_runtime import Example, GesturePack, PackError, Recognizer, Runtime
from tdg_runtime.checking import check, takeovers
from tdg_runtime.synthetic import perform


def found(pack, kind):
    return [each for each in check(pack).findings if each.kind == kind]


def test_a_sound_pack_has_no_findings(town):
    checkup = check(town)
    assert [each for each in checkup.findings if each.kind != "cost"] == []
    assert min(checkup.frame_ms, checkup.stroke_ms) > 0


def test_a_move_that_is_too_small_to_spot_is_named(rng, monkeypatch):
    pack, turn = bodies.pack_of("skeleton", bodies.skeleton, rng), np.linspace(0, 2 * np.pi, 40)
    assert not found(pack, "not found")
    tiny = np.c_[np.cos(turn) - 1, np.sin(turn), 0 * turn] * 0.01
    monkeypatch.setitem(bodies.MOVES, "twitch", tiny)
    pack.add("twitch", bodies.skeleton("twitch", rng))
    assert [each.gestures for each in found(pack, "not found")] == [("twitch",)]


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


def test_an_arc_is_set_off_by_ordinary_movement_and_a_star_is_not():
    pack = GesturePack()
    pack.add("arc", SHAPES["circle"][:20])
    pack.add("star", shape("star"))
    assert [each.gestures for each in found(pack, "set off")] == [("arc",)]


def test_a_pack_for_a_button_is_not_blamed_for_play_without_one(tmp_path):
    pack, path = pack_of("L", "square"), tmp_path / "pack.yaml"
    pack.save(path)
    assert "--use button" in tdg("check", path, "--strict", status=1)
    assert "Findings: none" in tdg("check", path, "--strict", "--use", "button")
    found(pack, "inside")[0].apply(pack)
    pack.save(path)
    assert GesturePack.load(path).use == "button"
    assert "Findings: none" in tdg("check", path, "--strict")
    assert "Did you mean 'button'" in tdg("check", path, "--use", "buton", status=1)


def test_a_closed_shape_is_offered_any_start():
    pack, late = pack_of("circle", "zigzag"), np.roll(SHAPES["circle"][:-1], 20, axis=0)
    (tip,) = check(pack).tips
    assert (tip.gestures, Recognizer(pack).classify(late)) == (("circle",), None)
    tip.apply(pack)
    assert (check(pack).tips, Recognizer(pack).classify(late).name) == ([], "circle")


@pytest.mark.parametrize(("new", "taken"), [("circle", ["circle"]), ("spiral", []), ("L", [])])
def test_a_new_example_takes_over_only_a_gesture_like_it(new, taken, rng):
    example = Example((perform(SHAPES[new], rng).points,), None)
    findings = takeovers(pack_of("circle", "zigzag"), "new", example)
    assert [each.gestures[1] for each in findings] == taken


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
