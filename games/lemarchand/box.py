"""The box, and the four wheels under its corners. Angles are degrees, clockwise on screen."""

import math
from dataclasses import dataclass, field

from pygame import Vector2

CENTER = Vector2(640, 372)
WHEEL_DISTANCE, WHEEL_RADIUS = 168, 108  # pixels, as are the next two
SLOT_RADIUS, SYMBOL_RADIUS = 68, 33
SLOTS = 5  # symbols on each wheel
PITCH = 360 / SLOTS  # degrees between two slots
IDLE_SPEED = 22  # degrees a second at which the wheels that are not selected turn
TAP = 12  # pixels; a drag that goes no further is a tap


def bearing(offset: Vector2) -> float:
    return math.degrees(math.atan2(offset.y, offset.x))


def shortest(turn: float) -> float:
    return (turn + 180) % 360 - 180


@dataclass
class Wheel:
    direction: float
    """The angle at which it lies from the middle of the box."""
    symbols: list[str]
    angle: float = 0.0
    goal: float = 0.0
    flashes: list[float] = field(default_factory=lambda: [0.0] * SLOTS)
    """Each slot's glow, which is 1 when it gets a new symbol and fades to 0."""

    @property
    def center(self) -> Vector2:
        return CENTER + Vector2(WHEEL_DISTANCE, 0).rotate(self.direction)

    @property
    def inner_slot(self) -> int:
        """The slot that is under the box once the wheel has settled."""
        return round(-self.goal / PITCH) % SLOTS

    def etch(self, slot: int, symbol: str) -> None:
        self.symbols[slot], self.flashes[slot] = symbol, 1.0

    def place(self, slot: int) -> Vector2:
        return self.center + Vector2(-SLOT_RADIUS, 0).rotate(
            self.direction + self.angle + slot * PITCH
        )


@dataclass
class _Drag:
    wheel: Wheel | None
    start: Vector2
    last: Vector2
    moved: bool = False


class PuzzleBox:
    def __init__(self, symbols: list[str]) -> None:
        self.wheels = [Wheel(45 + 90 * i, symbols[i * SLOTS : (i + 1) * SLOTS]) for i in range(4)]
        self.angle = self._goal = 0.0
        self._drags: dict[str, _Drag] = {}

    @property
    def selected(self) -> Wheel:
        return self.wheels[round(self._goal / 90) % 4]

    @property
    def framed(self) -> str:
        return self.selected.symbols[self.selected.inner_slot]

    @property
    def window(self) -> Vector2:
        return CENTER + Vector2(WHEEL_DISTANCE - SLOT_RADIUS, 0).rotate(45 + self.angle)

    @property
    def slots(self) -> list[tuple[Wheel, int]]:
        return [(wheel, slot) for wheel in self.wheels for slot in range(SLOTS)]

    @property
    def symbols(self) -> list[str]:
        return [symbol for wheel in self.wheels for symbol in wheel.symbols]

    def place_of(self, symbol: str) -> Vector2:
        """Where a symbol is; of several, the one furthest from under the box."""
        places = [wheel.place(slot) for wheel, slot in self.slots if wheel.symbols[slot] == symbol]
        return max(places, key=CENTER.distance_to)

    def step(self, dt: float) -> None:
        held = [drag.wheel for drag in self._drags.values()]
        pull = 1 - math.exp(-14 * dt)
        if None not in held:
            self._goal = round(self._goal / 90) * 90
        self.angle += (self._goal - self.angle) * pull
        for wheel in self.wheels:
            wheel.flashes = [max(each - 1.5 * dt, 0) for each in wheel.flashes]
            if not any(wheel is each for each in held):
                idle = wheel is not self.selected
                wheel.goal = (
                    wheel.goal + IDLE_SPEED * dt if idle else round(wheel.goal / PITCH) * PITCH
                )
            wheel.angle += (wheel.goal - wheel.angle) * pull

    def turn_box(self, quarters: int) -> None:
        self._goal += 90 * quarters

    def turn_wheel(self, slots: int) -> None:
        self.selected.goal += PITCH * slots

    def grab(self, source: str, place: Vector2) -> bool:
        """Take hold of the box or a wheel, if one is at `place`."""
        wheel = min(self.wheels, key=lambda each: each.center.distance_to(place))
        on_box = max(map(abs, place - CENTER)) < WHEEL_DISTANCE / math.sqrt(2)
        if not on_box and wheel.center.distance_to(place) > WHEEL_RADIUS:
            return False
        self._drags[source] = _Drag(None if on_box else wheel, place, place)
        return True

    def drag(self, source: str, place: Vector2) -> None:
        drag = self._drags[source]
        drag.moved |= place.distance_to(drag.start) > TAP
        pivot = drag.wheel.center if drag.wheel else CENTER
        turn = shortest(bearing(place - pivot) - bearing(drag.last - pivot))
        drag.last = place
        if drag.wheel:
            drag.wheel.goal += turn
        else:
            self._goal += turn

    def release(self, source: str) -> None:
        """A tap on a symbol turns the box and its wheel to frame it."""
        drag = self._drags.pop(source)
        if not drag.moved:
            wheel, slot = min(
                self.slots, key=lambda each: each[0].place(each[1]).distance_to(drag.start)
            )
            self._goal += shortest(wheel.direction - 45 - self._goal)
            wheel.goal += shortest(-slot * PITCH - wheel.goal)

    def let_go(self) -> None:
        self._drags.clear()
