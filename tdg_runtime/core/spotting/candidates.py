"""A stretch of a stream that may be a gesture."""

from typing import NamedTuple

# Two gestures in a row may overlap by this share of the shorter one. Higher reports one movement
# twice; lower loses gestures that run into each other.
SHARED = 0.25
# The ratio at which a candidate's evidence falls to 0. Higher favours the longer of two candidates;
# lower favours the closer match.
ZERO_EVIDENCE_RATIO = 1.5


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
    """Grows with length and with closeness of match. Of two that overlap, the one with more wins."""


NO_CANDIDATE = Candidate(-1, 0.0, 0.0, 0.0, 0.0, 0.0)


def length(candidate: Candidate) -> float:
    return candidate.end - candidate.start


def overlap(a: Candidate, b: Candidate, shared: float = SHARED) -> bool:
    common = min(a.end, b.end) - max(a.start, b.start)
    return b.template >= 0 and common > shared * min(length(a), length(b))


def evidence_of(explained: float, ratio: float) -> float:
    """A match counts for more the more of the path it covers, so a square beats the L inside it."""
    return explained * (ZERO_EVIDENCE_RATIO - ratio)
