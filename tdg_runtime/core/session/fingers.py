"""Finds the other fingers of a chord, as soon as one of its fingers has lifted."""

import math

from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.vectors import distance
from tdg_runtime.core.machine import Array, Owner, Vector, new, release, slots
from tdg_runtime.core.matching.chords import MOST_FINGERS
from tdg_runtime.core.session.reports import Report, Reports, verdict_on
from tdg_runtime.core.session.sources import Sources
from tdg_runtime.core.training.model import Model

# Another finger must have been down for this share of a stroke's time. Lower takes strokes that
# merely overlap for a chord.
TOGETHER = 0.5


class Fingers:
    """The nearest strokes that were on the same screen at the same time."""

    _inks: Array[Ink]
    _gaps: Vector
    _count: int = 0

    def __init__(self, owner: Owner) -> None:
        self._inks, self._gaps = (
            slots(self, Ink, MOST_FINGERS - 1),
            new(self, Vector, MOST_FINGERS - 1),
        )

    def take_chord(self, model: Model, stroke: Report, ended: Reports, sources: Sources) -> bool:
        """If `stroke` is part of a chord, merge the other fingers into it and return True.

        Those fingers then give no events of their own.
        """
        if model.empty or model.classifier.chords is None or not stroke.surface:
            return False
        self._gather(stroke, ended, sources)
        # Drop the furthest each time: it may be another player's.
        for count in range(self._count, 0, -1):
            whole = stroke.copy(self)
            for i in range(count):
                whole.ink.extend(self._inks[i].times, self._inks[i].points, self._inks[i].breaks)
            template, score = model.classifier.nearest_at_once(whole.ink, stroke.player)
            release(whole)
            if template >= 0:
                for i in range(count):
                    ink = self._inks[i]
                    stroke.ink.extend(ink.times, ink.points, ink.breaks)
                    _spend(ink, ended, sources)
                confidence = model.classifier.confidence(template, score)
                stroke.verdict = verdict_on(model.vocabulary, template, score, confidence)
                return True
        return False

    def _gather(self, stroke: Report, ended: Reports, sources: Sources) -> None:
        self._count, other = 0, ended.first
        while other is not None:
            if other.surface == stroke.surface:
                self._consider(stroke.ink, other.ink, other.ink.times[other.ink.count - 1])
            other = other.next
        for i in range(sources.count):
            source = sources.all[i]
            if (
                source.drawing
                and source.surface == stroke.surface
                and source.stroke.count
                and not source.spent
            ):
                self._consider(stroke.ink, source.stroke, math.inf)

    def _consider(self, own: Ink, other: Ink, lifted: float) -> None:
        began, ended = own.times[0], own.times[own.count - 1]
        if not min(ended, lifted) - max(began, other.times[0]) >= TOGETHER * (ended - began):
            return
        gap, slot = distance(own.points[0], other.points[0]), self._count
        while slot and self._gaps[slot - 1] > gap:
            if slot < len(self._gaps):
                self._inks[slot], self._gaps[slot] = self._inks[slot - 1], self._gaps[slot - 1]
            slot -= 1
        if slot < len(self._gaps):
            self._inks[slot], self._gaps[slot] = other, gap
        self._count = min(self._count + 1, len(self._gaps))


def _spend(ink: Ink, ended: Reports, sources: Sources) -> None:
    for i in range(sources.count):
        sources.all[i].spent |= sources.all[i].stroke is ink
    other = ended.first
    while other is not None and other.ink is not ink:
        other = other.next
    ended.discard(other)
