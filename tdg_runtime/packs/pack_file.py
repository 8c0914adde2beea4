"""The pack format, which docs/formats.md describes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError, unknown
from tdg_runtime.formats import safe_yaml
from tdg_runtime.formats.files import check_version, decode
from tdg_runtime.formats.tables import as_text
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options, Use
from tdg_runtime.packs.settings import Strictness

FORMAT = "tdg-pack"
# Version 2 adds `use`. A pack without one is written as version 1, which every release opens.
VERSION = 2
# An editor saves after every change, and then only new examples need turning into text.
_RENDERED: WeakKeyDictionary[Example, bytes] = WeakKeyDictionary()


class Contents(NamedTuple):
    device: str
    y_axis: Literal["down", "up"]
    strictness: Strictness
    gestures: Mapping[str, Sequence[Example]]
    options: Mapping[str, Options]
    ordinary: Sequence[Example]
    use: Use


class _Version(msgspec.Struct):
    version: int


class _Example(msgspec.Struct, forbid_unknown_fields=True):
    timed: bool
    strokes: list[str]


class _Document(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    format: str
    version: int
    device: str
    y_axis: Literal["down", "up"]
    strictness: Strictness = "normal"
    use: Use = "either"
    gestures: dict[str, list[_Example]]
    options: dict[str, dict[str, bool]] = {}
    ordinary: list[_Example] = []
    end: Literal["end"]


def parse(path: Path, data: bytes) -> Contents:
    raw = safe_yaml.parse(path, decode(path, data))
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise FileError(
            f"{path}: This is not a gesture pack: it lacks the line 'format: {FORMAT}'."
        )
    check_version(path, "pack", safe_yaml.convert(path, raw, _Version).version, VERSION)
    if raw.get("end") != "end":
        raise FileError(f"{path}: The pack is truncated: its last line, 'end: end', is missing.")
    document = safe_yaml.convert(path, raw, _Document)
    gestures = {}
    for name, examples in document.gestures.items():
        if not examples:
            raise FileError(f"{path}: The gesture {name!r} has no examples.")
        gestures[name] = [
            _parse(example, f"{path}: Example {i} of {name!r}")
            for i, example in enumerate(examples, 1)
        ]
    ordinary = [
        _parse(example, f"{path}: Ordinary movement {i}")
        for i, example in enumerate(document.ordinary, 1)
    ]
    known = asdict(Options())
    for option in {option for each in document.options.values() for option in each} - known.keys():
        raise FileError(f"{path}: {unknown('option', option, known)}")
    options = {name: Options(**each) for name, each in document.options.items()}
    return Contents(
        document.device,
        document.y_axis,
        document.strictness,
        gestures,
        options,
        ordinary,
        document.use,
    )


def render(contents: Contents) -> Iterator[bytes]:
    has_use = contents.use != "either"
    yield (
        f"format: {FORMAT}\nversion: {VERSION if has_use else 1}\ndevice: {contents.device}\n"
        f"y_axis: {contents.y_axis}\nstrictness: {contents.strictness}\n"
    ).encode()
    yield f"use: {contents.use}\n".encode() * has_use
    yield b"gestures:\n" if contents.gestures else b"gestures: {}\n"
    for name, examples in contents.gestures.items():
        yield safe_yaml.key(name, indent=2).encode()
        yield from map(_render, examples)
    if contents.options:
        yield b"options:\n"
    for name, options in contents.options.items():
        yield safe_yaml.key(name, indent=2).encode()
        for option, value in asdict(options).items():
            if value != getattr(Options(), option):
                yield f"    {option}: {str(value).lower()}\n".encode()
    if contents.ordinary:
        yield b"ordinary:\n"
        yield from map(_render, contents.ordinary)
    yield b"end: end\n"


def _parse(example: _Example, subject: str) -> Example:
    breathe()
    tables: list[Floats] = []
    for stroke in example.strokes:
        try:
            tables.append(
                np.array(
                    [row.split() for row in stroke.splitlines() if row.strip()], np.float64, ndmin=2
                )
            )
        except ValueError as error:
            raise FileError(
                f"{subject} must be rows of equally many numbers, with spaces between them: {error}"
            ) from None
    if not example.timed:
        return Example(tuple(tables))
    return Example(
        tuple(table[:, 1:] for table in tables), tuple(table[:, :1].ravel() for table in tables)
    )


def _render(example: Example) -> bytes:
    if example not in _RENDERED:
        tables = example.strokes
        if example.times:
            tables = tuple(
                np.column_stack(pair) for pair in zip(example.times, tables, strict=True)
            )
        lines = [f"  - timed: {'true' if example.times else 'false'}", "    strokes:"]
        for table in tables:
            lines.append("    - |")
            for row in table.tolist():
                breathe()
                lines.append("      " + " ".join(map(as_text, row)))
        _RENDERED[example] = "\n".join([*lines, ""]).encode()
    return _RENDERED[example]
