"""Reading and writing whole text files, with errors that name the file."""

import io
import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from tdg_runtime.errors import FileError

LARGEST_FILE = 256 * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise FileError(f"{path}: The file is larger than {LARGEST_FILE // 2**20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}.") from None


def read_text(path: Path) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise FileError(f"{path}: The file is not UTF-8 text. Save it as UTF-8.") from None


def check_version(path: Path, kind: str, found: int, known: int) -> None:
    if found != known:
        raise FileError(
            f"{path}: The {kind} has format version {found}, and this tdg-runtime reads version "
            f"{known}. If the {kind} is newer, upgrade tdg-runtime."
        )


def write_text(path: Path, text: str) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
    data = text.encode()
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
        draft.replace(target)
    except OSError as error:
        raise FileError(f"{path}: Could not save: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
