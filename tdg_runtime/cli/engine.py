"""`tdg engine`: the addons for game engines."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tdg_runtime.cli.terminal import Force, refuse_to_overwrite

app = typer.Typer(help="Add gestures to a Godot or Unity project.", no_args_is_help=True)


class Engine(StrEnum):
    godot = "godot"
    unity = "unity"


@app.command()
def install(
    engine: Engine,
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    flip_z: Annotated[
        bool,
        typer.Option(
            "--flip-z", help="The project's 3D YAML packs have -z forward, as Godot does."
        ),
    ] = False,
) -> None:
    """Install or update the addon, and copy YAML packs to JSON. Files that you have edited are kept."""
    from tdg_runtime.addons import contents, installing

    installing.check_project(engine, project)
    files = contents.addon_files(engine, contents.game_libraries())
    for sentence in installing.install(engine, project, files, flip_z):
        print(sentence)
    home = project / contents.LAYOUTS[engine].home
    print(f"Installed in {home}. Add a GestureBridge to a scene, and press play.")


@app.command("zip")
def make_zip(
    engine: Engine,
    out: Annotated[Path | None, typer.Option(show_default="tdg-ENGINE.zip")] = None,
    force: Force = False,
) -> None:
    """Make a zip of the addon, which someone with no Python can unpack in a project."""
    from tdg_runtime.addons import contents, installing
    from tdg_runtime.formats.files import write_bytes

    refuse_to_overwrite(out := out or Path(f"tdg-{engine}.zip"), force)
    write_bytes(
        out, installing.as_zip(engine, contents.addon_files(engine, contents.game_libraries()))
    )
    print(f"Wrote {out}. Unpack it in a project's folder.")
