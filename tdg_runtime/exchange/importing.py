"""Imports other programs' files into a pack."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from urllib.parse import unquote

from tdg_runtime.errors import FileError, PackError
from tdg_runtime.exchange import dollar, grt, svg
from tdg_runtime.exchange.naming import NamedBy, folder_name, gesture_names
from tdg_runtime.formats.files import write_bytes
from tdg_runtime.formats.layout import ColumnChoices, Purpose
from tdg_runtime.formats.sources import Source, find_sources, is_empty
from tdg_runtime.formats.streams import NO_CHOICES, SampleFile
from tdg_runtime.formats.tables import Table
from tdg_runtime.packs import pack_file
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack, NoMovement, YAxis
from tdg_runtime.recording import SUFFIX, EmptyRecording, Recording, Review, Stroke

PACKS, TABLES = (".yaml", ".yml", ".json"), (".csv", ".tsv", ".txt")
SUFFIXES = (".csv", ".tsv", ".xml", ".svg", ".grt", ".txt", SUFFIX)
# Metadata files of the phyphox and Sensor Logger apps.
_APP_NOTES = ("meta/device.csv", "meta/time.csv", "Metadata.csv")
Track = Callable[[Sequence[Source]], Iterable[Source]]
Named = tuple[str, Example]


class Importer:
    """Adds examples to `pack`, or to a new pack.

    A new pack takes its device and settings from the first pack among the sources. Failing that, it
    is "pointer" for 2D points and otherwise "generic". `device` overrides either.
    """

    def __init__(
        self,
        pack: GesturePack | None = None,
        device: str | None = None,
        columns: ColumnChoices = NO_CHOICES,
        named_by: NamedBy | None = None,
    ) -> None:
        self.pack, self._device, self._columns, self._named_by = pack, device, columns, named_by
        self.count = 0
        self.left_out: list[str] = []
        """A note on each file, row or example that was skipped. Each starts with a path."""
        self.not_taken: list[str] = []
        """A note on each setting of an imported pack that conflicted, and was ignored."""
        self.readings: Counter[str] = Counter()
        """Each description of how CSV columns were read, and how many files it applies to."""
        self._has_options = set(pack or ())

    def take(
        self, paths: Sequence[Path], track: Track = iter, out: Path | None = None
    ) -> GesturePack:
        """Import `paths` and return the pack.

        `out`, where it will be saved, is skipped in folders.
        """
        with ExitStack() as stack:
            sources = list(self._sources(paths, stack, out))
            by_folder = len({source.path.parent for source in sources}) > 1
            parts = [(each.path, self._read(each, by_folder)) for each in track(sources)]
        packs = [part for _, part in parts if isinstance(part, GesturePack)]
        if self.pack is None and packs:
            self.pack = GesturePack(self._device or packs[0].device, y_axis=packs[0].y_axis)
            self.pack.strictness, self.pack.use = packs[0].strictness, packs[0].use
        takes = self._takes([part for _, part in parts if isinstance(part, Table)])
        for path, part in parts:
            if isinstance(part, GesturePack):
                self._add_pack(path, part)
            elif isinstance(part, Recording):
                self._add_recording(part)
            else:
                for name, example in takes.pop(part) if isinstance(part, Table) else part:
                    self._add(path, name, example)
        if self.pack is None or not (self.count or any(each.ordinary for each in packs)):
            raise FileError(
                " ".join([f"{paths[0]}: Found no gestures to import.", *self.left_out[:3]])
            )
        return self.pack

    def _sources(
        self, paths: Sequence[Path], stack: ExitStack, out: Path | None
    ) -> Iterator[Source]:
        for path in paths:
            found = [
                source
                for source in find_sources(path, SUFFIXES + PACKS, stack)
                if source.path == path or not _holds_no_examples(source, out)
            ]
            if not found:
                raise FileError(
                    f"{path}: It holds no CSV, XML, SVG or GRT file, no pack and no recording."
                )
            packs = [source for source in found if source.path.suffix.lower() in PACKS]
            if len(packs) < len(found):  # a pack among other files was probably made from them
                found = [source for source in found if source not in packs]
                self.left_out += [
                    f"{source.path}: It is a pack among other files. Name it to import it as well."
                    for source in packs
                ]
            yield from found

    def _read(
        self, source: Source, by_folder: bool
    ) -> GesturePack | Recording | Table | list[Named]:
        path, data = source.path, source.read()
        suffix = path.suffix.lower()
        if suffix in PACKS:
            return _load_pack(path, data)
        if suffix == ".jsonl":
            try:
                return Recording.parse(path, data)
            except EmptyRecording as error:
                self.left_out.append(str(error))
                return []
        if suffix in SUFFIXES and is_empty(data):
            self.left_out.append(f"{path}: The file is empty.")
            return []
        if suffix == ".xml":
            return [dollar.parse(path, data)]
        if suffix == ".svg":
            folder = self._named_by == "folders" or (by_folder and path.stem.isdecimal())
            return [(folder_name(path) if folder else unquote(path.stem), svg.parse(path, data))]
        if suffix == ".grt" or grt.is_grt(data):
            return list(grt.parse(path, data))
        if suffix in TABLES:
            return Table.of_samples(path, data)
        raise FileError(f"{path}: Import reads {', '.join(SUFFIXES)}, .yaml, .json and .zip files.")

    def _takes(self, tables: Sequence[Table]) -> dict[Table, list[Named]]:
        pack = self.pack
        purpose = Purpose(self._device) if pack is None else Purpose(pack.device, pack.dimensions)
        files = SampleFile.of_set(tables, self._columns, purpose)
        takes = {file.table: list(file.examples()) for file in files}
        kinds = Counter(
            (layout, table.has_gaps and len(takes[table]) == 1) for table, layout in files
        )
        for (layout, joined), count in kinds.items():
            remark = " Empty lines were read past; with --take lines, they part takes." * joined
            self.readings[layout.describe() + remark] += count
            if layout.poses:
                self._device = self._device or "hand"
        self.left_out += [
            f"{table.path}, line {table.cut_line}: The last row was cut short."
            for table in tables
            if table.cut_line
        ]
        labels = {label for own in takes.values() for label, _ in own if label}
        by_label = bool(self._columns.label) or any(
            own[0][0] is not None and len(own) > 1 for own in takes.values()
        )
        unlabelled = [each for each in tables if not by_label or takes[each][0][0] is None]
        names = gesture_names([table.path for table in unlabelled], self._named_by)
        # With one take in each file, labels count only if they tell more gestures apart.
        by_label = by_label or (not self._named_by and len(labels) > len(set(names)))
        by_path = dict(zip(unlabelled, names, strict=True))
        named: dict[Table, list[Named]] = {table: [] for table in tables}
        for table, own in takes.items():
            for label, example in own:
                if name := label if by_label and label is not None else by_path[table]:
                    named[table].append((name, example))
            if len(named[table]) < len(own):
                self.left_out.append(f"{table.path}: Some rows have no label.")
        return named

    def _add_recording(self, recording: Recording) -> None:
        """Add the strokes of known intent, except those that are likely to be another gesture."""
        review, strokes, good = Review(recording), recording.all(Stroke), 0
        self._device = self._device or recording.header.pack.device
        for stroke in strokes:
            name, label = review.truth(stroke), review.labels.get(stroke.id)
            unsure = stroke.recognized != name and (stroke.recognized or not stroke.drawn)
            if name and (label.mark != "malformed" if label else not unsure):
                good += 1
                self._add(recording.path, name, stroke.example, recording.header.pack.y_axis)
        if good < len(strokes):
            self.left_out.append(
                f"{recording.path}: {len(strokes) - good} strokes are of unknown intent or look like "
                "another gesture. `tdg review` can label them."
            )

    def _add_pack(self, path: Path, other: GesturePack) -> None:
        """Add another pack's examples.

        Where settings conflict, ours stay and `not_taken` says so.
        """
        pack = self.pack
        assert pack is not None
        try:
            other = other.with_y_axis(pack.y_axis)
            for name in other:
                for example in other.examples(name):
                    pack.add(name, example.strokes, times=example.times)
                    self.count += 1
            for example in other.ordinary:
                pack.add_ordinary(example.strokes, times=example.times)
        except PackError as error:
            raise FileError(f"{path}: {error}") from None
        for what, theirs, ours in (
            ("device", other.device, pack.device),
            ("strictness", other.strictness, pack.strictness),
            ("use", other.use, pack.use),
        ):
            if theirs != ours:
                self.not_taken.append(f"{path}: Its {what}, {theirs!r}. It stays {ours!r}.")
        for name in other:
            for option, value in asdict(other.options(name)).items():
                if value == (kept := getattr(pack.options(name), option)):
                    continue
                note = f"{path}: {option}={value} for {name!r}."
                if name in self._has_options:
                    self.not_taken.append(f"{note} It stays {kept}.")
                    continue
                try:
                    pack.set_options(name, **{option: value})
                except PackError as error:  # our pack's device does not allow this option
                    self.not_taken.append(f"{note} {error}")
        self._has_options.update(other)

    def _add(self, path: Path, name: str, example: Example, y_axis: YAxis = "down") -> None:
        flat = not example.strokes or example.strokes[0].shape[1] == 2
        if self.pack is None:
            self.pack = GesturePack(
                self._device or ("pointer" if flat else "generic"), y_axis="down" if flat else None
            )
        upside_down = flat and self.pack.y_axis != y_axis
        strokes = (
            [stroke * (1, -1) for stroke in example.strokes] if upside_down else example.strokes
        )
        try:
            self.pack.add(name, strokes, times=example.times)
            self.count += 1
        except NoMovement as error:
            self.left_out.append(f"{path}: {error}")
        except PackError as error:
            raise FileError(f"{path}: {error}") from None


def _load_pack(path: Path, data: bytes) -> GesturePack:
    if path.is_file():
        return GesturePack.load(path)
    with tempfile.TemporaryDirectory() as folder:  # it is in an archive
        write_bytes(copy := Path(folder, "pack.yaml"), data)
        try:
            return GesturePack.load(copy)
        except FileError as error:
            raise FileError(str(error).replace(str(copy), str(path))) from None


def _holds_no_examples(source: Source, out: Path | None) -> bool:
    """True for the notes, settings and continuous streams that lie among a data set's examples."""
    path = source.path
    if path.suffix.lower() == ".txt":
        return not grt.is_grt(source.read())
    if path.suffix.lower() in PACKS:
        is_out = out is not None and path.resolve() == out.resolve()
        return is_out or pack_file.FORMAT.encode() not in source.read()
    return path.parent.name.lower() == "streams" or any(map(path.match, _APP_NOTES))
