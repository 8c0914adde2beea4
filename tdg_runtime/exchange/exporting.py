"""A pack, as files for other programs."""

from collections.abc import Iterator
from pathlib import Path

from tdg_runtime.errors import InputError, PackError, unknown
from tdg_runtime.exchange import cards, dollar, svg
from tdg_runtime.formats.names import file_names
from tdg_runtime.formats.streams import render_example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.packs.pictures import project

FORMATS = ("csv", "xml", "svg", "png")


def export(pack: GesturePack, kind: str) -> Iterator[tuple[Path, bytes]]:
    """Each file's place under the output folder, and its contents."""
    if kind not in FORMATS:
        raise InputError(unknown("format", kind, FORMATS))
    if kind == "xml" and pack.dimensions != 2:
        raise PackError(
            f"$-family XML holds 2 coordinates a point, not {pack.dimensions}. Use csv."
        )
    if pack.dimensions == 2:
        pack = pack.with_y_axis("down")  # importing any of these formats assumes y down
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
