import json
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tdg_runtime.cli.terminal import AsJson, print_table, progress
from tdg_runtime.errors import InputError

if TYPE_CHECKING:
    from tdg_runtime.evaluation.scoring import Figures, Tally

USUAL_SIZES = (1, 2, 5)


def evaluate(
    folder: Annotated[
        Path, typer.Argument(help="Holds a folder for each person, with examples/ and streams/.")
    ],
    sizes: Annotated[
        list[int] | None,
        typer.Option(
            "--examples",
            "-T",
            min=1,
            show_default="1, 2 and 5",
            help="Examples of each gesture to learn from. May be repeated.",
        ),
    ] = None,
    device: Annotated[
        str | None,
        typer.Option(show_default="pointer for 2D, or else generic", help="What was recorded."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score recorded streams against their ground truth."""
    from tdg_runtime import Runtime
    from tdg_runtime.evaluation.dataset import find_people, read_person
    from tdg_runtime.evaluation.replay import replay
    from tdg_runtime.evaluation.scoring import Tally

    with progress() as bar:
        people = [
            read_person(each, device)
            for each in bar.track(find_people(folder), description="Reading")
        ]
        available = min(person.fewest_examples for person in people)
        if sizes and max(sizes) > available:
            raise InputError(
                f"--examples {max(sizes)} is too many: one gesture has only {available}."
            )
        tallies = {size: Tally() for size in sizes or USUAL_SIZES if size <= available}
        runs = [
            (tallies[size], pack, stream)
            for size in tallies
            for person in people
            for pack in person.folds(size)
            for stream in person.streams
        ]
        for tally, pack, (samples, truth) in bar.track(runs, description="Scoring"):
            tally.add(replay(Runtime(pack, budget_ms=None, sources=1), samples), truth)

    for size, tally in tallies.items():
        (_print_json if as_json else _print_table)(size, tally)


def _print_json(size: int, tally: "Tally") -> None:
    gestures = {name: asdict(tally.figures(name)) for name in tally.names}
    print(json.dumps({"examples": size, **asdict(tally.figures()), "gestures": gestures}))


def _print_table(size: int, tally: "Tally") -> None:
    def row(name: str, figures: "Figures") -> list[str]:
        return [
            name,
            *(
                "-" if x is None else f"{x:.3f}" if isinstance(x, float) else str(x)
                for x in astuple(figures)
            ),
        ]

    print_table(
        [
            "gesture",
            "hits",
            "false",
            "missed",
            "F1",
            "prec.",
            "recall",
            "latency\nmedian",
            "latency\n95%",
        ],
        [*(row(name, tally.figures(name)) for name in tally.names), row("(all)", tally.figures())],
        title=f"T = {size}: learning from {size} of each gesture's examples",
    )
