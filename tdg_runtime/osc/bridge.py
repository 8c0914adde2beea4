"""The bridge's loop: datagrams in, gestures out."""

import math
import select
import socket
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from tdg_runtime.errors import InputError, TDGError
from tdg_runtime.osc.dialects import DIALECTS
from tdg_runtime.osc.input_recorder import InputRecorder
from tdg_runtime.osc.pack_reloader import PackReloader
from tdg_runtime.osc.packets import Refused, unpack
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender, resolve

if TYPE_CHECKING:
    from tdg_runtime.camera import Camera

MOST_MESSAGES = 60_000  # a second; more are dropped, so that a flood cannot stall the bridge
BURST = 128  # datagrams read between two slices of other work
LEARNING_SLICE = 0.0004  # seconds of each step for loading or learning a pack
HOUSEKEEPING = 0.25  # seconds between checks for idle sources and changed files
# Seconds: wake every ACTIVE_POLL for ACTIVE_FOR after a packet, since a gesture can be delivered
# that long after its last point.
ACTIVE_POLL, ACTIVE_FOR = 0.01, 1.0


class BackgroundWork(Protocol):
    @property
    def busy(self) -> bool: ...
    def update(self, budget_ms: float) -> None: ...


def listen(address: str) -> socket.socket:
    host, port = resolve(address)
    inbox = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        inbox.bind((host, port))
    except OSError as error:
        inbox.close()
        raise TDGError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. Stop the other program, "
            "or choose another with --listen."
        ) from None
    with suppress(OSError):  # macOS and the BSDs refuse more than their limit, where Linux caps it
        inbox.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * 2**20)
    inbox.setblocking(False)
    return inbox


class Bridge:
    """`addresses` are shell patterns. If any are given, other addresses are dropped."""

    def __init__(
        self,
        inbox: socket.socket,
        sender: Sender,
        packs: PackReloader,
        log: Callable[[str], object],
        record: Path | None = None,
        addresses: Sequence[str] = (),
    ) -> None:
        self.inbox, self.sender, self.packs, self._addresses = inbox, sender, packs, addresses
        self.drops: Counter[str] = Counter()
        self.recorder = InputRecorder(record, packs, log)
        self.router = Router(packs, self.recorder, self.drops)
        self._dialects = [kind(self.router, sender) for kind in DIALECTS.values()]
        self._log = log
        self.router.on_trouble.append(lambda _, sentence: log(sentence))
        self.follower: BackgroundWork | None = None
        self.camera: Camera | None = None
        """If set, its hand is one more source, and its classifier's gestures are sent too."""
        self._started = perf_counter()
        self.heard = 0.0
        """When the last datagram came, in seconds since the start."""
        self._tidy_at, self._allowance, self._behind = 0.0, math.inf, False

    def step(self, longest_wait: float = HOUSEKEEPING) -> None:
        """Wait for input if there is nothing to do, then do a little of everything."""
        router = self.router
        if not (self._behind or self.packs.busy or (self.follower and self.follower.busy)):
            wait = (
                ACTIVE_POLL if self.camera or router.now - self.heard < ACTIVE_FOR else HOUSEKEEPING
            )
            select.select([self.inbox], [], [], min(wait, longest_wait))
        router.now = perf_counter() - self._started
        drained = self._receive()
        if self.camera:
            self._watch(self.camera)
        self._behind = router.spot() or not drained
        if self.follower:
            self.follower.update(LEARNING_SLICE * 1000)
        self.packs.work_until(perf_counter() + LEARNING_SLICE)
        if router.now >= self._tidy_at:
            self._tidy_at, self._allowance = router.now + HOUSEKEEPING, MOST_MESSAGES * HOUSEKEEPING
            router.tidy()
            self.packs.watch()
            self.recorder.flush()

    def all_drops(self) -> Counter[str]:
        shed = self.packs.session.stats.dropped if self.packs.session else 0
        return self.drops + Counter({"backlog full": shed, "could not send": self.sender.failures})

    def _watch(self, camera: "Camera") -> None:
        try:
            sightings = camera.poll()
        except TDGError as error:  # the other sources go on
            self._log(str(error))
            return
        for each in sightings:
            if each.gesture:
                self.router.announce(each.gesture)
            try:
                if each.point and self.packs.dimensions == 2:
                    x, y = each.point
                    self.router.point(
                        "hand", [x, y if self.packs.taught.y_axis == "down" else -y], each.time
                    )
            except (Refused, InputError) as refusal:
                self.drops[str(refusal)] += 1

    def _receive(self) -> bool:
        """True if the socket has been emptied."""
        for _ in range(BURST):
            try:
                datagram, self.router.sender = self.inbox.recvfrom(65536)
            except BlockingIOError:
                return True
            self.heard = self.router.now
            self.router.lessons.hear(self.router.sender, self.heard)
            try:
                self._take(datagram)
            except Refused as refusal:
                self.drops[str(refusal)] += 1
        return False

    def _take(self, datagram: bytes) -> None:
        if self._allowance <= 0:
            raise Refused("too many messages")
        self._allowance -= 1 + len(datagram) // 256
        for message in unpack(datagram):
            try:
                if self._addresses and not any(
                    fnmatchcase(message.address, each) for each in self._addresses
                ):
                    raise Refused("address not chosen")
                for dialect in self._dialects:
                    if message.address.startswith(dialect.prefixes):
                        dialect.handle(message)
                        break
            except Refused as refusal:
                self.drops[str(refusal)] += 1
            except InputError:  # the session still counts sources that have just left
                self.drops["too many sources"] += 1
