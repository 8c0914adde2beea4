"""A simulated day through one runtime, and an hour through the bridge."""

import gc
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.core import people, samples_of
from benchmarks.measure import Result
from tdg_runtime import Runtime
from tdg_runtime.osc.bridge import Bridge, listen
from tdg_runtime.osc.pack_reloader import PackReloader
from tdg_runtime.osc.packets import pack
from tdg_runtime.osc.sending import Sender


def _resident() -> float:
    gc.collect()
    return float(psutil.Process().memory_info().rss / 2**20)


def _outcomes(what: str, laps: list[tuple[int, float]]) -> Iterator[Result]:
    yield Result(
        f"{what}: gestures in its last lap less those in its second",
        laps[-1][0] - laps[1][0],
        "",
        "0",
    )
    yield Result("The same: memory growth", laps[-1][1] - laps[1][1], "MiB", "flat")


def day(data: Path) -> Iterator[Result]:
    """One stream over and over, on a clock that counts from 1970."""
    samples, runtime, laps = samples_of(people(data)[0]), Runtime(people(data)[0].examples), []
    for start in range(1_800_000_000, 1_800_086_400, int(samples[-1][1]) + 1):
        found = 0
        for point, t in samples:
            runtime.push(point, start + t)
            found += len(runtime.update(start + t))
        laps.append((found, _resident()))
    yield from _outcomes("A simulated day through one runtime", laps)


def bridge_hour(data: Path) -> Iterator[Result]:
    samples, found, laps = samples_of(people(data)[0]), list[object](), []
    with tempfile.TemporaryDirectory() as folder, socket.socket(type=socket.SOCK_DGRAM) as outbox:
        people(data)[0].examples.save(f"{folder}/pack.yaml")
        outbox.bind(("127.0.0.1", 0))
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            address = probe.getsockname()
        with listen(str(address[1])) as inbox:
            bridge = Bridge(
                inbox,
                Sender([str(outbox.getsockname()[1])]),
                PackReloader(f"{folder}/pack.yaml", None, print),
                print,
            )
            bridge.router.on_gesture.append(found.append)
            for start in range(0, 3600, int(samples[-1][1]) + 1):
                for point, t in samples:
                    outbox.sendto(
                        pack("/tdg/point", "mouse", round((start + t) * 1000), *point), address
                    )
                    bridge.step(0)
                laps.append((len(found), _resident()))
                found.clear()
    yield from _outcomes("A simulated hour through the bridge", laps)


BENCHMARKS = [day, bridge_hour]
