"""Whether gestures are named after their files or after their folders."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from tdg_runtime.errors import FileError
from tdg_runtime.formats.headers import words_of

NamedBy = Literal["files", "folders"]


def folder_name(path: Path) -> str:
    return unquote(re.sub(r"(?i)\.zip$", "", Path(os.path.normpath(path.absolute())).parent.name))


def gesture_names(paths: Sequence[Path], named_by: NamedBy | None) -> list[str]:
    """The gesture's name for each file. A file named only by a number takes its folder's name."""
    if (named_by or _choose([path.absolute() for path in paths])) == "folders":
        return [folder_name(path) for path in paths]
    return [_file_name(path) or folder_name(path) for path in paths]


def _file_name(path: Path) -> str:
    """The file's stem without a trailing number: `star2` and `star (2)` both give "star"."""
    return unquote(re.sub(r"[-_ ]*\d*( \(\d+\))?$", "", path.stem, count=1))


def _choose(paths: Sequence[Path]) -> NamedBy:
    folders = {path.parent for path in paths}
    if len(folders) < 2:
        return "files"
    top = next((each for each in folders if all(p.is_relative_to(each) for p in folders)), None)
    loose = {_file_name(path) for path in paths if path.parent == top} - {""}
    rivals = [path for path in paths if path.parent != top and _may_name_a_gesture(path)]
    names = set(map(_file_name, rivals))
    if loose and (not names or names & loose):
        return "files"
    nested = any(parent in folders for path in rivals for parent in path.parent.parents)
    if len(names) < 2 and not nested:  # such as star/take1.csv and car/take1.csv
        return "folders"
    path = rivals[0]
    raise FileError(
        f"{path}: This may be an example of {_file_name(path)!r} or of {folder_name(path)!r}. Give "
        "--names files or --names folders, or arrange the files as <gesture>/<number>.csv."
    )


def _may_name_a_gesture(path: Path) -> bool:
    """False if the file's name looks like a date or a code, or repeats its folder's name."""
    name = _file_name(path)
    repeats = set(words_of(folder_name(path))) <= set(words_of(name))
    return bool(name) and not repeats and len(re.findall(r"\d", name)) < 2
