"""Sends gestures to a game engine, without ever waiting."""

import socket
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol

from tdg_runtime.errors import InputError
from tdg_runtime.osc.packets import pack

if TYPE_CHECKING:
    from tdg_runtime.packs.pack import GesturePack
    from tdg_runtime.session.events import Gesture, Tap

LOOPBACK = "127.0.0.1"
DEFAULT_TARGET = f"{LOOPBACK}:9001"


def resolve(address: str) -> tuple[str, int]:
    """`HOST:PORT`, or a port on this machine, as an IPv4 address."""
    host, _, port = address.rpartition(":")
    if not (port.isdecimal() and 0 < int(port) < 65536):
        raise InputError(f"{address!r} is not PORT or HOST:PORT, with a port from 1 to 65535.")
    try:
        return socket.gethostbyname(host or LOOPBACK), int(port)
    except (OSError, UnicodeError):
        raise InputError(f"Cannot find an IPv4 address for {host!r}.") from None


class Sender:
    def __init__(self, targets: Iterable[str]) -> None:
        self.targets = list(dict.fromkeys(map(resolve, targets)))
        self.failures = 0
        """Messages that the system would not take at once, and that were dropped."""
        self.details = False
        """Whether `/tdg/detail` follows each gesture."""
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self.close = weakref.finalize(self, self._socket.close)

    def send(self, address: str, *args: str | int | float) -> None:
        datagram = pack(address, *args)
        for target in self.targets:
            try:
                self._socket.sendto(datagram, target)
            except OSError:
                self.failures += 1

    def gesture(self, gesture: "Gesture", names: tuple[str, ...]) -> None:
        x, y = (*gesture.center, 0.0)[:2]
        number = names.index(gesture.name) if gesture.name in names else -1
        seconds = gesture.end - gesture.start
        self.send(
            "/tdg/gesture",
            gesture.name,
            number,
            gesture.confidence,
            str(gesture.source),
            seconds,
            x,
            y,
        )
        if self.details:
            figures = gesture.size, gesture.angle, gesture.speed, gesture.neatness
            self.send("/tdg/detail", gesture.name, str(gesture.source), *figures)

    def rejection(self, stroke: "Gesture") -> None:
        self.send("/tdg/rejected", str(stroke.source), stroke.name, stroke.confidence)

    def tap(self, tap: "Tap") -> None:
        self.send(f"/tdg/{tap.kind}", str(tap.source), *(*tap.position, 0.0)[:2])


class Finder(Protocol):
    listeners: list[Callable[["Gesture"], object]]
    on_rejection: list[Callable[["Gesture"], object]]
    on_tap: list[Callable[["Tap"], object]]

    @property
    def pack(self) -> "GesturePack": ...


def forward(finder: Finder, *targets: str) -> Sender:
    """Send what a `Runtime` or `GestureInput` finds to each `HOST:PORT`, or to port 9001."""
    sender = Sender(targets or [DEFAULT_TARGET])
    finder.listeners.append(lambda gesture: sender.gesture(gesture, finder.pack.names))
    sender.details = True
    finder.on_rejection.append(sender.rejection)
    finder.on_tap.append(sender.tap)
    return sender
