import json
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import PACK_HELP, AsJson, print_table, progress

FRAME_MS = 1000 / 60


def bench(
    pack: Annotated[str, typer.Argument(help=PACK_HELP)] = "town",
    budget: Annotated[float, typer.Option(min=0.01, help="Milliseconds a frame.")] = 1.0,
    sources: Annotated[
        int, typer.Option(min=1, max=256, help="Players or fingers that move at once.")
    ] = 1,
    as_json: AsJson = False,
) -> None:
    """Show what a pack costs on this machine."""
    from tdg_runtime import GesturePack
    from tdg_runtime.checking.costs import costs

    with progress("Timing"):
        measured = list(costs(GesturePack.find(pack), budget, sources))
    if as_json:
        print(*(json.dumps(each._asdict()) for each in measured), sep="\n")
        return
    rows = [[each.what, f"{each.median_ms:.3f}", f"{each.p99_ms:.3f}"] for each in measured]
    print_table(["", "usual ms", "worst 1% ms"], rows)
    print(
        f"Continuous input takes {measured[-1].median_ms / FRAME_MS:.2%} of a usual frame at 60 Hz."
    )
    if measured[-2].median_ms > budget / 2:
        print(
            "That leaves little of the budget, so gestures may come late. Raise it, or run `tdg prune`."
        )
