"""Turns gestures' names into safe file names."""

import re
from collections.abc import Iterable, Iterator

from tdg_runtime.errors import PackError

LONGEST_NAME = 240  # bytes
_UNSAFE = re.compile(r'[<>:"/\\|?*%]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|streams)(\..*)?", re.IGNORECASE)


def file_names(names: Iterable[str]) -> Iterator[str]:
    """Percent-encode what a file system would refuse, and names that differ only in letter case."""
    taken = set()
    for name in names:
        stem = _UNSAFE.sub(lambda match: _encoded(match[0]), name)
        if stem.casefold() in taken or _RESERVED.fullmatch(stem):
            stem = _encoded(name)
        if len(stem.encode()) > LONGEST_NAME:
            raise PackError(f"{name!r} is too long for a file's name. Rename it.")
        taken.add(stem.casefold())
        yield stem


def _encoded(text: str) -> str:
    return "".join(f"%{byte:02X}" for byte in text.encode())
