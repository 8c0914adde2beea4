"""Reads labelled clips: from `tdg camera record`, 20BN-Jester, the Cambridge set or an .npz."""

import csv
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from tdg_runtime.camera import images, video
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import in_order, read_bytes, read_text

NO_GESTURE = "no gesture"
NOTHING = (NO_GESTURE, "doing other things")  # labels that mean no gesture; the second is Jester's
MOST_BYTES = 6 * 2**30  # for all clips, which are held in memory
MOST_FRAMES = 900  # of one clip
STORED_SIZE = 320  # pixels; frames are shrunk to this on their longer side
HELD_OUT = 0.2  # share of the data kept for testing, if it has no split of its own
Frames = Sequence[images.Image]


class Entry(NamedTuple):
    label: str
    read: Callable[[], tuple[Frames, float | None]]
    """Gives the frames, and how many seconds they last if that is known."""
    group: str | None = None
    """The person or take. A split keeps all of a group's clips on one side."""
    held_out: bool = False


@dataclass
class Clips:
    frames: np.ndarray
    """(clips, frames, size, size, channels) bytes."""
    labels: list[str]
    seconds: float | None


def find_clips(path: Path) -> list[Entry]:
    if not path.exists():
        raise FileError(f"{path}: There is no such folder or file.")
    entries = list(_arrays(path) if path.is_file() else _jester(path)) or list(_by_folder(path))
    if not entries:
        raise FileError(f"{path}: Found no <gesture>/<clip> in it. `tdg camera record` makes them.")
    return entries


def split(entries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Split into (training, held-out) clips.

    Use the data's own split if it has one, or else hold out whole groups, or else the last fifth of
    each class.
    """
    groups = sorted(
        {each.group for each in entries if each.group}, key=lambda name: (len(name), name)
    )
    if any(each.held_out for each in entries):
        aside = [each.held_out for each in entries]
    elif len(groups) >= 3:
        chosen = groups[2 :: round(1 / HELD_OUT)]
        aside = [each.group in chosen for each in entries]
        if not any(aside) or {each.label for each in entries} - {
            each.label for each, out in zip(entries, aside, strict=True) if not out
        }:
            return split([each._replace(group=None) for each in entries])
    else:
        totals, seen, aside = Counter(each.label for each in entries), Counter[str](), []
        for each in entries:
            seen[each.label] += 1
            aside.append(seen[each.label] > max(totals[each.label] * (1 - HELD_OUT), 1))
    return [each for each, out in zip(entries, aside, strict=True) if not out], [
        each for each, out in zip(entries, aside, strict=True) if out
    ]


def load(
    entries: Sequence[Entry],
    frames: int,
    size: int,
    prepare: Callable[[Frames], Frames] = list,
    track: Callable[[Sequence[Any]], Iterable[Any]] = iter,
    channels: int | None = None,
) -> Clips:
    channels = channels or (1 if entries[0].read()[0][0].ndim == 2 else 3)
    if (needed := len(entries) * frames * size**2 * channels) > MOST_BYTES:
        raise FileError(
            f"{len(entries):,} clips would take {needed / 2**30:.0f} GB, and the limit is "
            f"{MOST_BYTES // 2**30}. Take fewer with --per-class."
        )
    stack, lengths = np.empty((len(entries), frames, size, size, channels), np.uint8), []
    for i, entry in enumerate(track(entries)):
        whole, seconds = entry.read()
        ready = prepare(whole)
        stack[i] = images.as_clip(
            ready, frames, size, min(channels, 1 if ready[0].ndim == 2 else 3)
        )
        lengths += [seconds] if seconds else []
    return Clips(stack, [each.label for each in entries], median(lengths) if lengths else None)


def _arrays(path: Path) -> Iterator[Entry]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise ValueError(f"it would unpack to over {MOST_BYTES // 2**30} GB")
        with np.load(path, allow_pickle=False) as arrays:
            frames, labels = arrays["frames"], arrays["label"].tolist()
            groups = next(
                (
                    list(map(str, arrays[name].tolist()))
                    for name in ("subject", "take")
                    if name in arrays
                ),
                None,
            )
        if (
            frames.dtype != np.uint8
            or frames.shape[4:] not in ((), (3,))
            or frames.ndim < 4
            or not frames.size
        ):
            raise ValueError(f"its frames are {frames.dtype} of shape {frames.shape}")
        rows = list(zip(frames, labels, groups or [""] * len(frames), strict=True))
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise FileError(
            f"{path}: Expected an .npz with `frames`, as (clips, frames, height, width) "
            f"bytes, and a `label` for each: {error}."
        ) from None
    for clip, label, group in rows:
        yield Entry(
            str(label),
            partial(lambda own: (list(own[..., ::-1] if own.ndim == 4 else own), None), clip),
            group,
        )


def _jester(root: Path) -> Iterator[Entry]:
    """Numbered folders of frames, and CSV files of `number;label`."""
    lists = [
        each
        for each in in_order(root.glob("*.[cC][sS][vV]"))
        if any(word in each.stem.lower() for word in ("train", "valid"))
    ]
    folders = (
        {
            each.name: each
            for depth in ("*", "*/*")
            for each in root.glob(depth)
            if each.name.isdecimal()
        }
        if lists
        else {}
    )
    for path in lists:
        text = read_text(path)
        for number, row in enumerate(
            csv.reader(text.splitlines(), delimiter=max(";,\t", key=text.count)), 1
        ):
            if row and (name := row[0].strip()).isdecimal():
                if name not in folders or len(row) < 2 or not row[1].strip():
                    raise FileError(
                        f"{path}, line {number}: Clip {name} needs a label, and a folder of frames."
                    )
                yield Entry(
                    row[1].strip(),
                    partial(_read_frames, folders[name]),
                    held_out="valid" in path.stem.lower(),
                )


def _by_folder(root: Path) -> Iterator[Entry]:
    """`[person or set/]gesture/clip`, where a clip is a video or a folder of frames."""
    paths = in_order(
        each
        for each in root.rglob("*")
        if not any(part.startswith(".") for part in each.relative_to(root).parts)
    )
    clips = {each: _read_video for each in paths if each.suffix.lower() in video.SUFFIXES}
    clips |= {each.parent: _read_frames for each in paths if each.suffix.lower() in images.SUFFIXES}
    clips = {clip: read for clip, read in clips.items() if root not in (clip, clip.parent)}
    classes = {clip.parent for clip in clips}
    class_parents, known = {each.parent for each in classes}, {each.name for each in classes}
    above = {folder for each in classes for folder in each.parents}
    for folder in paths:
        if (
            folder.parent in class_parents
            and folder.is_dir()
            and folder.name not in known
            and folder not in above
        ):
            raise FileError(
                f"{folder}: This gesture has no clips. Record some, or remove the folder."
            )
    for clip, read in clips.items():
        yield Entry(unquote(clip.parent.name), partial(read, clip), str(clip.parent.parent))


def _read_video(path: Path) -> tuple[Frames, float | None]:
    source, frames = video.Video(path), []
    for _, frame in source:
        frames.append(images.shrunk(frame, STORED_SIZE))
        if len(frames) > MOST_FRAMES:
            raise FileError(
                f"{path}: A clip is one gesture, of at most {MOST_FRAMES} frames. `tdg "
                "camera record --source` cuts a longer video."
            )
    return frames, len(frames) / source.rate


def _read_frames(path: Path) -> tuple[Frames, float | None]:
    files = in_order(each for each in path.glob("[!.]*") if each.suffix.lower() in images.SUFFIXES)
    if not 0 < len(files) <= MOST_FRAMES:
        raise FileError(
            f"{path}: A clip needs from 1 to {MOST_FRAMES} frames, and this has {len(files)}."
        )
    return [
        images.shrunk(images.decode(each, read_bytes(each)), STORED_SIZE) for each in files
    ], None
