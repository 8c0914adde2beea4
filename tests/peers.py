"""Real sockets and real bridges on this machine."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import OscMessageBuilder
from shapes import stream


def free_port():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def message(address, *args):
    builder = OscMessageBuilder(address)
    for arg in args:
        builder.add_arg(arg)
    return builder.build()


def bundle(contents, when=IMMEDIATELY):
    builder = OscBundleBuilder(when)
    for content in contents:
        builder.add_content(content)
    return builder.build()


def points(*names, source="a", start=0, **options):
    times, places = stream(*names, **options)
    return [
        message("/tdg/point", source, start + round(t * 1000), *place)
        for t, place in zip(times.tolist(), places.tolist(), strict=True)
    ]


def stroke(name, source="a", start=0):
    return [
        message("/tdg/stroke/begin", source),
        *points(name, source=source, start=start, pause=0),
        message("/tdg/stroke/end", source),
    ]


class Peer:
    """A game engine's end. `pump` runs the bridge, if that is in this process."""

    def __init__(self):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.setblocking(False)
        self.port, self.bridge_port = self.socket.getsockname()[1], free_port()
        self.pump = lambda wait: time.sleep(wait or 0.0002)
        self.heard = []

    def send(self, *packets):
        for packet in packets:
            self.socket.sendto(getattr(packet, "dgram", packet), ("127.0.0.1", self.bridge_port))
            self.pump(0)
            self._read()

    def got(self, address):
        self._read()
        return [each.params for each in self.heard if each.address == address]

    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, (
                f"Heard only {[str(each) for each in self.heard[-9:]]}"
            )
            self.pump(0.01)

    def expect(self, address, count=1):
        self.until(lambda: len(self.got(address)) >= count)
        return self.got(address)

    def gestures(self, count):
        return [name for name, *_ in self.expect("/tdg/gesture", count)]

    def _read(self):
        while True:
            try:
                self.heard.append(OscMessage(self.socket.recv(65536)))
            except BlockingIOError:
                return


@contextmanager
def bridge_process(listen, send, *arguments):
    command = [
        sys.executable,
        "-m",
        "tdg_runtime",
        "bridge",
        "--listen",
        listen,
        "--send",
        send,
        *arguments,
    ]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any("Listening on 127.0.0.1" in line for line in process.stdout)
            yield process
        finally:
            process.terminate()
