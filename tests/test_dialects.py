import numpy as np
from peers import bundle, message
from shapes import SHAPES, pack_of, stream

from tdg_runtime import GesturePack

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
