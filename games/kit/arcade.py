"""An Arcade run: its stages, what arrives in each and when, health, the combo and the grade."""

from statistics import fmean
from typing import Literal

import msgspec

from tdg_games.kit.pace import usual_seconds
from tdg_games.kit.theme import RGB
from tdg_runtime import GesturePack

Difficulty = Literal["easy", "normal", "hard"]
# Multiplies the game's speed.
PACES: dict[Difficulty, float] = {"easy": 0.68, "normal": 1.0, "hard": 1.22}
HARM: dict[Difficulty, float] = {"easy": 0.55, "normal": 1.0, "hard": 1.1}  # multiplies all damage
FULL_HEALTH = 100
STAGE_HEALING = 15  # health regained at each new stage
BANNER_SECONDS = 3.0  # at the start of each stage, in which nothing arrives
GLANCE = 0.8  # seconds allowed to read a prompt and move there, on top of the time to draw it
IDLE_HURRY = 3  # the next arrival comes this many times sooner while the player has nothing to do
BEST_MULTIPLIER = 8
# For a run that was won, the least quality (see `Run.grade`) for each grade.
GRADES = {"S": 0.95, "A": 0.85, "B": 0.7, "C": 0.0}


class Stage(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Its fields are explained in `assets/levels/README.md`."""

    name: str
    news: str
    song: str
    tempo: float
    tracks: int
    light: RGB
    shapes: int
    arrivals: tuple[str, ...]
    gap: float
    speed: float = 1.0
    boss: bool = False
    mist: bool = False


class Campaign(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    order: tuple[str, ...]
    combo_step: int
    stages: tuple[Stage, ...]


class Run:
    def __init__(self, campaign: Campaign, pack: GesturePack, difficulty: Difficulty) -> None:
        self._campaign, self.pace = campaign, PACES[difficulty]
        self._harm = HARM[difficulty]
        self._seconds = {name: usual_seconds(pack.examples(name)[0]) for name in pack}
        known = set(campaign.order) <= set(pack)
        self._order = campaign.order if known else sorted(pack, key=self._seconds.__getitem__)
        self.number = 0
        """The current stage's index."""
        self.age = 0.0
        """Seconds since the stage began."""
        self.on_beat = False
        """Whether the last step crossed a beat of the music."""
        self.arrived = self.combo = self.best_combo = 0
        self.health: float = FULL_HEALTH
        self.outcome: Literal["won", "lost"] | None = None
        self._damage = self._wait = 0.0

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self._campaign.stages

    @property
    def stage(self) -> Stage:
        return self.stages[self.number]

    @property
    def beats(self) -> float:
        return self.age * self.stage.tempo / 60

    @property
    def gestures(self) -> list[str]:
        """The gestures in play in this stage. Each stage takes more of the same ordered list."""
        return list(self._order[: self.stage.shapes])

    @property
    def turn(self) -> float:
        """The seconds allowed for one gesture in this stage. `Stage.gap` is in this unit."""
        return (fmean(self._seconds[name] for name in self.gestures) + GLANCE) / self.pace

    @property
    def speed(self) -> float:
        """The multiplier of foes' speeds. It is lower for a pack whose gestures take longer."""
        return self.stage.speed * min(2.5 / self.turn, 1.2 * self.pace)

    @property
    def multiplier(self) -> int:
        return min(1 + self.combo // self._campaign.combo_step, BEST_MULTIPLIER)

    @property
    def charge(self) -> float:
        """How near the multiplier is to its next step, from 0 to 1."""
        return (
            1 if self.multiplier == BEST_MULTIPLIER else self.combo / self._campaign.combo_step % 1
        )

    @property
    def exhausted(self) -> bool:
        """Whether all of the stage's arrivals have come. A boss's helpers never stop."""
        return self.arrived >= len(self.stage.arrivals) and not self.stage.boss

    @property
    def share(self) -> float:
        """How much of the run has been played, from 0 to 1."""
        return (self.number + min(self.arrived / len(self.stage.arrivals), 1)) / len(self.stages)

    def step(self, dt: float) -> None:
        before = int(self.beats)
        self.age += dt
        self.on_beat = int(self.beats) > before

    def next_arrival(self, dt: float, idle: bool) -> str | None:
        """The kind of foe that arrives in this step, if any. Arrivals fall on a beat."""
        self._wait -= dt * (IDLE_HURRY if idle else 1)
        if self._wait > 0 or self.age < BANNER_SECONDS or self.exhausted or not self.on_beat:
            return None
        arrivals, self._wait = self.stage.arrivals, self.stage.gap * self.turn
        helpers = arrivals[1:] or arrivals
        kind = helpers[(self.arrived - 1) % len(helpers)] if self.arrived else arrivals[0]
        self.arrived += 1
        return kind

    def advance(self) -> None:
        """To the next stage, or to victory."""
        if self.number + 1 == len(self.stages):
            self.outcome = self.outcome or "won"
        elif not self.outcome:
            self.number, self.age, self.arrived, self._wait = self.number + 1, 0.0, 0, 0.0
            self.heal(STAGE_HEALING)

    def extend_combo(self) -> None:
        self.combo += 1
        self.best_combo = max(self.best_combo, self.combo)

    def heal(self, amount: float) -> None:
        self.health = min(self.health + amount, FULL_HEALTH) if self.health else 0

    def hurt(self, amount: float) -> None:
        if not self.outcome:
            amount *= self._harm
            self.health, self.combo = max(self.health - amount, 0), 0
            self._damage += amount
            self.outcome = None if self.health else "lost"

    def grade(self, accuracy: float) -> str:
        """A letter. For a win, accuracy and avoided damage have equal weight."""
        if self.outcome != "won":
            return "D" if self.share >= 0.5 else "E"
        quality = (accuracy + max(1 - self._damage / (2 * FULL_HEALTH), 0)) / 2
        return next(grade for grade, least in GRADES.items() if quality >= least)
