"""Builds the libraries, wheels and generated files. Results are cached in `build/core/`, by source hash."""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from toolchain import shipping
from toolchain.targets import TARGETS, Target, this_system

WHEELS = [name for name, target in TARGETS.items() if target.wheel_tag]
ROOT = Path(__file__).parents[1]
NATIVE = ROOT / "tdg_runtime" / "native"
TARGET_VARIABLE = "TDG_TARGET"  # tells the build hook which system's wheel to make


def library_for(name: str, *, checked: bool = False, quick: bool = False) -> Path:
    """Build a target's library unless it is cached, and return its path.

    A `quick` one runs only on this machine's processor, and builds in a third of the time.
    """
    target = TARGETS[name]._replace(processors=("native",)) if quick else TARGETS[name]
    library = _folder() / f"{name}{'-checked' * checked}{'-quick' * quick}" / target.library
    if not library.exists():
        _link(target, library, checked)
    return library


def refresh(checked: bool = False) -> Path:
    """Bring this checkout's library up to date with its sources, and return its path."""
    built = library_for(this_system(), checked=checked, quick=True)
    path = (ROOT / "build" / "checked" if checked else NATIVE) / built.name
    if not (path.exists() and path.read_bytes() == built.read_bytes()):
        path.parent.mkdir(exist_ok=True)
        # Replace the file instead of overwriting it, since a running program may have it loaded.
        Path(shutil.copy(built, path.with_suffix(".new"))).replace(path)
    return path


def write_header() -> None:
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")


def generated() -> dict[Path, str]:
    """The files that are written from `core/api/` and `interface.py`, and are kept in git."""
    from toolchain import bindings
    from toolchain.header import header

    return {
        NATIVE / "tdg.h": header(),
        ROOT / "engines/godot/addons/tdg/core/constants.gd": bindings.godot_constants(),
        ROOT / "engines/unity/Runtime/Core/Native.cs": bindings.csharp(),
    }


def game_libraries() -> Path:
    """A zip with the library for each platform that the engines' addons support."""
    if not (path := _folder() / "libraries.zip").exists():
        path.with_suffix(".new").write_bytes(shipping.archive(library_for))
        path.with_suffix(".new").replace(path)
    return path


def build_wheels(names: list[str], folder: Path) -> None:
    for name in names:
        command = [
            sys.executable,
            "-m",
            "hatchling",
            "build",
            "--target",
            "wheel",
            "--directory",
            str(folder.absolute()),
        ]
        subprocess.run(command, cwd=ROOT, env=os.environ | {TARGET_VARIABLE: name}, check=True)


def _link(target: Target, library: Path, checked: bool) -> None:
    from toolchain.linking import link  # numba takes a second to import, and is not always needed
    from toolchain.translate import translate

    ir = _folder() / ("checked.ll" if checked else "core.ll")
    if not ir.exists():
        for outdated in set(ir.parents[1].glob("*")) - {ir.parent}:
            shutil.rmtree(outdated)
        ir.parent.mkdir(parents=True, exist_ok=True)
        ir.with_suffix(".new").write_text(translate(checked), encoding="utf-8")
        ir.with_suffix(".new").replace(ir)
    link(ir.read_text(encoding="utf-8"), target, library, checked)


def _folder() -> Path:
    digest = hashlib.sha256(" ".join(map(version, ("numba", "ziglang"))).encode())
    for path in sorted([*ROOT.glob("tdg_runtime/core/**/*.py"), *ROOT.glob("toolchain/*.*")]):
        digest.update(path.read_bytes())
    return ROOT / "build" / "core" / digest.hexdigest()[:16]
