"""Names what is drawn between presses and releases, in one stroke or in several."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.ink import stroke_span
from tdg_runtime.core.geometry.vectors import distance, length_of, longest_side
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix, Owner, Vector, release
from tdg_runtime.core.matching.clicks import is_click
from tdg_runtime.core.session.reports import NOTHING, Report, Reports, Verdict, verdict_on
from tdg_runtime.core.session.sources import Sources
from tdg_runtime.core.training.model import Model

PAUSE = 0.6  # seconds with the pen up, after which a drawing is finished
MOST_STROKES = 12
MOST_QUEUED = 1024  # strokes that wait to be named, or drawings for another stroke
NEAR = 1.5  # times a drawing's size, within which another finger's stroke is part of it
DOT_POINTS = 4  # a drawing of fewer has no size to go by
OUTWARDS = 0.7  # of a stick's step, that must lead away from the middle for it to be on its way out


class Drawings:
    """A stroke waits for more only where the pack has a gesture that it may be part of."""

    ended: Reports
    """Strokes that have not been looked at."""
    waiting: Reports
    _config: Config
    _events: Reports

    def __init__(self, owner: Owner, config: Config, events: Reports) -> None:
        self._config, self._events, self.ended, self.waiting = (
            config,
            events,
            Reports(self),
            Reports(self),
        )

    def add(self, stroke: Report) -> int:
        """Returns how many samples were dropped to make room."""
        self.ended.append(stroke)
        oldest = self.ended.first
        if oldest is None or self.ended.count <= MOST_QUEUED:
            return 0
        dropped = oldest.ink.count
        self.ended.remove(oldest)
        release(oldest)
        return dropped

    def take_next(self, model: Model, now: float) -> None:
        """Answer the oldest stroke that has ended, or add it to a drawing."""
        stroke = self.ended.first
        if stroke is None:
            return
        self.ended.remove(stroke)
        if not model.empty and model.vocabulary.space.device.may_stray:
            stroke.ink.drop_strays()  # or the event's place and size would count them
        drawing = self.waiting.first
        while drawing is not None and not _takes(
            drawing, stroke.source, stroke.surface, stroke.ink.points[0]
        ):
            drawing = drawing.next
        if drawing is not None:
            drawing.ink.extend(stroke.ink.times, stroke.ink.points, stroke.ink.breaks)
            drawing.due = now + PAUSE
            release(stroke)
            if len(drawing.ink.breaks) + 1 >= MOST_STROKES:
                self._finish(model, drawing)
            return
        verdict = stroke.verdict = self._name(model, stroke)
        whole = verdict.kind == tdg.EVENT_GESTURE and not model.may_be_part[verdict.gesture]
        waits = self._config.always_join or (model.several and not whole)
        stroke.due = now + PAUSE
        (self.waiting if waits and self.waiting.count < MOST_QUEUED else self._events).append(
            stroke
        )

    def finish_next_due(self, model: Model, now: float, sources: Sources) -> bool:
        """Name a drawing that has been left for long enough. False if there is none."""
        drawing = self.waiting.first
        while drawing is not None and (now < drawing.due or _is_continued(drawing, sources)):
            drawing = drawing.next
        if drawing is not None:
            self._finish(model, drawing)
        return drawing is not None

    def drop_waiting(self) -> None:
        drawing = self.waiting.first
        while drawing is not None:
            self.waiting.remove(drawing)
            release(drawing)
            drawing = self.waiting.first

    def _finish(self, model: Model, drawing: Report) -> None:
        self.waiting.remove(drawing)
        drawing.verdict = self._name(model, drawing)
        if (
            drawing.verdict.kind == tdg.EVENT_GESTURE
            or not len(drawing.ink.breaks)
            or not self._split(model, drawing)
        ):
            self._events.append(drawing)
        else:
            release(drawing)

    def _split(self, model: Model, drawing: Report) -> bool:
        """Its strokes may be gestures in quick succession. If every one is, report those instead."""
        ink = drawing.ink
        for reporting in (False, True):
            for stroke in range(len(ink.breaks) + 1):
                start, stop = stroke_span(ink.breaks, ink.count, stroke)
                part = Report(self, drawing.source, stop - start, self._config.dimensions)
                part.ink.extend(ink.times[start:stop], ink.points[start:stop], ink.breaks[:0])
                part.drawn, part.player, part.from_stick = True, drawing.player, drawing.from_stick
                verdict = part.verdict = self._name(model, part)
                if reporting:
                    self._events.append(part)
                    continue
                release(part)
                if verdict.kind != tdg.EVENT_GESTURE:
                    return False
        return True

    def _name(self, model: Model, drawing: Report) -> Verdict:
        """Its nearest gesture, however poor. A stick's way out is left off if it fits better without."""
        verdict, ink = self._name_from(model, drawing, 0), drawing.ink
        first = _lead_in(ink.points) if drawing.from_stick and not len(ink.breaks) else 0
        if first:
            without = self._name_from(model, drawing, first)
            if without.score < verdict.score:
                ink.drop_before(first)
                return without
        return verdict

    def _name_from(self, model: Model, drawing: Report, first: int) -> Verdict:
        points = drawing.ink.points[first:]
        if model.empty or is_click(self._config, points, model.classifier.shortest_example, True):
            return NOTHING
        template, score = model.classifier.nearest(
            points, drawing.ink.breaks, drawing.player, False
        )
        return verdict_on(
            model.vocabulary, template, score, model.classifier.confidence(template, score)
        )


def _takes(drawing: Report, source: int, surface: int, start: Vector) -> bool:
    """Whether a stroke is by the same hand. A touch must be near, as a second player's is not."""
    if not (drawing.surface and surface):
        return drawing.source == source
    points, nearest = drawing.ink.points, math.inf
    for i in range(len(points)):
        nearest = min(nearest, distance(points[i], start))
    return drawing.surface == surface and (
        len(points) < DOT_POINTS or nearest <= NEAR * longest_side(points)
    )


def _is_continued(drawing: Report, sources: Sources) -> bool:
    for i in range(sources.count):
        source = sources.all[i]
        begun = source.drawing and source.stroke.count > 0
        if begun and _takes(drawing, source.id, source.surface, source.stroke.points[0]):
            return True
    return False


def _lead_in(points: Matrix) -> int:
    """How many points only take a stick out to where a gesture begins. 0 if that is all it does."""
    for i in range(len(points) - 1):
        gain = distance(points[i + 1], points[0]) - distance(points[i], points[0])
        if gain < OUTWARDS * distance(points[i + 1], points[i]):
            return i if length_of(points[i:]) > length_of(points[: i + 1]) else 0
    return 0
