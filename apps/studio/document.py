"""The pack that is being edited: its history, and its file, which other programs may change too."""

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from tdg_runtime import FileError, GesturePack, InputError, PackError
from tdg_runtime.formats import read_if_present, stamp, write_bytes
from tdg_runtime.jobs import Job, wait_for
from tdg_runtime.recording import default_folder, prepare_folder

MOST_UNDOS = 500
RETRY = 3.0  # seconds to wait after a failed save
WATCH = 0.25  # seconds between checks of the file for outside changes


class Edit(NamedTuple):
    before: GesturePack
    after: GesturePack


class Document:
    def __init__(self, pack: GesturePack, path: Path) -> None:
        self.pack, self.path = pack, path
        """Each edit replaces `pack` with a new object, so identity tells whether it has changed."""
        self.save_error = ""
        self.on_outside_change: Callable[[GesturePack], object] = lambda before: None
        """Called with the earlier pack, once another program's changes have been taken in."""
        self._undos: list[Edit] = []
        self._redos: list[Edit] = []
        self._saved = pack
        self._stamp: object = None
        self._backup = read_if_present(path)
        """The file's contents when opened, held until they are written to `.bak`."""
        self._syncing: Job | None = None
        self._retry_at = self._watch_at = 0.0

    @classmethod
    def open(cls, name: str, device: str | None, usual_device: str) -> "Document":
        """Open a pack file, start a new one, or start a copy of a built-in pack."""
        path = Path(name)
        if path.suffix and not path.absolute().parent.is_dir():
            raise FileError(f"{path.parent}: There is no such folder.")
        if path.suffix or path.is_file():
            pack = GesturePack.load(path, default=GesturePack(device or usual_device))
        else:
            copies = (Path(f"{name}{f'-{n}' * (n > 1)}.yaml") for n in itertools.count(1))
            path = next(copy for copy in copies if not copy.exists())
            pack = GesturePack.load(path, default=GesturePack.find(name))
        if device not in (None, pack.device):
            raise InputError(f"{name} is for a {pack.device}, not a {device}.")
        return cls(pack, path)

    @property
    def saved(self) -> bool:
        return self._saved is self.pack

    @contextmanager
    def edit(self) -> Iterator[GesturePack]:
        """Yield a copy to change, as one undo step. If the block raises, nothing changes."""
        draft = self.pack.copy()
        yield draft
        self._undos, self._redos = [*self._undos[1 - MOST_UNDOS :], Edit(self.pack, draft)], []
        self.pack = draft

    def undo(self) -> None:
        self._reverse(self._undos, self._redos)

    def redo(self) -> None:
        self._reverse(self._redos, self._undos)

    def work_until(self, deadline: float) -> None:
        now = perf_counter()
        if self._syncing is None and now >= self._retry_at and (not self.saved or self._stale(now)):
            self._syncing = Job(self._sync)
        if self._syncing is not None and self._syncing.work_until(deadline):
            self._syncing = None

    def close(self) -> None:
        if self._syncing is not None:
            self._syncing.work_until(math.inf)
        if not self.saved:
            self._sync()
        if not self.saved:
            prepare_folder(folder := default_folder().with_name("rescued"))
            spares = (folder / f"{n}-{self.path.name}" for n in itertools.count(1))
            self.pack.save(spare := next(each for each in spares if not each.exists()))
            raise FileError(f"{self.save_error} Your work is in {spare} instead.")

    def _reverse(self, history: list[Edit], opposite: list[Edit]) -> None:
        """Reverse the last edit in `history`, keeping other programs' changes since then."""
        if history:
            before, after = history[-1]
            pack = before if after is self.pack else self.pack.with_changes(after, before)
            history.pop()
            opposite.append(Edit(self.pack, pack))
            self.pack = pack

    def _stale(self, now: float) -> bool:
        if now < self._watch_at:
            return False
        self._watch_at = now + WATCH
        return stamp(self.path) not in (self._stamp, None)

    def _sync(self) -> None:
        ours, seen = self.pack, stamp(self.path)
        try:
            if not self.saved:
                wait_for(self._back_up)
            synced = ours.sync(self.path)
            if synced is not ours:
                self._take_in(ours, synced)
            self._saved, self._stamp, self.save_error = synced, seen, ""
        except (FileError, PackError) as error:
            self.save_error, self._retry_at = str(error), perf_counter() + RETRY

    def _take_in(self, ours: GesturePack, synced: GesturePack) -> None:
        """Adopt `synced`, and reapply the edits made since `ours`, as editing goes on during a save."""
        while True:
            edited = self.pack
            pack = synced if edited is ours else synced.with_changes(ours, edited)
            if edited is self.pack:
                break
        self.pack = pack
        self.on_outside_change(edited)

    def _back_up(self) -> None:
        if self._backup is not None:
            write_bytes(self.path.with_name(self.path.name + ".bak"), self._backup)
            self._backup = None
