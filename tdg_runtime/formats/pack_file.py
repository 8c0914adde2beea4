"""The pack format, which docs/formats.md describes."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import yaml

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.formats import safe_yaml
from tdg_runtime.formats.files import check_version, write_text
from tdg_runtime.jobs import breathe
from tdg_runtime.strokes import Example

FORMAT = "tdg-pack"
VERSION = 1


class Contents(NamedTuple):
    device: str
    y_axis: Literal["down", "up"]
    gestures: Mapping[str, Sequence[Example]]


class _Version(msgspec.Struct):
    version: int


class _Example(msgspec.Struct, forbid_unknown_fields=True):
    timed: bool
    strokes: list[str]


class _Document(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    device: str
    y_axis: Literal["down", "up"]
    gestures: dict[str, list[_Example]]
    end: Literal["end"]


def read(path: Path) -> Contents:
    raw = safe_yaml.load(path)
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
    return Contents(document.device, document.y_axis, gestures)


def write(path: Path, contents: Contents) -> None:
    gestures = {
        name: [_render(example) for example in examples]
        for name, examples in contents.gestures.items()
    }
    document = _Document(FORMAT, VERSION, contents.device, contents.y_axis, gestures, "end")
    write_text(
        path,
        yaml.dump(
            msgspec.to_builtins(document), Dumper=_Dumper, sort_keys=False, allow_unicode=True
        ),
    )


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


def _render(example: Example) -> _Example:
    tables = example.strokes
    if example.times:
        tables = tuple(np.column_stack(pair) for pair in zip(example.times, tables, strict=True))
    return _Example(bool(example.times), [_rows(table) for table in tables])


def _rows(table: Floats) -> str:
    """A row a line. `repr` gives the shortest text that reads back as the same number."""
    return "".join(
        " ".join(repr(value).removesuffix(".0") for value in row) + "\n" for row in table.tolist()
    )


class _Dumper(yaml.CSafeDumper):
    pass


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
