from dataclasses import dataclass
from typing import Any

import msgspec
import pygame
from pygame import Vector2

from tdg_assets import LEVELS
from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Request, Rules, Settings
from tdg_games.lemarchand.box import CENTER, PuzzleBox
from tdg_runtime.formats import read_settings
from tdg_runtime.pygame import Report

STRIKE_INTERVAL = 2.5
_BOX_KEYS = {pygame.K_LEFT: -1, pygame.K_a: -1, pygame.K_RIGHT: 1, pygame.K_d: 1}
_WHEEL_KEYS = {pygame.K_UP: 1, pygame.K_w: 1, pygame.K_DOWN: -1, pygame.K_s: -1}


class Level(msgspec.Struct, forbid_unknown_fields=True):
    lanes: list[int]
    far: float
    near: float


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
    advance: float = 0.0
    """From 0 at the edge of the screen to 1 within reach of the box."""
    since_strike: float = STRIKE_INTERVAL - 0.5

    @property
    def hand(self) -> Vector2:
        reach = LEVEL.far + (LEVEL.near - LEVEL.far) * (1 - (1 - self.advance) ** 1.6)
        return CENTER + Vector2(reach, 0).rotate(self.lane)


class BoxRules(Rules[BoxSettings]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        names = self.random.sample(self.pack.names, len(self.pack))
        self.box = PuzzleBox([names[i % len(names)] for i in range(20)])
        self.arms: list[Arm] = []
        self.retreating: list[Arm] = []
        self.strikes = 0
        self._until_arm = 0.5

    @property
    def integrity(self) -> float:
        """The box never quite breaks, so that every symbol gets its turn."""
        return float(0.5 ** (self.strikes / self.total / 2))

    @property
    def wanted(self) -> set[str]:
        return {arm.request.gesture for arm in self.arms}

    @property
    def expected(self) -> set[str]:
        return self.wanted & {self.box.framed}

    @property
    def target(self) -> Arm | None:
        """The oldest arm that bears the framed symbol."""
        return next((arm for arm in self.arms if arm.request.gesture == self.box.framed), None)

    @property
    def hint(self) -> str:
        if not (self.learning and self.arms):
            return ""
        if self.target:
            return "Now draw that symbol, anywhere outside the wheels."
        return "Tap the glowing symbol to frame it. Dragging, the arrow keys and the mouse wheel work too."

    def step(self, dt: float) -> None:
        self.box.step(dt)
        self._until_arm -= dt * (1 if self.arms else 4)
        if (
            self._until_arm <= 0
            and self.deck
            and len(self.arms) < (1 if self.learning else len(LEVEL.lanes))
        ):
            self._summon()
        for arm in self.arms:
            arm.advance = min(arm.advance + dt / arm.seconds, 1)
            arm.since_strike += dt * (arm.advance == 1 and not self.learning)
            if arm.since_strike > STRIKE_INTERVAL:
                arm.since_strike, self.strikes = 0, self.strikes + 1
                self.cues.append(Cue("hurt", CENTER.move_towards(arm.hand, 120)))
        for arm in self.retreating:
            arm.advance -= dt * 3
        self.retreating = [arm for arm in self.retreating if arm.advance > -0.3]

    def claim(self, report: Report) -> bool:
        return self.box.grab(report.source, Vector2(report.position))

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
        arm = self.target
        success = self.judge(event, arm.request if arm else None)
        if arm is None:
            if event.nearest:
                self.cues.append(Cue("miss", Vector2(event.center), "frame a glowing symbol first"))
        elif success or arm.request.attempts >= MOST_ATTEMPTS:
            points = round(100 + 200 * (1 - arm.advance)) // arm.request.attempts * success
            self.score += points
            self.cues.append(
                Cue(
                    "success" if success else "pickup",
                    arm.hand,
                    f"+{points}" if success else "spared",
                )
            )
            self._banish(arm, success)

    @property
    def rating(self) -> float:
        return (self.accuracy + self.integrity) / 2

    def results(self) -> dict[str, str]:
        return super().results() | {
            "Lightning strikes": str(self.strikes),
            "Box intact": f"{self.integrity:.0%}",
        }

    def _summon(self) -> None:
        settings, symbol = self.settings, self.deck.pop(0)
        late = 1 - len(self.deck) / max(self.total - 1, 1)

        def blend(first: float, last: float) -> float:
            return first + (last - first) * late

        self._etch(symbol)
        lane = self.random.choice(
            [lane for lane in LEVEL.lanes if all(arm.lane != lane for arm in self.arms)]
        )
        seconds = self.random.uniform(*map(blend, settings.first_approach, settings.last_approach))
        self.arms.append(Arm(self.ask(symbol), lane, seconds))
        self._until_arm = blend(settings.first_interval, settings.last_interval)

    def _etch(self, symbol: str) -> None:
        """See that a wheel has the symbol, in place of one that nobody needs."""
        if any(symbol in wheel.symbols for wheel in self.box.wheels):
            return
        needed = self.wanted | {self.box.framed}
        spare = [
            (wheel, slot) for wheel, slot in self.box.slots if wheel.symbols[slot] not in needed
        ]
        wheel, slot = self.random.choice(spare)
        wheel.symbols[slot] = symbol

    def _banish(self, arm: Arm, success: bool) -> None:
        self.settle(arm.request, success)
        self.arms.remove(arm)
        self.retreating.append(arm)
        self.completed += 1
