"""What a stream's latest movement may become."""

from tdg_runtime.core.machine import Ints
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.spotting.candidates import SHARED, length
from tdg_runtime.core.spotting.partials import Partials
from tdg_runtime.core.spotting.spotter import Spotter

# Steps that a match needs before it gives a guess. Fewer guess sooner, but also from jitter.
FEWEST_STEPS = 6


def stream_progress(spotter: Spotter, among: Ints, prefixes: Prefixes) -> None:
    """Try each place where a gesture may have begun, earliest first, so each keeps its longest match."""
    path, matches = spotter.trail.path, spotter.model.under_way
    if path.count <= FEWEST_STEPS:
        return
    matches = matches[: spotter.find_under_way(FEWEST_STEPS, matches)]
    first = _next_start(spotter, matches, -1)
    while first < path.last:
        announced = spotter.arbiter.announced
        spent = announced.template >= 0 and path.arc(first) < announced.end - SHARED * length(
            announced
        )
        if spotter.trail.long_enough(first) and not spent:
            _consider(spotter, first, matches, among, prefixes)
        first = _next_start(spotter, matches, first)
    prefixes.sort(True, spotter.trail.sample(path.last), spotter.trail.player)


def _next_start(spotter: Spotter, matches: Partials, after: int) -> int:
    """The next index at which a match began or the hand left a rest, or else the last index."""
    first = last = spotter.trail.path.last
    for i in range(len(matches)):
        first = last - matches[i].age if after < last - matches[i].age < first else first
    for i in range(len(spotter.trail.bursts)):
        first = spotter.trail.bursts[i] if after < spotter.trail.bursts[i] < first else first
    return first


def _consider(
    spotter: Spotter, first: int, matches: Partials, among: Ints, prefixes: Prefixes
) -> None:
    """After a rest, try every gesture. Otherwise try only those whose match began at `first`."""
    path, vocabulary, after_rest = spotter.trail.path, spotter.model.vocabulary, False
    prefixes.bank.query.describe_span(path, path.arc(first), path.length)
    for i in range(len(spotter.trail.bursts)):
        after_rest |= spotter.trail.bursts[i] == first
    for i in range(len(vocabulary.words) if after_rest else len(matches)):
        gesture = i if after_rest else vocabulary.templates[matches[i].template].gesture
        begun_here = after_rest or path.last - matches[i].age == first
        if begun_here and (not len(among) or among[gesture]):
            prefixes.consider(gesture, path.length - path.arc(first), False)
