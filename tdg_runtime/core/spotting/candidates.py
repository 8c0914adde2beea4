"""A stretch of a stream that may be a gesture."""

from typing import NamedTuple

SHARED = 0.25  # of the shorter one's length, two gestures in a row may have in common
DOUBT = 1.5  # the ratio at which a candidate's length counts for nothing


class Candidate(NamedTuple):
    template: int
    """-1 for no candidate."""
    start: float
    end: float
    """`start` and `end` are arcs of the trail."""
    score: float
    ratio: float
    """The score over its threshold; up to 1 is a match."""
    evidence: float
    """Of two that overlap, the one with more is the gesture."""


NO_CANDIDATE = Candidate(-1, 0.0, 0.0, 0.0, 0.0, 0.0)


def length(candidate: Candidate) -> float:
    return candidate.end - candidate.start


def overlap(a: Candidate, b: Candidate, shared: float = SHARED) -> bool:
    common = min(a.end, b.end) - max(a.start, b.start)
    return b.template >= 0 and common > shared * min(length(a), length(b))


def evidence_of(explained: float, ratio: float) -> float:
    """A good match over more of the path explains more, so a square beats the L inside it."""
    return explained * (DOUBT - ratio)
