from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tdg_runtime.cli.terminal import (
    PACK_HELP,
    Coordinates,
    Device,
    Force,
    LabelColumn,
    Names,
    TakeColumn,
    TimeColumn,
    TimeUnit,
    print_notes,
    progress,
    refuse_to_overwrite,
)
from tdg_runtime.errors import InputError

if TYPE_CHECKING:
    from tdg_runtime.exchange.importing import Importer


class Format(StrEnum):
    csv = "csv"
    xml = "xml"
    svg = "svg"
    png = "png"


def import_(
    sources: Annotated[
        list[Path],
        typer.Argument(
            help="CSV, $-family XML, SVG or GRT files, recordings, packs, or folders or zips."
        ),
    ],
    out: Annotated[Path, typer.Option(help="The pack to write.")],
    device: Device = None,
    add: Annotated[bool, typer.Option("--add", help="Add to the pack if it exists.")] = False,
    force: Force = False,
    named_by: Names = None,
    time: TimeColumn = None,
    time_unit: TimeUnit = None,
    coordinates: Coordinates = None,
    label: LabelColumn = None,
    take: TakeColumn = None,
) -> None:
    """Make a pack from other programs' files."""
    from tdg_runtime import GesturePack
    from tdg_runtime.exchange.importing import Importer
    from tdg_runtime.formats.layout import ColumnChoices

    refuse_to_overwrite(out, force or add, "--add adds to it, and --force replaces it.")
    earlier = GesturePack.load(out) if add and out.exists() else None
    if earlier is not None and device not in (None, earlier.device):
        raise InputError(f"{out} is for a {earlier.device}, not a {device}.")
    columns = ColumnChoices(time, time_unit, coordinates, label, take)
    importer = Importer(earlier, device, columns, named_by.value if named_by else None)
    with progress() as bar:
        pack = importer.take(sources, lambda files: bar.track(files, description="Reading"), out)
        bar.add_task("Saving", total=None)
        pack.save(out)
    print_reading(importer)
    names = ", ".join(pack.names[:30]) + ", ..." * (len(pack) > 30)
    print(
        f"Imported {importer.count:,} examples. {out} is for a {pack.device} of {pack.dimensions} "
        f"coordinates, and has {len(pack)} gestures: {names}"
    )


def print_reading(importer: "Importer") -> None:
    """Print how the files were read, and what was left out."""
    for reading, count in importer.readings.items():
        print(f"Read {count:,} CSV file{'s' * (count > 1)}. {reading}")
    print_notes("Left out of", importer.left_out)
    for note in importer.not_taken:
        print(f"Not taken from {note}")


def export(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)],
    out: Annotated[Path, typer.Option(help="The folder to write in.")],
    kind: Annotated[
        Format,
        typer.Option(
            "--format", help="csv or xml for every example; svg or png for a card of each gesture."
        ),
    ] = Format.csv,
    force: Force = False,
) -> None:
    """Write a pack as files for other programs, or as cards for a tutorial."""
    from tdg_runtime import GesturePack
    from tdg_runtime.exchange import exporting
    from tdg_runtime.formats.files import make_folder, write_bytes

    with progress("Reading") as bar:
        files = [
            (out / path, data) for path, data in exporting.export(GesturePack.find(pack), kind)
        ]
        for path, _ in files:
            refuse_to_overwrite(path, force)
        for path, data in bar.track(files, description="Writing"):
            make_folder(path.parent)
            write_bytes(path, data)
    print(f"Wrote {len(files):,} files in {out}.")
