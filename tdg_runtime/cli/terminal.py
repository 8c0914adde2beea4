"""What the commands share: arguments, tables and progress."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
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


def refuse_to_overwrite(path: Path, allowed: bool, advice: str = "--force replaces it.") -> None:
    if path.exists() and not allowed:
        raise FileError(f"{path}: It exists already. {advice}")


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], title: str | None = None, words: int = 1
) -> None:
    """The first `words` columns are text, and the rest are figures."""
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
def progress() -> Iterator[Progress]:
    """Bars on standard error, which leave no trace. A first start's compiling gets one of its own."""
    from tdg_runtime.compiled import compiling

    console = Console(stderr=True)
    with Progress(
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("Compiling, this first time only", total=1, visible=False)
        with compiling(lambda share: bar.update(task, completed=share, visible=True)):
            yield bar


def tracker(bar: Progress) -> Callable[[Sequence[Any], str], Iterable[Any]]:
    """Each bar goes once it is full."""

    def track(items: Sequence[Any], description: str) -> Iterator[Any]:
        task = bar.add_task(description, total=len(items))
        for item in items:
            yield item
            bar.advance(task)
        bar.remove_task(task)

    return track
