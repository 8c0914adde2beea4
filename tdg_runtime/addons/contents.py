"""The files of each engine's addon: its sources, the built-in packs as JSON, and the core's libraries."""

import zipfile
from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from tdg_runtime.addons.unity_settings import import_settings
from tdg_runtime.errors import FileError
from tdg_runtime.packs.builtin import BUILTIN
from tdg_runtime.packs.pack import GesturePack

_PACKAGE = Path(__file__).parents[1]
_IN_A_CHECKOUT = not (_PACKAGE / "engines").is_dir()
ENGINES = _PACKAGE.parent / "engines" if _IN_A_CHECKOUT else _PACKAGE / "engines"
LIBRARY_NAMES = {
    "windows": "tdg_core.dll",
    "macos": "libtdg_core.dylib",
    "linux": "libtdg_core.so",
    "android": "libtdg_core.so",
}


class Layout(NamedTuple):
    marker: str
    """A file or folder that every project of this engine has."""
    sources: str
    """The folder of the addon's sources, under `ENGINES`."""
    home: str
    """Where the addon goes in a project."""
    packs: str
    """Where the built-in packs go in the addon."""
    libraries: str
    """Where the core's libraries go in the addon."""


LAYOUTS = {
    "godot": Layout("project.godot", "godot/addons/tdg", "addons/tdg", "packs", "bin"),
    "unity": Layout("Assets", "unity", "Packages/com.tdg.runtime", "Resources/tdg", "Plugins"),
}


def game_libraries() -> dict[str, bytes]:
    """The core's library for each platform. A wheel holds them, and a checkout compiles them once."""
    if not ENGINES.is_dir():
        raise FileError(f"{ENGINES}: A frozen tdg has no addons. Run the one that pip installed.")
    path = (
        import_module("toolchain.building").game_libraries()
        if _IN_A_CHECKOUT
        else ENGINES / "libraries.zip"
    )
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def addon_files(engine: str, libraries: Mapping[str, bytes]) -> dict[str, bytes]:
    """The contents of each file, by its path in the addon."""
    layout = LAYOUTS[engine]
    sources = ENGINES / layout.sources
    files = {
        path.relative_to(sources).as_posix(): path.read_bytes()
        for path in sorted(sources.rglob("*"))
        if path.is_file()
    }
    # Whoever ships the addon needs its licence, and may never see this repository.
    files["LICENSE"] = (distribution("tdg-runtime").read_text("licenses/LICENSE") or "").encode()
    for name in BUILTIN:
        place = f"{layout.packs}/{name}.json"
        files[place] = GesturePack.builtin(name).as_file(Path(place))
    for platform, library in libraries.items():
        files[place := f"{layout.libraries}/{platform}/{LIBRARY_NAMES[platform]}"] = library
        if engine == "unity":
            files[f"{place}.meta"] = import_settings(platform).encode()
    return files
