import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer
from rich.progress import Progress

from tdg_runtime.cli.terminal import (
    AsJson,
    Coordinates,
    Device,
    LabelColumn,
    TakeColumn,
    TimeColumn,
    TimeUnit,
    print_notes,
    print_table,
    progress,
)
from tdg_runtime.errors import FileError, InputError

if TYPE_CHECKING:
    from tdg_runtime.evaluation.scoring import Figures, Tally
    from tdg_runtime.formats.layout import ColumnChoices

USUAL_SIZES = (1, 2, 5)  # examples of each gesture to learn from, unless --examples is given


class Group(NamedTuple):
    title: str
    keys: dict[str, Any]
    tally: "Tally"


def evaluate(
    folder: Annotated[
        Path,
        typer.Argument(
            help="The games' recordings, or a folder for each person with examples/ and streams/."
        ),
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
    device: Device = None,
    pack: Annotated[
        str | None, typer.Option(help="Score recordings with this pack instead of their own.")
    ] = None,
    as_json: AsJson = False,
    time: TimeColumn = None,
    time_unit: TimeUnit = None,
    coordinates: Coordinates = None,
    label: LabelColumn = None,
    take: TakeColumn = None,
) -> None:
    """Score recordings or streams against their ground truth."""
    from tdg_runtime.formats.layout import ColumnChoices
    from tdg_runtime.recording import find_recordings

    recordings = find_recordings(folder)
    columns = ColumnChoices(time, time_unit, coordinates, label, take)
    left_out: list[str] = []
    if (sizes or device or columns != ColumnChoices()) if recordings else pack:
        raise InputError(
            "--pack is for the games' recordings; --examples, --device and the columns are for streams."
        )
    with progress() as bar:
        groups = list(
            _score_recordings(recordings, pack, bar, left_out)
            if recordings
            else _score_streams(folder, sizes, device, columns, bar, left_out)
        )
    if not groups:
        raise FileError(" ".join(left_out[:3]))
    print_notes("Left out", left_out, err=True)
    for group in groups:
        (_print_json if as_json else _print_table)(group)


def _score_streams(
    folder: Path,
    sizes: list[int] | None,
    device: str | None,
    columns: "ColumnChoices",
    bar: Progress,
    left_out: list[str],
) -> Iterator[Group]:
    from tdg_runtime import Runtime
    from tdg_runtime.evaluation.dataset import find_people, read_person
    from tdg_runtime.evaluation.replay import replay
    from tdg_runtime.evaluation.scoring import Tally

    people = [
        read_person(each, device, columns)
        for each in bar.track(find_people(folder), description="Reading")
    ]
    left_out += [note for person in people for note in person.left_out]
    available = min(person.fewest_examples for person in people)
    if sizes and max(sizes) > available:
        raise InputError(f"--examples {max(sizes)} is too many: one gesture has only {available}.")
    for size in sizes or [size for size in USUAL_SIZES if size <= available]:
        tally = Tally()
        runs = [
            (pack, stream)
            for person in people
            for pack in person.folds(size)
            for stream in person.streams
        ]
        for pack, (samples, truth) in bar.track(runs, description=f"Scoring T = {size}"):
            tally.add(replay(Runtime(pack, budget_ms=None, sources=1), samples), truth)
        yield Group(
            f"T = {size}: learning from {size} of each gesture's examples",
            {"examples": size},
            tally,
        )


def _score_recordings(
    paths: list[Path], pack: str | None, bar: Progress, left_out: list[str]
) -> Iterator[Group]:
    from tdg_runtime import GesturePack
    from tdg_runtime.evaluation.recordings import Rerun
    from tdg_runtime.evaluation.scoring import Tally
    from tdg_runtime.recording import NEEDS_REVIEW, Review, load_recordings

    gestures = GesturePack.find(pack) if pack else None
    tallies: dict[tuple[str, str, bool, bool, bool], Tally] = defaultdict(Tally)
    for recording in load_recordings(bar.track(paths, description="Scoring"), left_out):
        if Review(recording).unreviewed:
            left_out.append(f"{recording.path}: {NEEDS_REVIEW}")
            continue
        rerun, header = Rerun(recording, gestures, plain=True), recording.header
        kind = header.game, header.mode, rerun.continuous, header.synthetic
        rerun.score(tallies[*kind, False], tallies[*kind, True])
    for key, tally in sorted(tallies.items()):
        game, mode, continuous, synthetic, guided = key
        if tally.names or not (guided or tallies[*key[:-1], True].names):
            title = game + ", arcade" * (mode == "arcade")
            title += ": continuous" if continuous else ": first attempts"
            title += ", traced over dots" * guided + ", synthetic" * synthetic
            names = "game", "mode", "continuous", "synthetic", "guided"
            yield Group(title, dict(zip(names, key, strict=True)), tally)


def _print_json(group: Group) -> None:
    gestures = {name: asdict(group.tally.figures(name)) for name in group.tally.names}
    print(json.dumps({**group.keys, **asdict(group.tally.figures()), "gestures": gestures}))


def _print_table(group: Group) -> None:
    def row(name: str, figures: "Figures") -> list[str]:
        return [
            name,
            *(
                "-" if x is None else f"{x:.3f}" if isinstance(x, float) else str(x)
                for x in astuple(figures)
            ),
        ]

    tally = group.tally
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
        group.title,
    )
