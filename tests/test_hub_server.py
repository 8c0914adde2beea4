"""The hub's API and its Jobs, with real servers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from servers import api_server, ask, eventually, hub_server
from shapes import SHAPES
from test_cli import tdg

from tdg_runtime import GesturePack

pytest.importorskip("obstore")

pytestmark = pytest.mark.extras
ADMIN, DEVICE = "the operator's token", "a device's own token"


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
        page = ask(url, token=ADMIN)[1]
        assert "&lt;b&gt;" in page and "Not tested on continuous input." in page
        assert "<td>strokes<td>zigzag<td>3<td>0<td>0" in page
        more = GesturePack.load(site.data / "5.yaml")
        more.add("<i>", SHAPES["right"])
        more.save(site.data / "more.yaml")
        for consent, ending in (({}, "refused"), ({"may_be_untested": ["<i>"]}, "promoted")):
            run = ask(f"{spells}/runs", "POST", order | {"file": "more.yaml"} | consent, ADMIN)[1]
            state = f"{spells}/runs/{run['id']}"
            eventually(lambda: ask(state, token=ADMIN)[1]["stage"] == ending)  # noqa: B023
        page = ask(url, token=ADMIN)[1]
        assert "Not tested: &#39;&lt;i&gt;&#39;" in page and "<i>" not in page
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

    site.publish(4)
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
                {"file": "5.yaml", "held_out": ["held-out.yaml"], "strokes_only": True},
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

            assert plain.command == ["tdg"] and "Version 2 is live" in tdg(
                *plain.args
            )  # as no kubelet will

            def template():
                return apps.read_namespaced_deployment("tdg-recognition", "tdg").spec.template

            eventually(
                lambda: (
                    template().metadata.annotations
                    == {"version.tdg/spells": "2", "version.tdg/hands": "0"}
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
