import errno
import socket

import numpy as np
import pytest
from peers import bundle, message
from shapes import SHAPES, pack_of, stream

from tdg_runtime import GesturePack
from tdg_runtime.osc.dialects import humanoid

CONTROL = "/wekinator/control/"


def path(name):
    return stream(name, pause=0)[1].tolist()


def in_3d(*names):
    pack = GesturePack("controller")
    for name in names:
        pack.add(name, np.c_[SHAPES[name], np.zeros(len(SHAPES[name]))])
    return pack


def test_a_wekinator_patch_trains_and_runs(start_bridge, peer):
    def inputs(name):
        return [message("/wek/inputs", *point) for point in path(name)]

    bridge = start_bridge(None)
    for number, name in ((3, "circle"), (1, "zigzag")):
        peer.send(
            message(CONTROL + "startDtwRecording", number),
            *inputs(name),
            message(CONTROL + "stopDtwRecording"),
        )
    peer.send(message(CONTROL + "train"), message(CONTROL + "startRunning"))
    peer.until(lambda: not bridge.packs.busy)
    peer.send(*inputs("circle"))
    assert peer.expect("/output_3") == [[]]
    assert (np.argmin(peer.got("/wek/outputs")[-1]), len(peer.got("/wek/outputs")[-1])) == (2, 3)

    peer.heard.clear()
    peer.send(
        message(CONTROL + "stopRunning"),
        *inputs("zigzag"),
        message(CONTROL + "deleteExamplesForOutput", 3),
    )
    peer.until(lambda: bridge.packs.pack.names == ("1",))
    peer.send(message(CONTROL + "deleteAllExamples"))
    peer.until(lambda: not bridge.packs.pack)
    assert (peer.heard, bridge.drops) == ([], {})


def test_tuio_cursors_are_strokes(start_bridge, peer):
    def frame(number, cursors):
        sets = [
            message("/tuio/2Dcur", "set", cursor, x / 1000, y / 1000, 0.0, 0.0, 0.0)
            for cursor, (x, y) in cursors.items()
        ]
        return bundle(
            [
                message("/tuio/2Dcur", "source", "table"),
                message("/tuio/2Dcur", "alive", *cursors),
                *sets,
                message("/tuio/2Dcur", "fseq", number),
            ]
        )

    bridge, paths = (
        start_bridge(pack_of("circle", "square")),
        {7: path("circle"), 8: path("square")},
    )
    frames = [
        {cursor: each[i] for cursor, each in paths.items() if i < len(each)} for i in range(100)
    ]
    for i, cursors in enumerate(frames):
        peer.send(
            frame(1000 + i, cursors), frame(-1, cursors), frame(990 + i, {})
        )  # then a refresh, and a late one
    assert [(name, source) for name, _, _, source, *_ in peer.expect("/tdg/gesture", 2)] == [
        ("circle", "table/7"),
        ("square", "table/8"),
    ]
    assert bridge.drops == {"late": 100}
    peer.send(*(frame(i, cursors) for i, cursors in enumerate(frames)))  # the tracker has restarted
    assert len(peer.gestures(4)) == 4


def test_vmc_devices_are_continuous_and_a_trigger_makes_a_stroke(start_bridge, peer):
    def poses(name, start):
        for i, (x, y) in enumerate(path(name)):
            pose = (0.0, 0.0, 0.0, 0.0, 1.0, "extra")
            yield bundle(
                [
                    message("/VMC/Ext/T", start + i / 60),
                    message("/VMC/Ext/Con/Pos", "still", 1.0, 1.0, *pose),
                    message("/VMC/Ext/Con/Pos", "wand", x / 500, y / 500, *pose),
                    message("/VMC/Ext/Con/Pos/Local", "wand", x / 400, y / 400, *pose),
                    message("/VMC/Ext/Blend/Apply"),
                ]
            )

    def trigger(action):
        return message("/VMC/Ext/Con", action, "ClickTrigger", 0, 0, 0, 0.0, 0.0, 0.0)

    bridge = start_bridge(in_3d("circle", "zigzag"))
    peer.send(*poses("circle", 0))
    assert peer.gestures(1) == ["circle"]
    peer.send(trigger(1), *poses("zigzag", 5), trigger(0))
    assert [(name, source) for name, _, _, source, *_ in peer.got("/tdg/gesture")] == [
        ("circle", "wand"),
        ("zigzag", "wand"),
    ]
    assert bridge.drops == {}


def test_any_address_that_carries_floats_is_a_source(start_bridge, peer):
    start_bridge(in_3d("circle", "zigzag"), addresses=["/phone/acc*"])
    peer.send(
        *(
            message(address, x, y, 0.0)
            for x, y in path("zigzag")
            for address in ("/phone/gyro", "/phone/accel")
        )
    )
    assert [(name, source) for name, _, _, source, *_ in peer.expect("/tdg/gesture")] == [
        ("zigzag", "/phone/accel")
    ]


UPRIGHT = (0.0, 0.0, 0.0, 1.0)


def vmc_button(action, name="ClickTrigger", left=0):
    return message("/VMC/Ext/Con", action, name, left, 0, 0, 0.0, 0.0, 0.0)


def vmc_hands(name, serials=("A", "B"), headset=False):
    """A bundle a frame, in which the right hand draws and the left keeps still."""
    head = [message("/VMC/Ext/Hmd/Pos", "H", 0.0, 1.7, 0.0, *UPRIGHT)] * headset
    return [
        bundle(
            [
                message("/VMC/Ext/T", i / 60),
                *head,
                message("/VMC/Ext/Con/Pos", serials[0], -0.3, 1.0, 0.0, *UPRIGHT),
                message("/VMC/Ext/Con/Pos", serials[1], x / 900, y / 900, 0.0, *UPRIGHT),
            ]
        )
        for i, (x, y) in enumerate(path(name))
    ]


def strokes_of(bridge):
    drawn = []
    for listeners in (bridge.router.on_gesture, bridge.router.on_rejection):
        listeners.append(lambda each: drawn.extend([(each.name, each.source)] * each.drawn))
    return drawn


def test_a_finger_that_rests_on_a_vmc_trigger_makes_no_stroke(start_bridge, peer):
    drawn, frames = strokes_of(start_bridge(in_3d("zigzag"))), vmc_hands("zigzag")
    peer.send(frames[0], vmc_button(1, "TouchTrigger"), *frames[1:], vmc_button(0, "TouchTrigger"))
    assert (peer.gestures(1), drawn) == (["zigzag"], [])


def test_the_other_hands_trigger_does_not_cut_a_vmc_stroke(start_bridge, peer):
    drawn, frames = strokes_of(start_bridge(in_3d("zigzag"))), vmc_hands("zigzag")
    other = vmc_button(1, left=1), *frames[30:40], vmc_button(0, left=1)
    peer.send(frames[0], vmc_button(1), *frames[1:30], *other, *frames[40:], vmc_button(0))
    assert drawn == [("zigzag", "B")]


@pytest.mark.parametrize(("serials", "headset"), [(("A", "B"), True), (("Left", "Right"), False)])
def test_the_other_hands_trigger_starts_no_vmc_stroke(start_bridge, peer, serials, headset):
    drawn, frames = strokes_of(start_bridge(in_3d("zigzag"))), vmc_hands("zigzag", serials, headset)
    peer.send(frames[0], vmc_button(1, left=1), *frames[1:], vmc_button(0, left=1))
    assert [source for _, source in drawn] == [serials[0]]


def avatar(raised):
    """Its bones, each 0.1 from its parent, with the right arm raised by an angle at the shoulder."""
    bones = {bone: (0.0, 0.1, 0.0, *UPRIGHT) for bone in humanoid.PARENTS if bone != "UpperChest"}
    for bone in ("RightLowerArm", "RightHand"):
        bones[bone] = (0.3, 0.0, 0.0, *UPRIGHT)
    return bones | {
        "RightUpperArm": (0.1, 0.0, 0.0, 0.0, 0.0, np.sin(raised / 2), np.cos(raised / 2))
    }


def test_an_avatars_bones_add_up_to_its_joints():
    turned_right = {"root": (5.0, 0.0, 0.0, 0.0, np.sqrt(0.5), 0.0, np.sqrt(0.5))}
    joints = np.reshape(humanoid.joints(avatar(np.pi / 2) | turned_right), (-1, 3))
    assert joints[humanoid.JOINTS.index("RightHand")] == pytest.approx([5, 1, -0.1])


def test_vmc_bones_are_a_skeleton(start_bridge, peer):
    pack, lift = GesturePack("skeleton"), 1.5 * np.sin(np.linspace(0, np.pi, 30)) ** 2
    for name, angles in (("up", lift), ("down", -lift)):
        pack.add(name, [humanoid.joints(avatar(each)) for each in angles])
    bridge = start_bridge(pack)
    for i, angle in enumerate(np.pad(-lift, 20)):
        bones = [
            message("/VMC/Ext/Bone/Pos", name, *map(float, pose))
            for name, pose in avatar(angle).items()
        ]
        headset = message("/VMC/Ext/Hmd/Pos", "H", 0.0, 1.7, 0.0, *UPRIGHT)
        peer.send(bundle([message("/VMC/Ext/T", i / 30), *bones, headset]))
    assert (peer.gestures(1), peer.got("/tdg/gesture")[0][3], bridge.drops) == (
        ["down"],
        "skeleton",
        {},
    )


@pytest.mark.parametrize("address", ["/phone/accel/{}", "/accel_{}", "/acc{}"])
@pytest.mark.parametrize("changes_only", [False, True])
def test_one_axis_to_an_address_is_one_point(start_bridge, peer, address, changes_only):
    bridge = start_bridge(in_3d("circle", "zigzag"))
    for i, (x, y) in enumerate(path("zigzag")):
        axes = {"z": 0.0, "Y": y, "x": x} if not (i and changes_only) else {"Y": y, "x": x}
        peer.send(*(message(address.format(axis), value) for axis, value in axes.items()))
    assert (peer.gestures(1), len(bridge.router.tracks), bridge.drops) == (["zigzag"], 1, {})


def test_the_bridge_starts_where_a_large_buffer_is_refused(start_bridge, peer, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOBUFS, "No buffer space available")

    monkeypatch.setattr(socket.socket, "setsockopt", refuse)
    start_bridge()
    peer.send(message("/tdg/ping"))
    assert peer.expect("/tdg/pong")
