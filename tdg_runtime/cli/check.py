import json
from dataclasses import asdict
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import PACK_HELP, AsJson, progress


def check(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)],
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with status 1 if it finds anything.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Find what will go wrong with a pack, and say what to do about it."""
    from tdg_runtime import GesturePack, checking

    with progress() as bar:
        bar.add_task("Checking", total=None)
        checkup = checking.check(GesturePack.find(pack))
    if as_json:
        print(json.dumps(asdict(checkup)))
    else:
        for finding in checkup.findings:
            print(f"{finding.problem}\n    {finding.advice}")
        print(f"Findings: {len(checkup.findings) or 'none'}.")
        print(
            f"Here, a stroke takes {checkup.stroke_ms:.3f} ms to name, and continuous input takes "
            f"{checkup.frame_ms:.3f} ms a frame."
        )
    if strict and checkup.findings:
        raise typer.Exit(1)
