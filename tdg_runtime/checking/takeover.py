"""Whether a new example would take attempts away from another gesture."""

import numpy as np

from tdg_runtime.checking.finding import Finding
from tdg_runtime.checking.likeness import sloppy
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer

ATTEMPTS = 12  # synthetic attempts at each rival gesture
TAKEN = 0.15  # share of a rival's attempts that it may lose without a finding
MOST_RIVALS = 3  # only the gestures nearest to the new example are tried


def takeovers(pack: GesturePack, name: str, example: Example) -> list[Finding]:
    """A finding for each gesture that would lose attempts to `name`, if it got this example."""
    if not pack or example.points.shape[1] != pack.dimensions:
        return []
    before, grown = Recognizer(pack), pack.copy()
    rivals = [match.name for match in before.rank(example.strokes) if match.name != name]
    grown.add_checked(name, example)
    after, rng, found = Recognizer(grown), np.random.default_rng(0), []
    for other in rivals[:MOST_RIVALS]:
        examples, lost = pack.examples(other), 0
        for attempt in range(ATTEMPTS):
            breathe()
            drawn = sloppy(examples[attempt * len(examples) // ATTEMPTS], rng)
            was, now = before.classify(drawn), after.classify(drawn)
            lost += bool(was and now and (was.name, now.name) == (other, name))
        # An exact copy of a rival's example ties with it and may win no attempts, so check for that
        # too.
        twin = any(m.name == name and m.confidence > 0.999 for m in after.rank(examples[0].strokes))
        if twin or lost / ATTEMPTS > TAKEN:
            problem = f"The new example of “{name}” takes over attempts at “{other}”."
            advice = "Delete it, or make it another way."
            found.append(Finding("takeover", (name, other), problem, advice, lost / ATTEMPTS))
    return found
