import numpy as np
import pygame
import pytest
from pygame.event import Event
from shapes import CROSSES, SWIPES, crosses, pack_of, stream

from tdg_runtime import GesturePack, InputError, PackError
from tdg_runtime.pygame import GESTURE, NO_GESTURE, GestureInput, RecordScreen, draw_stroke

SIZE = (800, 800)
EITHER_MODE = pytest.mark.parametrize("continuous", [False, True], ids=["strokes", "continuous"])


class Game:
    """The loop from the README, on a scripted clock."""

    def __init__(self, pack=None, **options):
        self.now, self.events = 0.0, []
        self.gestures = GestureInput(
            pack or pack_of("square", "circle", "zigzag"), clock=lambda: self.now, **options
        )

    def play(self, events, per_frame=1, rest=40, frame=1 / 60):
        for first in range(0, len(events) + rest * per_frame, per_frame):
            for event in events[first : first + per_frame]:
                pygame.event.post(event)
            self.now += frame
            for event in pygame.event.get():
                self.gestures.process(event)
                if event.type in (GESTURE, NO_GESTURE):
                    self.events.append(event)
            self.gestures.update()
        return [event.name for event in self.events if event.type == GESTURE]


@pytest.fixture(autouse=True)
def screen():
    pygame.display.init()
    yield pygame.display.set_mode(SIZE)
    pygame.display.quit()


def pixels(name, **options):
    return [
        tuple(point) for point in stream(name, pause=0, **options)[1].round().astype(int).tolist()
    ]


def mouse(points, touch=False, button=1):
    held = tuple(int(i == button) for i in (1, 2, 3))
    return [
        Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button, touch=touch),
        *(Event(pygame.MOUSEMOTION, pos=point, buttons=held, touch=touch) for point in points),
        Event(pygame.MOUSEBUTTONUP, pos=points[-1], button=button, touch=touch),
    ]


def finger(points, finger_id=0, touch_id=1):
    kinds = [pygame.FINGERDOWN, *[pygame.FINGERMOTION] * len(points), pygame.FINGERUP]
    places = np.divide([points[0], *points, points[-1]], SIZE)
    return [
        Event(kind, x=x, y=y, finger_id=finger_id, touch_id=touch_id)
        for kind, (x, y) in zip(kinds, places, strict=True)
    ]


def together(a, b):
    return [events[i] for i in range(max(len(a), len(b))) for events in (a, b) if i < len(events)]


@EITHER_MODE
@pytest.mark.parametrize("device", [mouse, finger])
def test_a_gesture_arrives_as_an_event_in_pixels(device, continuous):
    game = Game(continuous=continuous)
    assert game.play(device(pixels("square"))) == ["square"]
    assert game.events[0].center == pytest.approx((500, 400), abs=25)
    assert game.gestures.stats.backlog == 0


@EITHER_MODE
@pytest.mark.parametrize(
    ("rate", "per_frame", "frame"), [(1000, 17, 1 / 60), (1000, 50, 1 / 20), (60, 1, 1e-5)]
)
def test_a_frame_may_bring_one_event_or_fifty(rate, per_frame, frame, continuous):
    game = Game(continuous=continuous)
    game.play(mouse(pixels("circle", rate=rate)), per_frame, frame=frame)
    assert game.play([]) == ["circle"]


@EITHER_MODE
def test_a_pointer_that_arrives_twice_draws_once(continuous):
    points = pixels("zigzag")
    assert Game(continuous=continuous).play(
        together(finger(points), mouse(points, touch=True)), 2
    ) == ["zigzag"]
    assert Game(continuous=continuous).play(
        together(finger(points, touch_id=-1), mouse(points)), 2
    ) == ["zigzag"]


@EITHER_MODE
def test_two_fingers_draw_two_gestures(continuous):
    game = Game(continuous=continuous)
    found = game.play(together(finger(pixels("circle"), 1), finger(pixels("square"), 2)), 2)
    assert sorted(found) == ["circle", "square"]
    assert game.events[0].source != game.events[1].source


@pytest.mark.parametrize("device", [mouse, finger])
def test_a_release_with_no_press_is_nothing(device):
    game = Game()
    game.play(device(pixels("square"))[1:])
    assert game.events == []


@pytest.mark.parametrize(
    "then",
    [
        [],
        [Event(pygame.WINDOWFOCUSLOST)],
        [Event(pygame.MOUSEMOTION, pos=(5, 5), buttons=(0, 0, 0))],
    ],
    ids=["another press", "lost focus", "motion without the button"],
)
def test_a_press_with_no_release_leaves_no_stuck_stroke(then):
    game = Game()
    game.play(mouse(pixels("square"))[:-1] + then)
    assert game.gestures.stats.sources == (0 if then else 1)
    assert game.play(mouse(pixels("circle"))) == ["circle"]


def test_a_finger_that_never_lifts_is_forgotten():
    game = Game()
    assert game.play(finger(pixels("square"))[:-1], rest=700) == []
    assert game.gestures.stats.sources == 0


@pytest.mark.parametrize("gap", [pygame.WINDOWLEAVE, pygame.WINDOWFOCUSLOST])
def test_no_continuous_gesture_spans_leaving_the_window(gap):
    events = mouse(pixels("square"))
    assert Game(continuous=True).play([*events[:50], Event(gap), *events[50:]]) == []


def test_a_click_that_wobbles_is_no_swipe():
    game = Game(pack_of(*SWIPES))
    assert game.play(mouse([(100, 100), (102, 100), (104, 100)])) == []
    assert [event.type for event in game.events] == [NO_GESTURE]


def test_only_the_chosen_button_draws():
    events = mouse(pixels("square")) + mouse(pixels("circle"), button=3)
    assert Game(button=3).play(events) == ["circle"]


def test_a_pack_with_y_up_is_converted(tmp_path):
    pack_of(*SWIPES).with_y_axis("up").save(tmp_path / "pack.yaml")
    assert Game(tmp_path / "pack.yaml").play(mouse([(100, 300), (100, 100)])) == ["up"]


def test_a_very_long_stroke_keeps_its_shape():
    game = Game()
    assert game.play(mouse(pixels("square", rate=12_000)), per_frame=100) == ["square"]
    assert len(game.events[0].points) <= 8192


@EITHER_MODE
def test_the_trail_follows_the_pointer_and_fades(screen, continuous):
    game, points = Game(continuous=continuous), pixels("square")
    game.play(mouse(points)[:-1], rest=0)
    game.gestures.draw(screen, "red")
    assert screen.get_at(points[-5]) == pygame.Color("red")
    game.play(mouse(points)[-1:], rest=120)
    screen.fill("black")
    game.gestures.draw(screen)
    assert not pygame.surfarray.array3d(screen).any()


def test_a_stroke_is_as_wide_as_asked_and_inside_its_rectangle(screen):
    area = draw_stroke(screen, [(100, 100), (200, 100)], "white", 10)
    assert pygame.surfarray.array_red(screen)[150].sum() / 255 == pytest.approx(10, abs=1)
    screen.fill("black", area)
    assert not pygame.surfarray.array3d(screen).any()


def test_misuse_names_its_cause():
    pack = GesturePack("generic")
    pack.add("push", [(0, 0, 0), (0, 0, 1)])
    with pytest.raises(PackError, match="2 coordinates"):
        GestureInput(pack)
    gestures = GestureInput(pack_of("L"))
    pygame.display.quit()
    with pytest.raises(InputError, match=r"pygame\.init"):
        gestures.update()


@EITHER_MODE
def test_one_key_shows_and_hides_the_debug_overlay(screen, continuous):
    game, lit = Game(continuous=continuous), []
    game.play(mouse(pixels("circle")), rest=200)
    for _ in range(2):
        game.play([Event(pygame.KEYDOWN, key=pygame.K_F3)], rest=0)
        screen.fill("black")
        game.gestures.draw(screen)
        lit.append(bool(pygame.surfarray.array2d(screen).any()))
    assert lit == [True, False]


def test_the_record_screen_refuses_a_taken_shape_and_starts_again_on_a_new_one():
    game = Game()
    recording = RecordScreen(game.gestures, "fire")
    for name in ("circle", "house", "star", "star"):
        for event in mouse(pixels(name)):
            recording.process(event)
    while not recording.done:
        recording.update()
        game.gestures.update()
    assert (recording.recorded, len(recording.pack.examples("fire"))) == (True, 2)
    assert game.play(mouse(pixels("star")) + mouse(pixels("house")) + mouse(pixels("circle"))) == [
        "fire",
        "circle",
    ]


def drawn(name, offset):
    return [np.linspace(*np.add(stroke, offset), 12).round().tolist() for stroke in CROSSES[name]]


def test_several_strokes_are_one_gesture_and_a_lone_one_does_not_wait():
    pack = crosses()
    pack.merge(pack_of("zigzag", "down"))
    game = Game(pack)
    for stroke in drawn("H", 50)[::-1]:
        assert game.play(mouse(stroke), rest=20) == []
    assert game.play([]) == ["H"] and len(game.events[0].strokes) == 3
    assert game.play(mouse(pixels("zigzag")), rest=2) == ["H", "zigzag"]
    assert game.play(mouse(pixels("down"))) == ["H", "zigzag", "down"]


def test_two_players_fingers_make_two_drawings():
    game = Game(crosses())
    for i, (a, b) in enumerate(zip(drawn("X", 10), drawn("plus", 590), strict=True)):
        game.play(together(finger(a, 2 * i), finger(b, 2 * i + 1)), rest=10)
    assert sorted(game.play([])) == ["X", "plus"]


def test_a_gamepads_stick_flicks_and_circles():
    def tilted(tilts):
        return [
            Event(pygame.JOYAXISMOTION, instance_id=0, axis=axis, value=value)
            for tilt in [*tilts, *np.linspace(tilts[-1], (0, 0), 4).tolist()]
            for axis, value in enumerate(tilt)
        ]

    game, turn = Game(pack_of("circle", *SWIPES), stick=(0, 1)), np.linspace(0, 2 * np.pi, 40)
    out = np.linspace((0, 0), (1, 0), 6)
    for tilts in (out, -out[:, ::-1], np.r_[out, np.c_[np.cos(turn), np.sin(turn)]]):
        game.play(tilted(tilts.tolist()), per_frame=2)
    assert [(event.name, event.source) for event in game.events] == [
        (name, "stick 0") for name in ("right", "up", "circle")
    ]


def test_progress_and_confirming_a_rejected_stroke():
    game, backwards = Game(), mouse(pixels("zigzag")[::-1])
    events = mouse(pixels("square", steady=True))
    game.play(events[: len(events) * 3 // 4], rest=0)
    assert (game.gestures.progress()[0].name, game.gestures.progress()[0].share) == ("square", 0.75)
    game.gestures.cancel()
    assert game.play(backwards) == []
    game.gestures.confirm("zigzag", game.events[-1])
    while game.gestures.swapping:
        game.play([], rest=1)
    assert game.play(backwards) == ["zigzag"]


def test_a_letter_that_our_font_lacks_comes_from_the_systems():
    from tdg_runtime.pygame.fonts import render_text

    if not {"droidsansfallback", "notosanscjksc", "microsoftyahei", "pingfangsc"} & set(
        pygame.font.get_fonts()
    ):
        pytest.skip("This system has no Chinese font.")
    fire, water = (pygame.image.tobytes(render_text(each, 40, "white"), "RGBA") for each in "火水")
    assert fire != water  # as two empty boxes would be
