"""The ways of performing an example that its gesture's options allow."""

import math
from typing import NamedTuple

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.space import Player

# Rotations, and starting points, that an option adds. More fit more closely, but each is a template.
TURNS = STARTS = 16
OF_EACH = 12  # of each if a gesture has both options, since their product is the template count


class Way(NamedTuple):
    player: Player
    backwards: bool
    start: float
    """The share of a closed path at which it begins."""


def _choices(options: int, several: bool) -> tuple[int, int, int, int]:
    """How many turns, hands, directions and starts there are."""
    turned = options & tdg.OPTION_ANY_ROTATION != 0
    anywhere = options & tdg.OPTION_ANY_START != 0 and not several
    turns = (OF_EACH if anywhere else TURNS) if turned else 1
    starts = (OF_EACH if turned else STARTS) if anywhere else 1
    directions = 2 if options & tdg.OPTION_ANY_DIRECTION and not several else 1
    return turns, 2 if options & tdg.OPTION_EITHER_HAND else 1, directions, starts


def count_ways(options: int, several: bool) -> int:
    turns, hands, directions, starts = _choices(options, several)
    return turns * hands * directions * starts


def nth_way(options: int, several: bool, index: int) -> Way:
    """The first is the example as it is."""
    turns, hands, directions, starts = _choices(options, several)
    index, start = divmod(index, starts)
    index, backwards = divmod(index, directions)
    turn, mirrored = divmod(index, hands)
    return Way(Player(math.tau * turn / turns, mirrored == 1), backwards == 1, start / starts)
