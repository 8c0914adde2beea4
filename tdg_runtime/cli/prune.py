from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tdg_runtime.cli.exchange import print_reading
from tdg_runtime.cli.terminal import (
    Coordinates,
    Force,
    LabelColumn,
    Names,
    TakeColumn,
    TimeColumn,
    TimeUnit,
    print_table,
    progress,
    refuse_to_overwrite,
)

if TYPE_CHECKING:
    from tdg_runtime.pruning import Accuracy


class Search(StrEnum):
    hill_climb = "hill-climb"
    genetic = "genetic"


def prune(
    pack: Annotated[str, typer.Argument(help="A pack, or anything that `tdg import` reads.")],
    keep: Annotated[int, typer.Option(min=1, help="Examples of each gesture to keep.")],
    out: Annotated[
        Path | None, typer.Option(show_default="NAME.pruned.yaml, here", help="The pack to write.")
    ] = None,
    method: Annotated[Search, typer.Option(help="How to search.")] = Search.hill_climb,
    force: Force = False,
    named_by: Names = None,
    time: TimeColumn = None,
    time_unit: TimeUnit = None,
    coordinates: Coordinates = None,
    label: LabelColumn = None,
    take: TakeColumn = None,
) -> None:
    """Shrink a pack to its best few examples, and show the accuracy that is kept."""
    from tdg_runtime import GesturePack, pruning
    from tdg_runtime.exchange.importing import PACKS, Importer
    from tdg_runtime.formats.layout import ColumnChoices

    path = Path(pack)
    out = out or Path(
        f"{path.resolve().stem}.pruned.{'json' if path.suffix == '.json' else 'yaml'}"
    )
    refuse_to_overwrite(out, force)
    columns = ColumnChoices(time, time_unit, coordinates, label, take)
    importer = Importer(columns=columns, named_by=named_by.value if named_by else None)
    with progress() as bar:
        foreign = path.exists() and path.suffix.lower() not in PACKS
        whole = importer.take([path], out=out) if foreign else GesturePack.find(pack)
        pruned = pruning.prune(
            whole, keep, method.value, track=lambda each: bar.track(each, description="Comparing")
        )
    pruned.pack.save(out)
    print_reading(importer)
    before, after = (
        sum(len(each.examples(name)) for name in each) for each in (whole, pruned.pack)
    )
    print(f"Kept {after:,} of {before:,} examples in {out}.")
    print_accuracy(pruned.before, pruned.after)


def print_accuracy(before: "Accuracy", after: "Accuracy") -> None:
    if not after.trials:
        print("There were too few examples to set any aside, so accuracy was not measured.")
        return
    rows = [
        [when, f"{each.nearest:.1%}", f"{each.accepted:.1%}"]
        for when, each in (("before", before), ("after", after))
    ]
    print(f"On {after.trials:,} strokes that were set aside first:")
    print_table(["", "named rightly", "and accepted"], rows)
