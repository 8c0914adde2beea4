"""Real bridges, cameras and games that follow a name."""

import os

import pytest
from peers import bridge_process, points, stroke
from servers import TDG, ask, eventually, hub_server, running
from shapes import names, play, stream
from test_cli import tdg

from tdg_runtime import GesturePack, Runtime
from tdg_runtime.hub import Follower
from tdg_runtime.hub.records import HubError

pytest.importorskip("obstore")
from tdg_runtime.hub.repository import Repository

pytestmark = pytest.mark.extras


def test_a_pack_reaches_a_running_bridge_with_no_gesture_lost_and_a_worse_one_never_does(
    site, peer
):
    def device_has(number):
        return [(each.id, each.number) for each in site.status().devices] == [("booth-1", number)]

    assert "Version 1 is live" in tdg(*site.command(2))
    with (
        hub_server(site.place) as url,
        bridge_process(peer.bridge_port, peer.port, "hub:spells", "--hub", url),
    ):
        sent = 0
        with running(*TDG, *site.command(4)):
            while not device_has(2):
                for packet in (
                    *stroke("zigzag", "pen", 9000 * sent),
                    *points("circle", start=9000 * sent),
                ):
                    peer.send(packet)
                sent += 1
                assert sorted(peer.gestures(2 * sent)) == ["circle"] * sent + ["zigzag"] * sent
        peer.send(*stroke("square", "new"))
        assert peer.gestures(2 * sent + 1)[-1] == "square"
        assert "worse than version 2's" in tdg(*site.command(3), status=1)
        assert "Version 1 of spells is live" in tdg("hub", "rollback", "spells", "--hub", url)
        eventually(lambda: device_has(1))
        peer.send(*stroke("square", "newer"))
        assert peer.expect("/tdg/rejected")[0][0] == "newer"
        shown = tdg("hub", "status", "--hub", url, env=os.environ | {"COLUMNS": "200"})
        assert all(
            words in shown for words in ("version 1 is live", "refused", "worse than", "booth-1")
        )
        assert "1 of 1 have the live version" in ask(url)[1]


def test_the_same_for_a_camera_model(booth, tiny_models, tmp_path, rng):
    import scenes

    place, photos = tmp_path / "hub", tiny_models / "photos"
    publish = (
        "hub",
        "publish",
        "hands",
        "--held-out",
        tiny_models / "other photos",
        "--threshold",
        0,
        "--hub",
        place,
    )
    assert "Version 1 is live" in tdg(
        *publish, photos, "--train", "detector", "--set", "size=tiny", "--set", "epochs=1"
    )
    tdg("hub", "pull", "hands", "--out", tmp_path / "first.zip", "--hub", place)
    video = scenes.write_video(tmp_path / "long.avi", [scenes.room(rng)] * 3000)

    def device_has(number):
        return [each.number for each in Repository(str(place)).status("hands").devices] == [number]

    with running(*TDG, "camera", "run", "hub:hands", "--source", video, "--hub", place) as process:
        eventually(lambda: device_has(1))
        assert "Version 2 is live" in tdg(*publish, tiny_models / "detector")
        eventually(lambda: device_has(2))
        assert "worse than version 2's" in tdg(*publish, tmp_path / "first.zip", status=1)
        tdg("hub", "rollback", "hands", "--hub", place)
        eventually(lambda: device_has(1))
        assert process.poll() is None


def test_a_game_follows_and_outlasts_a_bad_download_an_absent_hub_and_a_restart(site):
    def frames_until(condition):
        eventually(lambda: follower.update() or runtime.update(0) or condition())

    site.publish(2)
    with hub_server(site.place) as url:
        follower = Follower("spells", url)
        runtime = Runtime(GesturePack.load(follower.path))
        site.publish(3)
        (site.data.with_name("hub") / "files" / site.status().versions[0].sha256).write_text(
            "rotten"
        )
        follower.feed(runtime)
        frames_until(lambda: "checksum" in follower.trouble)
        assert (follower.version.number, site.publish(3).stage) == (1, "unchanged")
        frames_until(lambda: follower.version.number == 2 and site.status().devices[0].number == 2)
    frames_until(lambda: "away" in follower.trouble)
    follower.close()
    assert names(play(runtime, *stream("square"))) == ["square"]
    with Follower("spells", url) as restarted:
        assert restarted.version.number == 2 and "away" in restarted.trouble
    with pytest.raises(HubError, match="no earlier version"):
        Follower("others", url)
