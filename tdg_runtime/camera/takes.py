"""Asks for clips of each gesture in turn, and saves them. Nothing else stores a camera's frames."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2

from tdg_runtime.camera.clips import NO_GESTURE, NOTHING, STORED_SIZE
from tdg_runtime.camera.images import Image, shrunk
from tdg_runtime.camera.video import Video
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import make_folder
from tdg_runtime.formats.names import file_names


class Moment(NamedTuple):
    """One frame of a recording session, with the prompt to show over it."""

    frame: Image
    prompt: str
    share: float | None
    """The share of the clip recorded so far, or `None` between clips."""
    saved: int


def record(
    video: Video, folder: Path, gestures: Sequence[str], takes: int, seconds: float, pause: float
) -> Iterator[Moment]:
    """Each round asks for every gesture once, so that stopping early leaves them balanced."""
    names = list(dict.fromkeys(gestures))
    names += [NO_GESTURE] * (video.live and not any(name.casefold() in NOTHING for name in names))
    stems, frames, saved = dict(zip(names, file_names(names), strict=True)), iter(video), 0
    for number, name in enumerate(names * takes, 1):
        what = "move as you like, with no gesture" if name.casefold() in NOTHING else name
        clip: list[Image] = []
        start = None
        for t, whole in frames:
            start, frame = t + pause if start is None else start, shrunk(whole, STORED_SIZE)
            if t < start - 1e-6:
                yield Moment(
                    frame, f"{number} of {len(names) * takes}. Get ready: {what}", None, saved
                )
                continue
            clip.append(frame)
            if done := t + 1 / video.rate >= start + seconds - 1e-6:
                _save(clip, len(clip) / seconds, folder / stems[name])
                saved += 1
            yield Moment(frame, f"Now: {what}", (t - start) / seconds, saved)
            if done:
                break
        else:
            return


def _save(clip: list[Image], rate: float, folder: Path) -> None:
    make_folder(folder)
    path = next(
        each for number in itertools.count(1) if not (each := folder / f"{number}.avi").exists()
    )
    draft = path.with_name(f".{path.name}")  # a hidden name until the file is complete
    writer = cv2.VideoWriter(
        str(draft), cv2.VideoWriter.fourcc(*"MJPG"), max(rate, 1), clip[0].shape[1::-1]
    )
    for frame in clip:
        writer.write(frame)
    writer.release()
    try:
        if sum(1 for _ in Video(draft)) != len(clip):  # OpenCV's writer reports no errors
            raise FileError
        draft.replace(path)
    except (FileError, OSError):
        draft.unlink(missing_ok=True)
        raise FileError(
            f"{path}: Could not save the clip. Is the disk full, or read-only?"
        ) from None
