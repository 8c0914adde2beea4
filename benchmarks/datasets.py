"""The public recordings, as a pack for each person."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from tdg_runtime import Example, GesturePack
from tdg_runtime.evaluation.dataset import find_people
from tdg_runtime.exchange import dollar
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats.sources import find_sources

DEVICES = {"mouse": "pointer", "kinect": "skeleton", "vive": "controller", "hand": "hand"}
WHOLE = slice(None)
# Constants are chosen on the first, third, fifth... of a set's people, streams or gestures.
HALVES = {"all": WHOLE, "the half kept aside": slice(1, None, 2)}


@cache
def packs(data: Path, name: str) -> list[GesturePack]:
    if name in DEVICES:
        return [
            Importer(device=DEVICES[name]).take([folder / "examples"])
            for folder in find_people(data / name)
        ]
    writers: dict[str, GesturePack] = {}
    with ExitStack() as stack:
        for source in find_sources(data / f"{name}.zip", [".xml"], stack):
            writer = re.findall(r"\.zip.\D*(\d+)", str(source.path))[0]
            gesture, example = dollar.parse(source.path, source.read())
            writers.setdefault(writer, GesturePack()).add(
                gesture, example.strokes, times=example.times
            )
    return list(writers.values())


def chosen(
    pack: GesturePack, indices: Iterable[int], keep: Callable[[str], bool] = bool
) -> GesturePack:
    """The examples at `indices`, wrapping, of the gestures to `keep`."""
    part, indices = GesturePack(pack.device), list(indices)
    for name in filter(keep, pack):
        examples = pack.examples(name)
        for example in (examples[i % len(examples)] for i in indices):
            part.add(name, example.strokes, times=example.times)
    return part


def labelled(packs: Iterable[GesturePack], step: int = 1) -> Iterator[tuple[str, Example]]:
    return (
        (name, example)
        for pack in packs
        for name in pack
        for example in pack.examples(name)[::step]
    )
