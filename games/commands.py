"""`tdg play`. It imports what it needs when it runs, so that `tdg --help` is quick."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Headless = Annotated[bool, typer.Option("--headless", help="Open no window.")]
Screenshot = Annotated[Path | None, typer.Option(help="Save a picture here.")]


def play(
    game: Annotated[
        str | None,
        typer.Argument(
            help="sleepy-town, follow-the-leader, lemarchand or standard.", show_default="a menu"
        ),
    ] = None,
    pack: Annotated[
        str | None,
        typer.Option(help="Play with your own gestures: a pack file, or a built-in name."),
    ] = None,
    participant: Annotated[
        str, typer.Option(help="A label for the player, kept in the recording.")
    ] = "anonymous",
    samples: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, show_default="3", help="How often each gesture is asked for."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same round.")
    ] = None,
    settings: Annotated[
        Path | None, typer.Option(help="A YAML file of the game's settings.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(show_default="your data folder", help="Where recordings go.")
    ] = None,
    arcade: Annotated[
        bool, typer.Option("--arcade", help="Play Arcade, with --autoplay too.")
    ] = False,
    difficulty: Annotated[
        Literal["easy", "normal", "hard"] | None, typer.Option(help="Of Arcade.")
    ] = None,
    leader: Annotated[
        Path | None, typer.Option(help="A pack or a recording, whose strokes the leader replays.")
    ] = None,
    short: Annotated[bool, typer.Option("--short", help="Stop after ten gestures.")] = False,
    continuous: Annotated[
        bool, typer.Option("--continuous", help="Follow the Leader with no button.")
    ] = False,
    autoplay: Annotated[
        bool,
        typer.Option("--autoplay", help="A bot plays: a short round, unless --samples is given."),
    ] = False,
    bot: Annotated[
        Literal["quick", "usual", "slow"], typer.Option(help="How well it plays.")
    ] = "quick",
    send: Annotated[
        list[str] | None, typer.Option(metavar="[HOST:]PORT", help="Send gestures here over OSC.")
    ] = None,
    detector: Annotated[
        Path | None,
        typer.Option(help="Play Follow the Leader by hand, with this exported detector."),
    ] = None,
    source: Annotated[str, typer.Option(help="The camera's number, or a video file.")] = "0",
    headless: Headless = False,
    screenshot: Screenshot = None,
) -> None:
    """Play the games, which record your strokes on this machine."""
    from tdg_games import launcher
    from tdg_games.kit.game_setup import PlayOptions
    from tdg_runtime.recording import default_folder

    asked: dict[str, Any] = {
        "mode": "arcade" * arcade,
        "difficulty": difficulty,
        "leader": leader and str(leader),
        "samples": samples,
        "short": short or (autoplay and not (samples or arcade)),
        "continuous": continuous or bool(detector),
    }
    overrides = {name: value for name, value in asked.items() if value}
    options = PlayOptions(
        out or default_folder(),
        pack,
        participant,
        seed,
        settings,
        overrides,
        autoplay,
        tuple(send or ()),
        skill=bot,
    )
    launcher.play(
        game or ("follow-the-leader" if detector else None),
        options,
        headless,
        screenshot,
        (detector, source) if detector else None,
    )
