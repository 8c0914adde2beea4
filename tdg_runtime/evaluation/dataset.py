"""A folder of people, each with `examples/<gesture>/<n>.csv` and `streams/<n>.csv`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import in_order, read_bytes
from tdg_runtime.formats.layout import ColumnChoices, Purpose
from tdg_runtime.formats.sources import is_empty
from tdg_runtime.formats.streams import NO_CHOICES, SampleFile, Samples, read_samples
from tdg_runtime.formats.tables import Table
from tdg_runtime.formats.truth import TRUTH_SUFFIX, Truth, read_truth
from tdg_runtime.packs.pack import GesturePack

FOLDS = 5  # the most packs that are made from one person's examples


@dataclass(frozen=True)
class Person:
    examples: GesturePack
    streams: list[tuple[Samples, list[Truth]]]
    left_out: list[str] = field(default_factory=list)

    @property
    def fewest_examples(self) -> int:
        return min(len(self.examples.examples(name)) for name in self.examples)

    def folds(self, size: int) -> Iterator[GesturePack]:
        """Packs of `size` examples a gesture. Fold k takes examples k, k + 1, ..., wrapping."""
        available = self.fewest_examples
        for fold in range(1 if size == available else min(FOLDS, available)):
            pack = GesturePack(self.examples.device)
            for name in self.examples:
                examples = self.examples.examples(name)
                for i in range(fold, fold + size):
                    example = examples[i % len(examples)]
                    pack.add(name, example.strokes, times=example.times)
            yield pack


def find_people(folder: Path) -> list[Path]:
    """The people's folders in `folder`, which may also be one person's."""
    if not folder.is_dir():
        raise FileError(f"{folder}: There is no such folder.")
    people = [each for each in (folder, *_entries(folder)) if (each / "examples").is_dir()]
    if not people:
        raise FileError(f"{folder}: Found no <person>/examples/<gesture>/<n>.csv in it.")
    return people


def read_person(
    folder: Path, device: str | None = None, columns: ColumnChoices = NO_CHOICES
) -> Person:
    """Unless `device` is given, points of two coordinates are a pointer's, and others generic."""
    left_out: list[str] = []
    paths = [path for gesture in _entries(folder / "examples") for path in _csv_files(gesture)]
    pack = None
    for file in SampleFile.of_set(_tables(paths, left_out), columns, Purpose(device)):
        for _, example in file.examples():
            if pack is None:
                flat = example.strokes[0].shape[1] == 2
                pack = GesturePack(device or ("pointer" if flat else "generic"))
            try:
                pack.add(file.table.path.parent.name, example.strokes, times=example.times)
            except TDGError as error:
                raise FileError(f"{file.table.path}: {error}") from None
    if pack is None:
        raise FileError(f"{folder}: Found no examples/<gesture>/<n>.csv in it.")
    files = {path.name.lower(): path for path in _csv_files(folder / "streams")}
    tables = _tables(
        [path for name, path in files.items() if not name.endswith(TRUTH_SUFFIX)], left_out
    )
    streams = []
    for file in SampleFile.of_set(tables, columns, _purpose(pack)):
        path = file.table.path
        samples = _check_dimensions(path, file.stream(), pack)
        truth = files.get(
            path.stem.lower() + TRUTH_SUFFIX, path.with_name(path.stem + TRUTH_SUFFIX)
        )
        streams.append((samples, read_truth(truth, samples.times)))
    if not streams:
        raise FileError(f"{folder}: Found no streams/<n>.csv in it, so there is nothing to score.")
    return Person(pack, streams, left_out)


def read_stream(path: Path, pack: GesturePack, columns: ColumnChoices = NO_CHOICES) -> Samples:
    return _check_dimensions(path, read_samples(path, columns, _purpose(pack)), pack)


def _purpose(pack: GesturePack) -> Purpose:
    return Purpose(pack.device, pack.dimensions, needs_time=True, has_takes=False)


def _check_dimensions(path: Path, samples: Samples, pack: GesturePack) -> Samples:
    if pack.dimensions and samples.points.shape[1] != pack.dimensions:
        raise FileError(
            f"{path}: There are {samples.points.shape[1]} columns beside the time, but the pack's "
            f"points have {pack.dimensions} coordinates. --coordinates picks among them."
        )
    return samples


def _tables(paths: Iterable[Path], left_out: list[str]) -> list[Table]:
    tables = []
    for path in paths:
        if is_empty(data := read_bytes(path)):
            left_out.append(f"{path}: The file is empty.")
        else:
            tables.append(Table.of_samples(path, data))
    return tables


def _csv_files(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.suffix.lower() == ".csv"]


def _entries(folder: Path) -> list[Path]:
    return in_order(folder.glob("[!.]*"))
