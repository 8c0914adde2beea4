from pathlib import Path
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import PACK_HELP, Send


def demo(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)] = "town",
    headless: Annotated[
        bool,
        typer.Option(
            "--headless",
            help="Open no window: play synthetic strokes, and exit 0 if all are found.",
        ),
    ] = False,
    screenshot: Annotated[
        Path | None, typer.Option(help="Save a picture of the last frame here.")
    ] = None,
    send: Send = None,
) -> None:
    """Draw gestures in a window, with or without the button."""
    from tdg_runtime import GesturePack
    from tdg_runtime.demo import run

    if not run(GesturePack.find(pack), headless, screenshot, send or []):
        raise typer.Exit(1)
