import gc
import runpy
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tdg_runtime.cli.prune import print_accuracy
from tdg_runtime.cli.terminal import Force, progress, refuse_to_overwrite, tracker
from tdg_runtime.errors import FileError, InputError, TDGError

Folders = Annotated[list[Path], typer.Argument(help="Recordings, or folders that hold them.")]
_OURS = b'<meta name="generator" content="tdg report">'


def report(
    folders: Folders,
    out: Annotated[
        Path, typer.Option(help="The page to write. Its tables go in a folder beside it.")
    ] = Path("report.html"),
    recognizer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE.py:FUNCTION", help="Score your own recogniser too. May be repeated."
        ),
    ] = None,
    force: Force = False,
) -> None:
    """Turn recordings into one page of findings, plots and tests, and tidy CSV."""
    from tdg_runtime.formats.files import make_folder, read_bytes, write_text
    from tdg_runtime.study.report import make_report

    tables, again = (
        out.parent / f"{out.stem}-tables",
        out.is_file() and _OURS in read_bytes(out)[:400],
    )
    for path in (out, tables):
        refuse_to_overwrite(path, force or again)
    own = dict(map(_load_function, recognizer or ()))
    if len(own) < len(recognizer or ()):
        raise InputError("A recogniser is named after its function, so give each its own name.")
    gc.freeze()  # reading makes millions of objects; this keeps the libraries out of each collection
    with progress() as bar:
        made = make_report(folders, tracker(bar), recognizers=own)
    make_folder(tables)
    write_text(out, made.html)
    for name, text in made.tables.items():
        if text:
            write_text(tables / f"{name}.csv", text)
        else:  # an earlier report's would pass for this one's
            (tables / f"{name}.csv").unlink(missing_ok=True)
    print(*made.findings, f"Wrote {out}, and its tables in {tables}.", sep="\n")


def _load_function(text: str) -> tuple[str, Any]:
    file, _, name = text.rpartition(":")
    if not Path(file).is_file():
        raise FileError(f"{text}: Give a Python file and a function in it, such as mine.py:train.")
    sys.path.insert(0, str(Path(file).resolve().parent))  # it may import its neighbours
    if not callable(function := runpy.run_path(file).get(name)):
        raise FileError(f"{file}: It has no function {name!r}.")
    return name, function


def improve(
    folders: Folders,
    out: Annotated[Path, typer.Option(help="The pack to write.")] = Path("improved.yaml"),
    pack: Annotated[
        str | None, typer.Option(show_default="the recordings' own", help="The pack to improve.")
    ] = None,
    keep: Annotated[int, typer.Option(min=1, help="Examples of each gesture to choose.")] = 4,
    force: Force = False,
) -> None:
    """Make a better pack from recordings, and show its accuracy on strokes that it did not use."""
    from tdg_runtime import GesturePack
    from tdg_runtime.study import improving

    refuse_to_overwrite(out, force)
    with progress() as bar:
        improved = improving.improve(
            folders, keep, GesturePack.find(pack) if pack else None, tracker(bar)
        )
    print(*improved.notes, sep="\n")
    print_accuracy(improved.before, improved.after)
    if improved.after.accepted < improved.before.accepted:
        raise TDGError("That is worse, so nothing was written. Collect more, or raise --keep.")
    improved.pack.save(out)
    print(f"Wrote {out}.")
