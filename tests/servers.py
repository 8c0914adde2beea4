"""Real servers on loopback: our hub, SeaweedFS's S3, and Kubernetes' API."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, contextmanager, suppress

import pytest

TDG = [sys.executable, "-m", "tdg_runtime"]


def free_ports(count):
    with ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for _ in range(count)
        ]


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while True:
        with suppress(OSError):
            if outcome := condition():
                return outcome
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)


@contextmanager
def running(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on the PATH")
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def ask(url, method="GET", body=None, token=None, **headers):
    """The status, and the answer as JSON or else as text."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    request = urllib.request.Request(
        url, data, headers | ({"Authorization": f"Bearer {token}"} if token else {}), method=method
    )
    try:
        answer = urllib.request.urlopen(request, timeout=20)
    except urllib.error.HTTPError as error:
        answer = error
    with answer:
        text = answer.read().decode(errors="replace")
    return answer.status, json.loads(text) if "json" in answer.headers.get(
        "Content-Type", ""
    ) else text


@contextmanager
def hub_server(place, *options, port=None, **environment):
    port = port or free_ports(1)[0]
    with running(
        *TDG,
        "hub",
        "serve",
        "--hub",
        place,
        "--listen",
        port,
        *options,
        env=os.environ | environment,
    ):
        eventually(lambda: ask(f"http://127.0.0.1:{port}/api/names"))
        yield f"http://127.0.0.1:{port}"


@contextmanager
def s3_server(folder):
    """Gives the environment that reaches its bucket, `models`."""
    ports, key = free_ports(8), {"accessKey": "tests", "secretKey": "only for tests"}
    folder.mkdir()
    identities = [
        {"name": "tests", "credentials": [key], "actions": ["Admin"]},
        {"name": "anonymous", "actions": ["Admin"]},
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    names = (
        f"-{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    )
    options = [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        f"-dir={folder}",
        "-s3",
        f"-s3.config={folder}/s3.json",
        "-s3.port.iceberg=0",
    ]
    options += [
        "-master.volumeSizeLimitMB=64",
        "-volume.minFreeSpace=0",
        "-master.telemetry=false",
        *map("{}={}".format, names, ports),
    ]
    with running(
        "weed", "server", *options, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=folder
    ):
        url = f"http://127.0.0.1:{ports[6]}"
        eventually(lambda: ask(f"{url}/models", "PUT")[0] in (200, 409))
        eventually(lambda: ask(f"{url}/models/ready", "PUT", b"1")[0] == 200)
        yield {
            "AWS_ENDPOINT": url,
            "AWS_ALLOW_HTTP": "true",
            "AWS_ACCESS_KEY_ID": key["accessKey"],
            "AWS_SECRET_ACCESS_KEY": key["secretKey"],
        }


@contextmanager
def api_server(folder):
    """Gives a function from a token to a kubeconfig's path. The token "admin" may do anything."""
    client, peer, port = free_ports(3)
    folder.mkdir()
    key, quiet = (
        folder / "accounts.key",
        {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL},
    )
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, **quiet)
    (folder / "tokens.csv").write_text("admin,admin,admin,system:masters\n")
    store = f"http://127.0.0.1:{client}"
    etcd = (
        "--data-dir",
        folder / "etcd",
        "--listen-client-urls",
        store,
        "--advertise-client-urls",
        store,
        "--listen-peer-urls",
        f"http://127.0.0.1:{peer}",
    )
    options = {
        "etcd-servers": store, "cert-dir": folder, "secure-port": port,
        "bind-address": "127.0.0.1", "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none", "service-cluster-ip-range": "10.0.0.0/24",
        "allow-privileged": "true",
        "authorization-mode": "RBAC", "token-auth-file": folder / "tokens.csv",
        "service-account-issuer": "tests",
        "service-account-key-file": key, "service-account-signing-key-file": key,
    }  # fmt: skip

    def kubeconfig(token):
        path = folder / f"{len(token)}.kubeconfig"
        place = {
            "server": f"https://127.0.0.1:{port}",
            "certificate-authority": str(folder / "apiserver.crt"),
        }
        parts = {
            "cluster": place,
            "user": {"token": token},
            "context": {"cluster": "it", "user": "it"},
        }
        path.write_text(
            json.dumps(
                {"current-context": "it"}
                | {f"{kind}s": [{"name": "it", kind: part}] for kind, part in parts.items()}
            )
        )
        return str(path)

    def ready():
        request = urllib.request.Request(
            f"https://127.0.0.1:{port}/readyz", headers={"Authorization": "Bearer admin"}
        )
        with urllib.request.urlopen(
            request, context=ssl.create_default_context(cafile=folder / "apiserver.crt")
        ):
            return True

    with (
        running("etcd", *etcd, **quiet),
        running(
            "kube-apiserver", *(f"--{name}={value}" for name, value in options.items()), **quiet
        ),
    ):
        eventually(ready)
        yield kubeconfig
