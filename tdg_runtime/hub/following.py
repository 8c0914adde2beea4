"""Keeps a device on a name's live version."""

import atexit
import hashlib
import logging
import os
import re
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from tdg_runtime.errors import InputError, TDGError
from tdg_runtime.formats.files import (
    data_folder,
    make_folder,
    read_bytes,
    read_document,
    write_bytes,
    write_document,
)
from tdg_runtime.hub.client import reach
from tdg_runtime.hub.records import FORMAT, Device, HubError, Version, checked, default_hub
from tdg_runtime.jobs import Job, pause
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session.config import allowance
from tdg_runtime.session.uploads import dimensions_of

if TYPE_CHECKING:
    from tdg_runtime.camera import Watcher
    from tdg_runtime.hub.client import Client
    from tdg_runtime.hub.repository import Repository

POLL, REPORT = 1.0, 60.0  # seconds between polls, and between reports of an unchanged state
SLOWEST_POLL = 3.0  # seconds between polls after repeated failures
KEPT_FOR = 86_400  # seconds before an old download is deleted, as another program may still use it
_LOG = logging.getLogger("tdg_runtime.hub")


class Swappable(Protocol):
    @property
    def pack(self) -> GesturePack: ...
    @property
    def swapping(self) -> bool: ...
    def swap(self, pack: GesturePack) -> None: ...
    def hurry(self, seconds: float) -> None: ...


def verified(data: bytes, version: Version) -> bytes:
    if hashlib.sha256(data).hexdigest() != version.sha256:
        raise HubError(f"The download of version {version.number} does not match its checksum.")
    return data


def suffix(version: Version) -> str:
    return ".yaml" if version.kind == "pack" else ".zip"


class Follower:
    """Starts from the live version or, failing that, from the last one that worked on this machine.

    Args:
        hub: A hub's URL, a repository's folder or `s3://BUCKET`. The default is `$TDG_HUB`.
        device: What `tdg hub status` calls this machine. The default is its host name.
        token: The default is `$TDG_HUB_TOKEN`.
    """

    def __init__(
        self,
        name: str,
        hub: str | os.PathLike[str] | None = None,
        *,
        device: str | None = None,
        token: str | None = None,
        log: Callable[[str], object] = _LOG.info,
    ) -> None:
        self._name, self._token, self._log = checked(name), token, log
        place = str(hub or default_hub())
        self._hub = place if "://" in place else str(Path(place).absolute())
        label = device or os.environ.get("TDG_DEVICE") or socket.gethostname()
        self._device = re.sub(r"[^a-z0-9]+", "-", label.lower())[:60].strip("-") or "device"
        self.folder = (
            data_folder()
            / "followed"
            / f"{name}-{hashlib.sha256(self._hub.encode()).hexdigest()[:12]}"
        )
        self.trouble = ""
        """Why it is not on the live version, or "" if it is."""
        self._target: Swappable | Watcher | None = None
        self._arrived: Version | None = None
        self._job: Job | None = None
        self._unusable: tuple[Version | None, str] = (None, "")
        self._closing, self._deadline = threading.Event(), 0.0
        self._compiling = threading.RLock()
        self.version = self._first()
        """The version in use."""
        self._thread = threading.Thread(target=self._follow, daemon=True)
        self._thread.start()
        atexit.register(self.close)

    @property
    def path(self) -> Path:
        """The file of the version in use."""
        return self._file(self.version)

    @property
    def busy(self) -> bool:
        return self._arrived is not None

    def feed(self, target: "Swappable | Watcher") -> None:
        """Give each new version to a `Runtime`, a `GestureInput` or a camera's `watcher`."""
        if not hasattr(target, "swap" if self.version.kind == "pack" else self.version.kind):
            raise InputError(
                f"{self._name!r} is a {self.version.kind}, which a {type(target).__name__} cannot take."
            )
        self._target = target

    def update(self, budget_ms: float = 2.5) -> None:
        """Spend up to `budget_ms` on learning a new pack. Call it once a frame.

        This is not done on a thread, which would hold the GIL at unpredictable moments in a frame.
        """
        if arrived := self._arrived:
            self._deadline = time.perf_counter() + allowance(budget_ms)
            self._job = Job(lambda: self._adopt(arrived)) if self._job is None else self._job
            if self._job.work_until(self._deadline):
                self._job = self._arrived = None

    def close(self) -> None:
        atexit.unregister(self.close)
        # A thread that is still inside OpenVINO when Python ends aborts the process.
        with self._compiling:
            self._closing.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _source(self) -> "Client | Repository":
        return reach(self._hub, self._token)

    def _first(self) -> Version:
        try:
            version = self._download(self._source.live(self._name))
            self._load(version)
            write_document(self.folder / "good.json", version)
        except TDGError as error:
            if not (self.folder / "good.json").exists():
                raise HubError(
                    f"{error} This machine has no earlier version of {self._name!r}."
                ) from None
            version = read_document(self.folder / "good.json", "record", Version, FORMAT)
            verified(read_bytes(self._file(version)), version)
            self._note_trouble(str(error), version)
        return version

    def _file(self, version: Version) -> Path:
        return self.folder / f"{version.sha256}{suffix(version)}"

    def _download(self, version: Version) -> Version:
        try:
            verified(read_bytes(self._file(version)), version)
        except TDGError:
            data = verified(self._source.fetch(self._name, version.number), version)
            make_folder(self.folder)
            write_bytes(self._file(version), data)
        return version

    def _load(self, version: Version) -> Any:
        if version.kind == "pack":
            dimensions_of(pack := GesturePack.load(self._file(version)))
            return pack
        from tdg_runtime.camera import Classifier, Detector

        return (Detector if version.kind == "detector" else Classifier)(self._file(version))

    def _adopt(self, version: Version) -> None:
        target: Any = self._target
        try:
            if version.kind != self.version.kind:
                raise HubError(f"It is a {version.kind}, and no longer a {self.version.kind}.")
            if version.kind == "pack":
                before = target.pack
                target.swap(self._load(version).with_y_axis(before.y_axis))
                while target.swapping:
                    target.hurry(self._deadline - time.perf_counter())
                    pause()
                if target.pack is before:
                    raise HubError("The program did not take it.")
            else:
                setattr(target, version.kind, self._load(version))
        except TDGError as error:
            self._unusable = version, f"Version {version.number} cannot be used. {error}"
        else:
            self.version = version
            self._log(f"Now on version {version.number} of {self._name!r}.")

    def _follow(self) -> None:
        kept, told, told_at, wait = self.version, None, 0.0, 0.0
        while not self._closing.wait(wait):
            try:
                if kept != self.version:
                    self._mark_good(latest := self.version)
                    kept = latest
                hub = self._source
                try:
                    self._catch_up(hub.live(self._name))
                finally:
                    state = Device(
                        id=self._device, number=self.version.number, trouble=self.trouble[:500]
                    )
                    if state != told or time.monotonic() - told_at > REPORT:
                        with suppress(TDGError):  # a repository may be read-only for devices
                            hub.report(self._name, state)
                            told, told_at = state, time.monotonic()
                wait = POLL
            except TDGError as error:
                self._note_trouble(str(error), self.version)
                wait = min(wait + POLL, SLOWEST_POLL)

    def _catch_up(self, live: Version) -> None:
        if live == self._unusable[0]:
            raise HubError(self._unusable[1])
        if live != self.version and self._target and not self.busy:
            self._download(live)
            if live.kind == self.version.kind == "pack":
                self._arrived = live
            else:  # OpenVINO releases the GIL as it compiles, so a model can load on this thread
                with self._compiling:
                    if not self._closing.is_set():
                        self._adopt(live)
        self.trouble = ""

    def _mark_good(self, version: Version) -> None:
        """Note `version` as the one to start from offline, and delete old downloads."""
        write_document(self.folder / "good.json", version)
        with suppress(OSError):
            for path in self.folder.glob("?" * 64 + ".*"):
                if (
                    path != self._file(version)
                    and not self.busy
                    and time.time() - path.stat().st_mtime > KEPT_FOR
                ):
                    path.unlink()

    def _note_trouble(self, trouble: str, version: Version) -> None:
        if trouble != self.trouble:
            self._log(f"Staying on version {version.number} of {self._name!r}. {trouble}")
        self.trouble = trouble
