"""Tells a pack's held poses from its movements."""

from statistics import median

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.jobs import breathe
from tdg_runtime.matching.poses import HELD_SECONDS, HELD_SHARE, Poses, held_posture, wavered
from tdg_runtime.matching.vocabulary import Vocabulary
from tdg_runtime.pack import GesturePack

MOST_OTHERS = 200


def find_poses(pack: GesturePack, vocabulary: Vocabulary) -> None:
    held: dict[int, Floats] = {}
    others: list[Floats] = []
    for name, own in vocabulary.gestures.items():
        postures, shares, seconds, still = {}, [], [], False
        for template in own:
            breathe()
            example = vocabulary.variants[template].example
            points = vocabulary.space.points(example.points)
            postures[template], hold = held_posture(points)
            shares.append((hold.stop - hold.start) / len(points))
            # A hand that waits where it began, and where it ends, is only idle.
            returned = (
                not wavered(np.r_[points[0, :3], postures[template][3:]], points[0])
                and hold.start > 0
            )
            waits = (hold.start == 0 and hold.stop < len(points)) or (
                returned and hold.stop == len(points)
            )
            seconds.append(0 if waits else example.clock[hold.stop - 1] - example.clock[hold.start])
            vocabulary.motionless[template] = frozen = not (points != points[0]).any()
            still |= frozen
            others += [] if hold.start == 0 and not waits else [points[0]]
        told = (
            median(shares) > HELD_SHARE
            and median(seconds) > HELD_SECONDS
            and not vocabulary.device.upright
        )
        if (told or still) if (asked := pack.options(name).held) is None else asked:
            held |= postures
            vocabulary.motionless[own.start : own.stop] = True
    if held:
        vocabulary.poses = Poses(held, others[:: len(others) // MOST_OTHERS + 1])
