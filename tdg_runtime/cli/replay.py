import json
from pathlib import Path
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import PACK_HELP, AsJson, print_table, progress


def replay(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)],
    stream: Annotated[
        Path, typer.Argument(help="A CSV of the time 't' in seconds, and coordinates.")
    ],
    as_json: AsJson = False,
) -> None:
    """Print the gestures in a recorded stream."""
    from tdg_runtime import GesturePack, Runtime
    from tdg_runtime.evaluation.dataset import read_stream
    from tdg_runtime.evaluation.replay import replay

    with progress() as bar:
        bar.add_task("Replaying", total=None)
        gestures = GesturePack.find(pack)
        samples = read_stream(stream, gestures)
        runtime = Runtime(gestures, budget_ms=None, sources=1)
        events = list(replay(runtime, samples))

    if as_json:
        for time, event in events:
            figures = {
                "confidence": round(event.confidence, 4),
                "start": round(event.start, 6),
                "end": event.end,
            }
            print(
                json.dumps(
                    {
                        "name": event.name,
                        **figures,
                        "delivered": round(time, 6),
                        "center": event.center,
                    }
                )
            )
    elif events:
        print_table(
            ["gesture", "confidence", "start", "end", "delivered"],
            (
                [
                    event.name,
                    *(f"{x:.2f}" for x in (event.confidence, event.start, event.end, time)),
                ]
                for time, event in events
            ),
        )
    else:
        print(f"No gestures in {len(samples.times):,} samples.")
    if skipped := runtime.stats.skipped:
        typer.echo(f"Skipped {skipped:,} samples that were empty, NaN or infinite.", err=True)
