"""Matches that are under way."""

from typing import NamedTuple

from tdg_runtime.core.machine import Array

MOST_UNDER_WAY = 6  # unfinished matches that are kept; each may cost a comparison


class Partial(NamedTuple):
    """An unfinished match, which has reached `column` of its template."""

    template: int
    column: int
    age: int
    """The steps since it began."""
    score: float


Partials = Array[Partial]


def keep_if_among_best(found: Partial, best: Partials, count: int) -> int:
    """Insert `found` among the first `count` of `best`, sorted by score. Returns the new count."""
    slot = count
    while slot and best[slot - 1].score > found.score:
        if slot < len(best):
            best[slot] = best[slot - 1]
        slot -= 1
    if slot < len(best):
        best[slot] = found
    return min(count + 1, len(best))
