"""The pack format, which docs/formats.md describes."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import msgspec
import numpy as np
from msgspec.json import encode

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError, unknown
from tdg_runtime.formats import safe_yaml
from tdg_runtime.formats.files import Versioned, check_version, decode
from tdg_runtime.formats.tables import as_text
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options, Use
from tdg_runtime.packs.settings import Strictness

FORMAT = "tdg-pack"
# Version 2 adds `use`. A pack without one is written as version 1, which every release opens.
VERSION = 2
# Each example's text is cached, since the studio saves after every change.
_RENDERED: WeakKeyDictionary[Example, tuple[str, ...]] = WeakKeyDictionary()


class Contents(NamedTuple):
    device: str
    y_axis: Literal["down", "up"]
    strictness: Strictness
    gestures: Mapping[str, Sequence[Example]]
    options: Mapping[str, Options]
    ordinary: Sequence[Example]
    use: Use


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
    text = decode(path, data)
    # Content outranks the suffix, since a pack from a hub is always named `.yaml`.
    named_json = path.suffix.lower() == ".json" and not text.startswith("format:")
    is_json = named_json or re.match(r'\s*\{\s*"', text)
    raw = _parse_json(path, text) if is_json else safe_yaml.parse(path, text)
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise FileError(
            f"{path}: This is not a gesture pack: it lacks the line 'format: {FORMAT}'."
        )
    check_version(path, "pack", safe_yaml.convert(path, raw, Versioned).version, VERSION)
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


def render(contents: Contents, path: Path) -> Iterator[bytes]:
    return _as_json(contents) if path.suffix.lower() == ".json" else _as_yaml(contents)


def _heading(contents: Contents) -> dict[str, object]:
    use = {} if contents.use == "either" else {"use": contents.use}
    return {
        "format": FORMAT,
        "version": VERSION if use else 1,
        "device": contents.device,
        "y_axis": contents.y_axis,
        "strictness": contents.strictness,
        **use,
    }


def _non_default(options: Options) -> dict[str, bool]:
    return {
        name: value for name, value in asdict(options).items() if value != getattr(Options(), name)
    }


def _as_json(contents: Contents) -> Iterator[bytes]:
    """One line for each example, to keep diffs small in version control."""

    def listed(examples: Sequence[Example]) -> Iterator[bytes]:
        for i, example in enumerate(examples):
            fields = _Example(bool(example.times), list(_strokes_as_text(example)))
            yield (b",\n   " if i else b"[\n   ") + encode(fields)
        yield b"\n  ]"

    yield encode(_heading(contents))[:-1] + b',\n "gestures": {'
    for i, (name, examples) in enumerate(contents.gestures.items()):
        yield b"," * bool(i) + b"\n  " + encode(name) + b": "
        yield from listed(examples)
    yield b"\n },\n"
    if options := {name: _non_default(each) for name, each in contents.options.items()}:
        yield b' "options": ' + encode(options) + b",\n"
    if contents.ordinary:
        yield from (b' "ordinary": ', *listed(contents.ordinary), b",\n")
    yield b' "end": "end"}\n'


def _as_yaml(contents: Contents) -> Iterator[bytes]:
    yield "".join(f"{key}: {value}\n" for key, value in _heading(contents).items()).encode()
    yield b"gestures:\n" if contents.gestures else b"gestures: {}\n"
    for name, examples in contents.gestures.items():
        yield safe_yaml.key(name, indent=2).encode()
        yield from map(_render, examples)
    if contents.options:
        yield b"options:\n"
    for name, options in contents.options.items():
        yield safe_yaml.key(name, indent=2).encode()
        for option, value in _non_default(options).items():
            yield f"    {option}: {str(value).lower()}\n".encode()
    if contents.ordinary:
        yield b"ordinary:\n"
        yield from map(_render, contents.ordinary)
    yield b"end: end\n"


def _parse_json(path: Path, text: str) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        breathe()
        for name, count in Counter(name for name, _ in pairs).most_common(1):
            if count > 1:  # `json` would silently keep only the last
                raise ValueError(f"{name!r} appears twice")
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{path}: Cannot read this JSON: {error}.") from None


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
    breathe()
    rows = (each[:-1].replace("\n", "\n      ") for each in _strokes_as_text(example))
    strokes = "".join(f"    - |\n      {each}\n" for each in rows)
    return f"  - timed: {'true' if example.times else 'false'}\n    strokes:\n{strokes}".encode()


def _strokes_as_text(example: Example) -> tuple[str, ...]:
    def as_line(row: list[float]) -> str:
        breathe()
        return " ".join(map(as_text, row)) + "\n"

    if example not in _RENDERED:
        tables = example.strokes
        if example.times:
            tables = tuple(map(np.column_stack, zip(example.times, tables, strict=True)))
        _RENDERED[example] = tuple("".join(map(as_line, table.tolist())) for table in tables)
    return _RENDERED[example]
