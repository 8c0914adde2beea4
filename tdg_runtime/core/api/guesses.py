"""Progress."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.api.arguments import (
    Indices,
    Numbers,
    NumbersOut,
    begin_progress,
    classifier_of,
    points_of,
    prefixes_of,
)
from tdg_runtime.core.devices import within
from tdg_runtime.core.interface import Guess
from tdg_runtime.core.machine import (
    view_rows,
)
from tdg_runtime.core.session.session import Session
from tdg_runtime.core.spotting.progress import stream_progress


def progress(session: Session, source: int, among: Indices | None, count: int) -> int:
    """Work out what a source's movement or open stroke may become, and count the guesses.

    `among` has a 1 or a 0 for each of the `count` gestures. Null is all of them.
    """
    own, model = session.sources.find(source), session.model
    if model.empty:
        return 0
    chosen = begin_progress(session, among, count)
    if own is not None and own.drawing:
        model.classifier.progress(own.stroke.points, own.player, chosen, model.prefixes)
    elif own is not None and own.stream.active:
        stream_progress(own.stream.spotter, chosen, model.prefixes)
    return model.prefixes.count


def progress_of(
    session: Session,
    source: int,
    points: Numbers,
    point_count: int,
    among: Indices | None,
    count: int,
) -> int:
    """As `progress`, for an unfinished stroke that the host has collected itself."""
    classifier, prefixes = classifier_of(session), session.model.prefixes
    chosen, player = begin_progress(session, among, count), session.sources.player_of(source)
    classifier.progress(points_of(session, points, point_count), player, chosen, prefixes)
    return prefixes.count


def get_guess(session: Session, index: int, out: Guess, rest: NumbersOut | None) -> None:
    """One result of the last `progress`, the likeliest first.

    `rest` needs room for `REST_POINTS` points, and gets the part of the gesture that is still to come.
    """
    prefixes = prefixes_of(session)
    within(index, 0, prefixes.count - 1)
    own = prefixes.ranked[index]
    out.gesture, out.share, out.confidence, out.rest = own.gesture, own.share, own.confidence, 0
    if rest is not None:
        out.rest = prefixes.rest(own, view_rows(rest, tdg.REST_POINTS, session.config.dimensions))
