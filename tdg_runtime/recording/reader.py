"""Reads a recording, whole or cut short."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import msgspec

from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import check_version, read_bytes
from tdg_runtime.formats.sources import is_empty
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recording.records import FORMAT, VERSION, End, Header, Record, Stroke, Verdict

SUFFIX = ".tdg.jsonl"
Kind = TypeVar("Kind")
_DECODER = msgspec.json.Decoder(Record)


class EmptyRecording(FileError):
    """The game stopped before writing a whole line. Callers that read many files skip these."""


class _Identity(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class Recording:
    path: Path
    header: Header
    records: list[Record]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Recording":
        return cls.parse(Path(path), read_bytes(Path(path)))

    @classmethod
    def parse(cls, path: Path, data: bytes) -> "Recording":
        """A last line that was cut off, as by a crash, is left out."""
        lines = data.removeprefix(b"\xef\xbb\xbf").split(b"\n")
        if is_empty(data) or (len(lines) == 1 and _is_cut_short(lines[0])):
            raise EmptyRecording(f"{path}: The recording is empty.")
        header, records = _read_header(path, lines[0]), []
        for number, line in enumerate(lines[1:], 2):
            try:
                if line.strip():
                    records.append(_checked(_DECODER.decode(line)))
            except (ValueError, msgspec.DecodeError, RecursionError) as error:
                if number < len(lines):
                    raise FileError(
                        f"{path}, line {number}: The recording is damaged: {error}."
                    ) from None
        return cls(path, header, records)

    def all(self, kind: type[Kind]) -> list[Kind]:
        """The records of one kind, such as `Stroke`."""
        return [record for record in self.records if type(record) is kind]

    @property
    def truncated(self) -> bool:
        return not (self.records and isinstance(self.records[-1], End))

    @property
    def discarded(self) -> set[int]:
        """The strokes that the player chose not to keep."""
        return {verdict.stroke for verdict in self.all(Verdict) if not verdict.kept}

    @property
    def labels_leaned(self) -> bool:
        """Whether labels depended on the recogniser's output, as in some games in format 1."""
        header = self.header
        no_button = header.game == "follow-the-leader" and header.settings.get("continuous")
        return header.version == 1 and bool(header.game == "sleepy-town" or no_button)

    @property
    def always_assisted(self) -> bool:
        """Whether it is a format 1 recording with `assist`, which does not mark guided strokes.

        Any of its strokes may have been traced over dots, and `recognized` had the game's help.
        """
        return self.header.version == 1 and bool(self.header.settings.get("assist"))

    def pack(self) -> GesturePack:
        """The pack that the game was played with."""
        stored = self.header.pack
        try:
            pack = GesturePack(stored.device, y_axis=stored.y_axis)
            for example in stored.examples:
                pack.add(example.gesture, example.strokes, times=example.times)
            for example in stored.ordinary:
                pack.add_ordinary(example.strokes, times=example.times)
            for name, options in stored.options.items():
                pack.set_options(name, **asdict(options))
            pack.strictness = stored.strictness
        except TDGError as error:
            raise FileError(f"{self.path}: {error}") from None
        return pack


def find_recordings(path: Path) -> list[Path]:
    """`path` if it is a recording, or else the recordings anywhere under it."""
    paths = [path] if path.is_file() else sorted(path.rglob("[!.]*"))
    return [each for each in paths if each.name.lower().endswith(SUFFIX)]


def load_recordings(paths: Iterable[Path], left_out: list[str]) -> Iterator[Recording]:
    """Load each recording. Empty ones are skipped, with a note in `left_out`."""
    for path in paths:
        try:
            yield Recording.load(path)
        except EmptyRecording as error:
            left_out.append(str(error))


def _is_cut_short(line: bytes) -> bool:
    return line.startswith(b"{") and line.count(b"{") > line.count(b"}")


def _read_header(path: Path, line: bytes) -> Header:
    try:
        identity = msgspec.json.decode(line, type=_Identity)
        if identity.format != FORMAT:
            raise ValueError(f"its format is {identity.format!r}")
        check_version(path, "recording", identity.version, VERSION)
        return msgspec.json.decode(line, type=Header)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise FileError(
            f"{path}, line 1: This is not the header of a recording: {error}."
        ) from None


def _checked(record: Record) -> Record:
    if type(record) is Stroke:
        sizes = {len(point) for point in record.points}
        if len(sizes) != 1 or 0 in sizes or len(record.times) != len(record.points):
            raise ValueError("a stroke needs points of one size, and a time for each")
        if any(a >= b for a, b in pairwise((0, *record.breaks, len(record.points)))):
            raise ValueError("a stroke's breaks must be rising indices of its points")
    return record
