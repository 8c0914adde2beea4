"""Tells a tap, a double tap and a long press apart. Each gives only its own kind of event."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.vectors import diagonal, distance
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix, Owner, Vector
from tdg_runtime.core.matching.clicks import longest_click
from tdg_runtime.core.session.reports import Report, Reports, Verdict
from tdg_runtime.core.session.sources import Source, Sources
from tdg_runtime.core.training.model import Model

# Both are in seconds, and follow what phones use.
LONG_PRESS = 0.5
SECOND_TAP = 0.3  # from the first tap's release to the second's press
# How far a held finger may wander, as a multiple of the longest click. Higher takes the slow start
# of a stroke for a long press.
STILL = 0.6
# How far apart two taps of a double tap may be, in the same unit. Higher pairs taps on different targets.
SAME_PLACE = 3.0


class Taps:
    waiting: Reports
    """Taps that may still become double taps."""
    _config: Config
    _events: Reports

    def __init__(self, owner: Owner, config: Config, events: Reports) -> None:
        self._config, self._events, self.waiting = config, events, Reports(self)

    def is_still(self, model: Model, points: Matrix) -> bool:
        return diagonal(points) <= STILL * self._slack(model, points)

    def take(self, model: Model, drawing: Report, now: float) -> None:
        """Check whether a drawing that was no gesture is a tap, a double tap or a long press."""
        ink = drawing.ink
        if (
            self._config.device != tdg.DEVICE_POINTER
            or len(ink.breaks)
            or drawing.from_stick
            or drawing.held
        ):
            return
        click = (
            not model.empty
            and drawing.verdict.gesture < 0
            and diagonal(ink.points) <= self._slack(model, ink.points)
        )
        if not (click or self.is_still(model, ink.points)):
            return
        tap, first = (
            self._tap_at(drawing.source, drawing.surface, ink.times[0], ink.points[0]),
            self.waiting.first,
        )
        while first is not None and not self._pairs(
            model, first, drawing.source, drawing.surface, ink.points
        ):
            first = first.next
        # No `update` ran while it was held.
        if ink.times[ink.count - 1] - ink.times[0] >= LONG_PRESS:
            self._announce(tap, tdg.EVENT_LONG_PRESS)
        elif first is None:
            tap.due = now + SECOND_TAP
            self.waiting.append(tap)
        else:
            self.waiting.discard(first)
            self._announce(tap, tdg.EVENT_DOUBLE_TAP)

    def update(self, model: Model, now: float, sources: Sources) -> None:
        tap = self.waiting.first
        while tap is not None:
            following = tap.next
            if now >= tap.due and not self._is_followed(model, tap, sources):
                self.waiting.remove(tap)
                self._announce(tap, tdg.EVENT_TAP)
            tap = following
        for i in range(sources.count if self._config.device == tdg.DEVICE_POINTER else 0):
            if sources.all[i].drawing and sources.all[i].stroke.count:
                self._watch(model, sources.all[i], now, sources)

    def _watch(self, model: Model, source: Source, now: float, sources: Sources) -> None:
        source.pressed = now if math.isnan(source.pressed) else source.pressed
        if now - source.pressed < LONG_PRESS:
            return
        source.pressed, ink = math.inf, source.stroke
        if self.is_still(model, ink.points) and not (
            source.spent or _may_anchor_a_chord(model, source, sources)
        ):
            source.held = True
            press = self._tap_at(source.id, source.surface, ink.times[0], ink.points[0])
            self._announce(press, tdg.EVENT_LONG_PRESS)

    def _is_followed(self, model: Model, tap: Report, sources: Sources) -> bool:
        """Whether a press is under way that may become the second tap of `tap`."""
        for i in range(sources.count):
            source, points = sources.all[i], sources.all[i].stroke.points
            fresh = source.drawing and len(points) > 0 and source.pressed != math.inf
            if (
                fresh
                and self._pairs(model, tap, source.id, source.surface, points)
                and self.is_still(model, points)
            ):
                return True
        return False

    def _pairs(self, model: Model, tap: Report, source: int, surface: int, points: Matrix) -> bool:
        same_hand = tap.surface == surface and (surface != 0 or tap.source == source)
        return same_hand and distance(tap.ink.points[0], points[0]) <= SAME_PLACE * self._slack(
            model, points
        )

    def _slack(self, model: Model, points: Matrix) -> float:
        shortest = math.inf if model.empty else model.vocabulary.shortest_example
        return (
            self._config.min_size
            if self._config.min_size
            else longest_click(points, shortest, True)
        )

    def _tap_at(self, source: int, surface: int, t: float, point: Vector) -> Report:
        tap = Report(self, source, 1, self._config.dimensions)
        tap.ink.append(t, point)
        tap.drawn, tap.surface = True, surface
        return tap

    def _announce(self, tap: Report, kind: int) -> None:
        tap.verdict = Verdict(kind, -1, 0, math.inf, 0.0)
        self._events.append(tap)


def _may_anchor_a_chord(model: Model, source: Source, sources: Sources) -> bool:
    """Whether another finger is down too, so that this one may be the still thumb of a pinch."""
    if model.empty or model.classifier.chords is None or not source.surface:
        return False
    for i in range(sources.count):
        other = sources.all[i]
        if other is not source and other.drawing and other.surface == source.surface:
            return True
    return False
