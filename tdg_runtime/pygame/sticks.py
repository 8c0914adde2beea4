"""A gamepad's stick as a pointer, which draws while it is away from the middle."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import pygame

from tdg_runtime.errors import InputError
from tdg_runtime.pygame.pointers import Report

STICK = "stick"
RADIUS = 200  # pixels at full tilt
DEAD_ZONE = 0.25  # share of full tilt within which the stick counts as centred
SETTLE = 0.12  # seconds in the middle that end a stroke; a zigzag passes through in less


@dataclass
class _Stick:
    tilt: list[float] = field(default_factory=lambda: [0.0, 0.0])
    reported: tuple[float, float] = (0.0, 0.0)
    drawing: bool = False
    last_out: float = 0.0
    returning: list[tuple[float, float]] = field(default_factory=list)
    """Inward movement not yet reported, since it may be only the stick springing back."""


class Sticks:
    """Follows two axes of every joystick that the game has opened."""

    def __init__(self, axes: tuple[int, int], continuous: bool) -> None:
        if not (
            isinstance(axes, tuple) and len(axes) == 2 and all(type(each) is int for each in axes)
        ):
            raise InputError(f"stick must be two axis numbers, such as (0, 1), not {axes!r}.")
        self._axes, self._continuous = axes, continuous
        self._sticks: dict[int, _Stick] = {}

    def process(self, event: pygame.event.Event) -> None:
        if event.type == pygame.JOYAXISMOTION and event.axis in self._axes:
            stick = self._sticks.setdefault(event.instance_id, _Stick())
            stick.tilt[self._axes.index(event.axis)] = event.value
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._sticks.pop(event.instance_id, None)

    def reports(self, now: float) -> Iterator[Report]:
        """Call once a frame. Reporting each axis's event separately would draw a staircase."""
        screen = pygame.display.get_surface()
        x, y = screen.get_rect().center if screen else (0, 0)
        for number, stick in self._sticks.items():
            for report in self._follow(f"{STICK} {number}", stick, now):
                across, down = report.position
                yield report._replace(position=(x + RADIUS * across, y + RADIUS * down))

    def _follow(self, source: str, stick: _Stick, now: float) -> Iterator[Report]:
        before, tilt = stick.reported, (stick.tilt[0], stick.tilt[1])
        stick.reported, out = tilt, math.hypot(*tilt) > DEAD_ZONE
        if self._continuous:
            if tilt != before:
                yield Report(source, "hover", tilt)
        elif out and not stick.drawing:
            stick.drawing, stick.returning = True, [tilt]
            yield Report(source, "press", before)
            yield Report(source, "move", tilt)
        elif stick.drawing and not out and now - stick.last_out > SETTLE:
            stick.drawing = False
            yield Report(source, "release", stick.returning[0])
        elif stick.drawing and tilt != before:
            stick.returning.append(tilt)
            inwards = math.hypot(*before) - math.hypot(*tilt) > 0.9 * math.dist(before, tilt)
            if out and not inwards:
                yield from (Report(source, "move", each) for each in stick.returning[1:])
                stick.returning = [tilt]
        stick.last_out = now if out else stick.last_out
