"""A real bridge in another process, over loopback."""

import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks.core import people, samples_of
from benchmarks.measure import Result
from tdg_runtime import GesturePack
from tdg_runtime.osc.packets import pack

SOURCES, SECONDS = 20, 60


@contextmanager
def running_bridge(
    gestures: GesturePack,
) -> Iterator[tuple[subprocess.Popen[str], socket.socket, socket.socket]]:
    """Its process, a socket that it sends to, and one that is connected to it."""
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket(type=socket.SOCK_DGRAM) as inbox,
        socket.socket(type=socket.SOCK_DGRAM) as outbox,
    ):
        gestures.copy().save(Path(folder) / "pack.yaml")
        inbox.bind(("127.0.0.1", 0))
        inbox.settimeout(5)
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        outbox.connect(("127.0.0.1", port))
        options = [
            f"{folder}/pack.yaml",
            "--listen",
            str(port),
            "--send",
            str(inbox.getsockname()[1]),
        ]
        command = [sys.executable, "-m", "tdg_runtime", "bridge", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout and any("Listening" in line for line in process.stdout)
                yield process, inbox, outbox
            finally:
                process.terminate()


def bridge(data: Path) -> Iterator[Result]:
    with running_bridge(people(data)[0].examples) as (process, inbox, outbox):
        watched = psutil.Process(process.pid)
        yield Result("Bridge: share of a core when idle", watched.cpu_percent(10), "%", "1%")
        sent = yield from _latency(data, inbox, outbox)
        sent += yield from _flood(data, outbox, watched)
        process.terminate()
        (taken,) = re.findall(r"Stopped after ([\d,]+)", process.communicate()[0])
    yield Result("The same: points lost", sent - int(taken.replace(",", "")), "", "0")


def _latency(
    data: Path, inbox: socket.socket, outbox: socket.socket
) -> Generator[Result, None, int]:
    other, delays, sent = people(data)[1].examples, [], 0
    for example in [each for name in other for each in other.examples(name)] * 10:
        outbox.send(pack("/tdg/stroke/begin", "pen"))
        for point in example.points.tolist():
            outbox.send(pack("/tdg/point", "pen", sent := sent + 1, *point))
        time.sleep(0.02)  # a hand takes seconds, so the bridge has read the points by now
        last, began = pack("/tdg/stroke/end", "pen"), time.perf_counter()
        outbox.send(last)
        inbox.recv(4096)
        delays.append(time.perf_counter() - began)
    yield Result(
        "Bridge: a stroke's last packet to its gesture, 99th percentile",
        float(np.percentile(delays, 99)),
        "ms",
        "1 ms",
    )
    return sent


def _flood(
    data: Path, outbox: socket.socket, watched: psutil.Process
) -> Generator[Result, None, int]:
    """Each source plays real mouse input at eleven times its speed, so that none is thinned out."""
    samples, memory = samples_of(people(data)[0]), []
    heads = [pack("/tdg/point", f"source {i}", 0, 0.0, 0.0)[:-12] for i in range(SOURCES)]
    began = time.perf_counter()
    for tick in range(SECONDS * 1000):
        time.sleep(max(began + tick / 1000 - time.perf_counter(), 0))
        for i, head in enumerate(heads):
            outbox.send(
                head + struct.pack(">iff", tick * 11, *samples[(tick + 2000 * i) % len(samples)][0])
            )
        if tick % 10_000 == 9999:
            memory.append(watched.memory_info().rss)
    rate = SOURCES * SECONDS * 1000 / (time.perf_counter() - began)
    time.sleep(1)
    yield Result(
        f"Bridge, {rate:,.0f} points a second from 20 sources, 50 examples, a minute: memory "
        "growth",
        (memory[-1] - memory[0]) / 2**20,
        "MiB",
        "flat",
    )
    return SOURCES * SECONDS * 1000


BENCHMARKS = [bridge]
