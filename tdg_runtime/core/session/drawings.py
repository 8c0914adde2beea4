"""Turns strokes into events: as chords, as drawings of one stroke or several, and as taps."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.vectors import distance, longest_side
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Owner, adopt, release
from tdg_runtime.core.session.fingers import Fingers
from tdg_runtime.core.session.naming import as_example, name_drawing
from tdg_runtime.core.session.reports import Report, Reports
from tdg_runtime.core.session.runs import Run
from tdg_runtime.core.session.sources import Sources
from tdg_runtime.core.session.taps import Taps
from tdg_runtime.core.training.model import Model

MOST_QUEUED = 1024  # limit on the strokes that wait to be recognised, and on the open runs
# A touch joins an earlier stroke if it starts within this many times that stroke's size of it.
# Higher joins two players' strokes; lower splits one drawing.
NEAR = 1.5
DOT_POINTS = 4  # a stroke of fewer points has no useful size, so any touch may join it


class Drawings:
    ended: Reports
    """Finished strokes that have not been processed yet."""
    runs: int = 0
    """How many runs wait for another stroke."""
    recording: bool = False
    """Whether the host wants the next drawing as an example."""
    _first_run: Run | None = None
    _config: Config
    _events: Reports
    _finished: Reports
    _fingers: Fingers
    _taps: Taps

    def __init__(self, owner: Owner, config: Config, events: Reports) -> None:
        self._config, self._events = config, events
        self.ended, self._finished = Reports(self), Reports(self)
        self._fingers, self._taps = Fingers(self), Taps(self, config, events)

    def add(self, stroke: Report) -> int:
        """Queue a finished stroke. Returns how many samples were dropped to make room."""
        self.ended.append(stroke)
        oldest = self.ended.first
        if oldest is None or self.ended.count <= MOST_QUEUED:
            return 0
        dropped = oldest.ink.count
        self.ended.discard(oldest)
        return dropped

    def take_next(self, model: Model, now: float, sources: Sources) -> None:
        """Recognise the oldest finished stroke, or add it to a run."""
        stroke = self.ended.first
        if stroke is None:
            return
        self.ended.remove(stroke)
        if not model.empty and model.vocabulary.space.device.may_stray:
            stroke.ink.drop_strays()  # or the event's place and size would count them
        stroke.held_still = stroke.held and self._taps.is_still(model, stroke.ink.points)
        recorded = stroke.recorded and self.recording
        if not recorded and self._fingers.take_chord(model, stroke, self.ended, sources):
            self._events.append(stroke)
            return
        run = self._first_run
        joined = recorded or self._config.always_join != 0
        while run is not None and not (
            run.joined == joined and self._takes(run, stroke.source, stroke.surface, stroke.ink)
        ):
            run = run.next
        if run is None and (joined or model.parts is not None) and self.runs < MOST_QUEUED:
            run = self._begin_run(joined)
        if run is None:
            stroke.verdict = name_drawing(model, stroke)
            self._report(model, stroke, now)
            return
        if run.joined:
            run.join(stroke, now)
        else:
            run.add(stroke, model, now)
        self._settle(model, run, now, False)

    def finish_next_due(self, model: Model, now: float, sources: Sources) -> bool:
        """Finish one run whose wait for another stroke is over. False if there is none."""
        run = self._first_run
        while run is not None and (now < run.due or self._is_continued(run, sources)):
            run = run.next
        if run is not None:
            self._settle(model, run, now, True)
        return run is not None

    def follow_taps(self, model: Model, now: float, sources: Sources) -> None:
        self._taps.update(model, now, sources)

    def drop_waiting(self) -> None:
        while self._first_run is not None:
            self._end_run(self._first_run)
        self._taps.waiting.clear()

    def knows(self, source: int) -> bool:
        run = self._first_run
        while run is not None:
            for i in range(run.count):
                if run.strokes[i].source == source:
                    return True
            run = run.next
        return self.ended.holds(source) or self._taps.waiting.holds(source)

    def _settle(self, model: Model, run: Run, now: float, final: bool) -> None:
        # Clear leftovers of a call that ran out of memory; their run owns them.
        self._finished.forget()
        run.report_settled(model, self._finished, final)
        drawing = self._finished.first
        while drawing is not None:
            self._finished.remove(drawing)
            adopt(self, drawing)
            self._report(model, drawing, now)
            drawing = self._finished.first
        if not run.count:
            self._end_run(run)

    def _report(self, model: Model, drawing: Report, now: float) -> None:
        self._events.append(drawing)
        if drawing.recorded and self.recording:
            drawing.verdict, self.recording = as_example(self._config, model, drawing), False
        elif drawing.verdict.kind != tdg.EVENT_GESTURE:
            self._taps.take(model, drawing, now)

    def _begin_run(self, joined: bool) -> Run:
        """Add a run at the end of the list, so that runs finish in the order that they began."""
        run, last = Run(self, joined), self._first_run
        while last is not None and last.next is not None:
            last = last.next
        if last is None:
            self._first_run = run
        else:
            last.next = run
        self.runs += 1
        return run

    def _end_run(self, run: Run) -> None:
        before = self._first_run
        while before is not None and before.next is not run:
            before = before.next
        if before is None:
            self._first_run = run.next
        else:
            before.next = run.next
        self.runs -= 1
        release(run)

    def _is_continued(self, run: Run, sources: Sources) -> bool:
        for i in range(sources.count):
            source = sources.all[i]
            begun = source.drawing and source.stroke.count > 0
            if begun and self._takes(run, source.id, source.surface, source.stroke):
                return True
        return False

    def _takes(self, run: Run, source: int, surface: int, ink: Ink) -> bool:
        """Whether a stroke belongs to the run: it has the same source, or is nearby on the same screen."""
        for i in range(run.count):
            earlier = run.strokes[i]
            if not (earlier.surface and surface):
                if earlier.source == source:
                    return True
            elif earlier.surface == surface and (run.joined or _follows(earlier.ink, ink)):
                return True
        return False


def _follows(earlier: Ink, ink: Ink) -> bool:
    points, nearest = earlier.points, math.inf
    for i in range(len(points)):
        nearest = min(nearest, distance(points[i], ink.points[0]))
    return len(points) < DOT_POINTS or nearest <= NEAR * longest_side(points)
