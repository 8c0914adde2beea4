"""The addon in a real Godot. `test_contract.py` runs it too."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from engine_projects import gestures, install, needs_godot, only, said
from peers import bridge_process, free_port
from shapes import SHAPES, pack_of, play, shape, stream

from tdg_runtime import GesturePack, Recognizer, Runtime
from tdg_runtime.addons.contents import ENGINES
from tdg_runtime.osc import forward

pytestmark = needs_godot
STORED = Path(__file__).parent / "stored"
ODD_NAMES = ["8", "no", "it's: #1", '"火" a+b\\', "=1+1", "long " * 35 + "name"]


def wand():
    """Forward is +z."""
    pack, along = GesturePack("controller"), np.linspace(0, 1, 12)[:, None]
    pack.add("thrust", along * (0, 0, 0.6))
    pack.add("pull", along * (0, 0, -0.6))
    pack.add("arch", np.c_[along / 2, np.sin(np.pi * along) / 2, 0 * along])
    return pack


def test_it_is_ready_as_it_enters_the_tree_and_gives_every_signal(godot):
    heard = godot.play("""
        open({"watch": true})
        heard.append(["ready", bridge.connected, bridge.bridge_version])
        bridge.request_gestures()
        await draw(STAR)
        await draw(STAR, 1)
        await draw([Vector2.ZERO, Vector2(100, 0)])
    """)
    assert heard[:3] == [
        ["ready", True, "0.1.0"],
        ["connection_changed", True],
        ["gestures_listed", list(GesturePack.builtin("town"))],
    ]
    assert only("gesture_recognized", heard, 0, 2, 3) == [
        ("star", [350, 342.5], each) for each in ("mouse", "touch 1")
    ]
    assert only("gesture_measured", heard, 1) == pytest.approx([np.hypot(300, 285)] * 2)
    assert (
        max(share for name, share, _ in only("gesture_progressed", heard) if name == "star") > 0.8
    )
    assert only("stroke_rejected", heard) == [("mouse",)]


def test_gestures_work_over_a_color_rect_and_controls_keep_their_input(godot):
    heard = godot.play("""
        open()
        add(ColorRect.new()).size = Vector2(1024, 1024)
        var button = add(Button.new())
        button.position = Vector2(230, 460)
        button.size = Vector2(60, 50)
        button.pressed.connect(hear.bind("clicked"))
        await wait(0.1)
        for finger in [-1, 0]:
            move(Vector2(250, 480), false)
            press(Vector2(250, 480), true, finger)
            await wait(0.6)
            press(Vector2(250, 480), false, finger)
            await wait(0.5)
        button.position.x = 700
        await draw(STAR)
        button.position.x = 240
        button.size.y = 30
        await draw(STAR.slice(0, -1) + [STAR[0] + Vector2(0, 4)])
        var slider = add(HSlider.new())
        slider.size = Vector2(1024, 1024)
        await draw(STAR)
        heard.append(["slid", slider.value > 0])
    """)
    assert [each[:2] for each in heard[1:]] == [["clicked"]] * 2 + [
        ["gesture_recognized", "star"]
    ] * 2 + [["slid", True]]


def test_a_cancelled_touch_casts_nothing(godot):
    heard = godot.play("""
        open()
        press(await trace(STAR, 0), false, 0, true)
        await wait(1)
        await draw(STAR, 0)
    """)
    assert [each[0] for each in heard] == ["connection_changed", "gesture_recognized"]


def test_a_tap_that_slides_between_pixels_is_no_swipe(godot):
    """A stretched window and a touch screen both give positions with fractions."""
    heard = godot.play("""
        open({"pack": "swipes"})
        for finger in [-1, 0]:
            await draw([Vector2(50.1, 50.1), Vector2(53.1, 50.1)], finger)
        await draw([Vector2(50.1, 50.1), Vector2(70.1, 50.1)])
    """)
    assert (len(only("tapped", heard)), gestures(heard)) == (2, ["right"])


def test_a_pause_drops_the_stroke_unless_the_node_always_runs(godot):
    heard = godot.play("""
        open()
        var place = await trace(STAR)
        paused = true
        press(place, false)
        await draw(STAR)
        bridge.request_gestures()
        await wait(0.1)
        paused = false
        heard.append(["drawing", bridge.is_drawing("mouse")])
        move(place, false)
        await draw(STAR)
        bridge.process_mode = Node.PROCESS_MODE_ALWAYS
        paused = true
        await draw(STAR)
    """)
    assert [each[0] for each in heard[1:]] == [
        "gestures_listed",
        "drawing",
        *["gesture_recognized"] * 2,
    ]
    assert only("drawing", heard) == [(False,)]


def test_a_new_scene_and_a_new_run_get_their_own_packs_at_once(godot):
    pack_of("L").save(godot.folder / "spells.json")
    script = """
        open()
        await trace(STAR)
        bridge.free()
        open({"pack": "res://spells.json"})
        bridge.begin_stroke("pen")
        for corner in [[0, 0], [0, 200], [200, 200]]:
            bridge.send_point("pen", PackedFloat32Array(corner))
        bridge.end_stroke("pen")
        await process_frame
        await process_frame
    """
    assert gestures(godot.play(script)) == ["L"]
    changed = pack_of("L")
    changed.rename("L", "corner")
    changed.save(godot.folder / "spells.json")
    assert gestures(godot.play(script)) == ["corner"]


def test_a_listener_may_change_the_scene(godot):
    heard = godot.play("""
        open()
        bridge.gesture_recognized.connect(func(...args): root.remove_child(bridge); bridge.queue_free())
        await draw(STAR)
    """)
    assert (gestures(heard), heard[-1]) == (["star"], ["connection_changed", False])


def test_a_pack_with_y_up_is_drawn_the_right_way_up(godot):
    GesturePack.builtin("town").with_y_axis("up").save(godot.folder / "gestures.json")
    assert only("gesture_recognized", godot.play("open()\nawait draw(STAR)"), 0, 2) == [
        ("star", [350, 342.5])
    ]


@pytest.mark.parametrize("mode", [0, 1], ids=["strokes", "continuous"])
def test_a_player_teaches_a_gesture_which_outlasts_the_game(godot, mode):
    heard = godot.play(f"""
        open({{"mode": {mode}}})
        bridge.record_example("火 a+b")
        await draw([Vector2.ZERO, Vector2.ZERO])
        bridge.record_example("火 a+b")
        await draw(HOOK)
        await draw(HOOK)
    """)
    assert (only("example_recorded", heard), gestures(heard)) == (
        [("火 a+b", 0), ("火 a+b", 1)],
        ["火 a+b"],
    )
    assert GesturePack.load(godot.user / "town.recorded.json").names == ("火 a+b",)
    again = godot.play("""
        open()
        await draw(HOOK)
        bridge.forget_examples("火 a+b")
        await wait(1)
        await draw(HOOK)
    """)
    assert [each[0] for each in again[1:]] == ["gesture_recognized", "stroke_rejected"]


def test_a_player_teaches_two_strokes_and_two_fingers(godot):
    heard = godot.play("""
        open({"pack": "swipes"})
        for gesture in ["x", ""]:
            bridge.record_example(gesture)
            press(await trace([Vector2(0, 0), Vector2(90, 90)]), false)
            await wait(0.2)
            await draw([Vector2(90, 0), Vector2(0, 90)])
        for gesture in ["pinch", ""]:
            bridge.record_example(gesture)
            for step in 14:
                for finger in 2:
                    var place := Vector2(500 + (150 - 8 * step) * (2 * finger - 1), 500)
                    press(place, step == 0, finger) if step in [0, 13] else move(place, true, finger)
                await wait(0.01)
            await wait(1)
    """)
    assert gestures(heard) == only("example_recorded", heard, 0) == ["x", "pinch"]


def test_damaged_recorded_examples_are_never_overwritten(godot):
    godot.user.mkdir(parents=True)
    (godot.user / "town.recorded.json").write_text('{"format": "tdg-pa')
    heard = godot.play('open()\nbridge.record_example("hook")\nawait draw(HOOK)\nawait draw(STAR)')
    assert (only("example_recorded", heard), gestures(heard)) == ([("hook", 0)], ["star"])
    assert (godot.user / "town.recorded.json").read_text() == '{"format": "tdg-pa'


def test_examples_that_a_bridge_recorded_as_yaml_are_kept(godot):
    godot.user.mkdir(parents=True)
    old = GesturePack.load(STORED / "pack-1.yaml")
    for name in ODD_NAMES:
        old.add(name, [SHAPES["L"], SHAPES["up"]])
    old.save(godot.user / "town.recorded.yaml")
    godot.play('open()\nbridge.record_example("hook")\nawait draw(HOOK)')
    new = GesturePack.load(godot.user / "town.recorded.json")
    new.remove("hook")
    assert new.as_file(Path("a.yaml")) == old.as_file(Path("a.yaml"))


XR = """
    var tracker := XRControllerTracker.new()
    tracker.name = "right_hand"
    XRServer.add_tracker(tracker)
    var origin = add(XROrigin3D.new())
    var hand = add(XRController3D.new(), origin)
    hand.name = "hand"
    hand.tracker = "right_hand"
    var cast := func(path: Callable, button: String, walking := 0.0):
        for step in 30:
            origin.translate(Vector3(0, 0, -walking / 60))
            origin.rotate_y(walking / 60)
            var pose := Transform3D(Basis(), path.call(step / 29.0))
            tracker.set_pose("default", pose, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
            tracker.set_input(button, 1.0 if step < 29 else 0.0)
            await wait(0.01)
        await wait(1)
    var forward := func(share): return Vector3(0.2, 1.2, -0.6 * share)
    var arch := func(share): return Vector3(share / 2, 1 + sin(PI * share) / 2, -0.3)
"""


def test_an_xr_controllers_own_buttons_draw_and_forward_is_forward(godot):
    wand().save(godot.folder / "gestures.json")
    heard = godot.play(f"""{XR}
    open({{"tracked": hand}})
    await cast.call(forward, "trigger")
    await cast.call(forward, "grip")
    bridge.draw_action = "grip"
    await cast.call(arch, "grip")
    origin.rotation_degrees.y = 90
    bridge.orient("hand", 90)
    await cast.call(arch, "grip")
    await cast.call(forward, "grip")
    """)
    assert only("gesture_recognized", heard, 0, 3) == [
        (name, "hand") for name in ("thrust", "arch", "arch", "thrust")
    ]


def test_a_thrust_that_is_taught_in_godot_is_a_thrust_everywhere(godot):
    GesturePack("controller").save(godot.folder / "gestures.json")
    godot.play(f"""{XR}
    open({{"tracked": hand}})
    bridge.record_example("mine")
    await cast.call(forward, "trigger")
    """)
    taught = GesturePack.load(godot.user / "gestures.recorded.json").examples("mine")[0]
    assert Recognizer(wand()).classify(taught.points).name == "thrust"


def test_with_a_reference_a_spell_is_cast_while_walking_and_turning(godot):
    wand().save(godot.folder / "gestures.json")
    heard = godot.play(f"""{XR}
    origin.rotation_degrees.y = 120
    open({{"tracked": hand, "reference": origin}})
    await cast.call(arch, "trigger", 1.5)
    await cast.call(forward, "trigger", 1.5)
    bridge.reference = null
    await cast.call(arch, "trigger", 1.5)
    """)
    assert gestures(heard)[:2] == ["arch", "thrust"] and "arch" not in gestures(heard)[2:]
    assert min(only("gesture_recognized", heard, 1)[:2]) > 0.99


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ('"pack": "res://lost.json"', "lost.json: There is no such file"),
        ('"pack": "shape"', "The built-in packs are .*shapes"),
        ('"pack": "res://old.yaml"', "tdg engine install godot"),
        ('"pack": "res://cut.json"', "cut.json: Line . is not JSON"),
        ('"pack": "res://newer.json"', "version 9.*Upgrade"),
        ('"pack": "res://words.json"', "Example 1 of “thrust” must be rows"),
        ('"pack": "res://wand.json"', "3 coordinates, and a mouse 2"),
        ('"tracked": add(Node3D.new())', "2 coordinates, and Tracked needs"),
        ('"reference": add(Node3D.new())', "Reference does nothing"),
        (
            '"pack": "res://wand.json", "tracked": add(Node3D.new()), "draw_action": "zap"',
            "“zap” is not in the Input Map",
        ),
    ],
)
def test_a_mistake_is_a_configuration_warning_and_a_signal(godot, properties, words):
    wand().save(godot.folder / "old.yaml")
    text = wand().as_file(Path("a.json")).decode()
    spoiled = {
        "wand": text,
        "cut": text[:200],
        "newer": text.replace(":1,", ":9,"),
        "words": text.replace("0 0 0", "0 a 0"),
    }
    for name, each in spoiled.items():
        (godot.folder / f"{name}.json").write_text(each)
    heard = godot.play(f"""
        open({{{properties}}})
        await draw(STAR)
        heard.append(["warnings", bridge._get_configuration_warnings()])
    """)
    (message,) = only("trouble", heard, 0)
    assert re.search(words, message) and only("warnings", heard, 0) == [[message]]


def test_a_scene_that_names_a_yaml_pack_works_after_installing(godot):
    GesturePack.builtin("town").save(godot.folder / "spells.yaml")
    install("godot", godot.folder)
    heard = godot.play('open({"pack": "res://spells.yaml"})\nawait draw(STAR)')
    assert (gestures(heard), only("trouble", heard)) == (["star"], [])


def test_a_running_bridge_gives_the_same_signals(godot):
    script = """
        Engine.max_fps = 60
        open({"watch": true, %s})
        await bridge.connection_changed
        bridge.request_gestures()
        bridge.weigh({"star": 1.5, "hook": 1})
        await draw(STAR, 0)
        await draw(HOOK)
        bridge.record_example("hook")
        await draw(HOOK)
        await draw(HOOK)
        await draw([Vector2.ZERO, Vector2.ZERO])
    """
    ports, here = (free_port(), free_port()), godot.play(script % "")
    godot.write_test(
        script % '"start_bridge": false, "bridge_port": {}, "reply_port": {}'.format(*ports)
    )
    with bridge_process(*ports, "town"):
        there = said(godot.run("--headless", "--script", "test.gd"))[-1]
    here, there = (
        [each[:2] for each in heard if each[0] != "gesture_progressed"] for heard in (here, there)
    )
    assert here == there and gestures(here) == ["star", "hook"] and len(here) == 10


def test_a_pygame_games_forward_gives_the_same_signals(godot):
    port, runtime = free_port(), Runtime(GesturePack.builtin("town"), None)
    forward(runtime, str(port))
    godot.write_test(f"""
        open({{"watch": true, "start_bridge": false, "reply_port": {port}, "bridge_port": {free_port()}}})
        say("listening")
        await bridge.gesture_measured
    """)
    command = godot.command("--headless", "--quit-after", 3000, "--script", "test.gd")
    with subprocess.Popen(
        command, env=godot.environment, stdout=subprocess.PIPE, text=True
    ) as game:
        assert any("listening" in line for line in game.stdout)
        (star,) = play(runtime, *stream("star"))
        heard = said(game.stdout.read())[-1]
    assert [each[:2] for each in heard] == [
        ["connection_changed", True],
        ["gesture_recognized", "star"],
        ["gesture_measured", "star"],
    ]
    assert heard[1][3] == pytest.approx(star.center)


def test_real_strokes_get_the_same_confidences_as_in_python(godot, data):
    from tdg_runtime.exchange.importing import Importer

    takes = Importer().take([data / "dollar1.zip"])
    drawings = [each.points for name in takes for each in takes.examples(name)[::40]]
    (godot.folder / "drawings.json").write_text(json.dumps([each.tolist() for each in drawings]))
    heard = godot.play("""
        open({"pack": "shapes"})
        for drawing in JSON.parse_string(FileAccess.get_file_as_string("res://drawings.json")):
            bridge.begin_stroke("pen")
            for point in drawing:
                bridge.send_point("pen", point)
            bridge.end_stroke("pen")
            await wait(0.8)
    """)
    matches = list(filter(None, map(Recognizer(GesturePack.builtin("shapes")).classify, drawings)))
    assert gestures(heard) == [each.name for each in matches] and len(matches) > 30
    assert only("gesture_recognized", heard, 1) == pytest.approx(
        [each.confidence for each in matches], abs=1e-6
    )


def test_the_demo_is_played_from_an_exported_pack_with_no_python(godot, tmp_path):
    shutil.copytree(
        ENGINES / "godot" / "demo",
        godot.folder,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns("addons", ".*"),
    )
    (godot.folder / "export_presets.cfg").write_text(
        '[preset.0]\nname="Linux"\nplatform="Linux"\nrunnable=true\nexport_filter="all_resources"\ninclude_filter=""\n'
        'exclude_filter=""\n[preset.0.options]\nbinary_format/architecture="x86_64"\n'
    )
    corners = ", ".join(f"Vector2({x}, {y})" for x, y in shape("star") / 3)
    godot.write_test(f"""
        var game = add(load("res://demo.tscn").instantiate())
        game.get_node("GestureBridge").clock = func(): return now
        game.add_wisp("star", -1.0, 500)
        await draw([{corners}])
        heard.append(["score", game.score])
    """)
    (shipped := tmp_path / "shipped").mkdir()
    godot.run("--headless", "--import")
    godot.run("--headless", "--export-pack", "Linux", shipped / "game.pck")
    # An export puts the library beside the program. Here the editor's build stands in for that program.
    shutil.copytree(godot.folder / "addons/tdg/bin", shipped / "addons/tdg/bin")
    shutil.rmtree(godot.folder)
    (bare := tmp_path / "bin").mkdir()
    for tool in ("dirname", "readlink", "uname"):  # for a launcher script
        (bare / tool).symlink_to(shutil.which(tool))
    command = [
        godot.command()[0],
        "--headless",
        "--main-pack",
        "game.pck",
        "--fixed-fps",
        "60",
        "--script",
        "res://test.gd",
    ]
    output = subprocess.check_output(
        command, cwd=shipped, env=godot.environment | {"PATH": str(bare)}, text=True, timeout=60
    )
    assert said(output) == [[["score", 1]]]
