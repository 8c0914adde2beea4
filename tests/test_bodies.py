"""Spotting by steps: bodies, hands and controllers in streams."""

import bodies
import numpy as np
import pytest
from bodies import MOVES, controller, hand, skeleton, with_rests
from shapes import names, play

from tdg_runtime import Example, GesturePack, InputError, Runtime
from tdg_runtime.evaluation.dataset import find_people, read_person
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.packs.devices import places

HAND = (0.25, 1.1, 0.3)
EITHER_DEVICE = pytest.mark.parametrize(
    ("device", "make"), [("skeleton", skeleton), ("controller", controller)]
)


def spot(pack, takes, rng, **settings):
    return names(play(Runtime(pack, None, **settings), *with_rests(takes, rng)))


def scaled(take, size):
    return take[0] + (take - take[0]) * size


@EITHER_DEVICE
@pytest.mark.parametrize("stride", [1, 4], ids=["at ease", "in ten frames"])
def test_moves_with_no_rest_between_them_are_each_found(device, make, stride, rng):
    combination = ["punch", "punch", "sweep", "punch", "wave", "sweep"]
    take = np.concatenate([make(move, rng)[::stride] for move in combination])
    assert spot(bodies.pack_of(device, make, rng), [take], rng) == combination


@pytest.mark.parametrize(("size", "found"), [(0.6, list(MOVES)), (1.4, list(MOVES)), (0.15, [])])
def test_a_move_may_be_lazier_or_larger_but_no_twitch(size, found, rng):
    takes = [scaled(skeleton(move, rng), size) for move in MOVES]
    assert spot(bodies.pack_of("skeleton", skeleton, rng), takes, rng) == found


def test_where_size_matters_a_lazy_move_is_none(rng):
    pack = bodies.pack_of("skeleton", skeleton, rng)
    pack.set_options("punch", size_matters=True)
    takes = [scaled(skeleton("punch", rng), size) for size in (0.55, 0.9)]
    assert spot(pack, takes, rng).count("punch") == 1


@pytest.mark.parametrize("unit", [0.01, 1000])
def test_the_unit_need_not_be_that_of_the_examples(unit, rng):
    def places_only(move, rng):
        return controller(move, rng)[:, :3]

    for device, make in (("skeleton", skeleton), ("controller", places_only)):
        times, points = with_rests([make(move, rng) for move in MOVES], rng)
        found = play(Runtime(bodies.pack_of(device, make, rng), None), times, points * unit)
        assert names(found) == list(MOVES)


@pytest.mark.parametrize("drawn", ["raise", "punch"])
def test_a_move_that_begins_another_gives_one_event(drawn, rng):
    takes = {"punch": skeleton("punch", rng), "raise": skeleton("punch", rng)[:20]}
    pack = GesturePack("skeleton")
    for name, take in takes.items():
        pack.add(name, take)
    assert spot(pack, [takes[drawn]], rng) == [drawn]


def test_a_small_finger_movement_is_found_beside_large_swipes(rng):
    rising = np.sin(np.linspace(0, np.pi, 24))[:, None] ** 2

    def made(name):
        if name == "tap":
            return hand(0.1 + rising * [0, 0.4, 0, 0, 0], rng)
        way = np.tile({"swipe": (0.4, 0, 0), "lift": (0, 0.4, 0)}[name], 16)
        return hand(np.full((24, 5), 0.1), rng) + rising * way

    pack, played = GesturePack("hand"), ["tap", "swipe", "tap", "lift"]
    for name in ("tap", "swipe", "lift"):
        pack.add(name, made(name))
    found = play(Runtime(pack, None), *with_rests([made(name) for name in played], rng, 0.0003))
    assert names(found) == played


@pytest.mark.parametrize(
    ("option", "change"),
    [
        ("either_hand", lambda rng: skeleton("sweep", rng, left=True)),
        ("any_direction", lambda rng: skeleton("sweep", rng)[::-1]),
    ],
)
def test_a_gestures_options_hold_in_streams(option, change, rng):
    pack = GesturePack("skeleton")
    pack.add("sweep", skeleton("sweep", rng))
    (exact,) = play(Runtime(pack, None), *with_rests([skeleton("sweep", rng)], rng))
    strict = {"threshold": exact.score + 0.15}
    assert spot(pack, [change(rng)], rng, **strict) == []
    pack.set_options("sweep", **{option: True})
    assert spot(pack, [change(rng)], rng, **strict) == ["sweep"]


def test_a_move_that_is_switched_off_is_not_found(rng):
    runtime = Runtime(bodies.pack_of("skeleton", skeleton, rng), None)
    runtime.enable(["wave"])
    assert names(play(runtime, *with_rests([skeleton(move, rng) for move in MOVES], rng))) == [
        "wave"
    ]


@EITHER_DEVICE
def test_a_budget_changes_no_event(device, make, rng):
    pack = bodies.pack_of(device, make, rng)
    samples = with_rests([np.concatenate([make(move, rng) for move in MOVES])] * 2, rng, 0.004)
    free, tight = (
        [
            (each.name, each.start, each.end, each.score)
            for each in play(runtime, *samples, per_frame)
        ]
        for runtime, per_frame in ((Runtime(pack, None), 1), (Runtime(pack, 1e-6), 7))
    )
    assert len(free) == 6
    assert tight == free


def test_an_event_spans_its_move_and_progress_leads_up_to_it(rng):
    runtime, shares = Runtime(bodies.pack_of("skeleton", skeleton, rng), None), []
    times, points = with_rests([skeleton("sweep", rng)], rng)
    for t, point in zip(times[:60], points, strict=False):
        runtime.push(point, t)
        runtime.update(t)
        shares += [each.share for each in runtime.progress() if each.name == "sweep" and t > 1.5]
    assert len(shares) > 5
    assert 0.3 < shares[0] < shares[-1]
    (sweep,) = play(runtime, times[60:], points[60:])
    assert (sweep.start, sweep.end) == pytest.approx((1, 2.3), abs=0.25)


def test_joints_may_have_only_x_and_y(rng):
    def filmed(move, rng, **player):
        return skeleton(move, rng, **player).reshape(40, -1, 3)[..., :2].reshape(40, -1)

    pack = bodies.pack_of("skeleton", filmed, rng)
    nearer = [filmed(move, rng, scale=1.5, place=(2, 1, 0)) for move in MOVES]
    assert spot(pack, nearer, rng) == list(MOVES)
    assert spot(pack, [filmed("sweep", rng, left=True)], rng, mirrored=True) == ["sweep"]
    assert places("skeleton", nearer[0]).shape == (40, 12, 3)


@pytest.mark.parametrize("spotter", ["machete", "steps", "both"])
def test_any_spotter_may_be_chosen(spotter, rng):
    takes = [skeleton(move, rng) for move in MOVES]
    assert spot(bodies.pack_of("skeleton", skeleton, rng), takes, rng, spotter=spotter) == list(
        MOVES
    )


@pytest.mark.parametrize("timed", [True, False], ids=["timed", "untimed"])
def test_real_punches_and_kicks_are_found_from_one_example(data, timed):
    tally = Tally()
    for folder in find_people(data / "boxing")[1::2]:
        person = read_person(folder, "skeleton")
        examples = ((name, *person.examples.examples(name)) for name in person.examples)
        pack = person.examples.with_examples(
            (name, each if timed else Example(each.strokes)) for name, each in examples
        )
        for samples, truth in person.streams:
            tally.add(replay(Runtime(pack, None, sources=1), samples), truth)
    assert tally.figures().f1 >= 0.85


def test_real_finger_movements_and_poses_are_found(data):
    person, tally = read_person(find_people(data / "hand")[0], "hand"), Tally()
    pack = person.examples.with_examples(
        (name, each) for name in person.examples for each in person.examples.examples(name)[::4]
    )
    for samples, truth in person.streams[1::2]:
        tally.add(replay(Runtime(pack, None, sources=1), samples), truth)
    assert tally.figures().f1 >= 0.9
    assert tally.figures("pinch").f1 >= 0.7


@pytest.mark.parametrize(("speed", "turning"), [(1.5, 0), (0, 70), (1.5, 40)])
def test_a_spell_is_cast_on_the_move_given_the_bodys_place(speed, turning, rng):
    pack = GesturePack("controller")
    for name, move in bodies.MOVES.items():
        pack.add(name, move + HAND)
    times, hand = bodies.with_rests([move + HAND for move in bodies.MOVES.values()], rng)
    places, headings = np.outer(times, (0.6 * speed, 0, 0.8 * speed)), 20 + turning * times

    def spells(told):
        runtime, found = Runtime(pack, None), []
        for t, point, place, heading in zip(times, hand, places, headings, strict=True):
            if told:
                runtime.move_body(place, heading)
            runtime.push(point @ bodies.about_y(heading) + place, t)
            found += runtime.update(t)
        return names(found)

    assert spells(told=True) == list(bodies.MOVES) != spells(told=False)


def test_an_unusable_body_is_refused(rng):
    runtime = Runtime(bodies.pack_of("controller", bodies.controller, rng))
    for place in ((1, 2), (1, 2, np.nan), "abc"):
        with pytest.raises(InputError, match="a place of 3 numbers"):
            runtime.move_body(place)
