"""The commands that this package adds to `tdg`. They import what they need when they run."""

from pathlib import Path
from typing import Annotated

import typer

from tdg_games.commands import Headless, Screenshot


def review(
    recording: Annotated[
        Path | None,
        typer.Argument(
            help="A recording, or a folder to take the newest from.", show_default="your newest"
        ),
    ] = None,
    headless: Headless = False,
    screenshot: Screenshot = None,
) -> None:
    """Confirm, relabel or mark a recording's strokes."""
    from tdg_apps import review

    review.run(recording, headless, screenshot)


def studio(
    pack: Annotated[
        str,
        typer.Argument(help="A pack file, which is made if it is new, or a built-in pack to copy."),
    ] = "gestures.yaml",
    device: Annotated[
        str | None,
        typer.Option(
            show_default="pointer, or generic with --listen", help="What a new pack is for."
        ),
    ] = None,
    listen: Annotated[
        str | None,
        typer.Option(metavar="[HOST:]PORT", help="Record from OSC instead of the pointer."),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0.5, max=30, help="How long a take over OSC lasts.")
    ] = 3.0,
    headless: Headless = False,
    screenshot: Screenshot = None,
) -> None:
    """Make a gesture set, try it, and learn what will go wrong with it."""
    from tdg_apps import studio

    studio.run(pack, device, listen, seconds, headless, screenshot)


def study(
    study: Annotated[
        str, typer.Argument(help="A protocol's YAML file, or 'three-settings' or 'templates'.")
    ],
    participant: Annotated[
        str, typer.Option(help="A code such as P07, and not a name. Its number picks the order.")
    ],
    out: Annotated[
        Path | None, typer.Option(show_default="STUDY-results, here", help="Where results go.")
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option(min=1, max=1000, help="Ask for each gesture this often, for a pilot."),
    ] = None,
    autoplay: Annotated[
        bool, typer.Option("--autoplay", help="A bot takes part, marked as synthetic.")
    ] = False,
    headless: Headless = False,
) -> None:
    """Take one participant through a study, or carry on where they stopped."""
    from tdg_apps.study import run

    run(study, participant, out, samples, autoplay, headless)
