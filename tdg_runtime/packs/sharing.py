"""Saves a pack to a file that other programs may have changed, and keeps their changes."""

import hashlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import read_if_present, write_bytes, write_if_unchanged
from tdg_runtime.jobs import wait_for
from tdg_runtime.packs.merging import merged

if TYPE_CHECKING:
    from tdg_runtime.packs.pack import GesturePack


class _LastSeen(NamedTuple):
    pack: "GesturePack"
    digest: bytes | None
    """The file's hash, or `None` if the file also held other programs' changes."""


class SeenFiles:
    """For each file, the pack as it was last loaded from it or saved to it."""

    def __init__(self) -> None:
        self._seen: dict[Path, _LastSeen] = {}

    def note(self, path: Path, pack: "GesturePack", data: bytes | None) -> None:
        self._seen[path.resolve()] = _LastSeen(pack, data and _digest(data))

    def save(self, own: "GesturePack", path: Path) -> tuple["GesturePack", bytes]:
        """Merge `own` into the file. Returns the pack that the file now holds, and its bytes.

        `own` is kept as the base for the next merge, so the caller must not change it afterwards.
        """
        pack, seen = own, self._seen.get(path.resolve())
        if seen is None:
            wait_for(partial(write_bytes, path, data := own.as_file(path)))
        while seen:  # retry if another program writes between our read and our write
            found = wait_for(partial(read_if_present, path))
            changed = found and _digest(found) != seen.digest
            pack = _merged_with_file(seen.pack, own, path, found) if found and changed else own
            if found and seen.pack._contents() == own._contents() and seen.pack.names == own.names:
                data = found  # we have nothing to add
                break
            if wait_for(partial(write_if_unchanged, path, found, data := pack.as_file(path))):
                break
        self.note(path, own, data if pack is own else None)
        return pack, data


def _merged_with_file(
    base: "GesturePack", own: "GesturePack", path: Path, data: bytes
) -> "GesturePack":
    try:
        return merged(base, own, own._parse(path, data))
    except TDGError as error:
        raise FileError(
            f"{path}: Another program has changed the pack, and its changes cannot be combined "
            f"with these, so nothing was saved. {str(error).removeprefix(f'{path}: ')}"
        ) from None


def _digest(data: bytes) -> bytes:
    return wait_for(lambda: hashlib.sha256(data).digest())
