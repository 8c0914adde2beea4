"""Options, several strokes, progress, adaptation, filters, synthesis and pruning."""

import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
from shapes import CROSSES, SHAPES, crosses, names, pack_of, play, scribble, shape, stream

from tdg_runtime import GesturePack, InputError, PackError, Recognizer, Runtime, Steadier
from tdg_runtime.packs.settings import Filter
from tdg_runtime.pruning import prune
from tdg_runtime.synthetic import perform, synthesise


def turned(points, degrees):
    spun = np.asarray(points, float) @ (1, 1j) * np.exp(1j * np.radians(degrees))
    return np.c_[spun.real, spun.imag]


@pytest.mark.parametrize(
    ("option", "name", "drawn"),
    [
        ("any_rotation", "zigzag", turned(SHAPES["zigzag"], 100)),
        ("any_direction", "L", SHAPES["L"][::-1]),
        ("any_start", "circle", np.roll(SHAPES["circle"][:-1], 22, axis=0)),
        ("either_hand", "zigzag", shape("zigzag") * (-1, 1)),
    ],
)
def test_an_option_allows_what_is_otherwise_refused(option, name, drawn, rng, tmp_path):
    pack, (times, points) = pack_of(name, "spiral"), perform(drawn, rng)
    assert Recognizer(pack).classify(points) is None
    pack.set_options(name, **{option: True})
    pack.save(tmp_path / "pack.yaml")
    pack = GesturePack.load(tmp_path / "pack.yaml")
    assert Recognizer(pack).classify(points).name == name
    assert names(play(Runtime(pack, None), times, points)) == [name]


def test_size_can_tell_gestures_apart(rng):
    pack = GesturePack()
    for name, scale in (("small", 0.4), ("large", 1.5)):
        pack.add(name, shape("circle") * scale)
        pack.set_options(name, size_matters=True)
    matches = [
        Recognizer(pack).classify(perform(shape("circle") * scale, rng).points)
        for scale in (0.45, 1.3, 6)
    ]
    assert [match and match.name for match in matches] == ["small", "large", None]


def test_a_bad_option_is_named():
    with pytest.raises(PackError, match="Did you mean 'any_start'"):
        pack_of("L").set_options("L", anystart=True)
    with pytest.raises(PackError, match="hold a pose"):
        pack_of("L").set_options("L", held=True)


@pytest.mark.parametrize("name", CROSSES)
def test_strokes_may_come_in_any_order_and_direction(name, rng):
    recognizer = Recognizer(crosses())
    for _ in range(10):
        strokes = [
            perform(CROSSES[name][i][:: rng.choice([1, -1])], rng).points
            for i in rng.permutation(len(CROSSES[name]))
        ]
        assert recognizer.classify(strokes).name == name
    assert sum(bool(recognizer.classify([scribble(rng), scribble(rng)])) for _ in range(20)) <= 2


def test_single_strokes_keep_their_direction_beside_multistrokes():
    pack = crosses()
    pack.merge(pack_of("left", "right"))
    assert [Recognizer(pack).classify(SHAPES[name]).name for name in ("left", "right")] == [
        "left",
        "right",
    ]


@pytest.mark.parametrize("share", [0.4, 0.6, 0.8])
def test_progress_says_what_how_far_and_where_next(town, share):
    times, points = stream("star", pause=0, steady=True)
    count, runtime = round(len(times) * share), Runtime(town, None)
    for t, point in zip(times[:count], points[:count], strict=True):
        runtime.push(point, t)
        runtime.update(t)
    for best in (runtime.progress()[0], Recognizer(town).progress(points[:count])[0]):
        assert (best.name, best.share) == ("star", pytest.approx(share, abs=0.1))
        assert np.linalg.norm(best.rest[-1] - points[-1]) < 0.3 * np.ptp(points)
    assert runtime.progress(among=["spiral"]) == runtime.progress("nobody") == []
    runtime.enable(["house"])
    assert "star" not in names(runtime.progress())


def test_an_event_has_size_angle_speed_and_neatness(rng):
    pack = pack_of("zigzag")
    pack.set_options("zigzag", any_rotation=True)
    (neat,) = play(
        Runtime(pack, None), *perform(turned(shape("zigzag"), 45) * 2, rng, seconds=2, sloppiness=0)
    )
    (sloppy,) = play(Runtime(pack, None), *perform(shape("zigzag"), rng, sloppiness=3))
    assert (neat.angle, neat.size, neat.speed) == pytest.approx((45, 800, 683), rel=0.15)
    assert neat.neatness > 0.8 > sloppy.neatness


def test_confirmed_attempts_teach_a_style_in_bounded_memory(rng):
    runtime, style = Runtime(pack_of("circle", "zigzag")), shape("circle")[::-1]
    assert play(runtime, *perform(style, rng)) == []
    for frame in range(300):  # so often that learning never catches up
        runtime.confirm("circle", perform(style, rng).points)
        runtime.update(10 + frame / 60)
    runtime.confirm("circle", [(0, 0)])
    while runtime.swapping:
        runtime.update(15)
    assert len(runtime.pack.examples("circle")) == 4
    times, points = perform(style, rng)
    assert names(play(runtime, times + 20, points)) == ["circle"]
    with pytest.raises(PackError, match="no gesture 'oval'"):
        runtime.confirm("oval", style)


@pytest.mark.parametrize("kind", get_args(Filter))
def test_each_filter_steadies_a_noisy_cursor_for_either_objective(kind, rng):
    truth = np.c_[np.cos(np.arange(1500) / 40), np.sin(np.arange(1500) / 40)] * 100
    noisy, outputs = truth + rng.normal(0, 4, truth.shape), {}
    for objective in ("tracking", "smoothness"):
        steadier = Steadier(2, kind, objective)
        outputs[objective] = np.array([steadier.update(point) for point in noisy])[500:]

    def length(points):
        return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()

    assert (outputs["tracking"] - truth[500:]).std() < 3.6
    assert length(outputs["smoothness"]) < 1.45 * length(truth[500:]) < 0.55 * length(noisy[500:])
    assert steadier.update((np.nan, 0)) == tuple(outputs["smoothness"][-1])
    with pytest.raises(InputError, match="2 numbers"):
        steadier.update((1, 2, 3))


@pytest.mark.parametrize(
    "options", [{}, {"count": "scores"}, {"count": 40, "removals": 0}, {"method": "warp"}], ids=str
)
def test_variants_differ_but_keep_their_gesture_and_their_strokes(options, rng):
    pack = crosses()
    pack.merge(pack_of("zigzag", "spiral"))
    recognizer, right = Recognizer(pack, reject=False), []
    for name in pack.names * 40:
        strokes = pack.examples(name)[0].strokes
        variant = synthesise(strokes, rng, **options)
        match = recognizer.classify(variant)
        assert len(variant) == len(strokes) and match.score > 0
        right.append(match.name == name)
    assert np.mean(right) > 0.85


@pytest.fixture(scope="module")
def collected():
    """Half of the examples are scribbles, which no search should keep."""
    pack, rng = pack_of("circle", "square", "zigzag"), np.random.default_rng(0)
    for name in pack.names * 20:
        pack.add(name, perform(shape(name), rng, sloppiness=2).points)
        pack.add(name, scribble(rng))
    pack.set_options("zigzag", any_direction=True)
    return pack


@pytest.mark.parametrize("method", ["hill-climb", "genetic"])
def test_pruning_keeps_good_examples_and_the_options(collected, method):
    pruned = prune(collected, 2, method)
    assert [len(pruned.pack.examples(name)) for name in collected] == [2, 2, 2]
    assert [Recognizer(pruned.pack).classify(shape(name)).name for name in collected] == list(
        collected
    )
    assert pruned.pack.options("zigzag").any_direction
    assert pruned.before.trials == pruned.after.trials == 24


def test_the_prune_command_writes_a_new_file_and_overwrites_none(collected, tmp_path):
    collected.save(tmp_path / "all.yaml")
    command = [sys.executable, "-m", "tdg_runtime", "prune", "all.yaml", "--keep", "1"]
    first, second = (
        subprocess.run(command, cwd=tmp_path, capture_output=True, text=True) for _ in range(2)
    )
    assert "Kept 3 of 123 examples" in first.stdout and "On 24 strokes" in first.stdout
    assert "exists already" in second.stderr
    assert len(GesturePack.load(tmp_path / "all.pruned.yaml")) == 3


def test_dots_count_as_strokes():
    pack = crosses()
    for name, strokes in {
        "i": [[(0, 0)], [(0, 30), (0, 100)]],
        "colon": [[(0, 0)], [(0, 30)]],
        "pair": [[(0, 0)], [(30, 0)]],
    }.items():
        pack.add(name, strokes)
    drawn = [[(51, 90), (50, 40)], [(49, 15)]], [[(7, 60)], [(5, 5)]], [[(60, 7)], [(5, 5)]]
    assert [Recognizer(pack).classify(each).name for each in drawn] == ["i", "colon", "pair"]
