"""The pack that is being edited: its history, and its file, which follows every change."""

import itertools
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from tdg_runtime import FileError, GesturePack, InputError
from tdg_runtime.jobs import Job, wait_for
from tdg_runtime.recording import default_folder, prepare_folder

MOST_UNDOS = 500
RETRY = 3.0  # seconds after a failed save


class Document:
    def __init__(self, pack: GesturePack, path: Path) -> None:
        self.pack, self.path = pack, path
        """`pack` is replaced by each change, and never altered."""
        self.trouble = ""
        self._undos: list[GesturePack] = []
        self._redos: list[GesturePack] = []
        self._saved = pack
        self._stamp: int | None = None
        self._saving: Job | None = None
        self._retry_at = 0.0

    @classmethod
    def open(cls, name: str, device: str | None, usual_device: str) -> "Document":
        """A file, a new one, or a copy of a built-in pack."""
        path = Path(name)
        if path.suffix and not path.exists():
            if not path.absolute().parent.is_dir():
                raise FileError(f"{path.parent}: There is no such folder.")
            return cls(GesturePack(device or usual_device), path)
        pack = GesturePack.find(name) if not path.is_file() else GesturePack.load(path)
        if device not in (None, pack.device):
            raise InputError(f"{name} is for a {pack.device}, not a {device}.")
        if not path.is_file():
            copies = (Path(f"{name}{f'-{n}' * (n > 1)}.yaml") for n in itertools.count(1))
            path = next(copy for copy in copies if not copy.exists())
        return cls(pack, path)

    @property
    def saved(self) -> bool:
        return self._saved is self.pack

    @contextmanager
    def edit(self) -> Iterator[GesturePack]:
        """One step of history. If it raises, nothing has changed."""
        draft = self.pack.copy()
        yield draft
        self._undos, self._redos = [*self._undos[1 - MOST_UNDOS :], self.pack], []
        self.pack = draft

    def undo(self) -> None:
        if self._undos:
            self._redos.append(self.pack)
            self.pack = self._undos.pop()

    def redo(self) -> None:
        if self._redos:
            self._undos.append(self.pack)
            self.pack = self._redos.pop()

    def work_until(self, deadline: float) -> None:
        if self._saving is None and not self.saved and perf_counter() >= self._retry_at:
            self._saving = Job(self._save)
        if self._saving is not None and self._saving.work_until(deadline):
            self._saving = None

    def close(self) -> None:
        if self._saving is not None:
            self._saving.work_until(math.inf)
        if not self.saved:
            self._save()
        if not self.saved:
            prepare_folder(folder := default_folder().with_name("rescued"))
            spares = (folder / f"{n}-{self.path.name}" for n in itertools.count(1))
            self.pack.save(spare := next(each for each in spares if not each.exists()))
            raise FileError(f"{self.trouble} Your work is in {spare} instead.")

    def _save(self) -> None:
        pack = self.pack
        try:
            wait_for(self._back_up)
            pack.save(self.path)
            self._saved, self._stamp, self.trouble = pack, self.path.stat().st_mtime_ns, ""
        except (FileError, OSError) as error:
            self.trouble, self._retry_at = str(error), perf_counter() + RETRY

    def _back_up(self) -> None:
        """Keep what we did not write: the file as it was opened, or another program's changes."""
        if self.path.is_file() and self.path.stat().st_mtime_ns != self._stamp:
            shutil.copyfile(self.path, self.path.with_name(self.path.name + ".bak"))
