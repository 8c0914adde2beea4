"""`tdg camera`: record, compose, train, export and run."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tdg_runtime.cli.terminal import (
    PACK_HELP,
    AsJson,
    Force,
    HubPlace,
    Send,
    progress,
    refuse_to_overwrite,
    tracker,
)
from tdg_runtime.errors import FileError, InputError

app = typer.Typer(help="Gestures from a webcam.", no_args_is_help=True)
Source = Annotated[str, typer.Option(help="A camera's number, or a video file.")]
Headless = Annotated[bool, typer.Option("--headless", help="Open no window.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1)]


@app.command()
def record(
    gestures: Annotated[
        list[str], typer.Argument(help="Their names. A camera is also asked for 'no gesture'.")
    ],
    out: Annotated[Path, typer.Option(help="The folder that clips are added to.")],
    takes: Annotated[int, typer.Option(min=1, max=10_000, help="Clips of each gesture.")] = 20,
    seconds: Annotated[float, typer.Option(min=0.2, max=10, help="How long a clip lasts.")] = 1.5,
    pause: Annotated[
        float | None,
        typer.Option(min=0, show_default="2, or 0 for a file", help="Seconds before each clip."),
    ] = None,
    source: Source = "0",
    headless: Headless = False,
) -> None:
    """Ask for clips of each gesture in turn, and save them."""
    from tdg_runtime.camera import takes as taking
    from tdg_runtime.camera.video import Video
    from tdg_runtime.demo.camera import prompt

    if not all(name.strip() and name.isprintable() for name in gestures):
        raise InputError("A gesture's name must be one line of text.")
    video, said, saved = Video(source), "", 0
    moments = taking.record(
        video, out, gestures, takes, seconds, 2.0 * video.live if pause is None else pause
    )
    for moment in moments if headless or not video.live else prompt(moments):
        if moment.prompt != said and video.live:
            print(said := moment.prompt, flush=True)
        saved = moment.saved
    print(f"Saved {saved} clips in {out}.")


@app.command()
def compose(
    hands: Annotated[
        Path, typer.Argument(help="A folder or zip of photos of one hand on a plain wall.")
    ],
    backgrounds: Annotated[
        Path, typer.Argument(help="A folder or zip of pictures with no hands, or with a boxes.csv.")
    ],
    out: Annotated[Path, typer.Option(help="The folder to write in.")],
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Pictures to make.")] = 1000,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Paste hands on backgrounds, to train a detector on."""
    from tdg_runtime.camera import boxes, composing  # isort: skip
    import numpy as np

    for name in ("boxes.csv", "images"):
        refuse_to_overwrite(out / name, force)
    with progress() as bar:
        photos = boxes.read_photos(hands, labelled=False)
        cut = [hand for each in photos if (hand := composing.cut_out(each.image)) is not None]
        scenes = [
            each for each in boxes.read_photos(backgrounds, labelled=False) if not each.held_out
        ]
        if not (cut and scenes):
            raise FileError(
                f"{backgrounds}: All of its pictures are held out."
                if cut
                else f"{hands}: No hand stands out from its wall. Use a white or grey wall."
            )
        rng = np.random.default_rng(seed)
        made = composing.compose(cut, [scenes[i] for i in rng.permutation(len(scenes))], count, rng)
        total = boxes.write_photos(out, bar.track(made, count, description="Composing"))
    print(
        f"Cut out {len(cut)} of {len(photos)} hands, and wrote {count:,} pictures with "
        f"{total:,} boxes in {out}."
    )


@app.command()
def train(
    kind: Literal["detector", "classifier"],
    data: Annotated[list[Path], typer.Argument(help="Photos with a boxes.csv, or clips.")],
    out: Annotated[
        Path, typer.Option(help="The run's folder. One that was interrupted carries on.")
    ],
    held_out: Annotated[
        list[Path] | None, typer.Option(show_default="a part of DATA", help="Data to measure on.")
    ] = None,
    size: Annotated[
        Literal["tiny", "small", "large"],
        typer.Option(help="small trains on two cores; large wants a GPU."),
    ] = "small",
    epochs: Annotated[
        int | None, typer.Option(min=1, max=100_000, show_default="40, or 100 for a classifier")
    ] = None,
    seed: Seed = 0,
    optimizer: Literal["adam", "sgd"] = "adam",
    rate: Annotated[
        Literal["fixed", "decay", "cyclic"], typer.Option(help="How the learning rate goes.")
    ] = "cyclic",
    backbone: Annotated[
        str | None,
        typer.Option(
            help="Detector: start from a ResNet on the Hugging Face hub, such as timm/resnet18.a1_in1k."
        ),
    ] = None,
    frames: Annotated[
        int, typer.Option(min=8, max=32, help="Classifier: frames that it sees of a clip.")
    ] = 32,
    seconds: Annotated[
        float | None,
        typer.Option(
            min=0.2,
            max=30,
            show_default="the videos', or 1.5",
            help="Classifier: how long a clip lasts.",
        ),
    ] = None,
    detector: Annotated[
        str | None,
        typer.Option(
            help="Classifier: centre each clip with this exported detector, so that the hand may be anywhere."
        ),
    ] = None,
    per_class: Annotated[
        int | None,
        typer.Option(min=2, help="Classifier: use at most this many clips of each class."),
    ] = None,
) -> None:
    """Train the hand detector or the gesture classifier."""
    from tdg_runtime.camera import training
    from tdg_runtime.camera.recipe import Recipe

    if (seconds or detector or per_class or frames != 32) if kind == "detector" else backbone:
        raise InputError(
            "--backbone is for a detector; --frames, --seconds, --detector and --per-class "
            "are for a classifier."
        )
    recipe = Recipe(
        kind=kind, data=[str(each.resolve()) for each in data],
        held_out=[str(each.resolve()) for each in held_out or ()],
        size=size, epochs=epochs or 0, seed=seed, optimizer=optimizer, rate=rate, backbone=backbone,
        frames=frames, seconds=seconds, detector=detector, per_class=per_class,
    )  # fmt: skip
    with progress() as bar:
        training.train(recipe, out, tracker(bar), lambda line: print(line, flush=True))
    print(f"See curves.png and confusions.png in {out}. Next: tdg camera export {out} --out FOLDER")


@app.command()
def export(
    run: Annotated[Path, typer.Argument(help="A folder that `tdg camera train` wrote.")],
    out: Annotated[Path, typer.Option(help="The model's folder.")],
    force: Force = False,
) -> None:
    """Write a trained model as ONNX and OpenVINO IR, and check that they agree with it."""
    from tdg_runtime.camera import card, training

    for name in (card.CARD, card.GRAPH, card.WEIGHTS, card.ONNX):
        refuse_to_overwrite(out / name, force)
    with progress("Exporting"):
        difference = training.export(run, out)
    print(f"Wrote {out}. It agrees with the trained model to within {difference:.1g}.")


@app.command()
def run(
    detector: Annotated[
        str, typer.Argument(help="An exported detector. Here and below, hub:NAME follows a hub.")
    ],
    classifier: Annotated[str | None, typer.Option(help="An exported classifier.")] = None,
    pack: Annotated[
        str | None, typer.Option(help=f"Gestures to draw in the air. {PACK_HELP}")
    ] = None,
    source: Source = "0",
    send: Send = None,
    headless: Annotated[
        bool,
        typer.Option(
            "--headless", help="Open no window. A file is then read whole, as fast as can be."
        ),
    ] = False,
    screenshot: Annotated[
        Path | None, typer.Option(help="Save a picture of the last frame.")
    ] = None,
    hub: HubPlace = None,
    as_json: AsJson = False,
) -> None:
    """Watch a camera or a video, and print and send its gestures."""
    from tdg_runtime.cli.watching import watch

    watch(detector, classifier, pack, source, send or [], headless, screenshot, hub, as_json)
