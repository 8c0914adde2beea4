import shutil
import subprocess
import time

import numpy as np
import pytest
from peers import bridge_process, bundle, message, points, stroke
from shapes import CROSSES, SHAPES, crosses, pack_of, play, shape, stream
from test_cli import tdg

from tdg_runtime import GesturePack, Runtime
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.osc import forward
from tdg_runtime.recording import Recording, find_recordings


def test_a_stroke_comes_back_as_the_protocol_says(start_bridge, peer):
    pack = pack_of("circle")
    pack.add("火 100%", SHAPES["square"])
    start_bridge(pack)
    peer.send(*stroke("square", source="héro"))
    ((name, number, confidence, source, seconds, x, y),) = peer.expect("/tdg/gesture")
    assert (name, number, source) == ("%E7%81%AB 100%25", 1, "h%C3%A9ro")
    assert (confidence, seconds, x, y) == pytest.approx((1, 1.6, 500, 400), rel=0.05)
    assert b",sifsfff\0" in peer.heard[0].dgram


def test_sources_with_their_own_clocks_are_spotted_at_once_and_a_stop_is_noticed(
    start_bridge, peer
):
    start_bridge()
    a, b = points("star", pause=0), points("house", source="b", start=2**40, pause=0)
    peer.send(*(each[i] for i in range(len(a)) for each in (a, b) if i < len(each)))
    assert sorted((name, source) for name, _, _, source, *_ in peer.expect("/tdg/gesture", 2)) == [
        ("house", "b"),
        ("star", "a"),
    ]


def test_every_message_of_a_bundle_is_delivered(start_bridge, peer):
    start_bridge()
    peer.send(bundle([*stroke("star"), bundle(stroke("house"))]))
    assert peer.gestures(2) == ["star", "house"]


@pytest.mark.parametrize("ahead", [5, 86400, -5])
def test_bundles_from_a_clock_that_is_off_are_taken_at_once(start_bridge, peer, ahead):
    bridge = start_bridge()
    packets = [*stroke("star"), *points("house", start=5000)]
    peer.send(*(bundle([each], when=time.time() + ahead) for each in packets))
    assert (peer.gestures(2), bridge.drops) == (["star", "house"], {})


@pytest.mark.parametrize("as_stroke", [True, False])
def test_lost_repeated_and_reordered_packets(start_bridge, peer, as_stroke):
    bridge = start_bridge()
    packets = stroke("star") if as_stroke else points("star")
    for i in range(5, len(packets) - 9, 9):
        packets[i : i + 4] = packets[i + 1], packets[i], packets[i + 2], packets[i + 2]
    peer.send(packets[0], *packets, packets[-1])
    assert peer.gestures(1) == ["star"]
    assert bridge.drops["repeated"] > 10


@pytest.mark.parametrize(
    ("packet", "cause"),
    [
        (b"\xff\xfe random", "not OSC"),
        (b"", "not OSC"),
        (b"#bundle\0" + bytes(7) + b"\1\xff\xff\xff\xfc", "not OSC"),
        (message("/tdg/point", 1, 2, 3.0, 4.0), "wrong argument types"),
        (message("/tdg/point", "a", 2, "3", 4.0), "wrong argument types"),
        (message("/tdg/point", "a"), "wrong argument types"),
        (message("/tdg/point", "a", 2, 3.0), "wrong number of coordinates"),
        (message("/tdg/point", "a", 2, 3.0, float("nan")), "NaN or infinity"),
        (message("/tdg/stroke/end", "a"), "end without begin"),
        (message("/tdg/load", "/etc/passwd"), "unknown address"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_packets_are_dropped_and_counted(start_bridge, peer, packet, cause):
    bridge = start_bridge()
    peer.send(packet, *stroke("star"))
    assert (peer.gestures(1), bridge.drops) == (["star"], {cause: 1})


def test_damaged_packets_never_stop_the_bridge(start_bridge, peer, rng):
    start_bridge()
    samples = [
        stroke("star")[1],
        bundle(
            [
                message("/tuio/2Dcur", "alive", 1),
                message("/tuio/2Dcur", "set", 1, 0.5, 0.5),
                message("/tuio/2Dcur", "fseq", 4),
            ]
        ),
        message("/VMC/Ext/Con/Pos", "left", *[0.5] * 7),
        message("/wekinator/control/deleteExamplesForOutput", 1),
        message("/tdg/enable", "star", 1.5, [1, b"blob"], None),
    ]
    for _ in range(3000):
        damaged = bytearray(samples[rng.integers(len(samples))].dgram)
        damaged[rng.integers(len(damaged))] = rng.choice(list(b"\0\x7f\xffsifdhbtTN[]"))
        peer.send(bytes(damaged[: None if rng.random() < 0.8 else rng.integers(len(damaged))]))
    peer.heard.clear()
    peer.send(message("/tdg/enable"), *stroke("star", source="fresh"))
    assert peer.gestures(1)[-1] == "star"


def test_a_stroke_whose_end_never_comes_is_dropped(start_bridge, peer):
    bridge = start_bridge()
    peer.send(*stroke("house")[:-1], *stroke("star", start=5000), *stroke("house", source="b")[:-1])
    bridge.router.now += 6
    bridge.router.tidy()
    assert (peer.gestures(1), bridge.drops) == (["star"], {"stroke never ended": 2})
    bridge.router.now += 30
    bridge.router.tidy()
    assert bridge.router.tracks == {}


def test_a_senders_clock_and_the_bridge_may_restart(start_bridge, peer):
    start_bridge()
    peer.send(message("/tdg/ping"), *points("star", start=2**31 - 9000), *points("house"))
    assert peer.gestures(2) == ["star", "house"]
    start_bridge()
    peer.send(*stroke("star")[80:], *stroke("arrow", start=9000), message("/tdg/ping"))
    assert peer.gestures(3)[2:] == ["arrow"]
    first, second = peer.expect("/tdg/pong", 2)
    assert first[2] != second[2]
    assert (first[1], *first[3:]) == (1, 2, 10)


def test_sources_strokes_and_rates_have_limits(start_bridge, peer, monkeypatch):
    bridge = start_bridge()
    peer.send(*(message("/tdg/point", str(source), 0, 1.0, 1.0) for source in range(130)))
    assert bridge.drops == {"too many sources": 2}
    monkeypatch.setattr("tdg_runtime.osc.router.LONGEST_STROKE", 100)
    peer.send(*stroke("star", source="1", start=10))
    assert bridge.drops["stroke too long"] == 1
    monkeypatch.setattr("tdg_runtime.osc.bridge.MOST_MESSAGES", 8)
    peer.until(lambda: peer.send(message("/tdg/ping")) or bridge.drops["too many messages"])


def test_gestures_can_be_listed_and_switched_off(start_bridge, peer):
    start_bridge(pack_of("circle", "square", "zigzag"))
    peer.send(
        message("/tdg/enable", "circle", "zigzag", 1.5),
        message("/tdg/disable", "circle"),
        message("/tdg/list"),
    )
    assert peer.expect("/tdg/name", 3) == [
        ["circle", 0, 3, 0],
        ["square", 1, 3, 0],
        ["zigzag", 2, 3, 1],
    ]
    peer.send(*stroke("square"), *points("circle", "zigzag", start=5000))
    assert (peer.gestures(1), len(peer.got("/tdg/rejected"))) == (["zigzag"], 1)
    peer.send(message("/tdg/enable"), *stroke("square", start=20_000))
    assert peer.gestures(2)[1] == "square"


def test_recorded_examples_last_and_never_touch_the_pack(start_bridge, peer, tmp_path):
    start_bridge(pack_of("circle"))
    original = (tmp_path / "pack.yaml").read_bytes()
    peer.send(message("/tdg/record", "..%2Fnew"), *stroke("zigzag"))
    assert peer.expect("/tdg/recorded") == [["../new", 1]]
    peer.send(
        message("/tdg/record", "tap"),
        message("/tdg/stroke/begin", "a"),
        message("/tdg/stroke/end", "a"),
    )
    assert peer.expect("/tdg/recorded", 2)[1] == ["tap", 0]
    bridge = start_bridge(str(tmp_path / "pack.yaml"))
    peer.send(*points("zigzag"))
    assert peer.gestures(1) == ["../new"]
    peer.send(message("/tdg/forget", "circle"), message("/tdg/forget", "../new"))
    peer.until(lambda: bridge.packs.pack.names == ("circle",))
    assert (tmp_path / "pack.yaml").read_bytes() == original
    assert {path.name for path in tmp_path.iterdir()} == {"pack.yaml", "pack.recorded.yaml"}


def test_a_changed_pack_is_reloaded_mid_gesture_and_a_broken_one_is_not(
    start_bridge, peer, tmp_path
):
    bridge, circle = start_bridge(pack_of("circle")), points("circle")
    peer.send(*circle[:40])
    pack_of("square", "circle").save(tmp_path / "pack.yaml")
    peer.until(lambda: len(bridge.packs.pack) == 2)
    peer.send(*circle[40:])
    assert peer.gestures(1) == ["circle"]
    (tmp_path / "pack.yaml").write_text("format: tdg-pack\n")
    peer.until(lambda: any("Kept the old pack" in line for line in bridge.log))
    peer.send(*stroke("square", start=9000))
    assert peer.gestures(2) == ["circle", "square"]


def test_recorded_input_replays_to_the_same_gestures(start_bridge, peer, tmp_path):
    bridge = start_bridge(record=tmp_path)
    peer.send(*stroke("star"), *points("house", start=5000, pause=0))
    sent = peer.gestures(2)
    bridge.recorder.close()
    assert [
        each.name for _, each in Rerun(Recording.load(*find_recordings(tmp_path))).events
    ] == sent


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("told", ["/tdg/player", "/tdg/body", "/tdg/enable"])
def test_a_replay_knows_what_the_bridge_was_told(start_bridge, peer, tmp_path, told, held):
    pack = pack_of("zigzag")
    pack.add("twin", shape("zigzag") * (1, 0.9))
    bridge, (times, places) = start_bridge(pack, record=tmp_path), stream("zigzag", pause=0)
    peer.send(*[message("/tdg/enable", "twin")] * (told == "/tdg/enable"))
    peer.send(*[message("/tdg/player", "a", 0.0, 1)] * (told == "/tdg/player"))
    peer.send(*[message("/tdg/stroke/begin", "a")] * held)
    for t, (x, y) in zip(times.tolist(), places.tolist(), strict=True):
        x = -x if told == "/tdg/player" else x
        if told == "/tdg/body":
            peer.send(message("/tdg/body", "a", 0.0, 900 * t, 0.0))
            x += 900 * t
        peer.send(message("/tdg/point", "a", round(t * 1000), x, y))
    peer.send(*[message("/tdg/stroke/end", "a")] * held)
    sent = peer.gestures(1)
    bridge.recorder.close()
    replayed = Rerun(Recording.load(*find_recordings(tmp_path))).events
    assert [each.name for _, each in replayed] == sent


def test_one_line_forwards_a_runtime(peer, town):
    runtime = Runtime(town)
    forward(runtime, f"localhost:{peer.port}")
    play(runtime, *stream("star", "house"))
    assert peer.gestures(2) == ["star", "house"]


@pytest.mark.parametrize(
    "command", [["demo"], ["play", "standard", "--autoplay", "--out", "."]], ids=str
)
def test_the_demo_and_the_games_send(peer, command, tmp_path, town):
    tdg(*command, "--headless", "--send", peer.port, cwd=tmp_path)
    assert set(peer.gestures(10)) == set(town)


def test_a_taken_port_is_named(peer):
    assert f"port {peer.port}" in tdg("bridge", "town", "--listen", peer.port, status=1)
    assert "HOST:PORT" in tdg("bridge", "town", "--send", "localhost", status=1)


@pytest.mark.skipif(not shutil.which("oscsend"), reason="liblo's tools are not installed")
def test_liblo_agrees(peer):
    def send(*words):
        subprocess.run(["oscsend", "127.0.0.1", *map(str, (peer.bridge_port, *words))], check=True)

    peer.socket.close()
    with (
        subprocess.Popen(
            ["timeout", "60", "oscdump", "-L", str(peer.port)], stdout=subprocess.PIPE, text=True
        ) as dump,
        bridge_process(peer.bridge_port, peer.port, "town") as bridge,
    ):
        send("/tdg/stroke/begin", "s", "pen")
        for i, (x, y) in enumerate(shape("star")):
            send("/tdg/point", "shdi", "pen", i * 200, x, round(y))
        send("/tdg/stroke/end", "s", "pen")
        line = dump.stdout.readline()
        dump.terminate()
        bridge.terminate()
        assert "Stopped after 6 points. Dropped: none." in bridge.stdout.read()
    assert '/tdg/gesture sifsfff "star" 8' in line
    assert GesturePack.builtin("town").names[8] == "star"


def line(points, source="a", start=0):
    moves = [
        message("/tdg/point", source, start + 10 * i, *map(float, point))
        for i, point in enumerate(points)
    ]
    return [message("/tdg/stroke/begin", source), *moves, message("/tdg/stroke/end", source)]


def test_several_strokes_are_one_gesture(peer, start_bridge):
    start_bridge(crosses())
    for i, part in enumerate(CROSSES["H"][::-1]):
        peer.send(*line(part, start=100 * i))
    assert peer.gestures(1) == ["H"] and not peer.got("/tdg/rejected")


@pytest.mark.parametrize("messages", [stroke, points])
def test_a_watcher_hears_of_progress_and_details(peer, start_bridge, messages):
    start_bridge()
    peer.send(message("/tdg/watch", 1))
    packets = messages("star")
    peer.send(*packets[: len(packets) // 2])
    peer.until(
        lambda: any(each[2:3] == ["star"] and each[3] > 0.4 for each in peer.got("/tdg/progress"))
    )
    peer.send(*packets[len(packets) // 2 :])
    ((name, source, size, angle, _, neatness),) = peer.expect("/tdg/detail")
    assert (name, source) == ("star", "a") and size > 200 and abs(angle) < 15 and neatness > 0.5
    peer.until(lambda: peer.got("/tdg/progress")[-1] == ["a", 0])


def test_a_player_can_be_turned_and_their_style_learned(peer, start_bridge):
    bridge = start_bridge(pack_of("L", "square"))
    peer.send(message("/tdg/player", "b", 180.0, 0), *line(-shape("L"), "b"))
    assert peer.gestures(1) == ["L"]
    peer.send(*line(shape("zigzag")), message("/tdg/confirm", "L", "a"))
    peer.until(lambda: len(bridge.packs.pack.examples("L")) == 2)
    peer.send(*line(shape("zigzag"), start=500), message("/tdg/confirm", "L", "nobody"))
    assert peer.gestures(2) == ["L", "L"] and bridge.drops == {"nothing to confirm": 1}


def swipe(ends, source="a", start=0):
    """A stroke of 0.2 s."""
    clock, path = np.linspace(start, start + 200, 12).round(), np.linspace(*ends, 12)
    moves = (
        message("/tdg/point", source, int(t), *p) for t, p in zip(clock, path.tolist(), strict=True)
    )
    return [message("/tdg/stroke/begin", source), *moves, message("/tdg/stroke/end", source)]


def test_a_gesture_of_several_strokes_is_taught(start_bridge, peer):
    bridge, (first, second) = start_bridge(pack_of("circle")), CROSSES["X"]
    peer.send(message("/tdg/record", "x"), *swipe(first), *swipe(second, start=400))
    assert peer.expect("/tdg/recorded") == [["x", 1]]
    peer.until(lambda: not bridge.packs.busy)
    assert len(bridge.packs.pack.examples("x")[0].strokes) == 2
    peer.send(*swipe(second, start=5000), *swipe(first, start=5400))
    assert (peer.gestures(1), peer.got("/tdg/takeover")) == (["x"], [])


def test_an_example_that_takes_over_another_gesture_is_warned_of(start_bridge, peer):
    bridge = start_bridge(pack_of("circle", "zigzag"))
    peer.send(message("/tdg/record", "ring"), *stroke("circle"))
    assert peer.expect("/tdg/takeover")[0][:2] == ["ring", "circle"]
    assert any("takes over" in each for each in bridge.log)


def test_a_walking_player_gives_the_bodys_place(start_bridge, peer):
    pack, along = GesturePack("controller"), np.linspace(0, 1, 30)
    arch = np.c_[along / 2, np.sin(np.pi * along) / 2, 0 * along]
    pack.add("arch", arch)
    start_bridge(pack)
    peer.send(message("/tdg/body", "a", 0.0, 1.0), message("/tdg/stroke/begin", "a"))
    for i, (x, y, z) in enumerate(arch.tolist()):
        peer.send(message("/tdg/body", "a", 180.0, 0.0, 0.0, i / 20))
        peer.send(message("/tdg/point", "a", 33 * i, -x, y, i / 20 - z))
    peer.send(message("/tdg/stroke/end", "a"))
    assert peer.gestures(1) == ["arch"] and peer.got("/tdg/gesture")[0][2] > 0.99
