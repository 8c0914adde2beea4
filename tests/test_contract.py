"""What every host must do alike. `hosts/` has the drivers."""

from contextlib import ExitStack, closing

import numpy as np
import pytest
from hosts import every_host
from hosts.api import RecognizerStrokes, RuntimeStreams
from hosts.host import FRAME
from shapes import CROSSES, SHAPES, SWIPES, crosses, pack_of, scribble, shape

from tdg_runtime import GesturePack, PackError
from tdg_runtime.synthetic import perform

SPELLS = ("circle", "zigzag", "square")


def pixels(corners, step=12):
    """Whole pixels along a path at a steady speed, from the middle of the screen."""
    corners = np.asarray(corners, float)
    arcs = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    along = np.linspace(0, arcs[-1], round(arcs[-1] / step) + 1)
    points = np.column_stack([np.interp(along, arcs, axis) for axis in corners.T])
    return (points + np.array([400, 300])).round().tolist()


CIRCLE, ZIGZAG, SQUARE, L = (pixels(SHAPES[name]) for name in (*SPELLS, "L"))
CROOKED_ZIGZAG = pixels([(0, 0), (200, 45), (40, 160), (200, 230)])


@pytest.fixture
def start(request):
    """Starts the host under test with a pack."""
    with ExitStack() as running:
        yield lambda pack: running.enter_context(
            closing(request.param(pack, request.getfixturevalue))
        )


def drawn(host, *drawings, source="a"):
    """The events that these drawings of one stroke each bring."""
    for stroke in drawings:
        host.draw(stroke, source=source)
    return host.new_events()


def named(host, *drawings, source="a"):
    return [event.name for event in drawn(host, *drawings, source=source)]


def attempts(host, name):
    """How many examples a gesture has beside the one that these tests' packs give it."""
    return len(host.pack.examples(name)) - 1


@every_host()
def test_the_same_input_gives_the_same_gestures_and_confidences(start, town, rng):
    spells = ["star", "house", "eight", "arrow"]
    strokes = [
        (perform(shape(name), rng, seconds=2, rate=1 / FRAME, sloppiness=2).points + 400).round()
        for name in spells
    ]
    host = start(town)
    plainest = RecognizerStrokes if "strokes" in host.can else RuntimeStreams
    expected, events = drawn(plainest(town, None), *strokes), drawn(host, *strokes)
    assert [event.name for event in events] == spells
    assert min(event.confidence for event in expected) < 0.998  # or all would be alike
    assert [event.confidence for event in events] == pytest.approx(
        [event.confidence for event in expected], abs=1e-4
    )


@every_host()
def test_a_gesture_that_begins_another_gives_one_event(start):
    assert named(start(pack_of("L", "square")), SQUARE, L) == ["square", "L"]


@every_host()
def test_scribbles_are_no_gesture(start, town, rng):
    scribbles = [(scribble(rng) + 500).round() for _ in range(3)]
    assert named(start(town), *scribbles, pixels(shape("star"))) == ["star"]


@every_host()
def test_a_tap_is_no_gesture(start):
    taps = [(30, 30)], [(400, 300)] * 5
    assert named(start(pack_of(*SWIPES)), *taps, pixels(SHAPES["up"])) == ["up"]


@every_host()
def test_a_click_that_slips_is_no_swipe(start):
    host = start(pack_of("right", "circle"))
    assert named(host, [(30, 30), (31, 30)]) == []
    assert named(host, [(400, 300), (401, 300), (402, 300)]) == []
    assert named(host, pixels(SHAPES["right"])) == ["right"]


@every_host("NaN")
def test_points_that_are_not_numbers_are_skipped(start):
    spoiled = np.array(CIRCLE)
    spoiled[[10, 20, 30], [0, 1, 0]] = np.nan, np.inf, -np.inf
    assert named(start(pack_of(*SPELLS)), spoiled, ZIGZAG) == ["circle", "zigzag"]


@every_host()
def test_a_stray_sample_is_left_out(start):
    glinted = [*SQUARE[:30], [990, 20], *SQUARE[31:]]
    assert named(start(pack_of(*SPELLS)), glinted) == ["square"]


@every_host("NaN")
def test_a_stroke_with_no_usable_point_is_no_gesture(start):
    host = start(pack_of("zigzag"))
    assert named(host, [(np.nan, np.nan)] * 3, ZIGZAG) == ["zigzag"]


@every_host("streams")
def test_gestures_with_no_pause_between_them_are_each_found(start):
    assert named(start(pack_of(*SPELLS)), CIRCLE + CIRCLE[1:]) == ["circle", "circle"]


@every_host("strokes")
def test_several_strokes_are_one_drawing_in_any_order(start):
    host = start(crosses())
    host.draw(*map(pixels, CROSSES["X"]))
    host.draw(*(pixels(stroke[::-1]) for stroke in CROSSES["H"][::-1]))
    assert host.names() == ["X", "H"]


@every_host("joining")
def test_only_a_stroke_that_may_be_part_of_a_drawing_waits(start):
    pack = crosses()
    pack.merge(pack_of("zigzag", "down"))
    host = start(pack)
    for stroke in (ZIGZAG, pixels(SHAPES["down"])):
        host.press(stroke[0])
        host.move(stroke[1:])
        host.release()
        host.wait(2 * FRAME)
        assert host.names() == ["zigzag"]
    host.wait(0.4)
    assert host.names() == ["zigzag"]
    host.wait(0.3)
    assert host.names() == ["zigzag", "down"]


SLASH, V = pixels([(200, 0), (0, 200)]), pixels([(0, 0), (100, 200), (200, 0)])
RIGHT, BACKSLASH = pixels(SHAPES["right"]), pixels(CROSSES["X"][0])


def with_an_x():
    pack = pack_of("right", "left")
    for name, strokes in {"v": V, "slash": SLASH, "x": CROSSES["X"]}.items():
        pack.add(name, strokes)
    return pack


@every_host("joining")
@pytest.mark.parametrize(
    ("strokes", "expected"),
    [
        ([SLASH] * 5, ["slash"] * 5),
        ([RIGHT] * 2, ["right"] * 2),
        (
            [np.subtract(each, (380, 0)) for each in (SLASH, BACKSLASH)] + [np.add(V, (320, 0))],
            ["x", "v"],
        ),
        ([SLASH, BACKSLASH, BACKSLASH, SLASH, V], ["x", "x", "v"]),
        ([(scribble(np.random.default_rng(0)) + 500).round(), V, V, V], ["v"] * 3),
        ([[(500, 300)], RIGHT], ["right"]),
    ],
    ids=["slashes", "swipes", "far apart", "two crosses", "scribble", "click"],
)
def test_quick_drawings_are_told_apart_in_a_pack_with_an_x(start, strokes, expected):
    host = start(with_an_x())
    host.draw(*strokes)
    assert host.names() == expected


@every_host("joining", "enable")
def test_no_stroke_waits_for_a_gesture_that_is_disabled(start):
    host = start(with_an_x())
    host.enable(["slash", "v", "right"])
    host.press(SLASH[0])
    host.move(SLASH[1:])
    host.release()
    host.wait(FRAME)
    assert host.names() == ["slash"]


@every_host("taps")
def test_a_tap_a_double_tap_and_a_long_press_give_one_event_each(start):
    host = start(pack_of("right", "circle"))
    host.draw([(400, 300), (401, 300)])
    for _ in range(2):
        host.press((500, 200))
        host.wait(3 * FRAME)
        host.release()
        host.wait(4 * FRAME)
    host.wait(1)
    host.press((300, 100))
    host.wait(0.6)
    assert len(host.taps()) == 3  # before its release
    host.release()
    host.draw(RIGHT)
    assert host.taps() == [("tap", 400, 300), ("double_tap", 500, 200), ("long_press", 300, 100)]
    assert host.names() == ["right"]


@every_host("taps")
def test_two_quick_taps_far_apart_are_no_double_tap(start):
    host = start(pack_of("circle"))
    for place in ((100, 100), (600, 100)):
        host.press(place)
        host.release()
        host.wait(2 * FRAME)
    host.wait(1)
    assert host.taps() == [("tap", 100, 100), ("tap", 600, 100)]


@every_host("motion")
def test_a_captured_mouse_draws_by_its_motion_alone(start):
    host = start(pack_of(*SPELLS))
    for stroke in (ZIGZAG, CIRCLE):
        host.draw_by_motion(np.diff(stroke, axis=0).tolist())
        host.wait(1)
    assert host.names() == ["zigzag", "circle"]


@every_host("sources")
def test_two_sources_at_once_make_a_gesture_each(start):
    host, strokes = start(pack_of(*SPELLS)), {"a": CIRCLE, "b": ZIGZAG}
    for frame in range(max(map(len, strokes.values())) + 1):
        for source, stroke in strokes.items():
            if frame < len(stroke):
                (host.point if frame else host.press)(stroke[frame], source)
            elif frame == len(stroke):
                host.release(source)
        host.wait(FRAME)
    host.wait(1)
    assert sorted((event.source, event.name) for event in host.events()) == [
        ("a", "circle"),
        ("b", "zigzag"),
    ]


@every_host("enable")
def test_only_enabled_gestures_are_found(start):
    host = start(pack_of(*SPELLS))
    host.enable(["zigzag"])
    assert named(host, CIRCLE, ZIGZAG) == ["zigzag"]
    host.enable(None)
    assert named(host, CIRCLE, ZIGZAG) == ["circle", "zigzag"]


@every_host("enable")
def test_a_weight_scales_what_is_accepted(start):
    host = start(pack_of(*SPELLS))
    (plain,) = drawn(host, CROOKED_ZIGZAG)
    host.enable({"zigzag": 2})
    (favoured,) = drawn(host, CROOKED_ZIGZAG)
    # Confidence is 0.5 to the power of the square of score over threshold.
    assert np.log(plain.confidence) / np.log(favoured.confidence) == pytest.approx(4, rel=0.25)
    host.enable({"zigzag": 0.1, "circle": 1})
    assert named(host, CROOKED_ZIGZAG, CIRCLE) == ["circle"]


@every_host("enable", "swap")
def test_what_is_enabled_and_its_weight_survive_a_swap_by_name(start):
    host = start(pack_of("circle", "zigzag", "square", "spiral"))
    host.enable({"circle": 1, "zigzag": 0.1, "spiral": 1})
    host.swap(pack_of("L", "square", "zigzag", "circle"))
    assert named(host, L, SQUARE, CROOKED_ZIGZAG) == []
    assert named(host, ZIGZAG, CIRCLE) == ["zigzag", "circle"]
    host.enable(None)
    assert named(host, L, SQUARE, CROOKED_ZIGZAG) == ["L", "square", "zigzag"]


@every_host("orient")
def test_a_player_stays_oriented_until_turned_back(start):
    host, swipes = start(pack_of(*SWIPES)), [pixels(SHAPES[name]) for name in ("down", "right")]
    host.orient(heading=90)
    assert named(host, *swipes) == ["right", "up"]
    host.orient(mirrored=True)
    assert named(host, *swipes) == ["down", "left"]
    host.orient()
    assert named(host, *swipes) == ["down", "right"]


@every_host("orient", "sources", "swap")
def test_orientation_belongs_to_one_source_and_survives_a_swap(start):
    host, right = start(pack_of("left", "right")), pixels(SHAPES["right"])
    host.orient(180, source="b")
    host.swap(pack_of(*SWIPES))
    assert named(host, right, source="b") + named(host, right) == ["left", "right"]


@every_host("progress")
def test_progress_says_what_is_under_way_and_how_far(start, town):
    host, star = start(town), pixels(shape("star"))
    host.press(star[0])
    host.move(star[1 : len(star) * 6 // 10])
    assert host.progress()[0] == ("star", pytest.approx(0.6, abs=0.1))
    host.move(star[len(star) * 6 // 10 :])
    host.release()
    host.wait(1)
    assert (host.names(), host.progress()) == (["star"], [])


@every_host("confirm")
def test_a_confirmed_attempt_teaches_the_players_style(start):
    host = start(pack_of(*SPELLS))
    (before,) = drawn(host, CROOKED_ZIGZAG)
    host.confirm("zigzag")
    (after,) = drawn(host, CROOKED_ZIGZAG)
    assert after.name == "zigzag"
    assert before.confidence < 0.99 < after.confidence


@every_host("confirm", "strokes")
def test_a_refused_stroke_can_be_confirmed(start):
    host = start(pack_of(*SPELLS))
    assert named(host, CIRCLE[::-1]) == []
    host.confirm("circle")
    assert named(host, CIRCLE[::-1], CIRCLE) == ["circle", "circle"]


@every_host("attempts")
def test_only_three_attempts_at_a_gesture_are_kept(start):
    host = start(pack_of("zigzag"))
    for shift in range(4):
        host.draw(np.add(CROOKED_ZIGZAG, shift))
        host.confirm("zigzag")
    assert attempts(host, "zigzag") == 3


@every_host("swap")
def test_a_swap_changes_what_is_found(start):
    host = start(pack_of("circle", "zigzag"))
    host.swap(pack_of("square", "circle"))
    assert host.pack.names == ("square", "circle")
    assert named(host, ZIGZAG, SQUARE, CIRCLE) == ["square", "circle"]


@every_host("swap")
@pytest.mark.parametrize("done", [20, len(CIRCLE)], ids=["halfway", "at its end"])
def test_a_swap_in_mid_gesture_loses_and_repeats_nothing(start, done):
    host = start(pack_of("circle", "zigzag"))
    host.press(CIRCLE[0])
    host.move(CIRCLE[1:done])
    host.swap(pack_of("square", "zigzag", "circle"))
    host.move(CIRCLE[done:])
    host.release()
    host.wait(1)
    assert host.names() == ["circle"]


@every_host("swap", "joining")
def test_a_swap_between_two_strokes_leaves_them_one_drawing(start):
    host, (first, second) = start(crosses()), map(pixels, CROSSES["X"])
    larger = pack_of("circle")
    larger.merge(crosses())
    host.press(first[0])
    host.move(first[1:])
    host.release()
    host.wait(FRAME)
    host.swap(larger)
    host.draw(second)
    assert host.names() == ["X"]


@pytest.fixture
def taught(start):
    """A host that has learned one attempt at its zigzag."""
    host = start(pack_of("circle", "zigzag"))
    assert named(host, CROOKED_ZIGZAG) == ["zigzag"]
    host.confirm("zigzag")
    assert drawn(host, CROOKED_ZIGZAG)[0].confidence > 0.99
    return host


@every_host("confirm", "swap")
def test_a_swap_keeps_the_attempts_at_a_gesture_that_is_still_there(taught):
    taught.swap(pack_of("square", "zigzag", "circle"))
    assert drawn(taught, CROOKED_ZIGZAG)[0].confidence > 0.99


@every_host("attempts", "swap")
def test_a_swap_to_the_hosts_own_pack_does_not_double_the_attempts(taught):
    taught.swap(taught.pack)
    assert attempts(taught, "zigzag") == 1


@every_host("confirm", "swap")
def test_a_swap_drops_the_attempts_at_a_gesture_that_was_replaced(taught):
    replaced = pack_of("circle")
    replaced.add("zigzag", SHAPES["spiral"])
    taught.swap(replaced)
    assert named(taught, CROOKED_ZIGZAG, pixels(SHAPES["spiral"])) == ["zigzag"]


@pytest.fixture
def generic_pack():
    """It has a pointer's two coordinates, so only its device tells it apart."""
    pack = GesturePack("generic", y_axis="down")
    pack.add("zigzag", SHAPES["zigzag"])
    return pack


@every_host("one device")
def test_a_swap_to_another_devices_pack_is_refused_and_harms_nothing(start, generic_pack):
    host = start(pack_of("circle"))
    with pytest.raises(PackError, match="generic"):
        host.swap(generic_pack)
    assert named(host, ZIGZAG, CIRCLE) == ["circle"]


@every_host("any device")
def test_another_devices_pack_is_reloaded(start, generic_pack):
    host = start(pack_of("circle"))
    host.swap(generic_pack)
    assert (host.pack.device, named(host, ZIGZAG)) == ("generic", ["zigzag"])
