"""Records the window's size, the frame rate and the kind of pointer during play."""

from typing import Literal

import pygame

from tdg_runtime.pygame import HAND_MOTION, Report
from tdg_runtime.recording import Display, Recorder

INTERVAL = 5.0  # seconds between records


class DisplayLog:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._pointer: Literal["mouse", "touch", "camera"] | None = None
        self._frames, self._seconds = 0, 0.0

    def see(self, event: pygame.event.Event, report: Report) -> None:
        touch = report.source.startswith("finger")
        self._pointer = "camera" if event.type == HAND_MOTION else "touch" if touch else "mouse"

    def count_frame(self, dt: float, now: float) -> None:
        self._frames, self._seconds = self._frames + 1, self._seconds + dt
        if self._seconds >= INTERVAL:
            self.write(now)

    def write(self, now: float) -> None:
        if self._seconds:
            rate = round(self._frames / self._seconds, 1)
            self._recorder.write(
                Display(now, pygame.display.get_window_size(), rate, self._pointer)
            )
        self._frames, self._seconds = 0, 0.0
