"""Other programs' files, as a pack."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import unquote

from tdg_runtime.errors import FileError, PackError
from tdg_runtime.exchange import dollar, grt, svg
from tdg_runtime.formats.files import decode
from tdg_runtime.formats.sources import Source, find_sources
from tdg_runtime.formats.streams import parse_example
from tdg_runtime.pack import GesturePack, NoMovement
from tdg_runtime.recording import SUFFIX, Recording, Review, Stroke
from tdg_runtime.strokes import Example

SUFFIXES = (".csv", ".tsv", ".xml", ".svg", ".grt", ".txt", SUFFIX)
Track = Callable[[Sequence[Source]], Iterable[Source]]


class Importer:
    """Adds to `pack`, or else makes one: a pointer's for 2D points, unless `device` is given."""

    def __init__(self, pack: GesturePack | None = None, device: str | None = None) -> None:
        self.pack, self._device = pack, device
        self.count = 0
        self.left_out: list[str] = []

    def take(self, paths: Sequence[Path], track: Track = iter) -> GesturePack:
        with ExitStack() as stack:
            sources = list(self._sources(paths, stack))
            by_folder = len({source.path.parent for source in sources}) > 1
            for source in track(sources):
                for name, example in self._read(source, by_folder):
                    self._add(source.path, name, example)
        if not (self.pack and self.count):
            raise FileError(
                " ".join([f"{paths[0]}: Found no gestures to import.", *self.left_out[:3]])
            )
        return self.pack

    def _sources(self, paths: Sequence[Path], stack: ExitStack) -> Iterator[Source]:
        for path in paths:
            found = [
                source
                for source in find_sources(path, SUFFIXES, stack)
                if source.path == path or not _is_beside_the_point(source)
            ]
            if not found:
                raise FileError(f"{path}: It holds no CSV, XML, SVG or GRT file, and no recording.")
            yield from found

    def _read(self, source: Source, by_folder: bool) -> Iterator[tuple[str, Example]]:
        path, data = source.path, source.read()
        suffix = path.suffix.lower()
        if suffix == ".xml":
            yield dollar.parse(path, data)
        elif suffix == ".svg":
            folder = by_folder and path.stem.isdecimal()
            yield unquote(path.parent.name if folder else path.stem), svg.parse(path, data)
        elif suffix == ".grt" or grt.is_grt(data):
            yield from grt.parse(path, data)
        elif suffix == ".jsonl":
            yield from self._strokes(Recording.parse(path, data))
        elif suffix in (".csv", ".tsv", ".txt"):
            stem = re.sub(r"[-_ ]*\d+$", "", path.stem)
            name = stem if stem and not by_folder else path.absolute().parent.name
            yield unquote(name), parse_example(path, decode(path, data))
        elif suffix in (".yaml", ".yml"):
            pack = GesturePack.load(path)
            self._device = self._device or pack.device
            pack = pack.with_y_axis("down") if pack.dimensions == 2 else pack
            yield from ((name, example) for name in pack for example in pack.examples(name))
        else:
            raise FileError(f"{path}: Import reads {', '.join(SUFFIXES)}, .yaml and .zip files.")

    def _strokes(self, recording: Recording) -> Iterator[tuple[str, Example]]:
        """Those whose intent is known, without the ones that are likely to be something else."""
        review, strokes, good = Review(recording), recording.all(Stroke), 0
        self._device = self._device or recording.header.pack.device
        for stroke in strokes:
            name, label = review.truth(stroke), review.labels.get(stroke.id)
            unsure = stroke.recognized != name and (stroke.recognized or not stroke.drawn)
            if name and (label.mark != "malformed" if label else not unsure):
                good += 1
                yield name, stroke.example
        if good < len(strokes):
            self.left_out.append(
                f"{recording.path}: {len(strokes) - good} strokes are of unknown intent or look like "
                "another gesture. `tdg review` can label them."
            )

    def _add(self, path: Path, name: str, example: Example) -> None:
        flat = not example.strokes or example.strokes[0].shape[1] == 2
        if self.pack is None:
            self.pack = GesturePack(
                self._device or ("pointer" if flat else "generic"), y_axis="down" if flat else None
            )
        upside_down = flat and self.pack.y_axis == "up"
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


def _is_beside_the_point(source: Source) -> bool:
    """A data set's notes and its continuous streams lie beside its examples."""
    if source.path.suffix.lower() == ".txt":
        return not grt.is_grt(source.read())
    return source.path.parent.name.lower() == "streams"
