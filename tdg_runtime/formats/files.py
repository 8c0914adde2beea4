"""Reading and writing whole text files, with errors that name the file."""

import io
import os
import re
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs
from filelock import SoftFileLock

from tdg_runtime.errors import FileError

LARGEST_FILE = 256 * 2**20
LOCK_WAIT = 10.0  # seconds; a writer holds the lock for milliseconds, and a dead writer's is broken
SHARING_WAIT = 2.0  # seconds to retry a file that Windows has locked; a read takes far less
Schema = TypeVar("Schema")
Result = TypeVar("Result")


def data_folder() -> Path:
    """The user's folder for recordings, the default hub and downloaded versions."""
    return platformdirs.user_data_path("tdg-runtime", appauthor=False)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise FileError(f"{path}: The file is larger than {LARGEST_FILE // 2**20} MB.")
        return _retry_if_locked(path.read_bytes)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))


def decode(path: Path, data: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise FileError(f"{path}: The file is not UTF-8 text. Save it as UTF-8.") from None


def in_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted, with 2 before 10."""
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def check_version(path: Path, kind: str, found: int, known: int) -> None:
    """Raise unless the `found` version is from 1 to `known`, the newest that we can read."""
    if not 1 <= found <= known:
        raise FileError(
            f"{path}: The {kind} has format version {found}, and this tdg-runtime reads up to "
            f"version {known}. If the {kind} is newer, upgrade tdg-runtime."
        )


class Versioned(msgspec.Struct):
    version: int


def read_document(path: Path, kind: str, schema: type[Schema], version: int) -> Schema:
    return parse_document(path, read_bytes(path), kind, schema, version)


def parse_document(
    path: Path, data: bytes, kind: str, schema: type[Schema], version: int
) -> Schema:
    """Parse one of our JSON files. The version is checked first, as fields differ between them."""
    text = decode(path, data)
    try:
        check_version(path, kind, msgspec.json.decode(text, type=Versioned).version, version)
        return msgspec.json.decode(text, type=schema)
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(f"{path}: The {kind} is damaged: {error}.") from None


def as_document(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def write_document(path: Path, document: object) -> None:
    write_bytes(path, as_document(document))


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"{folder}: Could not make the folder: {error.strerror}.") from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
    with _temporary_copy(path, data) as (draft, target):
        _retry_if_locked(partial(draft.replace, target))


def read_if_present(path: Path) -> bytes | None:
    return read_bytes(path) if path.exists() else None


def write_if_unchanged(path: Path, expected: bytes | None, data: bytes) -> bool:
    """As `write_bytes`, unless the file no longer holds `expected`. True if it was written.

    A writer that gets False reads the file again, so that it keeps the other writer's changes.
    """
    with (
        _temporary_copy(path, data) as (draft, target),
        SoftFileLock(target.with_name(f".{target.name}.lock"), timeout=LOCK_WAIT),
    ):
        if unchanged := read_if_present(target) == expected:
            _retry_if_locked(partial(draft.replace, target))
        return unchanged


def stamp(path: Path) -> object:
    """A cheap value that changes when the file does. `None` if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _retry_if_locked(action: Callable[[], Result]) -> Result:
    """Run `action`, retrying on Windows while another program has the file open."""
    deadline = time.monotonic() + (SHARING_WAIT if sys.platform == "win32" else 0)
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.005)
    return action()


@contextmanager
def _temporary_copy(path: Path, data: bytes) -> Iterator[tuple[Path, Path]]:
    """Write `data` to a temporary file beside `path`.

    Yields it, and the file to replace with it.
    """
    if len(data) > LARGEST_FILE:
        raise FileError(f"{path}: The file would be larger than {LARGEST_FILE // 2**20} MB.")
    target = path.resolve()  # write through a symbolic link, not over it
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        yield draft, target
    except OSError as error:
        raise FileError(
            f"{path}: Could not save: {error.strerror or str(error).rstrip('.')}."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
