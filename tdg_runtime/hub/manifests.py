"""The Kubernetes objects of a hub, its runs and its devices."""

from collections.abc import Sequence
from typing import Any

from tdg_runtime.hub.records import Run
from tdg_runtime.hub.workers import work_arguments

Manifest = dict[str, Any]
HUB, RECOGNITION, TOKENS = "tdg-hub", "tdg-recognition", "tdg-hub-tokens"
REPOSITORY, DATA, PORT = "/repository", "/data", 8642
FOLLOWS = "version.tdg/"  # an annotation's prefix; changing its value rolls the pods
USER = 1000  # the user id that pods run as
_CONFINED = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}


def _named(api: str, kind: str, name: str, namespace: str, **fields: Any) -> Manifest:
    return {
        "apiVersion": api,
        "kind": kind,
        "metadata": {"name": name, "namespace": namespace},
        **fields,
    }


def _token(variable: str, key: str) -> Manifest:
    return {"name": variable, "valueFrom": {"secretKeyRef": {"name": TOKENS, "key": key}}}


def _pod_with_storage(image: str, arguments: list[str], **container: Any) -> Manifest:
    mounts = [
        {"name": "repository", "mountPath": REPOSITORY},
        {"name": "data", "mountPath": DATA, "readOnly": True},
    ]
    return {
        "securityContext": {"runAsNonRoot": True, "runAsUser": USER, "fsGroup": USER},
        "containers": [
            {
                "name": "tdg",
                "image": image,
                "command": ["tdg"],
                "args": arguments,
                "volumeMounts": mounts,
                "securityContext": _CONFINED,
            }
            | {"envFrom": [{"secretRef": {"name": "tdg-storage", "optional": True}}], **container}
        ],
        "volumes": [
            {"name": each, "persistentVolumeClaim": {"claimName": f"tdg-{each}"}}
            for each in ("repository", "data")
        ],
    }


def _deployment(
    name: str, namespace: str, replicas: int, pod: Manifest, follows: Sequence[str] = ()
) -> Manifest:
    template = {
        "metadata": {
            "labels": {"app": name},
            "annotations": {FOLLOWS + each: "0" for each in follows},
        },
        "spec": pod,
    }
    strategy = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}
    spec = {
        "replicas": replicas,
        "selector": {"matchLabels": {"app": name}},
        "strategy": strategy,
        "template": template,
    }
    return _named("apps/v1", "Deployment", name, namespace, spec=spec)


def job_name(run: Run) -> str:
    return f"tdg-{run.id}"


def job(place: str, name: str, run: Run, image: str, namespace: str) -> Manifest:
    resources = {
        "requests": {"cpu": "2", "memory": "4Gi"},
        "limits": {"nvidia.com/gpu": "1"} if run.order.gpu else {},
    }
    pod = _pod_with_storage(image, work_arguments(place, name, run), resources=resources)
    pod |= {"restartPolicy": "Never", "automountServiceAccountToken": False}
    if run.order.gpu:
        pod["tolerations"] = [
            {"key": "nvidia.com/gpu", "operator": "Exists", "effect": "NoSchedule"}
        ]
    spec = {"backoffLimit": 0, "ttlSecondsAfterFinished": 86_400, "template": {"spec": pod}}
    return _named("batch/v1", "Job", job_name(run), namespace, spec=spec)


def cluster(
    image: str,
    namespace: str,
    repository: str,
    devices: int,
    pack: str | None,
    detector: str | None,
    classifier: str | None,
) -> list[Manifest]:
    """All objects of a hub and its devices, except the Secret with the tokens."""
    serving = [
        "hub",
        "serve",
        "--hub",
        repository,
        "--data",
        DATA,
        "--listen",
        f"0.0.0.0:{PORT}",
        "--image",
        image,
        "--namespace",
        namespace,
    ]
    environment = [_token("TDG_HUB_TOKEN", "admin"), _token("TDG_HUB_DEVICE_TOKEN", "device")]
    hub = _pod_with_storage(
        image, serving, env=environment, readinessProbe={"tcpSocket": {"port": PORT}}
    )
    rules = [
        {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["create", "get"]},
        {
            "apiGroups": ["apps"],
            "resources": ["deployments"],
            "resourceNames": [RECOGNITION],
            "verbs": ["get", "patch"],
        },
    ]
    rights = "rbac.authorization.k8s.io"
    claim = {"accessModes": ["ReadWriteMany"], "resources": {"requests": {"storage": "10Gi"}}}
    objects = [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}},
        *(
            _named("v1", "PersistentVolumeClaim", f"tdg-{each}", namespace, spec=claim)
            for each in ("repository", "data")
        ),
        _named("v1", "ServiceAccount", HUB, namespace),
        _named(f"{rights}/v1", "Role", HUB, namespace, rules=rules),
        _named(
            f"{rights}/v1",
            "RoleBinding",
            HUB,
            namespace,
            roleRef={"apiGroup": rights, "kind": "Role", "name": HUB},
            subjects=[{"kind": "ServiceAccount", "name": HUB, "namespace": namespace}],
        ),
        _deployment(HUB, namespace, 1, hub | {"serviceAccountName": HUB}),
        _named(
            "v1",
            "Service",
            HUB,
            namespace,
            spec={"selector": {"app": HUB}, "ports": [{"port": PORT}]},
        ),
    ]
    if follows := [each for each in (pack, detector, classifier) if each]:
        objects.append(
            _deployment(
                RECOGNITION,
                namespace,
                devices,
                _device(image, namespace, pack, detector, classifier),
                follows,
            )
        )
    return objects


def _device(
    image: str, namespace: str, pack: str | None, detector: str | None, classifier: str | None
) -> Manifest:
    """A device's pod: a bridge on the node's network, so that the game reaches it on loopback.

    The last good version is kept in a folder on the node.
    """
    arguments = [
        "bridge",
        *[f"hub:{pack}"] * bool(pack),
        "--hub",
        f"http://{HUB}.{namespace}:{PORT}",
    ]
    arguments += ["--detector", f"hub:{detector}"] * bool(detector) + [
        "--classifier",
        f"hub:{classifier}",
    ] * bool(classifier)
    node = {"name": "TDG_DEVICE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}
    container = {
        "name": "tdg", "image": image, "command": ["tdg"], "args": arguments,
        "env": [_token("TDG_HUB_TOKEN", "device"), node, {"name": "XDG_DATA_HOME", "value": "/kept"}],
        "ports": [{"containerPort": 9000, "protocol": "UDP"}],  # also limits it to one pod a node
        "volumeMounts": [{"name": "kept", "mountPath": "/kept"}],
        # The node's folder is root's, and only a privileged container may open a camera.
        "securityContext": {"runAsUser": 0} | ({"privileged": True} if detector else _CONFINED),
    }  # fmt: skip
    return {
        "nodeSelector": {"tdg/device": "true"},
        "hostNetwork": True,
        "dnsPolicy": "ClusterFirstWithHostNet",
        "automountServiceAccountToken": False,
        "containers": [container],
        "volumes": [
            {"name": "kept", "hostPath": {"path": "/var/lib/tdg", "type": "DirectoryOrCreate"}}
        ],
    }
