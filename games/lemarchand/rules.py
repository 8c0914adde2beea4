"""The rules shared by both modes, and those of Collect."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import pygame
from pygame import Vector2

from tdg_assets import LEVELS
from tdg_games.kit.arcade import Campaign
from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Request, Rules, Settings
from tdg_games.lemarchand.box import CENTER, PuzzleBox
from tdg_runtime.formats import read_settings
from tdg_runtime.pygame import Report

STRIKE_INTERVAL = 2.5  # seconds between the strikes of an arm that has reached the box
LARGEST_WAVE = 3  # arms that come together, by the end of a round
# Degrees: the boss's lane, and the gap that other arms keep from it.
BOSS_LANE, BOSS_BERTH = 180, 26
HALF_HEIGHT = 350  # pixels; on a steep lane, a hand starts at the window's edge, not far beyond it
_BOX_KEYS = {pygame.K_LEFT: -1, pygame.K_a: -1, pygame.K_RIGHT: 1, pygame.K_d: 1}
_WHEEL_KEYS = {pygame.K_UP: 1, pygame.K_w: 1, pygame.K_DOWN: -1, pygame.K_s: -1}


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of arm. Its fields are explained in the level's file."""

    seconds: float
    points: int
    wishes: int = 1
    group: int = 1
    blow: float = 5
    look: Literal["plain", "swift", "gauntlet", "engineer"] = "plain"


class Level(msgspec.Struct, forbid_unknown_fields=True):
    lanes: list[int]
    far: float
    near: float
    kinds: dict[str, Kind]
    arcade: Campaign


LEVEL = read_settings(LEVELS / "lemarchand.yaml", Level)


class BoxSettings(Settings):
    first_approach: tuple[Positive, Positive] = (10, 14)
    """The least and most seconds that an arm takes to arrive, at the start of a round."""
    last_approach: tuple[Positive, Positive] = (3, 6)
    first_interval: Positive = 5.5
    """Seconds between arms."""
    last_interval: Positive = 2.0


@dataclass(eq=False)
class Arm:
    request: Request
    lane: float
    seconds: float
    kind: Kind
    wishes: list[str]
    """The further symbols needed to banish it, after the current one."""
    recoil: float = 0.0
    """The share of its approach by which it has still to be pushed back."""
    advance: float = 0.0
    """From 0 at the edge of the screen to 1 within reach of the box."""
    since_strike: float = STRIKE_INTERVAL - 0.5

    @property
    def is_boss(self) -> bool:
        return self.kind.look == "engineer"

    @property
    def hand(self) -> Vector2:
        far, near = (LEVEL.far - 100, LEVEL.near + 30) if self.is_boss else (LEVEL.far, LEVEL.near)
        far = min(far, HALF_HEIGHT / max(abs(math.sin(math.radians(self.lane))), 0.01))
        reach = far + (near - far) * (1 - (1 - self.advance) ** 1.6)
        return CENTER + Vector2(reach, 0).rotate(self.lane)


class BoxRules(Rules[BoxSettings]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        names = self.random.sample(self.symbols, len(self.symbols))
        self.box = PuzzleBox([names[i % len(names)] for i in range(20)])
        self.arms: list[Arm] = []
        self.retreating: list[Arm] = []
        self.strikes = 0
        self._until_arm = 0.5
        self._box_device = ""
        """The touch screen that turns the box, once one has."""

    @property
    def symbols(self) -> list[str]:
        """The gestures that may appear on the wheels."""
        return list(self.pack)

    @property
    def integrity(self) -> float:
        """In Collect the box never quite breaks, so that every symbol gets its turn."""
        return float(0.5 ** (self.strikes / self.total / 2))

    @property
    def wanted(self) -> set[str]:
        return {arm.request.gesture for arm in self.arms}

    @property
    def target(self) -> Arm | None:
        """The oldest arm that bears the framed symbol."""
        return next((arm for arm in self.arms if arm.request.gesture == self.box.framed), None)

    @property
    def current(self) -> Request | None:
        return self.target.request if self.target else None

    @property
    def free_lanes(self) -> list[int]:
        return [
            lane
            for lane in LEVEL.lanes
            if all(abs(arm.lane - lane) > (BOSS_BERTH if arm.is_boss else 0) for arm in self.arms)
        ]

    @property
    def hint(self) -> str:
        if not (self.learning and self.arms):
            return ""
        if self.target:
            return "Now draw that symbol, anywhere outside the wheels."
        return "Tap the glowing symbol to frame it. Dragging, the arrow keys and the mouse wheel work too."

    def step(self, dt: float) -> None:
        self.box.step(dt)
        if not (self.learning and self.arms):
            self.populate(dt)
        for arm in self.arms:
            pushed = min(arm.recoil, dt * 2)
            arm.advance = min(max(arm.advance + dt / arm.seconds - pushed, 0), 1)
            arm.recoil -= pushed
            if arm.advance < 1:
                arm.since_strike = STRIKE_INTERVAL - 0.5
            elif not self.learning:
                arm.since_strike += dt
            if arm.since_strike > STRIKE_INTERVAL:
                self.strike(arm)
        for arm in self.retreating:
            arm.advance -= dt * 3
        self.retreating = [arm for arm in self.retreating if arm.advance > -0.3]

    def claim(self, report: Report) -> bool:
        """Once a finger has turned the box, a pen draws anywhere, over the box too (5.4)."""
        device = report.source.partition(".")[0]  # shared by all fingers of one screen
        if self._box_device and device != self._box_device:
            return False
        grabbed = self.box.grab(report.source, Vector2(report.position))
        if grabbed and device.startswith("finger"):
            self._box_device = device
        return grabbed

    def point(self, report: Report, claimed: bool) -> None:
        if claimed:
            self.box.drag(report.source, Vector2(report.position))
            if report.action == "release":
                self.box.release(report.source)
                self.cues.append(Cue("click", CENTER))

    def let_go(self) -> None:
        self.box.let_go()

    def key(self, event: pygame.event.Event) -> None:
        framed = self.box.framed
        if event.type == pygame.MOUSEWHEEL:
            self.box.turn_wheel(event.y)
        else:
            self.box.turn_box(_BOX_KEYS.get(event.key, 0))
            self.box.turn_wheel(_WHEEL_KEYS.get(event.key, 0))
        if self.box.framed != framed:
            self.cues.append(Cue("click", CENTER))

    def gesture(self, event: pygame.event.Event) -> None:
        request = self.meant or self.current  # the other hand may have framed it in mid-stroke
        success = self.judge(event, request)
        if not event.nearest:
            if self.box.grab(
                event.source, Vector2(event.center)
            ):  # a pen's tap frames a symbol too
                self.box.release(event.source)
        elif arm := next((each for each in self.arms if each.request is request), None):
            self.answer(arm, success)
        else:
            self.cues.append(Cue("miss", Vector2(event.center), "frame a glowing symbol first"))

    @property
    def rating(self) -> float:
        return (self.accuracy + self.integrity) / 2

    def results(self) -> dict[str, str]:
        own = {"Lightning strikes": str(self.strikes), "Box intact": f"{self.integrity:.0%}"}
        return super().results() | ({} if self.run else own)

    def populate(self, dt: float) -> None:
        """Arms come sooner, faster and more at a time as the round goes on."""
        self._until_arm -= dt * (1 if self.arms else 4)
        if self._until_arm > 0 or not (self.deck and self.free_lanes):
            return
        settings, late = self.settings, 1 - (len(self.deck) - 1) / max(self.total - 1, 1)

        def blend(first: float, last: float) -> float:
            return first + (last - first) * late

        wave = min(round(blend(1, LARGEST_WAVE + 0.49)), len(self.deck), len(self.free_lanes))
        for _ in range(wave):
            seconds = self.random.uniform(
                *map(blend, settings.first_approach, settings.last_approach)
            )
            self.summon(LEVEL.kinds["arm"], [self.deck.pop(0)], seconds)
        self._until_arm = blend(settings.first_interval, settings.last_interval) * (1 + wave) / 2

    def summon(self, kind: Kind, wishes: list[str], seconds: float) -> None:
        self.etch(wishes[0])
        lane = BOSS_LANE if kind.look == "engineer" else self.random.choice(self.free_lanes)
        self.arms.append(Arm(self.ask(wishes[0]), lane, seconds, kind, wishes[1:]))

    def strike(self, arm: Arm) -> None:
        arm.since_strike, self.strikes = 0, self.strikes + 1
        self.cues.append(Cue("hurt", CENTER.move_towards(arm.hand, 120)))

    def answer(self, arm: Arm, success: bool) -> None:
        """The player has made an attempt at its symbol."""
        if success:
            self.earn(round(100 + 200 * (1 - arm.advance)) // arm.request.attempts, arm.hand)
        elif arm.request.attempts >= MOST_ATTEMPTS:
            self.cues.append(Cue("pickup", arm.hand, "spared"))
        else:
            return
        self.banish(arm, success)
        self.replace_symbol(arm.request.gesture)

    def banish(self, arm: Arm, success: bool) -> None:
        self.settle(arm.request, success)
        self.arms.remove(arm)
        self.retreating.append(arm)
        self.completed += 1

    def etch(self, symbol: str) -> None:
        """Put `symbol` on a wheel if it is missing, away from the box, over one that no arm bears."""
        if symbol not in self.box.symbols:
            slots, symbols = self.box.slots, self.box.symbols
            unwanted = [(wheel, i) for wheel, i in slots if wheel.symbols[i] not in self.wanted]
            # Prefer to overwrite a symbol that another slot has too.
            spare = [
                (wheel, i) for wheel, i in unwanted or slots if symbols.count(wheel.symbols[i]) > 1
            ] or unwanted
            spare.sort(key=lambda each: -CENTER.distance_to(each[0].place(each[1])))
            wheel, slot = self.random.choice(spare[:6])
            wheel.etch(slot, symbol)

    def replace_symbol(self, symbol: str) -> None:
        """A banished symbol gives its place in the window to another (5.4), if no arm still bears it."""
        others = [each for each in self.symbols if each != symbol and each not in self.wanted]
        if others and self.box.framed == symbol and symbol not in self.wanted:
            fresh = [each for each in others if each not in self.box.symbols]
            self.box.selected.etch(
                self.box.selected.inner_slot, self.random.choice(fresh or others)
            )
