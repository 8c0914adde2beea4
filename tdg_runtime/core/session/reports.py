"""`Report`: the samples and the verdict of an event, from its creation until the host reads it."""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.space import Player
from tdg_runtime.core.interface import Event
from tdg_runtime.core.machine import Owner, release, width
from tdg_runtime.core.matching.vocabulary import Vocabulary, accepted, confidence_of
from tdg_runtime.core.spotting.spotter import Finding, Spotter


class Verdict(NamedTuple):
    kind: int
    gesture: int
    example: int
    score: float
    confidence: float


NOTHING = Verdict(tdg.EVENT_NO_GESTURE, -1, 0, math.inf, 0.0)


def verdict_on(vocabulary: Vocabulary, template: int, score: float, confidence: float) -> Verdict:
    """`score` includes the gesture's score factor."""
    if template < 0:
        return NOTHING
    kind, own = (
        tdg.EVENT_GESTURE if accepted(confidence) else tdg.EVENT_NO_GESTURE,
        vocabulary.templates[template],
    )
    return Verdict(
        kind, own.gesture, own.example, score / vocabulary.score_factor(template), confidence
    )


class Report:
    """A drawing that is being processed, or any event that the host has yet to read."""

    source: int
    ink: Ink
    verdict: Verdict
    player: Player
    drawn: bool = False
    surface: int = 0
    from_stick: bool = False
    held: bool = False
    """Whether it began with a long press."""
    held_still: bool = False
    """Whether it was only a long press, and never moved."""
    recorded: bool = False
    """Whether it began while the host wanted an example."""
    attempt: bool = False
    """Whether the host has read it as a gesture or a rejected drawing, and so may confirm it."""
    due: float = 0.0
    """The time at which a tap stops waiting for a second tap."""
    offset: float = 0.0
    next: "Report | None" = None

    def __init__(self, owner: Owner, source: int, samples: int, dimensions: int) -> None:
        self.source, self.ink = source, Ink(self, samples, dimensions)
        self.verdict, self.player = NOTHING, Player(0.0, False)

    def copy(self, owner: Owner) -> "Report":
        """A copy of a stroke, without its verdict."""
        ink = self.ink
        twin = Report(owner, self.source, ink.count, width(ink.points))
        twin.ink.extend(ink.times, ink.points, ink.breaks)
        twin.player, twin.drawn, twin.surface = self.player, self.drawn, self.surface
        twin.from_stick, twin.held, twin.held_still = self.from_stick, self.held, self.held_still
        twin.recorded = self.recorded
        return twin

    def fill(self, event: Event) -> None:
        event.kind, event.gesture, event.example, event.score, event.confidence = self.verdict
        event.source, event.drawn, event.offset = self.source, int(self.drawn), self.offset
        event.count, event.breaks = self.ink.count, len(self.ink.breaks)


def report_finding(owner: Owner, source: int, spotter: Spotter, found: Finding) -> Report:
    vocabulary, trail, candidate = spotter.model.vocabulary, spotter.trail, found.candidate
    report = Report(owner, source, found.last - found.first + 2, vocabulary.config.dimensions)
    report.ink.append(found.start, trail.sample(found.first))
    for i in range(found.first + 1, found.last):
        report.ink.append(trail.time(i), trail.sample(i))
    report.ink.append(found.end, trail.sample(found.last))
    report.verdict = verdict_on(
        vocabulary, candidate.template, candidate.score, confidence_of(candidate.ratio)
    )
    return report


class Reports:
    """A queue of reports, linked through their `next`."""

    first: Report | None = None
    count: int = 0
    _last: Report | None = None

    def __init__(self, owner: Owner) -> None:
        pass

    def append(self, report: Report) -> None:
        if self._last is None:
            self.first = report
        else:
            self._last.next = report
        report.next, self._last, self.count = None, report, self.count + 1

    def holds(self, source: int) -> bool:
        return self.find(source) is not None

    def find(self, source: int) -> Report | None:
        report = self.first
        while report is not None and report.source != source:
            report = report.next
        return report

    def discard(self, report: Report | None) -> None:
        """Remove it and free it."""
        if report is not None:
            self.remove(report)
            release(report)

    def clear(self) -> None:
        while self.count:
            self.discard(self.first)

    def forget(self) -> None:
        """Empty it, and leave the reports to their owners."""
        self.first, self._last, self.count = None, None, 0

    def remove(self, report: Report) -> None:
        """Unlink a report, which must be in the queue, without freeing it."""
        before, each = None, self.first
        while each is not None and each is not report:
            before, each = each, each.next
        if before is None:
            self.first = report.next
        else:
            before.next = report.next
        if self._last is report:
            self._last = before
        self.count -= 1
