"""What the commands share: arguments, tables and progress."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from tdg_runtime.errors import FileError

PACK_HELP = "A pack file, or the name of a built-in pack such as 'town'."
Send = Annotated[
    list[str] | None,
    typer.Option(metavar="[HOST:]PORT", help="Send gestures here over OSC. May be repeated."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace what is there.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON lines instead of a table.")]


def refuse_to_overwrite(path: Path, allowed: bool, advice: str = "--force replaces it.") -> None:
    if path.exists() and not allowed:
        raise FileError(f"{path}: It exists already. {advice}")


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], title: str | None = None
) -> None:
    """The first column is text, and the rest are figures."""
    table = Table(
        title=Text(title) if title else None,
        title_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 0, 0, 1),
        pad_edge=False,
    )
    for i, name in enumerate(header):
        table.add_column(name, justify="right" if i else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))  # as Text, a name such as "[red]" is not taken for markup
    Console().print(table, "")


def progress() -> Progress:
    """A bar on standard error, which leaves no trace."""
    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


def tracker(bar: Progress) -> Callable[[Sequence[Any], str], Iterable[Any]]:
    return lambda items, description: bar.track(items, description=description)
