"""`--record`: the bridge's input, in the games' format."""

import math
from collections.abc import Callable
from pathlib import Path

from tdg_runtime.errors import FileError
from tdg_runtime.osc.pack_reloader import PackReloader
from tdg_runtime.osc.tracks import Track
from tdg_runtime.recording import Body, Enabled, Found, Gap, Recorder, Sample, Stroke, Turn
from tdg_runtime.session.events import Gesture

LARGEST_PART = 128 * 2**20  # bytes; a longer session goes on in a new file


class InputRecorder:
    """Records the bridge's input in `folder`, or does nothing if that is `None`.

    A recording holds one pack, so a new file starts when the pack changes. Confirmed attempts do
    not count as a change, since they last only while the bridge runs.
    """

    def __init__(
        self, folder: Path | None, packs: PackReloader, log: Callable[[str], object]
    ) -> None:
        self._folder, self._packs, self._log = folder, packs, log
        self._recorder: Recorder | None = None
        self._strokes, self._now = 0, 0.0
        self._turns: dict[str, tuple[float, bool]] = {}
        self._weights: dict[str, float] | None = None
        """Both are as last written, since a new file must begin with them."""
        self._start()

    def sample(
        self, t: float, source: str, point: list[float], track: Track, teaching: bool
    ) -> None:
        """Record a point.

        While `teaching`, no new file is started, as the pack will change again.
        """
        between_strokes = track.stroke is None or track.stroke.count == 1
        if self._pack is not self._packs.taught and between_strokes and not teaching:
            self._guarded(self._start)
        if self._recorder:
            if self._weights is not self._packs.enabled:
                self._weights = self._packs.enabled
                self._recorder.write(Enabled(t, self._weights))
            if track.stroke is None:
                self._recorder.write(Sample(t, source, "hover", point, spotted=True))
            else:
                self._recorder.write(
                    Sample(t, source, "move" if track.stroke.count > 1 else "press", point)
                )
            self._now = max(self._now, t)

    def turn(self, source: str, heading: float = 0, mirrored: bool = False) -> None:
        before = self._turns.pop(source, (0, False))
        if heading or mirrored:
            self._turns[source] = heading, mirrored
        if self._recorder and before != (heading, mirrored):
            self._recorder.write(Turn(self._now, source, heading, mirrored))

    def body(self, source: str, place: list[float] | None, heading: float = 0) -> None:
        if self._recorder:
            self._recorder.write(Body(self._now, source, place, heading))

    def gap(self, t: float, source: str) -> None:
        if self._recorder and math.isfinite(t):
            self._recorder.write(Gap(t, source))

    def found(self, gesture: Gesture) -> None:
        if self._recorder:
            self._recorder.write(
                Found(
                    self._now,
                    str(gesture.source),
                    gesture.name,
                    gesture.confidence,
                    gesture.start,
                    gesture.end,
                )
            )

    def stroke(self, stroke: Gesture) -> None:
        if self._recorder:
            self._strokes += 1
            name = stroke.name if stroke.accepted else None
            path = stroke.times.tolist(), stroke.points.tolist()
            self._recorder.write(
                Stroke(
                    stroke.end,
                    self._strokes,
                    str(stroke.source),
                    *path,
                    True,
                    None,
                    None,
                    None,
                    name,
                    stroke.confidence,
                    stroke.breaks,
                )
            )

    def flush(self) -> None:
        if self._recorder:
            self._guarded(
                self._start if self._recorder.size > LARGEST_PART else self._recorder.flush
            )

    def close(self) -> None:
        if recorder := self._recorder:
            self._recorder = None
            recorder.close(self._now + 1)  # the bridge ran on after the last sample

    def _start(self) -> None:
        self._pack = self._packs.taught
        self.close()
        if self._folder:
            self._recorder = Recorder(self._folder, self._pack, game="bridge")
            self._weights = None
            for source, turn in self._turns.items():
                self._recorder.write(Turn(self._now, source, *turn))
            self._log(f"Recording to {self._recorder.path}")

    def _guarded(self, action: Callable[[], None]) -> None:
        """Run `action`.

        If it fails, as on a full disk, stop recording but keep the bridge running.
        """
        try:
            action()
        except FileError as error:
            self._recorder = None
            self._log(f"Recording has stopped. {error}")
