"""The libraries that games ship, for every platform, as one zip."""

import io
import struct
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

# The targets in each platform's library.
PLATFORMS = {
    "windows": ("windows-x86_64",),
    "macos": ("macos-x86_64", "macos-arm64"),
    "linux": ("linux-x86_64",),
    "android": ("android-arm64",),
}
_FAT_MAGIC = 0xCAFEBABE  # marks a universal Mach-O file
_FAT_ALIGNMENT = 14  # parts are aligned to 2 ** 14 bytes, Apple silicon's page size


def archive(library_for: Callable[[str], Path]) -> bytes:
    """Each file in it is named after its platform."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as files:
        for platform, targets in PLATFORMS.items():
            parts = [library_for(each).read_bytes() for each in targets]
            library = universal(parts) if platform == "macos" else parts[0]
            files.writestr(zipfile.ZipInfo(platform), library, zipfile.ZIP_DEFLATED, 9)
    return packed.getvalue()


def universal(parts: Iterable[bytes]) -> bytes:
    """One Mach-O file for several processors, as `lipo` makes. Each part keeps its signature."""
    page, entries, body = 2**_FAT_ALIGNMENT, [], b""
    for part in parts:
        body += bytes(-len(body) % page)
        processor = struct.unpack_from("<2I", part, 4)
        entries.append(struct.pack(">5I", *processor, page + len(body), len(part), _FAT_ALIGNMENT))
        body += part
    return (
        b"".join([struct.pack(">2I", _FAT_MAGIC, len(entries)), *entries]).ljust(page, b"\0") + body
    )
