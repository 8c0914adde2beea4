import json
from dataclasses import asdict
from typing import Annotated, Any, cast

import typer

from tdg_runtime.cli.terminal import PACK_HELP, AsJson, progress


def check(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 if it finds anything.")
    ] = False,
    use: Annotated[
        str | None,
        typer.Option(help="button, 'no button' or either, in place of what the pack says."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Find what will go wrong with a pack, and say what to do about it."""
    from tdg_runtime import GesturePack, checking

    with progress("Checking"):
        loaded = GesturePack.find(pack)
        loaded.use = cast(Any, use or loaded.use)
        checkup = checking.check(loaded)
    if as_json:
        print(json.dumps(asdict(checkup)))
    else:
        for finding in checkup.findings:
            print(f"{finding.problem}\n    {finding.advice}")
        for tip in checkup.tips:
            print(
                f"Tip: {tip.problem}\n    {tip.advice} The options any_start and any_direction allow that."
            )
        print(f"Findings: {len(checkup.findings) or 'none'}.")
        if any(finding.fix == "button only" for finding in checkup.findings):
            print("If your game draws with a button, say so in the studio or with --use button.")
        frame = f", and continuous input takes {checkup.frame_ms:.3f} ms a frame"
        print(
            f"Here, a stroke takes {checkup.stroke_ms:.3f} ms to name{frame * bool(checkup.frame_ms)}."
        )
    if strict and checkup.findings:
        raise typer.Exit(1)
