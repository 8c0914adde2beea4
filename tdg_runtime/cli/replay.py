import json
from pathlib import Path
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import (
    PACK_HELP,
    AsJson,
    Coordinates,
    TimeColumn,
    TimeUnit,
    print_table,
    progress,
)
from tdg_runtime.errors import InputError


def replay(
    pack: Annotated[
        str, typer.Argument(help=f"{PACK_HELP} Leave it out to replay a recording with its own.")
    ],
    stream: Annotated[
        Path | None,
        typer.Argument(help="A game's recording, or a CSV of times and coordinates."),
    ] = None,
    as_json: AsJson = False,
    time: TimeColumn = None,
    time_unit: TimeUnit = None,
    coordinates: Coordinates = None,
) -> None:
    """Print the gestures in a recording or a stream."""
    from tdg_runtime import GesturePack, Runtime
    from tdg_runtime.evaluation.dataset import read_stream
    from tdg_runtime.evaluation.recordings import Rerun
    from tdg_runtime.evaluation.replay import replay
    from tdg_runtime.formats.layout import ColumnChoices
    from tdg_runtime.recording import Recording

    with progress("Replaying"):
        gestures, path = (GesturePack.find(pack), stream) if stream else (None, Path(pack))
        if path.suffix.lower() == ".jsonl":
            events, skipped = Rerun(Recording.load(path), gestures).events, 0
        elif gestures is None:
            raise InputError(f"{pack} is not a recording, so give both: tdg replay PACK STREAM.csv")
        else:
            samples = read_stream(path, gestures, ColumnChoices(time, time_unit, coordinates))
            runtime = Runtime(gestures, budget_ms=None, sources=1)
            events, skipped = list(replay(runtime, samples)), runtime.stats.skipped

    if as_json:
        for delivered, event in events:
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
                        "delivered": round(delivered, 6),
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
                    *(f"{x:.2f}" for x in (event.confidence, event.start, event.end, delivered)),
                ]
                for delivered, event in events
            ),
        )
    else:
        print("No gestures were found.")
    if skipped:
        typer.echo(f"Skipped {skipped:,} samples that were empty, NaN or infinite.", err=True)
