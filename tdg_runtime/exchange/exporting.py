"""A pack, as files for other programs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tdg_runtime.errors import InputError, PackError, unknown
from tdg_runtime.exchange import cards, dollar, svg
from tdg_runtime.formats.streams import render_example
from tdg_runtime.pack import GesturePack
from tdg_runtime.pictures import project

FORMATS = ("csv", "xml", "svg", "png")
LONGEST_NAME = 240  # bytes
_UNSAFE = re.compile(r'[<>:"/\\|?*%]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|streams)(\..*)?", re.IGNORECASE)


def export(pack: GesturePack, kind: str) -> Iterator[tuple[Path, bytes]]:
    """Each file's place under the output folder, and its contents."""
    if kind not in FORMATS:
        raise InputError(unknown("format", kind, FORMATS))
    if kind == "xml" and pack.dimensions != 2:
        raise PackError(
            f"$-family XML holds 2 coordinates a point, not {pack.dimensions}. Use csv."
        )
    if pack.dimensions == 2:
        pack = pack.with_y_axis("down")  # as all four formats are read back
    for name, stem in zip(pack, file_names(pack), strict=True):
        examples = pack.examples(name)
        if kind in ("svg", "png"):
            render = svg.render if kind == "svg" else cards.render_png
            yield Path(f"{stem}.{kind}"), render(name, project(pack, examples[0]))
            continue
        for number, example in enumerate(examples, 1):
            data = (
                dollar.render(name, number, example)
                if kind == "xml"
                else render_example(example).encode()
            )
            yield Path(stem, f"{number}.{kind}"), data


def file_names(names: Iterable[str]) -> Iterator[str]:
    """Percent-encoded where a system would refuse a name, or take it for an earlier one."""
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
