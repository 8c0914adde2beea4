"""The files in folders and zip archives."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import LARGEST_FILE, in_order, read_bytes

MOST_FILES = 100_000  # in one archive
# Ratio above which an archive is refused; gesture files shrink about tenfold.
MOST_COMPRESSION = 100
FREE_SIZE = 2**20  # bytes that an archive may hold however small it is


class Source(NamedTuple):
    path: Path
    """For a file in an archive, the archive's path followed by the member's."""
    read: Callable[[], bytes]


def find_sources(path: Path, suffixes: Collection[str], stack: ExitStack) -> Iterator[Source]:
    """`path` if it is a plain file, or else the files in that folder or zip that have `suffixes`.

    Archives stay open until `stack` closes.
    """
    if path.is_dir():
        for each in in_order(path.rglob("*")):
            if _wanted(each.relative_to(path).parts, suffixes) and each.is_file():
                yield Source(each, partial(read_bytes, each))
    elif path.suffix.lower() == ".zip":
        yield from _members(path, suffixes, stack)
    else:
        yield Source(path, partial(read_bytes, path))


def is_empty(data: bytes) -> bool:
    """Whether it holds only white space, a byte order mark or zeros, as a crash may leave."""
    return not re.search(rb"[^\0\s\xef\xbb\xbf]", data)


def _wanted(parts: tuple[str, ...], suffixes: Collection[str]) -> bool:
    hidden = any(re.match(r"\.|__MACOSX$", part) for part in parts)
    return not hidden and parts[-1].lower().endswith(tuple(suffixes))


def _members(path: Path, suffixes: Collection[str], stack: ExitStack) -> Iterator[Source]:
    try:
        archive, packed = stack.enter_context(zipfile.ZipFile(path)), path.stat().st_size
    except (OSError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise FileError(f"{path}: Cannot open this zip archive: {error}.") from None
    members = {
        path.joinpath(*parts): member
        for member in archive.infolist()
        if (parts := PurePosixPath(member.filename.replace("\\", "/").lstrip("/")).parts)
        and not member.is_dir()
        and _wanted(parts, suffixes)
    }
    size = sum(member.file_size for member in members.values())
    if len(members) > MOST_FILES or size > min(LARGEST_FILE, FREE_SIZE + MOST_COMPRESSION * packed):
        raise FileError(
            f"{path}: It would unpack to {size / 2**20:,.0f} MB in {len(members):,} files. The "
            f"limits are {LARGEST_FILE // 2**20} MB, {MOST_COMPRESSION} times its own size, and "
            f"{MOST_FILES:,} files."
        )

    def read(inner: Path) -> bytes:
        member = members[inner]
        # Only these two are unpacked a piece at a time, so that a false size cannot fill memory.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FileError(f"{inner}: It is compressed in an unusual way. Unzip it first.")
        try:
            with archive.open(member) as file:
                return file.read(member.file_size + 1)
        except (
            OSError,
            RuntimeError,
            EOFError,
            ValueError,
            zipfile.BadZipFile,
            zlib.error,
        ) as error:
            raise FileError(f"{inner}: Cannot unpack this: {error}.") from None

    yield from (Source(inner, partial(read, inner)) for inner in in_order(members))
