"""Events."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.api.arguments import (
    IndicesOut,
    NumbersOut,
    classifier_of,
    copy_out,
)
from tdg_runtime.core.geometry.vectors import fill
from tdg_runtime.core.interface import Event, Measures
from tdg_runtime.core.machine import (
    present,
    require,
    view,
)
from tdg_runtime.core.session.measures import fill_measures
from tdg_runtime.core.session.reports import report_finding
from tdg_runtime.core.session.session import Session


def update(session: Session, now: float, spent: float) -> int:
    """Do a frame's work, and return how many events wait. Call it every frame, even without input.

    `now` is on the clock of `push`. `spent` is the seconds of the budget that the host has used itself.
    """
    require(not math.isnan(now) and math.isfinite(spent), tdg.ERROR_ARGUMENT)
    session.update(now, spent)
    return session.events.count


def next_event(session: Session, event: Event) -> int:
    """Fill `event` with the oldest unread event, and return 1. Returns 0 if there is none."""
    report = session.take_event()
    if report is None:
        return 0
    report.fill(event)
    return 1


def event_samples(
    session: Session,
    points: NumbersOut,
    times: NumbersOut,
    count: int,
    breaks: IndicesOut,
    break_count: int,
) -> None:
    """Copy the samples of the last event read. The arrays' sizes must be its `count` and `breaks`."""
    copy_out(
        session,
        present(session.current, tdg.ERROR_ORDER).ink,
        points,
        times,
        count,
        breaks,
        break_count,
    )


def measure_event(session: Session, measures: Measures) -> None:
    """Fill `measures` for the last event read. Call it before the next `update`."""
    report, model = present(session.current, tdg.ERROR_ORDER), session.model
    ink, verdict, example = report.ink, report.verdict, report.ink.points[:0]
    require(ink.count > 0, tdg.ERROR_ORDER)
    if 0 <= verdict.gesture < model.pack.count:
        examples = model.examples_of(verdict.gesture)
        example = examples[min(verdict.example, len(examples) - 1)].ink.points
    fill_measures(
        ink.points, example, ink.times[ink.count - 1] - ink.times[0], verdict.score, measures
    )


def candidate(session: Session, source: int, index: int, event: Event) -> int:
    """For debugging: as `next_event`, but with one of the gestures that a source may just have made."""
    own = session.sources.find(source)
    if own is None or not own.stream.active or not 0 <= index < own.stream.spotter.arbiter.count:
        return 0
    spotter = own.stream.spotter
    report = report_finding(
        session, source, spotter, spotter.finding(spotter.arbiter.waiting[index].candidate)
    )
    session.show(report)
    report.fill(event)
    return 1


def running_scores(session: Session, source: int, scores: NumbersOut, count: int) -> None:
    """For each of the `count` gestures, a rough distance from a source's latest movement or open stroke."""
    require(count == session.model.pack.count, tdg.ERROR_ARGUMENT)
    out, own = view(scores, count), session.sources.find(source)
    fill(out, tdg.WORST_SCORE)
    if own is not None and own.drawing and count:
        classifier, templates = classifier_of(session), session.model.vocabulary.templates
        for i in range(classifier.rank(own.stroke.points, own.stroke.breaks, own.player)):
            out[templates[classifier.ranked[i]].gesture] = min(
                classifier.ranked_score(i), tdg.WORST_SCORE
            )
    elif own is not None and own.stream.active:
        own.stream.spotter.running_scores(out)
