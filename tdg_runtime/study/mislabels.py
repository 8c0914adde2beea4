"""Finds the strokes of play whose labels may be wrong, as when a player drew the wrong gesture."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.study.corpus import Attempt

NEAR_MISS = 0.1  # a confidence from which a stroke looks like a gesture, though it is not accepted
VOTERS = 7  # the nearest other strokes and examples
MOST_COMPARED = 48  # strokes of a gesture


def like_another_gesture(pack: GesturePack, attempts: Sequence[Attempt]) -> set[Attempt]:
    """Those that the pack, or the strokes most like them, would name otherwise. None that a person judged."""
    compared: dict[str, list[Attempt | None]] = {
        name: [None] * len(pack.examples(name)) for name in pack
    }
    pool = pack.copy()
    for each in attempts:
        if len(compared[each.gesture]) < MOST_COMPARED:
            compared[each.gesture].append(each)
            pool.add(each.gesture, each.example.strokes, times=each.example.times)
    voters = [(name, each) for name in pool for each in compared[name]]
    by_pack, by_pool = Recognizer(pack, reject=False), Recognizer(pool, threshold=1)

    def is_doubtful(attempt: Attempt) -> bool:
        match = by_pack.classify(attempt.example.strokes)
        if match and match.name != attempt.gesture and match.confidence >= NEAR_MISS:
            return True
        # A gesture that everyone draws unlike its example has only those strokes to vouch for it.
        nearest = (voters[i] for i in np.argsort(by_pool.distances(attempt.example.strokes)))
        count = max(min(VOTERS, len(compared[attempt.gesture]) - 1), 1)
        votes = Counter([name for name, each in nearest if each is not attempt][:count])
        return 2 * votes[attempt.gesture] <= count

    return {each for each in attempts if not each.mark and is_doubtful(each)}
