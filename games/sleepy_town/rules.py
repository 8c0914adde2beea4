"""The town's rules, and a round of Collect.

One citizen at a time is aimed at, and has a golden bubble. A stroke is an attempt at that citizen's
gesture, so its label is settled as it begins, whatever the recogniser then makes of it.
"""

import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated, Any

import msgspec
import numpy as np
import pygame
from pygame import Vector2

from tdg_games.kit.arcade import FULL_HEALTH
from tdg_games.kit.paths import length_of, points_along
from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Request, Rules, Settings
from tdg_games.kit.theme import CANVAS
from tdg_games.sleepy_town import bubbles
from tdg_games.sleepy_town.people import Citizen, Leopold
from tdg_games.sleepy_town.town import BOUNDS, LEVEL, Kind, Town
from tdg_runtime.pygame import Report

HALO = 50  # pixels around Leopold in which a press starts a route
SPELL_REACH = 30  # pixels from a spell's line at which it catches a citizen
TAP_REACH = 56  # pixels from a citizen or bubble within which a tap aims at them
ELBOW_ROOM = 56  # pixels that citizens keep between them
PANNING_AREA = CANVAS.inflate(-260, -240)  # a route that leaves it moves the camera
MOST_SPELLS = 6  # on the ground at once
HEALING = 30  # health from one health pack
NOTICE = 0.2  # seconds; a stroke that begins sooner after the aim moved cannot be an answer to it
LURE_SECONDS = 3.0  # for which the aim passes over a citizen whose spell has been cast
WATCHING = 0.35  # share of their speed that a citizen keeps while their spell is being drawn
CATCHES = ("", "Double!", "Triple!", "Slumber party!")


class TownSettings(Settings):
    citizens: Annotated[int, msgspec.Meta(ge=1, le=12)] = 5
    """The most that are awake at once, by the end of a round."""
    citizen_interval: Positive = 4.5
    """Seconds between citizens. A person needs 3 to 4 for one of `town`'s gestures."""
    citizen_speed: Positive = 58
    """Pixels a second."""
    leopold_speed: Positive = 220
    spell_seconds: Positive = 9


@dataclass(eq=False)
class Spell:
    name: str
    points: np.ndarray
    age: float = 0.0
    caught: list[Citizen] = field(default_factory=list)

    def __post_init__(self) -> None:
        length = length_of(self.points)
        along = np.linspace(0, length, min(int(length / 12) + 2, 500))
        self._even_points = points_along(self.points, along)

    def catches(self, citizen: Citizen) -> bool:
        if self.name != citizen.request.gesture or citizen in self.caught:
            return False
        return bool(
            np.abs(self._even_points - complex(*citizen.place)).min() < SPELL_REACH * citizen.size
        )


class TownRules(Rules[TownSettings]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.town = Town(self.random)
        self.leopold = Leopold(Vector2(self.town.start))
        self.camera = self.town.start - Vector2(CANVAS.center)
        self.awake: list[Citizen] = []
        self.asleep: list[Citizen] = []
        self.spells: list[Spell] = []
        self.health_packs: list[Vector2] = []
        self.faints = 0
        self.aimed: Citizen | None = None
        """The citizen with the golden bubble.

        During a drawing it changes only if they fall asleep.
        """
        self._health: float = FULL_HEALTH
        self._aim_moved = -math.inf
        self._route_pointer: Report | None = None
        self._until_citizen = self._until_pack = 0.0

    @property
    def health(self) -> float:
        return self._health

    @property
    def pace(self) -> float:
        """What every citizen's speed is multiplied by."""
        return 1.0

    @property
    def current(self) -> Request | None:
        return self.aimed.request if self.aimed and self.now - self._aim_moved >= NOTICE else None

    @property
    def hint(self) -> str:
        if not self.learning:
            return ""
        if not self.awake:
            return "Draw a route out of Leopold's halo, and he will run along it."
        if self.spells:
            return "Lead the citizen across your spell."
        return "Draw the golden shape on the ground in the citizen's path, from its dot."

    def step(self, dt: float) -> None:
        self._move_camera(dt)
        if self._route_pointer:
            self.leopold.extend_route(
                self.town, self.camera + Vector2(self._route_pointer.position)
            )
        self.leopold.run(self.town, self.settings.leopold_speed * dt)
        if not self.learning or (not self.awake and self.leopold.walked > 100):
            self.populate(dt)
        self._move_citizens(dt)
        self._aim()
        bubbles.arrange(self.awake, self.aimed, self.leopold.place, self.camera, dt)
        for spell in self.spells:
            spell.age += dt
        for sleeper in self.asleep:
            sleeper.asleep_for += dt
        self.spells = [
            each for each in self.spells[-MOST_SPELLS:] if each.age < self.settings.spell_seconds
        ]
        self._tend_health_packs(dt)

    def claim(self, report: Report) -> bool:
        if self.leopold.place.distance_to(self.camera + Vector2(report.position)) > HALO:
            return False
        self.leopold.route.clear()
        return True

    def point(self, report: Report, claimed: bool) -> None:
        if claimed:
            self.leopold.extend_route(self.town, self.camera + Vector2(report.position))
            self._route_pointer = None if report.action == "release" else report

    def let_go(self) -> None:
        self._route_pointer = None

    def gesture(self, event: pygame.event.Event) -> None:
        request, place = self.meant, self.camera + event.center
        success = self.judge(event, request)
        if not event.nearest:
            self._aim_by_tap(place)
        elif success or (event.name and not request):
            self.spells.append(Spell(event.name, event.points + self.camera))
            self.cues.append(Cue("prompt", place))
            for citizen in self.awake:
                if citizen.request.gesture == event.name:
                    citizen.lured_until = self.now + LURE_SECONDS
        elif not request:
            self.cues.append(Cue("miss", place, "fizzle"))
        elif (
            self.aimed
            and self.aimed.request is request
            and request.failures >= MOST_ATTEMPTS
            and not self.run
        ):
            self.cues.append(Cue("pickup", self.aimed.place, "dozed off anyway"))
            self.settle(request, success=False)
            self.completed += 1
            self.put_to_sleep(self.aimed)

    @property
    def rating(self) -> float:
        return self.accuracy - 0.05 * self.faints

    def results(self) -> dict[str, str]:
        minutes, seconds = divmod(round(self.now), 60)
        own = {"Times fainted": str(self.faints), "Time": f"{minutes}:{seconds:02}"}
        return super().results() | ({} if self.run else own)

    def populate(self, dt: float) -> None:
        self._until_citizen -= dt * (1 if self.awake else 4)
        crowd = min(2 + self.completed // 2, self.settings.citizens)
        if self.deck and self._until_citizen <= 0 and len(self.awake) < crowd:
            # They come sooner as the round goes on, so that it ends in a crowd.
            self._until_citizen = self.settings.citizen_interval * (1 - 0.4 * self.share)
            self.wake(LEVEL.kinds["walker"], [self.deck.pop(0)])

    def wake(self, kind: Kind, wishes: list[str]) -> None:
        """Add a citizen, or a group of them, some way from Leopold."""
        place = self.town.spot_near(self.leopold.place, 340, 470, self.random)
        for _ in range(kind.group):
            own = self.town.spot_near(place, 0, 40, self.random)
            outfit, request = self.random.randrange(4), self.ask(wishes[0])
            self.awake.append(
                Citizen(own, request, outfit, own, kind, wishes[1:], own + Vector2(0, -90))
            )

    def hurt(self, amount: float) -> None:
        """Fainting never ends a round of Collect, so that every gesture gets its samples."""
        self._health -= amount
        self.cues.append(
            Cue("hurt", Vector2(self.leopold.place), "" if self._health > 0 else "Leopold fainted!")
        )
        if self._health <= 0:
            self._health, self.faints = FULL_HEALTH, self.faints + 1
            self.leopold.place = self.town.spot_near(self.leopold.place, 260, 320, self.random)
            self.leopold.route.clear()

    def heal(self, amount: float) -> None:
        self._health = min(self._health + amount, FULL_HEALTH)

    def catch(self, citizen: Citizen) -> None:
        """Handle a citizen who has walked into their spell."""
        # A citizen caught by a spell meant for another gave no sample, so ask again.
        sampled = citizen.request.attempts > 0 or citizen.request is self.meant
        self.settle(citizen.request, success=True, again=not sampled)
        self.completed += sampled
        self.put_to_sleep(citizen)

    def put_to_sleep(self, citizen: Citizen) -> None:
        self.awake.remove(citizen)
        self.asleep = [*self.asleep[-19:], citizen]

    def _move_citizens(self, dt: float) -> None:
        for citizen in self.awake.copy():
            if citizen not in self.awake:  # the mayor's helpers fall asleep with him
                continue
            watching = self.drawing and self.meant and citizen.request.gesture == self.meant.gesture
            speed = self.settings.citizen_speed * self.pace * (WATCHING if watching else 1)
            if (
                citizen.step(self.town, self.leopold.place, speed, self.random, dt)
                and not self.learning
            ):
                self.hurt(citizen.kind.blow)
            if spell := next((each for each in self.spells if each.catches(citizen)), None):
                spell.caught.append(citizen)
                count = len(spell.caught)
                self.earn(
                    citizen.kind.points * count,
                    citizen.place,
                    words=CATCHES[min(count, len(CATCHES)) - 1],
                )
                self.catch(citizen)
        for a, b in combinations(self.awake, 2):
            if 0 < a.place.distance_to(b.place) < ELBOW_ROOM * a.size:
                a.place = self.town.walk(a.place, a.place.move_towards(b.place, -4), 45 * dt)

    def _aim(self) -> None:
        """Aim at the nearest citizen with no spell cast, once the current one has had theirs."""
        aimed = self.aimed if self.aimed in self.awake else None
        if not self.mid_drawing and (aimed is None or aimed.lured_until > self.now):
            waiting = [each for each in self.awake if each.lured_until <= self.now]
            nearest = sorted(
                waiting or self.awake, key=lambda each: each.place.distance_to(self.leopold.place)
            )
            aimed = nearest[0] if waiting or (nearest and aimed is None) else aimed
        if aimed is not self.aimed:
            self.aimed, self._aim_moved = aimed, self.now

    def _aim_by_tap(self, place: Vector2) -> None:
        def gap(citizen: Citizen) -> float:
            return min(place.distance_to(citizen.place), place.distance_to(citizen.bubble))

        if (tapped := min(self.awake, key=gap, default=None)) and gap(tapped) < TAP_REACH:
            self.aimed, self._aim_moved, tapped.lured_until = tapped, -math.inf, 0.0
            self.cues.append(Cue("click", place))

    def _move_camera(self, dt: float) -> None:
        if self.mid_drawing:  # the ground must not slide under a spell
            return
        if self._route_pointer:
            pointer = pygame.Rect(self._route_pointer.position, (1, 1))
            self.camera += (
                (Vector2(pointer.topleft) - Vector2(pointer.clamp(PANNING_AREA).topleft)) * 4 * dt
            )
        else:
            self.camera = self.camera.lerp(
                self.leopold.place - Vector2(CANVAS.center), 1 - math.exp(-3 * dt)
            )
        self.camera.x = min(max(self.camera.x, 0), BOUNDS.width - CANVAS.width)
        self.camera.y = min(max(self.camera.y, 0), BOUNDS.height - CANVAS.height)

    def _tend_health_packs(self, dt: float) -> None:
        self._until_pack -= dt
        if self._until_pack <= 0 and self.health < FULL_HEALTH:
            self._until_pack = 14.0
            spot = self.town.spot_near(self.leopold.place, 180, 340, self.random)
            self.health_packs = [*self.health_packs[-1:], spot]
        for pack in [
            each for each in self.health_packs if each.distance_to(self.leopold.place) < HALO
        ]:
            self.health_packs.remove(pack)
            self.heal(HEALING)
            self.cues.append(Cue("pickup", pack, f"+{HEALING} health"))
