"""Where every dialect's points end up: strokes are classified, and the rest is spotted."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable

from tdg_runtime import clocks
from tdg_runtime.arrays import Floats
from tdg_runtime.drawings import Drawings, Line, Namer
from tdg_runtime.errors import ClockError, InputError, TDGError
from tdg_runtime.matching.prefixes import Progress
from tdg_runtime.osc.lessons import Lessons
from tdg_runtime.osc.library import MOST_SOURCES, Library
from tdg_runtime.osc.logbook import Logbook
from tdg_runtime.osc.packets import Refused
from tdg_runtime.osc.tracks import LONGEST_STROKE, OpenStroke, Track
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.strokes import LARGEST

IDLE = 30.0  # seconds after which a source is forgotten
ECHO = 0.05  # a second `begin` within this many seconds is the same packet again
WARNING_INTERVAL = 10.0  # seconds between two warnings about one source
LONGEST_NAME = 200


class Desk:
    def __init__(self, library: Library, logbook: Logbook, drops: Counter[str]) -> None:
        self.library, self._logbook, self._drops = library, logbook, drops
        self.now = 0.0
        self.points = 0
        self.tracks: dict[str, Track] = {}
        self.on_point: list[Callable[[str, float, list[float]], object]] = []
        self.on_gesture: list[Callable[[Gesture], object]] = []
        self.on_rejection: list[Callable[[Gesture], object]] = []
        self.sender: Hashable = None
        """The address that the packet in hand came from."""
        self.lessons = Lessons()
        self.on_trouble: list[Callable[[str, str], object]] = []
        """Each is called with a source, or "", and a sentence for whoever wrote the sender."""
        self.on_lesson: list[Callable[[str, bool], object]] = []
        self.on_step: list[Callable[[], object]] = []
        self._drawings = Drawings(self._name)
        self._latest: dict[Hashable, Gesture] = {}

    def point(self, source: str, point: list[float], sent: float | None = None) -> None:
        """`sent` is the sender's time in seconds, if it gave one."""
        library = self.library
        if len(point) != (library.dimensions or len(point) or 1):
            raise Refused("wrong number of coordinates")
        track = self.tracks.get(source) or self._open(source)
        try:
            t = track.stamp(sent, point, self.now)
        finally:
            if track.clock.fault:
                self._report_clock(source, track)
        if not math.hypot(*point) < LARGEST:
            if track.stroke is None and library.runtime:
                library.runtime.push(point, t, source)  # it tells dropouts from pauses
            raise Refused("NaN or infinity")
        self.points += 1
        if track.stroke is None:
            if library.runtime:
                library.runtime.push(point, t, source)
        elif len(track.stroke) >= LONGEST_STROKE or (
            track.stroke and len(point) != track.stroke.dimensions
        ):
            track.stroke = None
            raise Refused(
                "stroke too long" if library.dimensions else "wrong number of coordinates"
            )
        else:
            track.stroke.add(t, point)
        self._logbook.sample(t, source, point, track, teaching=bool(self.lessons))
        for listener in self.on_point:
            listener(source, t, point)

    def begin(self, source: str) -> None:
        track = self.tracks.get(source) or self._open(source)
        if track.stroke is not None:
            if self.now - track.began < ECHO and len(track.stroke) < 4:
                raise Refused("repeated")
            self._drops["stroke never ended"] += 1
        self._interrupt(source, track)
        track.stroke, track.began, track.heard = OpenStroke(), self.now, self.now

    def end(self, source: str) -> None:
        track = self.tracks.get(source)
        if track is None or track.stroke is None:
            raise Refused("end without begin")
        (times, points), track.stroke = track.stroke.samples(), None
        if self.lessons and (name := self.lessons.take(source, self.sender, track.began)):
            self._record(name, source, points, times)
        elif len(points) and points.shape[1] == self.library.dimensions and self.library.namer:
            self._report(
                self._drawings.add(Line(source, times, points), self.now, self.library.namer)
            )

    def ask_for_example(self, name: str, source: str | None = None) -> None:
        """Make the next stroke an example of `name`, or with "" take that request back."""
        if not name:
            self.lessons.withdraw(self.sender)
        elif self.lessons.full:
            raise Refused("too many senders")
        else:
            self.lessons.ask(self.sender, name, source, self.now)

    def forget(self, name: str | None = None) -> None:
        try:
            self.library.forget(name)
        except TDGError as error:
            self._complain("", f"Could not forget the examples. {error}")

    def orient(self, source: str, heading: float, mirrored: bool) -> None:
        """It holds until the source leaves."""
        track = self.tracks.get(source) or self._open(source)
        try:
            if self.library.runtime:
                self.library.runtime.orient(heading, mirrored, source)
        except InputError:
            raise Refused("cannot be turned") from None
        track.player, track.heard = (heading, mirrored), self.now

    def confirm(self, name: str, source: str) -> None:
        """The source's last gesture or rejected stroke was meant as `name`."""
        if not (attempt := self._latest.pop(source, None)) or not (namer := self._namer(source)):
            raise Refused("nothing to confirm")
        self.library.confirm(name, namer.recognizer.as_example(attempt.strokes, attempt.times))

    def progress(self, source: str) -> list[Progress]:
        if (stroke := self.tracks[source].stroke) is None:
            return self.library.runtime.progress(source) if self.library.runtime else []
        namer = self._namer(source)
        fits = namer and stroke.dimensions == self.library.dimensions
        return namer.recognizer.progress(stroke.samples().points) if namer and fits else []

    def leave(self, source: str) -> None:
        """Forget a source, and any stroke that it has open."""
        if track := self.tracks.pop(source, None):
            self._interrupt(source, track)
            if self.library.runtime:
                self.library.runtime.orient(source=source)

    def announce(self, gesture: Gesture) -> None:
        for listener in self.on_gesture:
            listener(gesture)

    def spot(self) -> bool:
        """Do a slice of the work on continuous input. True if more is waiting."""
        if not (runtime := self.library.runtime):
            return False
        if self._drawings.waiting:
            strokes = {source: track.stroke for source, track in self.tracks.items()}
            begun = {
                source: each.start
                for source, each in strokes.items()
                if each and each.dimensions == self.library.dimensions
            }
            self._report(self._drawings.due(self.now, begun))
        try:
            found = runtime.update(self.now)
        except ClockError:  # the source's track has said so, and the others go on
            return True
        for gesture in found:
            self._remember(gesture)
            self.announce(gesture)
            self._logbook.found(gesture)
        for callback in self.on_step:
            callback()
        return runtime.stats.backlog > 0

    def tidy(self) -> None:
        for name in self.lessons.lapsed(self.now):
            self._complain(
                "", f"No stroke came for {name[:LONGEST_NAME]!r}, so it was not recorded."
            )
            self._answer_lesson(name, False)
        for source, track in list(self.tracks.items()):
            if track.abandoned(self.now):
                track.stroke = None
                self._drops["stroke never ended"] += 1
            if self.now - track.heard > IDLE:
                self.leave(source)

    def _record(self, name: str, source: str, points: Floats, times: Floats) -> None:
        try:
            self.library.record(name, points, times.tolist())
        except TDGError as error:
            self._complain(source, f"Could not record an example. {error}")
            self._answer_lesson(name, False)
            raise Refused("example not recorded") from None
        self._answer_lesson(name, True)

    def _answer_lesson(self, name: str, learned: bool) -> None:
        for callback in self.on_lesson:
            callback(name, learned)

    def _report_clock(self, source: str, track: Track) -> None:
        pace = "faster" if track.clock.fault == clocks.TOO_FAST else "slower"
        track.clock.fault = clocks.RIGHT
        if self.now - track.warned >= WARNING_INTERVAL:
            track.warned = self.now
            self._complain(
                source,
                f"The times of source {source!r} run far {pace} than real time, so its gestures "
                "will be missed. /tdg/point takes milliseconds, and /VMC/Ext/T seconds.",
            )

    def _complain(self, source: str, sentence: str) -> None:
        for listener in self.on_trouble:
            listener(source, sentence)

    def _namer(self, source: str) -> Namer | None:
        """Set for the way that the source's player faces."""
        if namer := self.library.namer:
            track = self.tracks.get(source)
            namer.recognizer.orient(*(track.player if track else ()))
        return namer

    def _name(self, lines: list[Line]) -> Gesture:
        source, times, points = lines[0]
        if points.shape[1] == self.library.dimensions and (namer := self._namer(source)):
            return namer.name(lines)
        return Gesture("", 0.0, times, points, source, math.inf)  # the pack changed meanwhile

    def _report(self, drawn: Iterable[Gesture]) -> None:
        for gesture in drawn:
            for listener in self.on_gesture if gesture.confidence >= 0.5 else self.on_rejection:
                listener(gesture)
            self._remember(gesture)
            self._logbook.stroke(gesture)

    def _remember(self, gesture: Gesture) -> None:
        self._latest.pop(gesture.source, None)
        self._latest[gesture.source] = gesture
        if len(self._latest) > MOST_SOURCES:
            del self._latest[next(iter(self._latest))]

    def _open(self, source: str) -> Track:
        if len(source) > LONGEST_NAME:
            raise Refused("source name too long")
        if len(self.tracks) >= MOST_SOURCES:
            quietest = min(self.tracks, key=lambda name: self.tracks[name].heard)
            if self.now - self.tracks[quietest].heard < 2:
                raise Refused("too many sources")
            self.leave(quietest)
        self.lessons.note_input(self.sender)
        self.tracks[source] = Track(self.now)
        return self.tracks[source]

    def _interrupt(self, source: str, track: Track) -> None:
        if self.library.runtime:
            self.library.runtime.end(source)
        self._logbook.gap(track.latest, source)
