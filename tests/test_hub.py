"""Publishing, following and rolling back, with real processes and servers."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from peers import bridge_process, points, stroke
from servers import TDG, api_server, ask, eventually, hub_server, running, s3_server
from shapes import SHAPES, names, pack_of, play, shape, stream
from test_cli import tdg

from tdg_runtime import GesturePack, InputError, Runtime
from tdg_runtime.hub import Follower
from tdg_runtime.hub.records import HubError, Order
from tdg_runtime.synthetic import perform

pytest.importorskip("obstore")
from tdg_runtime.hub.publishing import Publisher, new_run
from tdg_runtime.hub.repository import Repository

pytestmark = pytest.mark.extras
FORMS = ("circle", "zigzag", "square", "spiral", "L")
ADMIN, DEVICE = "the operator's token", "a device's own token"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TDG_DEVICE", "Booth 1")


@pytest.fixture
def site(tmp_path):
    """Packs that know from one to five of the held-out gestures, and have the rest backwards."""
    data, rng, held_out = tmp_path / "data", np.random.default_rng(0), GesturePack()
    data.mkdir()
    for name in FORMS * 3:
        held_out.add(name, perform(shape(name), rng).points)
    held_out.save(data / "held-out.yaml")
    for known in range(1, 6):
        pack = GesturePack()
        for i, name in enumerate(FORMS):
            pack.add(name, shape(name)[:: 1 if i < known else -1])
        pack.save(data / f"{known}.yaml")
    site = SimpleNamespace(data=data, place=str(tmp_path / "hub"))

    def publish(known, name="spells", **order):
        order = Order(
            file=str(data / f"{known}.yaml"),
            held_out=[str(data / "held-out.yaml")],
            **{"threshold": 0.5, **order},
        )
        return Publisher(Repository(site.place, create=True), name, new_run(order)).publish()

    def command(known):
        return [
            "hub",
            "publish",
            "spells",
            str(data / f"{known}.yaml"),
            "--held-out",
            str(data / "held-out.yaml"),
            "--threshold",
            "0.5",
            "--hub",
            site.place,
        ]

    site.publish, site.command = publish, command
    site.status = lambda name="spells": Repository(site.place).status(name)
    site.live = lambda: Repository(site.place).fetch("spells", site.status().live)
    return site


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


def test_the_same_for_a_camera_model(tiny_models, tmp_path, rng):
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


def test_each_refusal_keeps_its_reason(site):
    assert (site.publish(1).stage, site.status().live) == ("refused", None)
    assert [site.publish(4).stage for _ in range(2)] == ["promoted", "unchanged"]
    pack_of(*FORMS[:4]).save(site.data / "fewer.yaml")
    (site.data / "broken.yaml").write_text("gestures: [")
    site.publish("fewer")
    site.publish("broken")
    reasons = [run.reason for run in site.status().runs]
    assert (
        "Cannot read this YAML" in reasons[0]
        and "lacks 'L'" in reasons[1]
        and "below the threshold" in reasons[4]
    )
    assert site.publish("fewer", may_drop_gestures=True).number == 2
    assert set(site.status().versions[0].data) == {
        str(site.data / "fewer.yaml"),
        str(site.data / "held-out.yaml"),
    }
    with pytest.raises(InputError, match="overlaps"):
        site.publish("held-out")


@pytest.mark.parametrize("name", ["..", "../x", "a/b", "A", "", "a\n"])
def test_a_name_cannot_leave_the_repository(site, name):
    assert "cannot be a name" in site.publish(5, name).reason
    assert not list(site.data.with_name("hub").iterdir())


def test_rollbacks_go_further_back_each_time(site):
    for known in (2, 3, 4):
        site.publish(known)
    repository = Repository(site.place)
    assert [
        repository.rollback("spells"),
        repository.rollback("spells"),
        repository.rollback("spells", 3),
    ] == [2, 1, 3]
    repository.rollback("spells")
    with pytest.raises(InputError, match="no way back"):
        repository.rollback("spells")


KILLED = """
import itertools, os, sys
from tdg_runtime.cli import main
from tdg_runtime.hub.repository import Repository
writes, last = itertools.count(1), int(sys.argv.pop())
def dying(write):
    return lambda *arguments: (os._exit(9) if next(writes) == last else write(*arguments))
Repository._put, Repository._create = dying(Repository._put), dying(Repository._create)
main()
"""


def test_a_publish_that_is_killed_before_any_write_leaves_the_live_version_whole(site):
    site.publish(2)
    seen = []
    while subprocess.run(
        [sys.executable, "-c", KILLED, *site.command(5), str(len(seen) + 1)]
    ).returncode:
        seen.append(site.live())
    old, new = ((site.data / f"{known}.yaml").read_bytes() for known in (2, 5))
    assert seen[:-1] == [old] * (len(seen) - 1) and seen[-1] == new and len(seen) >= 6


def test_a_full_disk_leaves_the_live_version_whole(site):
    resource = pytest.importorskip("resource")
    site.publish(2)

    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "File too large" in tdg(*site.command(5), status=1, preexec_fn=nearly_full)
    assert site.live() == (site.data / "2.yaml").read_bytes()


def race(site):
    """Every publish reads the same live version before any goes on, so all but one must look again."""
    site.publish(2)
    barrier, promote = threading.Barrier(2), Repository.promote

    def together(self, name, number, after, reason):
        if after.serial == 1:
            barrier.wait(30)
        return promote(self, name, number, after, reason)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setattr(Repository, "promote", together)
        stages = [run.stage for run in pool.map(site.publish, (5, 3))]
    assert stages[0] == "promoted" and site.live() == (site.data / "5.yaml").read_bytes()
    assert sorted(each.number for each in site.status().versions) == [1, 2, 3]


def test_of_two_publishes_at_once_the_better_ends_up_live(site):
    race(site)


def test_s3_does_all_that_a_folder_does(site, tmp_path, monkeypatch):
    with s3_server(tmp_path / "s3") as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        site.place = "s3://models/booth"
        race(site)
        assert Repository(site.place).names() == ["spells"]
        live = Repository(site.place).rollback("spells")
        with Follower("spells", site.place) as follower:
            assert follower.version.number == live and eventually(lambda: site.status().devices)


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


def test_new_data_starts_a_run(site, tmp_path, rng):
    def collect(forms):
        for name in forms:
            (tmp_path / "strokes" / name).mkdir(parents=True)
            np.savetxt(
                tmp_path / "strokes" / name / "1.csv",
                SHAPES[name],
                delimiter=",",
                header="x,y",
                comments="",
            )

    collect(FORMS[:3])
    Repository(site.place, create=True)
    with running(
        *TDG,
        *site.command(0)[:3],
        tmp_path / "strokes",
        *site.command(0)[4:],
        "--train",
        "pack",
        "--watch",
    ):
        eventually(lambda: Repository(site.place).latest_change("spells"))
        collect(FORMS[3:])
        eventually(lambda: site.status().live == 2)
    assert site.status().versions[0].metrics["F1"] == 1


def test_the_api_runs_orders_and_keeps_each_token_to_its_own(site):
    assert "needs a token" in tdg(
        "hub", "serve", "--hub", site.place, "--listen", "0.0.0.0:1", status=1
    )
    with hub_server(
        site.place, "--data", site.data, TDG_HUB_TOKEN=ADMIN, TDG_HUB_DEVICE_TOKEN=DEVICE
    ) as url:
        spells, order = f"{url}/api/names/spells", {"held_out": ["held-out.yaml"]}
        upload = ask(f"{url}/api/uploads", "POST", (site.data / "5.yaml").read_bytes(), ADMIN)[1]
        run = ask(f"{spells}/runs", "POST", order | upload, ADMIN)[1]
        eventually(lambda: ask(f"{spells}/runs/{run['id']}", token=ADMIN)[1]["stage"] == "promoted")
        assert ask(f"{spells}/versions/1/file", token=DEVICE) == (
            200,
            (site.data / "5.yaml").read_text(),
        )
        assert ask(f"{spells}/devices/a", "PUT", {"number": 1, "trouble": "<b>"}, DEVICE)[0] == 200
        assert "&lt;b&gt;" in ask(url, token=ADMIN)[1]
        for status, *request in (
            (401, f"{spells}/live", "GET", None, None),
            (401, url, "GET", None, "wrong"),
            (403, f"{spells}/rollback", "POST", {}, DEVICE),
            (403, f"{spells}/runs", "POST", order | upload, DEVICE),
            (403, f"{url}/api/uploads", "POST", b"", DEVICE),
            (400, f"{spells}/runs", "POST", order | {"file": "../hub"}, ADMIN),
            (400, f"{spells}/runs", "POST", order, ADMIN),
            (400, f"{spells}/devices/%2e%2e", "PUT", {"number": 1}, DEVICE),
            (404, f"{spells}/devices/a", "PUT", {"number": 9}, DEVICE),
            (413, f"{spells}/devices/a", "PUT", b" " * 70_000, DEVICE),
        ):
            assert ask(*request)[0] == status, request
        assert (
            ask(f"{url}/api/uploads", "POST", b"", ADMIN, **{"Content-Length": str(2**30)})[0]
            == 413
        )


def test_a_hub_with_no_token_serves_200_devices_and_no_web_page(site):
    site.publish(5)
    with hub_server(site.place) as url, ThreadPoolExecutor(200) as pool:
        spells = f"{url}/api/names/spells"

        def device(number):
            asked = (
                ask(f"{spells}/live"),
                ask(f"{spells}/versions/1/file"),
                ask(f"{spells}/devices/{number}", "PUT", {"number": 1}),
            )
            return {status for status, _ in asked}

        assert (
            set().union(*pool.map(device, range(200))) == {200}
            and len(site.status().devices) == 200
        )
        assert ask(f"{spells}/rollback", "POST", {}, Origin="http://127.0.0.1:1")[0] == 403
        assert ask(f"{spells}/live", Host="rebound.invalid")[0] == 403


def test_in_kubernetes_runs_are_jobs_and_a_promotion_rolls_the_devices(site, tmp_path):
    import kubernetes

    objects = list(
        yaml.safe_load_all(
            tdg("hub", "manifests", "--image", "tdg:1", "--pack", "spells", "--detector", "hands")
        )
    )
    with api_server(tmp_path / "cluster") as kubeconfig:
        admin = kubernetes.config.new_client_from_config(kubeconfig("admin"))
        for each in objects:
            kubernetes.utils.create_from_dict(admin, each, field_validation="Strict")
        batch, apps = kubernetes.client.BatchV1Api(admin), kubernetes.client.AppsV1Api(admin)
        token = (
            kubernetes.client.CoreV1Api(admin)
            .create_namespaced_service_account_token("tdg-hub", "tdg", {"spec": {"audiences": []}})
            .status.token
        )
        hubs_own = kubernetes.config.new_client_from_config(kubeconfig(token))
        for forbidden in (
            lambda: kubernetes.client.CoreV1Api(hubs_own).list_namespaced_secret("tdg"),
            lambda: kubernetes.client.AppsV1Api(hubs_own).read_namespaced_deployment(
                "tdg-hub", "tdg"
            ),
        ):
            with pytest.raises(kubernetes.client.ApiException, match="Forbidden"):
                forbidden()
        with hub_server(
            site.place, "--data", site.data, "--image", "tdg:1", KUBECONFIG=kubeconfig(token)
        ) as url:
            runs, order = (
                f"{url}/api/names/spells/runs",
                {"file": "5.yaml", "held_out": ["held-out.yaml"]},
            )
            answers = [ask(runs, "POST", order | {"gpu": gpu}) for gpu in (False, True)]
            assert [status for status, _ in answers] == [200, 200], answers
            good, doomed = (run["id"] for _, run in answers)
            plain, with_gpu = (
                batch.read_namespaced_job(f"tdg-{each}", "tdg").spec.template.spec.containers[0]
                for each in (good, doomed)
            )
            assert (plain.resources.limits, with_gpu.resources.limits) == (
                None,
                {"nvidia.com/gpu": "1"},
            )

            assert plain.command == ["tdg"] and "Version 1 is live" in tdg(
                *plain.args
            )  # as no kubelet will

            def template():
                return apps.read_namespaced_deployment("tdg-recognition", "tdg").spec.template

            eventually(
                lambda: (
                    template().metadata.annotations
                    == {"version.tdg/spells": "1", "version.tdg/hands": "0"}
                )
            )

            now, cause = (
                "2027-01-01T00:00:00Z",
                {"status": "True", "reason": "BackoffLimitExceeded", "message": "out of memory"},
            )
            conditions = [cause | {"type": each} for each in ("FailureTarget", "Failed")]
            batch.patch_namespaced_job_status(
                f"tdg-{doomed}", "tdg", {"status": {"startTime": now, "conditions": conditions}}
            )
            eventually(lambda: "out of memory" in ask(f"{runs}/{doomed}")[1]["reason"])
    for each in objects:  # the commands in the Deployments are ones that tdg has
        if each["kind"] == "Deployment":
            tdg(*each["spec"]["template"]["spec"]["containers"][0]["args"], "--help")
