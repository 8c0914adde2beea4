"""Frames from a camera or a video file."""

import os
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import cv2

from tdg_runtime.camera.images import Image
from tdg_runtime.errors import FileError, TDGError

SUFFIXES = (".avi", ".mp4", ".mov", ".mkv", ".webm")
SILENT = 0  # OpenCV's LOG_LEVEL_SILENT, which has no name in Python before 4.13
VideoSource = int | str | os.PathLike[str]


class Video:
    """Opens a camera by number, or a file. URLs are refused, so no frame crosses a network."""

    def __init__(self, source: VideoSource) -> None:
        self.live = str(source).isdecimal()
        self._name = f"Camera {source}" if self.live else str(source)
        if not (self.live or Path(self._name).is_file()):
            raise FileError(
                f"{source}: There is no such video file. For a camera, give its number, such as 0."
            )
        _silence_opencv()
        self._capture = (
            cv2.VideoCapture(int(str(source)))
            if self.live
            else cv2.VideoCapture(str(Path(self._name).resolve()))
        )
        if not self._capture.isOpened():
            raise (
                TDGError(
                    f"{self._name} cannot be opened. Plug it in, close other programs that "
                    "use it, and allow camera access; or try another number."
                )
                if self.live
                else self._damaged()
            )
        self.rate = rate if 1 <= (rate := self._capture.get(cv2.CAP_PROP_FPS)) <= 1000 else 30.0

    def __iter__(self) -> Iterator[tuple[float, Image]]:
        """Each frame with its time: in the file, or by `perf_counter` for a camera."""
        count, promised = 0, self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        try:
            while (frame := self._capture.read())[0]:
                yield perf_counter() if self.live else count / self.rate, frame[1]
                count += 1
        finally:
            self._capture.release()
        if self.live:
            raise TDGError(f"{self._name} has gone away. Plug it in again, and start again.")
        if count < max(0.9 * promised - 2, 1):  # some formats only estimate their length
            raise self._damaged()

    def _damaged(self) -> FileError:
        return FileError(
            f"{self._name}: The video is damaged or cut short, or of a kind that cannot be "
            "read. Record it again, or convert it to MP4."
        )


def _silence_opencv() -> None:
    """Our own errors are clearer. `setLogLevel` moved from `cv2` to `cv2.utils.logging` in 4.13."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    logging: Any = getattr(cv2.utils, "logging", cv2)
    logging.setLogLevel(SILENT)
