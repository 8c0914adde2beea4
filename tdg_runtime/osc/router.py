"""Passes every dialect's points and strokes to the session, and its events to whoever listens."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress

from tdg_runtime.checking import Finding
from tdg_runtime.core.interface import EVENT_CLOCK_TOO_FAST, LARGEST, MOST_DIMENSIONS
from tdg_runtime.errors import InputError, TDGError
from tdg_runtime.osc.input_recorder import InputRecorder
from tdg_runtime.osc.lessons import Lessons
from tdg_runtime.osc.pack_reloader import MOST_SOURCES, PackReloader
from tdg_runtime.osc.packets import Refused
from tdg_runtime.osc.tracks import LONGEST_STROKE, OpenStroke, Track
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session import Gesture, Progress, Session, Tap

IDLE = 30.0  # seconds after which a source is forgotten
ECHO = 0.05  # a second `begin` within this many seconds is the same packet again
WARNING_INTERVAL = 10.0  # seconds between two warnings about one source
LONGEST_NAME = 200


class Router:
    def __init__(self, packs: PackReloader, recorder: InputRecorder, drops: Counter[str]) -> None:
        self.packs, self._recorder, self._drops = packs, recorder, drops
        self.now = 0.0
        self.points = 0
        self.tracks: dict[str, Track] = {}
        self.on_point: list[Callable[[str, float, list[float]], object]] = []
        self.on_gesture: list[Callable[[Gesture], object]] = []
        self.on_rejection: list[Callable[[Gesture], object]] = []
        self.sender: Hashable = None
        """The address of the packet that is being handled."""
        self.lessons = Lessons()
        self.on_trouble: list[Callable[[str, str], object]] = []
        """Each is called with a source, or "", and an error message for the sender's developer."""
        self.on_lesson: list[Callable[[str, bool], object]] = []
        self.on_tap: list[Callable[[Tap], object]] = []
        self.on_takeover: list[Callable[[str, str, str], object]] = []
        """Each gets a new example's gesture, the gesture that it takes over, and a message."""
        packs.on_takeover.append(self._warn_of_takeover)
        self.on_step: list[Callable[[], object]] = []

    def point(self, source: str, point: list[float], sent: float | None = None) -> None:
        """`sent` is the sender's time in seconds, if it gave one."""
        packs = self.packs
        if len(point) != (packs.dimensions or len(point) or 1) or len(point) > MOST_DIMENSIONS:
            raise Refused("wrong number of coordinates")
        track = self.tracks.get(source) or self._open(source)
        t = track.stamp(sent, point, self.now)
        session = (
            self._session_for(source, track.stroke, len(point)) if track.stroke else packs.session
        )
        if session:
            session.push(point, t, source)  # even NaN, which tells the session of a dropout
        if not math.hypot(*point) < LARGEST:
            raise Refused("NaN or infinity")
        self.points += 1
        self._recorder.sample(t, source, point, track, teaching=bool(self.lessons))
        for listener in self.on_point:
            listener(source, t, point)

    def motion(self, source: str, motion: list[float], sent: float) -> None:
        """As `point`, for a source that only says how far it has moved."""
        track = self.tracks.get(source) or self._open(source)
        if (sent, motion) == track.last_motion:
            raise Refused("repeated")
        self.point(source, place := track.moved(motion), sent)
        track.place, track.last_motion = place, (sent, motion)

    def move_body(self, source: str, place: list[float] | None, heading: float) -> None:
        track = self.tracks.get(source) or self._open(source)
        try:
            if self.packs.session:
                self.packs.session.move_body(place, heading, source)
        except InputError:
            raise Refused("unusable body") from None
        self._recorder.body(source, place, heading)
        track.heard, track.carried = self.now, place is not None

    def begin(self, source: str) -> None:
        track = self.tracks.get(source) or self._open(source)
        if track.stroke:
            if self.now - track.stroke.began < ECHO and track.stroke.count < 4:
                raise Refused("repeated")
            self._drops["stroke never ended"] += 1
        self._interrupt(source, track)
        track.stroke, track.heard = OpenStroke(self.now), self.now

    def end(self, source: str) -> None:
        track = self.tracks.get(source)
        if track is None or track.stroke is None:
            raise Refused("end without begin")
        stroke, track.stroke = track.stroke, None
        if self.lessons.wants(source, self.sender, stroke.began):
            take = stroke.session.take_stroke(source) if stroke.session else None
            self.lessons.add(source, self.sender, take, self.now)
        elif stroke.session:
            stroke.session.end_stroke(source)

    def drop_stroke(self, source: str) -> None:
        track = self.tracks[source]
        if track.stroke and track.stroke.session:
            track.stroke.session.end(source)
        track.stroke = None

    def ask_for_example(self, name: str, source: str | None = None) -> None:
        """Make the next drawing an example of `name`, or with "" take that request back."""
        self.finish_lessons(self.sender)
        if not name:
            self.lessons.withdraw(self.sender)
        elif self.lessons.full:
            raise Refused("too many senders")
        else:
            self.lessons.ask(self.sender, name, source, self.now)

    def forget(self, name: str | None = None) -> None:
        self.finish_lessons(self.sender)
        try:
            self.packs.forget(name)
        except TDGError as error:
            self._report_trouble("", f"Could not forget the examples. {error}")

    def orient(self, source: str, heading: float, mirrored: bool) -> None:
        """Set a source's heading and mirroring, until it leaves."""
        track = self.tracks.get(source) or self._open(source)
        try:
            if self.packs.session:
                self.packs.session.orient(heading, mirrored, source)
        except InputError:
            raise Refused("cannot be turned") from None
        self._recorder.turn(source, heading, mirrored)
        track.heard = self.now

    def confirm(self, name: str, source: str) -> None:
        """The source's last gesture or rejected stroke was meant as `name`."""
        with suppress(TDGError):
            if self.packs.session and self.packs.session.confirm_last(name, source):
                return
        raise Refused("nothing to confirm")

    def progress(self, source: str) -> list[Progress]:
        return self.packs.session.progress(source) if self.packs.session else []

    def leave(self, source: str) -> None:
        """Forget a source, and any stroke that it has open."""
        if track := self.tracks.pop(source, None):
            self._interrupt(source, track)
            if self.packs.session:
                self.packs.session.orient(source=source)
                self._recorder.turn(source)
                if track.carried:
                    self.packs.session.move_body(None, source=source)
                    self._recorder.body(source, None)

    def announce(self, gesture: Gesture) -> None:
        for listener in self.on_gesture:
            listener(gesture)

    def spot(self) -> bool:
        """Do a slice of the session's work. True if more is waiting."""
        if self.lessons:
            self.finish_lessons()
        if not (session := self.packs.session):
            return False
        session.on_wrong_clock, session.on_tap = self._report_clock, self.on_tap
        for gesture in session.update(self.now):
            for listener in self.on_gesture if gesture.accepted else self.on_rejection:
                listener(gesture)
            (self._recorder.stroke if gesture.drawn else self._recorder.found)(gesture)
        for callback in self.on_step:
            callback()
        return session.stats.backlog > 0

    def tidy(self) -> None:
        for name in self.lessons.lapsed(self.now):
            self._report_trouble(
                "", f"No stroke came for {name[:LONGEST_NAME]!r}, so it was not recorded."
            )
            self._answer_lesson(name, False)
        for source, track in list(self.tracks.items()):
            if track.abandoned(self.now):
                self.drop_stroke(source)
                self._drops["stroke never ended"] += 1
            if self.now - track.heard > IDLE:
                self.leave(source)

    def finish_lessons(self, sender: Hashable = None) -> None:
        """Record the examples whose drawing has paused for long enough, and `sender`'s at once."""
        drawing = [source for source, track in self.tracks.items() if track.stroke]
        for name, source, strokes in self.lessons.finished(self.now, drawing, sender):
            try:
                self.packs.record(
                    name, [each.points for each in strokes], [each.times for each in strokes]
                )
            except TDGError as error:
                self._report_trouble(source, f"Could not record an example. {error}")
                self._answer_lesson(name, False)
                self._drops["example not recorded"] += 1
            else:
                self._answer_lesson(name, True)

    def _warn_of_takeover(self, name: str, finding: Finding) -> None:
        for listener in self.on_takeover:
            listener(name, finding.gestures[1], finding.problem)

    def _answer_lesson(self, name: str, learned: bool) -> None:
        for callback in self.on_lesson:
            callback(name, learned)

    def _session_for(self, source: str, stroke: OpenStroke, dimensions: int) -> Session:
        """The session that holds a stroke's points. With no gestures yet, an empty one is made."""
        if stroke.session is None:
            session = self.packs.session or Session(
                GesturePack("generic"), streams=False, dimensions=dimensions, sources=1
            )
            session.begin_stroke(source)
            stroke.session = session
        if stroke.count >= LONGEST_STROKE or dimensions != stroke.session.dimensions:
            self.drop_stroke(source)
            raise Refused(
                "stroke too long"
                if stroke.count >= LONGEST_STROKE
                else "wrong number of coordinates"
            )
        stroke.count += 1
        return stroke.session

    def _report_clock(self, name: Hashable, kind: int) -> None:
        source, pace = str(name), "faster" if kind == EVENT_CLOCK_TOO_FAST else "slower"
        if (track := self.tracks.get(source)) and self.now - track.warned >= WARNING_INTERVAL:
            track.warned = self.now
            self._report_trouble(
                source,
                f"The times of source {source!r} run far {pace} than real time, so its gestures "
                "will be missed. /tdg/point takes milliseconds, and /VMC/Ext/T seconds.",
            )

    def _report_trouble(self, source: str, sentence: str) -> None:
        for listener in self.on_trouble:
            listener(source, sentence)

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
        if self.packs.session:
            self.packs.session.end(source)
        self._recorder.gap(track.latest, source)
