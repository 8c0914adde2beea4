"""Capture and inference, on threads of their own."""

import atexit
import threading
from collections import deque
from time import perf_counter
from types import TracebackType
from typing import Self

from tdg_runtime.camera.images import Image
from tdg_runtime.camera.models import Classifier, Detector, ModelPath
from tdg_runtime.camera.video import Video, VideoSource
from tdg_runtime.camera.watching import Sighting, Watcher

MOST_WAITING = 8  # sightings without a gesture; a game that stalls has no use for older ones
# Sightings with a gesture, queued apart so that the others cannot push them out.
MOST_GESTURES = 256


class Camera:
    """Watches a camera, or plays a video file at its own pace, until `close`.

    If inference falls behind, only the newest frame is kept.
    """

    def __init__(
        self, detector: ModelPath, classifier: ModelPath | None = None, source: VideoSource = 0
    ) -> None:
        self.watcher = Watcher(Detector(detector), Classifier(classifier) if classifier else None)
        self.dropped = 0
        """How many frames were skipped because inference was busy."""
        self._video, self._failure = Video(source), list[Exception]()
        self._changed, self._closing = threading.Condition(), threading.Event()
        self._latest: tuple[float, Image] | None = None
        self._captured = False
        self._sightings: deque[Sighting] = deque(maxlen=MOST_WAITING)
        self._gestures: deque[Sighting] = deque(maxlen=MOST_GESTURES)
        self._threads = [
            threading.Thread(target=work, daemon=True) for work in (self._capture, self._infer)
        ]
        for thread in self._threads:
            thread.start()
        # A thread that is still inside OpenCV when Python ends aborts the process.
        atexit.register(self.close)

    @property
    def running(self) -> bool:
        """False once a file has ended or the camera is closed, and `poll` has given all there is."""
        return self._threads[1].is_alive() or bool(
            self._sightings or self._gestures or self._failure
        )

    def poll(self) -> list[Sighting]:
        """What was seen since the last call, on `perf_counter`'s clock. It never waits.

        If the camera goes away or the file is damaged, this raises once.
        """
        with self._changed:
            seen = [*self._gestures, *self._sightings]
            self._gestures.clear()
            self._sightings.clear()
        if self._failure and not seen:
            raise self._failure.pop()
        return sorted(seen, key=lambda each: each.time)

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        for thread in self._threads:
            thread.join(2)  # a camera's driver may never return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()

    def _capture(self) -> None:
        began = 0 if self._video.live else perf_counter()
        try:
            for t, frame in self._video:
                if self._closing.wait(max(began + t - perf_counter(), 0)):
                    break
                with self._changed:
                    self.dropped += self._latest is not None
                    self._latest = began + t, frame
                    self._changed.notify()
        except Exception as error:  # `poll` raises it again, on the game's thread
            self._failure.append(error)
        with self._changed:
            self._captured = True
            self._changed.notify()

    def _infer(self) -> None:
        try:
            while latest := self._next():
                sighting = self.watcher.see(*latest)
                with self._changed:
                    (self._gestures if sighting.gesture else self._sightings).append(sighting)
        except Exception as error:
            self._failure.append(error)
            self._closing.set()

    def _next(self) -> tuple[float, Image] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._latest or self._captured)
            latest, self._latest = self._latest, None
        return latest
