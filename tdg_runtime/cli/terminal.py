"""What the commands share: arguments, tables and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from tdg_runtime.errors import FileError

MOST_NOTES = 10
PACK_HELP = "A pack file, or the name of a built-in pack such as 'town'."
Send = Annotated[
    list[str] | None,
    typer.Option(metavar="[HOST:]PORT", help="Send gestures here over OSC. May be repeated."),
]
HubPlace = Annotated[
    str | None,
    typer.Option(
        "--hub",
        envvar="TDG_HUB",
        show_default="your data folder",
        help="A folder, s3://BUCKET, or a hub's URL.",
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines instead of a table.")]

Device = Annotated[
    str | None,
    typer.Option(show_default="pointer for 2D, or else generic", help="What was recorded."),
]
_CSV = "CSV columns, by name or by number from 1"
TimeColumn = Annotated[
    str | None,
    typer.Option("--time", metavar="COLUMN", help="The time, or 'none'.", rich_help_panel=_CSV),
]
TimeUnit = Annotated[
    str | None,
    typer.Option(
        "--time-unit",
        metavar="UNIT",
        help="s, ms, us, ns, or a number of seconds such as 1/60.",
        rich_help_panel=_CSV,
    ),
]
Coordinates = Annotated[
    str | None,
    typer.Option(
        "--coordinates", metavar="X,Y,...", help="The coordinates, in order.", rich_help_panel=_CSV
    ),
]
LabelColumn = Annotated[
    str | None,
    typer.Option(
        "--label", metavar="COLUMN", help="The gesture's name, or 'none'.", rich_help_panel=_CSV
    ),
]
TakeColumn = Annotated[
    str | None,
    typer.Option(
        "--take",
        metavar="COLUMN",
        help="What changes from one example to the next; or 'lines' for empty lines, or 'none'.",
        rich_help_panel=_CSV,
    ),
]


class NamedBy(StrEnum):
    files = "files"
    folders = "folders"


Names = Annotated[
    NamedBy | None, typer.Option("--names", help="What the gestures are named after.")
]


def print_notes(start: str, notes: Sequence[str], err: bool = False) -> None:
    for note in notes[:MOST_NOTES]:
        typer.echo(f"{start} {note}", err=err)
    if len(notes) > MOST_NOTES:
        typer.echo(f"The same goes for {len(notes) - MOST_NOTES:,} more.", err=err)


def refuse_to_overwrite(path: Path, allowed: bool, advice: str = "--force replaces it.") -> None:
    if path.exists() and not allowed:
        raise FileError(f"{path}: It exists already. {advice}")


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], title: str | None = None, words: int = 1
) -> None:
    """The first `words` columns are aligned left as text, and the rest right as numbers."""
    table = Table(
        title=Text(title) if title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
        pad_edge=False,
    )
    for i, name in enumerate(header):
        table.add_column(name, justify="left" if i < words else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))  # as Text, a name such as "[red]" is not taken for markup
    Console().print(table, "")


@contextmanager
def progress(activity: str | None = None) -> Iterator[Progress]:
    """Temporary progress bars on standard error. `activity` adds one of unknown length."""
    console = Console(stderr=True)
    with Progress(
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as bar:
        if activity:
            bar.add_task(activity, total=None)
        yield bar


def tracker(bar: Progress) -> Callable[[Sequence[Any], str], Iterable[Any]]:
    """A function that iterates over items with a progress bar, which is removed at the end."""

    def track(items: Sequence[Any], description: str) -> Iterator[Any]:
        task = bar.add_task(description, total=len(items))
        for item in items:
            yield item
            bar.advance(task)
        bar.remove_task(task)

    return track
