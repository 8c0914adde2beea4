"""Writes a recording as play goes on."""

import itertools
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import data_folder
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recording.reader import SUFFIX
from tdg_runtime.recording.records import End, Header, Record, StoredExample, StoredPack


def default_folder() -> Path:
    return data_folder() / "recordings"


def prepare_folder(folder: Path) -> None:
    """Make the folder, and raise now if recordings could not be saved in it."""
    with _saving(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


class Recorder:
    """Opens a new file in `folder`. Call `flush` once a frame: a crash loses what came after."""

    def __init__(
        self,
        folder: Path,
        pack: GesturePack,
        *,
        game: str,
        participant: str = "anonymous",
        synthetic: bool = False,
        seed: int | None = None,
        canvas: tuple[int, int] | None = None,
        settings: Mapping[str, Any] = {},
        recognition: Mapping[str, Any] = {},
        condition: str | None = None,
        practice: bool = False,
        mode: str = "collect",
    ) -> None:
        prepare_folder(folder)
        now = datetime.now(UTC)
        header = Header(
            game=game,
            participant=participant,
            synthetic=synthetic,
            seed=seed,
            started=now.isoformat(timespec="seconds"),
            canvas=canvas,
            settings=dict(settings),
            recognition=dict(recognition),
            pack=_stored(pack),
            condition=condition,
            practice=practice,
            mode=mode,
        )
        stem = re.sub(r"[^\w-]+", "_", f"{now:%Y%m%d-%H%M%S}-{game[:24]}-{participant[:24]}")
        with _saving(folder):
            for copy in itertools.count(1):
                self.path = folder / f"{stem}{f'-{copy}' if copy > 1 else ''}{SUFFIX}"
                try:
                    self._file = self.path.open("xb", buffering=0)
                    break
                except FileExistsError:
                    continue
        self._encoder, self._waiting = msgspec.json.Encoder(), bytearray()
        self.size = 0
        """Bytes written."""
        self.write(header)
        self.flush()

    def write(self, record: Header | Record) -> None:
        self._encoder.encode_into(record, self._waiting, -1)
        self._waiting += b"\n"

    def flush(self) -> None:
        while self._waiting:
            with _saving(self.path):
                written = self._file.write(self._waiting)
            del self._waiting[:written]
            self.size += written

    def close(self, t: float, finished: bool = True) -> None:
        if not self._file.closed:
            with self._file:
                self.write(End(float(t), finished))
                self.flush()


def _stored(pack: GesturePack) -> StoredPack:
    def stored(name: str, example: Example) -> StoredExample:
        times = [each.tolist() for each in example.times] if example.times else None
        return StoredExample(name, [stroke.tolist() for stroke in example.strokes], times)

    examples = [stored(name, each) for name in pack for each in pack.examples(name)]
    ordinary = [stored("", each) for each in pack.ordinary]
    options = {name: pack.options(name) for name in pack if pack.options(name) != Options()}
    return StoredPack(pack.device, pack.y_axis, examples, pack.strictness, options, ordinary)


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"{path}: Cannot save recordings here: {error.strerror}.") from None
