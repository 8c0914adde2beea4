"""Writes an addon into a project, and keeps what its user has edited."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from tdg_runtime.addons.contents import LAYOUTS
from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import (
    make_folder,
    read_bytes,
    read_if_present,
    write_bytes,
    write_text,
)
from tdg_runtime.packs import pack_file
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack

MANIFEST = ".tdg-installed"  # a line for each file that we wrote, with its digest
_EXTENSION = b"res://addons/tdg/core/tdg.gdextension"
_EDITOR_NOTES = (".meta", ".uid")  # an editor keeps one beside each file, and rewrites it


def check_project(engine: str, project: Path) -> None:
    if not (project / (marker := LAYOUTS[engine].marker)).exists():
        raise FileError(f"{project}: This is not a {engine.title()} project: it has no {marker}.")


def install(
    engine: str, project: Path, files: Mapping[str, bytes], flip_z: bool = False
) -> Iterator[str]:
    """Install or update the addon, yielding a sentence for each thing that the user should know."""
    home = project / LAYOUTS[engine].home
    known = set((read_if_present(home / MANIFEST) or b"").decode(errors="replace").splitlines())

    def is_ours(name: str, path: Path) -> bool:
        data = read_bytes(path)
        return bool(known & {_entry(name, data), _entry(name, data.replace(b"\r\n", b"\n"))})

    def put(name: str, path: Path, data: bytes) -> bool:
        known.add(_entry(name, data))
        if free := not path.exists() or is_ours(name, path):
            make_folder(path.parent)
            if read_if_present(path) != data:  # a running editor may hold a library open
                write_bytes(path, data)
        return free

    written = {line.rpartition(" ")[0] for line in known}
    for path in list(home.rglob("*")):
        name = path.relative_to(home).as_posix()
        if name in written - files.keys() and path.is_file() and is_ours(name, path):
            for each in (path, *(path.with_name(path.name + note) for note in _EDITOR_NOTES)):
                each.unlink(missing_ok=True)
    for name, data in files.items():
        if not put(name, home / name, data) and not name.endswith(_EDITOR_NOTES):
            yield f"Kept your edited {home / name}. Delete it and run this again to get ours."
    for path in _yaml_packs(project / "Assets" if engine == "unity" else project):
        copy = path.with_suffix(".json")
        if copy.exists() and copy.stat().st_mtime >= path.stat().st_mtime and not flip_z:
            continue
        try:
            pack = GesturePack.load(path)
        except TDGError as error:
            yield f"Made no JSON copy. {error}"
            continue
        in_space = pack.dimensions == 3
        data = (_flipped(pack) if flip_z and in_space else pack).as_file(copy)
        if not put("/" + copy.relative_to(project).as_posix(), copy, data):
            yield f"Kept {copy}, which has changes of its own, and did not copy {path.name} to it."
            continue
        yield f"Copied {path} to {copy.name}. Use and edit that one from now on."
        if in_space and engine == "godot" and not flip_z:
            yield "If it was made with a tracked node in Godot, run this again with --flip-z."
    write_text(home / MANIFEST, "\n".join(sorted(known)) + "\n")
    if engine == "godot":
        _list_extension(project / ".godot" / "extension_list.cfg")


def as_zip(engine: str, files: Mapping[str, bytes]) -> bytes:
    """A zip to unpack in a project's folder. It has a manifest, so `install` can update it later."""
    manifest = "".join(_entry(name, data) + "\n" for name, data in files.items())
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {**files, MANIFEST: manifest.encode()}.items():
            archive.writestr(f"{LAYOUTS[engine].home}/{name}", data)
    return packed.getvalue()


def _list_extension(path: Path) -> None:
    """List our extension, since Godot 4.5 and 4.6 crash on exit if `--headless --import` finds a new one."""
    listed = (read_if_present(path) or b"").splitlines()
    make_folder(path.parent)
    write_bytes(path, b"".join(line + b"\n" for line in dict.fromkeys([*listed, _EXTENSION])))


def _entry(name: str, data: bytes) -> str:
    return f"{name} {hashlib.sha256(data).hexdigest()}"


def _yaml_packs(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in (".yaml", ".yml") and not hidden and path.is_file():
            with path.open("rb") as file:
                if pack_file.FORMAT.encode() in file.read(4096):
                    yield path


def _flipped(pack: GesturePack) -> GesturePack:
    def flip(example: Example) -> Example:
        return Example(tuple(stroke * (1, 1, -1) for stroke in example.strokes), example.times)

    flipped = pack.with_examples(
        (name, flip(each)) for name in pack for each in pack.examples(name)
    )
    flipped.clear_ordinary()
    for each in map(flip, pack.ordinary):
        flipped.add_ordinary(each.strokes, times=each.times)
    return flipped
