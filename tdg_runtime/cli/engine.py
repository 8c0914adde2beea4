"""`tdg engine install`: puts an addon into a game engine's project."""

import hashlib
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tdg_runtime.errors import FileError

app = typer.Typer(help="Add gestures to a Godot or Unity project.", no_args_is_help=True)
MANIFEST = ".tdg-installed"


class Engine(StrEnum):
    godot = "godot"
    unity = "unity"


# What marks a project, where the addon is among our files, and where it goes.
_LAYOUTS = {
    Engine.godot: ("project.godot", "godot/addons/tdg", "addons/tdg"),
    Engine.unity: ("Assets", "unity", "Packages/com.tdg.runtime"),
}


@app.command()
def install(
    engine: Engine, project: Annotated[Path, typer.Argument(help="The project's folder.")]
) -> None:
    """Install or update the addon. Files that you have edited are left as they are."""
    from tdg_runtime.formats.files import make_folder, read_text, write_text

    marker, ours, theirs = _LAYOUTS[engine]
    if not (project / marker).exists():
        raise FileError(f"{project}: This is not a {engine.title()} project: it has no {marker}.")
    source, target = _engines() / ours, project / theirs
    if not source.is_dir():
        raise FileError(f"{source}: A frozen tdg has no addons. Run the one that pip installed.")
    files = {
        path.relative_to(source).as_posix(): read_text(path)
        for path in sorted(source.rglob("*"))
        if path.is_file()
    }
    # An editor started from the desktop does not have this environment on its PATH.
    command = [sys.executable, "-m", "tdg_runtime"]
    files |= {"bridge_command.txt": "\n".join(command) + "\n", ".gitignore": "bridge_command.txt\n"}

    known = (
        set(read_text(target / MANIFEST).splitlines()) if (target / MANIFEST).exists() else set()
    )
    for name, text in files.items():
        path = target / name
        if path.exists() and _entry(name, read_text(path)) not in known | {_entry(name, text)}:
            print(f"Kept your edited {path}. Delete it and run this again to get ours.")
            continue
        make_folder(path.parent)
        write_text(path, text)
        known.add(_entry(name, text))
    write_text(target / MANIFEST, "\n".join(sorted(known)) + "\n")
    print(f"Installed in {target}. Add a GestureBridge to a scene, and press play.")


def _entry(name: str, text: str) -> str:
    return f"{name} {hashlib.sha256(text.encode()).hexdigest()}"


def _engines() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "engines" if (package / "engines").is_dir() else package.parent / "engines"
