"""Suggestions for a pack that are not problems."""

from collections.abc import Iterator

import numpy as np

from tdg_runtime.checking.finding import Finding
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.geometry import Path
from tdg_runtime.packs.pack import GesturePack

CLOSED = 0.15  # a shape is closed if its ends are within this share of its diagonal
FLATTEST = 0.2  # least ratio of narrow to wide spread; a flatter path only goes there and back


def closed_shapes(pack: GesturePack) -> Iterator[Finding]:
    for name in pack if pack.device == "pointer" and pack.dimensions == 2 else ():
        breathe()
        strokes = pack.examples(name)[0].strokes
        if len(strokes) > 1 or pack.options(name).any_start:
            continue
        path = Path.through(strokes[0])
        narrow, wide = np.linalg.eigvalsh(np.cov(path.at(np.linspace(0, 1, 32)).T))
        gap = float(np.linalg.norm(path.points[-1] - path.points[0]))
        if gap < CLOSED * path.diagonal and narrow > FLATTEST**2 * wide:
            yield Finding(
                "closed",
                (name,),
                f"“{name}” is a closed shape, and must be begun where you began it.",
                "Players who were not shown it start anywhere, and go either way.",
                0.0,
                fix="any_start",
            )
