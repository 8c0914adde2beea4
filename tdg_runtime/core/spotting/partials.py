"""Matches that are under way."""

from typing import NamedTuple

from tdg_runtime.core.machine import Array

MOST_UNDER_WAY = 6


class Partial(NamedTuple):
    """A match that has got as far as a column."""

    template: int
    column: int
    age: int
    """The steps since it began."""
    score: float


Partials = Array[Partial]


def keep_if_among_best(found: Partial, best: Partials, count: int) -> int:
    """Returns how many of `best` are then in use."""
    slot = count
    while slot and best[slot - 1].score > found.score:
        if slot < len(best):
            best[slot] = best[slot - 1]
        slot -= 1
    if slot < len(best):
        best[slot] = found
    return min(count + 1, len(best))
