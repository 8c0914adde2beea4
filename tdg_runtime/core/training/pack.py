"""A pack as a host hands it over: gestures, their raw examples, and a player's confirmed attempts."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.geometry.ink import Ink
from tdg_runtime.core.geometry.space import sample_distance
from tdg_runtime.core.machine import (
    Array,
    Bytes,
    Ints,
    Matrix,
    Owner,
    Vector,
    new,
    release,
    require,
    slots,
    width,
)
from tdg_runtime.core.matching.chords import made_at_once
from tdg_runtime.core.training.ways import count_ways

# The latest confirmed attempts that each gesture keeps. More follow a player's style more slowly,
# and each adds templates.
KEPT_ATTEMPTS = 3


class Example:
    ink: Ink
    timed: bool
    fingerprint: float = 0.0
    """A hash of its points, to recognise the same example in another pack."""
    next: "Example | None" = None

    def __init__(self, owner: Owner, times: Vector, points: Matrix, breaks: Ints) -> None:
        """`times` may be empty."""
        self.ink, self.timed = Ink(self, len(points), width(points)), len(times) > 0
        self.ink.extend(times, points, breaks)
        self.take_fingerprint()

    def take_fingerprint(self) -> None:
        self.fingerprint = 0.0
        for i in range(self.ink.count):
            point = self.ink.points[i]
            self.fingerprint += (point[0] + math.pi * point[i % len(point)]) * (1 + i * 0.618)

    @property
    def several(self) -> bool:
        return len(self.ink.breaks) > 0

    def together(self, device: Device) -> bool:
        """Whether its strokes were made at once."""
        flat = device.kind == tdg.DEVICE_POINTER and device.dimensions == 2
        return (
            flat and self.timed and made_at_once(self.ink.times, self.ink.points, self.ink.breaks)
        )

    def clock(self, index: int, device: Device) -> float:
        """Seconds from its first sample to sample `index`."""
        return (
            self.ink.times[index] - self.ink.times[0] if self.timed else index / device.usual_rate
        )

    def copy(self, owner: Owner) -> "Example":
        ink = self.ink
        return Example(owner, ink.times[: ink.count if self.timed else 0], ink.points, ink.breaks)

    def moves(self, device: Device) -> bool:
        """Whether it moves enough to be an example. One with joints always does, since it may be a pose."""
        travel, points = 0.0, self.ink.points
        for i in range(1, len(points)):
            travel += sample_distance(device, points[i], points[i - 1])
        return len(points) > 0 and (travel > tdg.SHORTEST or device.has_joints)


class Examples:
    """A list of them, in the order that they were added."""

    first: Example | None = None
    count: int = 0
    _last: Example | None = None

    def __init__(self, owner: Owner) -> None:
        pass

    def append(self, example: Example) -> None:
        if self._last is None:
            self.first = example
        else:
            self._last.next = example
        self._last, self.count = example, self.count + 1

    def drop_first(self) -> None:
        first = self.first
        if first is not None:
            self.first, self.count = first.next, self.count - 1
            self._last = None if self.first is None else self._last
            release(first)

    def holds(self, fingerprint: float) -> bool:
        example = self.first
        while example is not None and example.fingerprint != fingerprint:
            example = example.next
        return example is not None


class Gesture:
    name: Bytes
    options: int
    examples: Examples
    attempts: Examples

    def __init__(self, owner: Owner, name: Bytes, options: int) -> None:
        self.name, self.options = new(self, Bytes, len(name)), options
        for i in range(len(name)):
            self.name[i] = name[i]
        self.examples, self.attempts = Examples(self), Examples(self)

    def called(self, name: Bytes) -> bool:
        if len(name) != len(self.name):
            return False
        for i in range(len(name)):  # noqa: SIM110
            if name[i] != self.name[i]:
                return False
        return True

    def add_attempt(self, attempt: Example) -> None:
        self.attempts.append(attempt)
        if self.attempts.count > KEPT_ATTEMPTS:
            self.attempts.drop_first()


class Pack:
    beta: float
    """How many times as bad a miss is as a false gesture."""
    count: int = 0
    """The number of gestures."""
    gestures: Array[Gesture]
    ordinary: Examples
    examples: int = 0
    _device: Device
    _templates: int = 0
    _ordinary_points: int = 0

    def __init__(self, owner: Owner, device: Device, beta: float) -> None:
        self._device, self.beta, self.ordinary = device, beta, Examples(self)
        self.gestures = slots(self, Gesture, tdg.MOST_EXAMPLES)

    @property
    def complete(self) -> bool:
        """Whether its last gesture has an example."""
        return self.count == 0 or self.gestures[self.count - 1].examples.count > 0

    def add_gesture(self, name: Bytes, options: int) -> None:
        require(self.complete, tdg.ERROR_ORDER)
        require(self.count < tdg.MOST_EXAMPLES, tdg.ERROR_LIMIT)
        turned = options & (tdg.OPTION_ANY_ROTATION | tdg.OPTION_EITHER_HAND)
        require(not turned or self._device.can_turn, tdg.ERROR_CANNOT_TURN)
        require(not options & tdg.OPTION_HELD or self._device.has_joints, tdg.ERROR_ARGUMENT)
        self.gestures[self.count] = Gesture(self, name, options)
        self.count += 1

    def add_example(self, times: Vector, points: Matrix, breaks: Ints) -> None:
        """Add an example to the last gesture."""
        require(self.count > 0, tdg.ERROR_ORDER)
        gesture = self.gestures[self.count - 1]
        templates = self._templates + count_ways(gesture.options, len(breaks) > 0)
        require(
            self.examples < tdg.MOST_EXAMPLES and templates <= tdg.MOST_TEMPLATES, tdg.ERROR_LIMIT
        )
        gesture.examples.append(self.checked(times, points, breaks))
        self.examples, self._templates = self.examples + 1, templates

    def add_ordinary(self, times: Vector, points: Matrix, breaks: Ints) -> None:
        require(self._ordinary_points + len(points) <= tdg.MOST_ORDINARY, tdg.ERROR_LIMIT)
        self.ordinary.append(self.checked(times, points, breaks))
        self._ordinary_points += len(points)

    def checked(self, times: Vector, points: Matrix, breaks: Ints) -> Example:
        require(len(points) <= tdg.MOST_POINTS, tdg.ERROR_LIMIT)
        example = Example(self, times, points, breaks)
        # An untimed example may be a list of corners typed by hand, in which a spike is intended.
        if example.timed and self._device.may_stray:
            example.ink.drop_strays()
            example.take_fingerprint()
        moves = example.moves(self._device)
        if not moves:
            release(example)
        require(moves, tdg.ERROR_NO_MOVEMENT)
        return example

    def find(self, name: Bytes, likely: int) -> int:
        """A gesture's index, or -1. The search begins at the `likely` one."""
        for offset in range(self.count):
            if self.gestures[(likely + offset) % self.count].called(name):
                return (likely + offset) % self.count
        return -1

    def inherit_attempts(self, old: "Pack") -> None:
        """Copy the old pack's attempts to each gesture that still has its old first example.

        Attempts that have since become examples are left out.
        """
        for i in range(old.count):
            before = old.gestures[i]
            attempt, first = before.attempts.first, before.examples.first
            index = self.find(before.name, i) if attempt is not None else -1
            if (
                index < 0
                or first is None
                or not self.gestures[index].examples.holds(first.fingerprint)
            ):
                continue
            gesture = self.gestures[index]
            while attempt is not None:
                if not gesture.examples.holds(attempt.fingerprint):
                    gesture.add_attempt(attempt.copy(self))
                attempt = attempt.next
