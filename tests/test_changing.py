"""Changing what a running recogniser looks for."""

import pytest
from shapes import SHAPES, names, pack_of, play, shape, stream

from tdg_runtime import GesturePack, InputError, PackError, Recognizer, Runtime
from tdg_runtime.synthetic import perform


def test_only_enabled_gestures_are_found_and_hold_others_back():
    runtime, (times, points) = Runtime(pack_of("L", "square", "circle")), stream("square", "circle")
    runtime.enable(["L"])
    assert names(play(runtime, times, points)) == ["L"]
    runtime.enable()
    assert names(play(runtime, times + 20, points)) == ["square", "circle"]
    with pytest.raises(InputError, match="Did you mean 'circle'"):
        runtime.enable(["circel"])


def test_whole_blocks_of_templates_switch_off_and_on(rng):
    pack = GesturePack()
    for name in ("circle", "zigzag") * 32:
        pack.add(name, perform(SHAPES[name], rng).points)
    runtime, (times, points) = Runtime(pack), stream("circle", "zigzag")
    for lap, name in enumerate(("zigzag", "circle", "zigzag")):
        runtime.enable([name])
        assert names(play(runtime, times + 20 * lap, points)) == [name]


def test_a_weight_tips_a_close_call_and_leaves_the_score_alone():
    pack = GesturePack()
    pack.add("low", [(0, 0), (100, -10)])
    pack.add("high", [(0, 0), (100, 12)])
    recognizer, level = Recognizer(pack), [(0, 0), (100, 0)]
    assert recognizer.classify(level).name == "low"
    recognizer.enable(["high"])
    plain = recognizer.classify(level)
    recognizer.enable({"low": 1, "high": 3})
    favoured = recognizer.classify(level)
    assert (favoured.name, favoured.score) == ("high", pytest.approx(plain.score))
    assert favoured.confidence > plain.confidence


@pytest.mark.parametrize("frame", range(0, 260, 13))
def test_no_gesture_is_lost_or_repeated_whenever_a_pack_is_swapped(frame):
    runtime, (times, points), found = (
        Runtime(pack_of("circle", "zigzag"), None),
        stream("circle", "zigzag", "square"),
        [],
    )
    for t, point in zip(times[:frame], points[:frame], strict=True):
        runtime.push(point, t)
        found += runtime.update(t)
    runtime.swap(pack_of("square", "zigzag", "circle"))
    assert names(found + play(runtime, times[frame:], points[frame:])) == [
        "circle",
        "zigzag",
        "square",
    ]


def test_a_swap_is_spread_over_frames_while_the_old_pack_serves(town):
    runtime, frames = Runtime(pack_of("circle"), budget_ms=0.01), 0
    runtime.swap(town)
    assert names(play(runtime, *stream("circle", pause=0))) == ["circle"]
    while runtime.swapping:
        frames += not runtime.update(10)
    assert (frames > 100, runtime.pack.names) == (True, town.names)
    wand = GesturePack("controller")
    wand.add("star", shape("star"))
    with pytest.raises(PackError, match="new Runtime"):
        runtime.swap(wand)
