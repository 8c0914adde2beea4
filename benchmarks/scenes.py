"""Synthetic streams: a person's real examples, joined by rests, drift and unrelated movement."""

import numpy as np

from tdg_runtime import Example, GesturePack
from tdg_runtime.arrays import Floats
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import Truth
from tdg_runtime.packs.devices import active_span, device_of, unflipped

RATE = 30


def scene(
    pack: GesturePack, rng: np.random.Generator, busy: bool = False
) -> tuple[Samples, list[Truth]]:
    """With `busy` there are no rests, and the examples lose their idle ends."""
    takes = [
        (name, unflipped(pack.device, _at_rate(each)))
        for name in pack
        for each in pack.examples(name)
    ]
    if device_of(
        pack.device, pack.dimensions or 0
    ).has_joints:  # the player stays about where they stood
        takes = [
            (name, take - np.resize(take[0].reshape(-1, 3).mean(axis=0), take.shape[1]))
            for name, take in takes
        ]
    reaches = np.concatenate([take - take[0] for _, take in takes])
    noise = np.concatenate(
        [np.diff(take[:6], 2, axis=0) / 6**0.5 for _, take in takes if len(take) > 5]
    )
    noise = noise[np.argsort(np.linalg.norm(noise, axis=1))[: len(noise) // 2]]
    parts, truth, frames = [takes[0][1][:1]], [], 1

    def move(to: Floats, seconds: float) -> None:
        share = np.linspace(0, 1, max(round(seconds * RATE), 2))[:, None]
        start = parts[-1][-1]
        parts.append(
            start + (to - start) * share**2 * (3 - 2 * share) + rng.choice(noise, len(share))
        )

    def rest() -> None:
        if not busy:
            move(
                parts[-1][-1] + 0.03 * rng.normal(size=2) @ rng.choice(reaches, 2),
                rng.uniform(0.7, 2),
            )

    for index in rng.permutation(len(takes)):
        name, take = takes[index]
        span, before = active_span(pack.device, take), len(parts)
        if busy:
            take, span = take[span], slice(0, span.stop - span.start)
        rest()
        for _ in range(rng.integers(2, 7) if busy else rng.choice([0, 0, 2, 3])):
            move(take[0] + 0.35 * rng.normal(size=4) @ rng.choice(reaches, 4), rng.uniform(0.4, 1))
        move(take[0], 0.7)
        rest()
        if not busy:
            move(take[0], 0.3)
        frames += sum(map(len, parts[before:]))
        truth.append(
            Truth(name, (frames + span.start) / RATE, (frames + span.stop - 1) / RATE, False)
        )
        parts.append(take)
        frames += len(take)
    points = np.concatenate(parts)
    return Samples(np.arange(len(points)) / RATE, points), truth


def _at_rate(example: Example) -> Floats:
    clock = example.clock
    if len(clock) / clock[-1] < 0.9 * RATE:
        return np.column_stack(
            [np.interp(np.arange(0, clock[-1], 1 / RATE), clock, axis) for axis in example.points.T]
        )
    return np.asarray(
        example.points[np.searchsorted(clock, np.arange(0, clock[-1], 1 / RATE) - 0.01)]
    )


def as_inertial(pack: GesturePack) -> GesturePack:
    """What an accelerometer and a gyroscope in the first of two controllers would have read."""
    sensed = GesturePack("inertial")
    for name in pack:
        for example in pack.examples(name):
            points = unflipped("controller", example.points)
            kernel = np.hanning(9) / np.hanning(9).sum()
            smooth = np.column_stack([np.convolve(axis, kernel, "valid") for axis in points.T])
            step = example.clock[-1] / len(points)
            force = np.diff(smooth[:, :3], 2, axis=0) / step**2 + (0, 9.81, 0)
            vector, scalar, change = (
                smooth[2:, 3:6],
                smooth[2:, 6:7],
                np.diff(smooth[1:, 3:7], axis=0) / step,
            )
            force += 2 * np.cross(vector, np.cross(vector, force) - scalar * force)
            spin = 2 * (
                scalar * change[:, :3] - change[:, 3:] * vector - np.cross(vector, change[:, :3])
            )
            sensed.add(name, np.c_[force, spin], times=np.arange(len(force)) * step)
    return sensed
