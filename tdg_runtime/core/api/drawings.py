"""Classifying drawings that the host has collected itself."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.api.arguments import (
    Indices,
    Numbers,
    NumbersOut,
    breaks_of,
    classifier_of,
    points_of,
)
from tdg_runtime.core.devices import within
from tdg_runtime.core.interface import Match
from tdg_runtime.core.machine import (
    require,
    view,
)
from tdg_runtime.core.session.session import Session


def classify(
    session: Session,
    source: int,
    points: Numbers,
    count: int,
    breaks: Indices | None,
    break_count: int,
    reject: int,
    match: Match,
) -> None:
    """Recognise a drawing, allowing for the orientation of `source`.

    If `reject` is 0, any drawing that moves gets its nearest gesture, however poor the match.
    """
    classifier, player = classifier_of(session), session.sources.player_of(source)
    samples, cuts = points_of(session, points, count), breaks_of(breaks, break_count, count)
    template, score = classifier.nearest(samples, cuts, player, reject != 0)
    classifier.fill(match, template, score)


def rank(
    session: Session,
    source: int,
    points: Numbers,
    count: int,
    breaks: Indices | None,
    break_count: int,
) -> int:
    """Score a drawing against every gesture. Returns how many results `ranked` has: 0 for a tap."""
    classifier, player = classifier_of(session), session.sources.player_of(source)
    return classifier.rank(
        points_of(session, points, count), breaks_of(breaks, break_count, count), player
    )


def ranked(session: Session, index: int, match: Match) -> None:
    """One result of the last `rank`, the best first. Read them before any other call."""
    classifier = classifier_of(session)
    within(index, 0, classifier.ranked_count - 1)
    classifier.fill(match, classifier.ranked[index], classifier.ranked_score(index))


def distances(
    session: Session,
    source: int,
    points: Numbers,
    count: int,
    breaks: Indices | None,
    break_count: int,
    out: NumbersOut,
    examples: int,
) -> None:
    """A drawing's distance to each of the pack's `examples`, in order. `classify` picks the lowest."""
    classifier, player = classifier_of(session), session.sources.player_of(source)
    require(examples == session.model.example_count, tdg.ERROR_ARGUMENT)
    samples, cuts = points_of(session, points, count), breaks_of(breaks, break_count, count)
    classifier.distances(samples, cuts, player, view(out, examples))
