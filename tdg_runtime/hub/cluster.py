"""Runs publishing as Kubernetes Jobs, and rolls the devices' pods when a version goes live."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tdg_runtime.errors import needing
from tdg_runtime.hub import manifests
from tdg_runtime.hub.records import HubError, Missing, Run

with needing("hub"):
    import kubernetes
    import urllib3

TIMEOUT = 10  # seconds


class Jobs:
    """`Workers` in a cluster, reached through `$KUBECONFIG` or the pod's own service account."""

    def __init__(self, place: str, image: str, namespace: str) -> None:
        self._place, self._image, self._namespace = place, image, namespace
        with _kubernetes_errors():
            kubernetes.config.load_config()
        self._batch, self._apps = kubernetes.client.BatchV1Api(), kubernetes.client.AppsV1Api()
        self._rolled: dict[str, int] = {}

    def submit(self, name: str, run: Run) -> None:
        job = manifests.job(self._place, name, run, self._image, self._namespace)
        with _kubernetes_errors():
            self._batch.create_namespaced_job(self._namespace, job, _request_timeout=TIMEOUT)

    def failure(self, name: str, run: Run) -> str | None:
        try:
            with _kubernetes_errors():
                job = self._batch.read_namespaced_job(
                    manifests.job_name(run), self._namespace, _request_timeout=TIMEOUT
                )
        except Missing:
            return "Its Job has gone." if run.stage == "queued" else None
        ended = (
            each
            for each in job.status.conditions or ()
            if each.type in ("Failed", "Complete") and each.status == "True"
        )
        return next((f"Its Job ended: {each.message or each.type}" for each in ended), None)

    def tick(self, live: dict[str, int]) -> None:
        if live == self._rolled:
            return
        where = manifests.RECOGNITION, self._namespace
        with suppress(Missing), _kubernetes_errors():
            have = (
                self._apps.read_namespaced_deployment(
                    *where, _request_timeout=TIMEOUT
                ).spec.template.metadata.annotations
                or {}
            )
            wanted = {
                key: str(number)
                for name, number in live.items()
                if (key := manifests.FOLLOWS + name) in have
            }
            if not wanted.items() <= have.items():
                patch = {"spec": {"template": {"metadata": {"annotations": wanted}}}}
                self._apps.patch_namespaced_deployment(*where, patch, _request_timeout=TIMEOUT)
        self._rolled = live


@contextmanager
def _kubernetes_errors() -> Iterator[None]:
    try:
        yield
    except kubernetes.client.ApiException as error:
        raise (Missing if error.status == 404 else HubError)(
            f"Kubernetes refused: {error.reason}."
        ) from None
    except (kubernetes.config.ConfigException, urllib3.exceptions.HTTPError, OSError) as error:
        raise HubError(f"Cannot reach Kubernetes: {error}") from None
