"""A real hub in another process, and a game that follows it. It needs the `hub` extra."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.core import enlarged, people, samples_of
from benchmarks.hosts import python
from benchmarks.measure import Result
from tdg_runtime import GesturePack, Runtime, TDGError
from tdg_runtime.hub import Follower
from tdg_runtime.hub.client import reach
from tdg_runtime.hub.records import Device

DEVICES, SECONDS = 200, 15


def hub(data: Path) -> Iterator[Result]:
    person = people(data)[0]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"], place = folder, f"{folder}/hub"
        person.examples.save(f"{folder}/held-out.yaml")
        for total in (50, 1000, 10):
            enlarged(person.examples, total).save(f"{folder}/{total}.yaml")
        for total in (10, 50, 1000):
            python(
                "-m",
                "tdg_runtime",
                "hub",
                "publish",
                "spells",
                f"{folder}/{total}.yaml",
                "--held-out",
                f"{folder}/held-out.yaml",
                "--strokes-only",
                "--hub",
                place,
            )
        reach(place).rollback("spells", 1)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [
            sys.executable,
            "-m",
            "tdg_runtime",
            "hub",
            "serve",
            "--hub",
            place,
            "--listen",
            str(port),
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout and server.stdout.readline()
                yield from _delivery(data, place, f"http://127.0.0.1:{port}")
                yield from _crowd(f"http://127.0.0.1:{port}")
            finally:
                server.terminate()


def _delivery(data: Path, place: str, url: str) -> Iterator[Result]:
    with Follower("spells", url) as follower:
        follower.feed(runtime := Runtime(GesturePack.load(follower.path)))
        samples = iter(samples_of(people(data)[0]))
        for number, total, target in ((2, 50, "5 s"), (3, 1000, "")):
            reach(place).rollback("spells", number)
            promoted, costs = time.perf_counter(), []
            while follower.version.number != number:
                (point, t), began = next(samples), time.perf_counter()
                runtime.push(point, t)
                runtime.update(t)
                follower.update()
                costs.append(time.perf_counter() - began)
                time.sleep(1 / 60)
            yield Result(
                f"Hub: a promotion of {total:,} examples, until a game at 60 Hz uses it",
                time.perf_counter() - promoted,
                "seconds",
                target,
            )
            yield Result("The same: worst frame", max(costs), "ms", "no late frame")


def _crowd(url: str) -> Iterator[Result]:
    def device(number: int) -> int:
        source, errors = reach(url), 0
        for second in range(SECONDS):
            try:
                live = source.live("spells").number
                if not second:
                    source.fetch("spells", 2)
                    source.report("spells", Device(id=f"device-{number}", number=live))
            except TDGError:
                errors += 1
            time.sleep(1)
        return errors

    with ThreadPoolExecutor(DEVICES) as pool:
        errors = sum(pool.map(device, range(DEVICES)))
    yield Result(
        f"Hub: errors as {DEVICES} devices fetch, report and poll for {SECONDS} s", errors, "", "0"
    )


BENCHMARKS = [hub]
