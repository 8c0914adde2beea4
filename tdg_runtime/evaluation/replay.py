"""Plays a recorded stream through a runtime, as a game would."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from tdg_runtime.formats.streams import Samples
from tdg_runtime.runtime import Runtime
from tdg_runtime.session.events import Gesture

FRAME = 1 / 60
QUIET_FRAMES = 120  # after this many without a sample, nothing is left to deliver


class Delivery(NamedTuple):
    time: float
    gesture: Gesture


def replay(runtime: Runtime, samples: Samples) -> Iterator[Delivery]:
    """Yield each gesture and when it was delivered.

    `update` is called at each sample, and 60 times a second during gaps between samples.
    """
    last = math.inf
    for t, point in zip(samples.times.tolist(), samples.points.tolist(), strict=True):
        if t - last > 2 * FRAME:
            yield from idle_frames(runtime, last, t)
        runtime.push(point, t)
        if math.isfinite(t):
            last = t
            for gesture in runtime.update(t):
                yield Delivery(t, gesture)
    yield from idle_frames(runtime, last, math.inf)


def idle_frames(runtime: Runtime, since: float, until: float) -> Iterator[Delivery]:
    """Run the frames between two samples."""
    for frame in range(1, QUIET_FRAMES):
        if (now := since + frame * FRAME) >= until:
            return
        for gesture in runtime.update(now):
            yield Delivery(now, gesture)
