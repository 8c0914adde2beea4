"""Checks for continuous play: gestures that ordinary movement or other gestures set off."""

from collections import Counter
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.checking.finding import Finding, Fix
from tdg_runtime.formats.streams import Samples
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.runtime import Runtime
from tdg_runtime.session.events import Gesture
from tdg_runtime.synthetic import perform

MINUTES, RATE = 3, 60  # of synthetic movement, and its samples a second
OFTEN = 1.0  # false gestures a minute in synthetic movement that make a finding
SECONDS = 2  # that each gesture takes when it is searched for other gestures
WHOLE = 0.85  # share of a gesture's time; a longer match is a look-alike, and not a part of it
START = 0.15  # share of a gesture's time within which a part counts as its beginning


class StreamChecks:
    def __init__(self, pack: GesturePack) -> None:
        self._pack, self._runtime = pack, Runtime(pack, None, sources=1)
        self._runtime.accept_any_clock()
        self._seconds = self._played = 0.0
        self._fix: Fix = "button only" if pack.use == "either" else ""

    @property
    def frame_ms(self) -> float:
        return self._seconds / max(self._played * RATE, 1) * 1000

    def false_rates(self) -> dict[str, float]:
        """False detections a minute, in the pack's ordinary movement or else in `wandering`."""
        recorded = [Samples(each.clock, each.points) for each in self._pack.ordinary]
        streams = recorded or [wandering(self._pack, 60 * MINUTES, np.random.default_rng(0))]
        minutes = max(sum(times[-1] for times, _ in streams) / 60, 1e-3)
        found = Counter(gesture.name for stream in streams for gesture in self._spot(stream))
        return {name: found[name] / minutes for name in self._pack}

    def set_off(self) -> Iterator[Finding]:
        recorded = bool(self._pack.ordinary)
        for name, rate in self.false_rates().items():
            if rate >= OFTEN or (recorded and rate):
                whose = (
                    "The ordinary movement that you recorded"
                    if recorded
                    else "With no button, ordinary movement"
                )
                often = f"about {rate:.0f} times a minute" if rate >= 1.5 else "now and then"
                yield Finding(
                    "set off",
                    (name,),
                    f"{whose} sets off “{name}” {often}.",
                    "Make it longer or more unusual"
                    + (
                        ", or use it only with a button."
                        if recorded
                        else ", or record some ordinary movement."
                    ),
                    rate,
                    fix=self._fix,
                )

    def not_found(self) -> Iterator[Finding]:
        """A body's or a hand's moves that are missed even when an example is played back exactly."""
        for name in self._pack if self._pack.device in ("skeleton", "hand") else ():
            self._runtime.enable([name])
            if not any(self._spot(_between_rests(each)) for each in self._pack.examples(name)[:3]):
                yield Finding(
                    "not found",
                    (name,),
                    f"“{name}” is not found with no button, even when it is made exactly as taught.",
                    "It moves too little beside the others, or tracking jumped. Record it again, larger.",
                    1.0,
                    fix=self._fix,
                )
        self._runtime.enable()

    def inside(self) -> Iterator[Finding]:
        """Gestures that are spotted within a performance of another gesture."""
        rng, containers = np.random.default_rng(0), dict[str, dict[str, bool]]()
        for name in self._pack:
            self._runtime.enable(set(self._pack) - {name})
            stream = perform(
                self._pack.examples(name)[0].points, rng, seconds=SECONDS, sloppiness=0
            )
            for part in self._spot(stream):
                if part.end - part.start < SECONDS * WHOLE:
                    containers.setdefault(part.name, {}).setdefault(
                        name, part.start < SECONDS * START
                    )
        self._runtime.enable()
        for part_name, begins in containers.items():
            listed = ", ".join(f"“{name}”" for name in list(begins)[:3])
            listed += f" and {len(begins) - 3} more" * (len(begins) > 3)
            yield Finding(
                "inside",
                (part_name, *begins),
                f"“{part_name}” {'begins' if all(begins.values()) else 'lies inside'} {listed}.",
                "With no button, a pause there sets it off. Change it, or do not enable both at once.",
                len(begins),
                fix=self._fix,
            )

    def _spot(self, stream: Samples) -> list[Gesture]:
        runtime, found = self._runtime, []
        for t, point in zip(stream.times.tolist(), stream.points, strict=True):
            breathe()
            began = perf_counter()
            runtime.push(point, t)
            found += runtime.update(t)
            self._seconds += perf_counter() - began
        self._played += float(stream.times[-1])
        runtime.end()
        return found + runtime.update(stream.times[-1])


def _between_rests(example: Example) -> Samples:
    points, clock, rest = example.points, example.clock, np.arange(1, 2 * RATE) / RATE
    return Samples(
        np.r_[rest, 2 + clock, 2 + clock[-1] + rest],
        np.r_[points[[0] * len(rest)], points, points[[-1] * len(rest)]],
    )


def wandering(pack: GesturePack, seconds: float, rng: np.random.Generator) -> Samples:
    """Synthetic reaches, sweeps and rests, among places that the pack's gestures pass through."""
    paths = [pack.examples(name)[0].points for name in pack]
    # Centre each example, since where the player stood is not movement.
    places = np.concatenate(
        [path[np.linspace(0, len(path) - 1, 16).astype(int)] - path.mean(axis=0) for path in paths]
    )
    # Targets are random mixes of these places, so each axis moves about as much as it does in the
    # gestures.
    spread = places.std(axis=0).mean()
    parts: list[Floats] = [np.zeros((1, places.shape[1]))]
    frames = 0
    while frames < seconds * RATE:
        breathe()
        knots = rng.normal(size=(3, len(places))) @ places / np.sqrt(len(places))
        knots += rng.normal(0, spread, knots.shape) * (places.shape[1] <= 3)
        start, end = parts[-1][-1], knots[2]
        bend = rng.choice([0.15, 1.5])
        first = start + (end - start) / 3 + bend * knots[0]
        second = end - (end - start) / 3 + bend * knots[1]
        t = np.linspace(0, 1, round(rng.uniform(0.35, 0.8 + bend / 2) * RATE))[1:, None]
        t = t * t * (3 - 2 * t)
        curve = (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * first + t * second) + t**3 * end
        parts.append(np.concatenate([curve, np.tile(end, (rng.choice([0, 0, 0, 20]), 1))]))
        frames += len(parts[-1])
    points = np.concatenate(parts) + paths[0].mean(axis=0)
    return Samples(np.arange(len(points)) / RATE, points)
