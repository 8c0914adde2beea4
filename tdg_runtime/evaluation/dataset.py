"""A folder of people, each with `examples/<gesture>/<n>.csv` and `streams/<n>.csv`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import in_order
from tdg_runtime.formats.streams import Samples, Truth, read_samples, read_truth
from tdg_runtime.pack import GesturePack

FOLDS = 5
_TRUTH = ".truth.csv"


@dataclass(frozen=True)
class Person:
    examples: GesturePack
    streams: list[tuple[Samples, list[Truth]]]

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


def read_person(folder: Path, device: str | None = None) -> Person:
    """Unless `device` is given, points of two coordinates are a pointer's, and others generic."""
    pack = None
    for gesture in _entries(folder / "examples"):
        for path in _csv_files(gesture):
            times, points = read_samples(path)
            if pack is None:
                pack = GesturePack(device or ("pointer" if points.shape[1] == 2 else "generic"))
            try:
                pack.add(gesture.name, points, times=times)
            except TDGError as error:
                raise FileError(f"{path}: {error}") from None
    if pack is None:
        raise FileError(f"{folder}: Found no examples/<gesture>/<n>.csv in it.")
    files = {path.name.lower(): path for path in _csv_files(folder / "streams")}
    streams = []
    for name, path in files.items():
        if not name.endswith(_TRUTH):
            truth = files.get(path.stem.lower() + _TRUTH, path.with_name(path.stem + _TRUTH))
            streams.append((read_stream(path, pack), read_truth(truth)))
    if not streams:
        raise FileError(f"{folder}: Found no streams/<n>.csv in it, so there is nothing to score.")
    return Person(pack, streams)


def read_stream(path: Path, pack: GesturePack) -> Samples:
    samples = read_samples(path)
    if pack.dimensions and samples.points.shape[1] != pack.dimensions:
        raise FileError(
            f"{path}: There are {samples.points.shape[1]} columns beside the time, but the pack's "
            f"points have {pack.dimensions} coordinates."
        )
    return samples


def _csv_files(folder: Path) -> list[Path]:
    return [path for path in _entries(folder) if path.suffix.lower() == ".csv"]


def _entries(folder: Path) -> list[Path]:
    return in_order(folder.glob("[!.]*"))
