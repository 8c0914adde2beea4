import math
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any

import msgspec
import numpy as np
import pygame
from pygame import Vector2

from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Rules, Settings
from tdg_games.kit.theme import CANVAS
from tdg_games.sleepy_town.people import Citizen, Leopold
from tdg_games.sleepy_town.town import BOUNDS, Town
from tdg_runtime.pygame import Report

HALO = 50
AIM_RANGE = 320  # pixels from a stroke to the citizen that it is meant for
CLEARLY_NEARER = 1.25
SPELL_REACH = 26
MOST_SPELLS = 6
FULL_HEALTH, BLOW, HEALING = 100, 10, 30
PANNING_AREA = CANVAS.inflate(-260, -240)  # a route that leaves it moves the camera


class TownSettings(Settings):
    citizens: Annotated[int, msgspec.Meta(ge=1, le=12)] = 5
    """How many are awake at once, by the end of a round."""
    citizen_speed: Positive = 58
    """Pixels a second."""
    leopold_speed: Positive = 220
    spell_seconds: Positive = 9


@dataclass(eq=False)
class Spell:
    name: str
    points: np.ndarray
    meant: str | None
    age: float = 0.0

    def __post_init__(self) -> None:
        arcs = np.r_[0, np.hypot(*np.diff(self.points, axis=0).T).cumsum()]
        along = np.linspace(0, arcs[-1], min(int(arcs[-1] / 12) + 2, 500))
        self._beads = np.interp(along, arcs, self.points @ (1, 1j))

    def touches(self, place: Vector2) -> bool:
        return bool(np.abs(self._beads - complex(*place)).min() < SPELL_REACH)


def _nearest(place: Vector2, places: dict[Citizen, Vector2]) -> Citizen | None:
    """The nearest citizen, unless one who wants another gesture is about as near."""
    gaps = {citizen: place.distance_to(where) for citizen, where in places.items()}
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    if nearest is None or gaps[nearest] > AIM_RANGE:
        return None
    rivals = (each for each in gaps if each.request.gesture != nearest.request.gesture)
    return None if any(gaps[each] < gaps[nearest] * CLEARLY_NEARER for each in rivals) else nearest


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
        self.health, self.faints = FULL_HEALTH, 0
        self.aimed: Citizen | None = None
        """The citizen nearest to the pointer, who is shown larger. It holds during a stroke."""
        self._aims: dict[str, dict[Citizen, Vector2]] = {}
        """Where the citizens stood when each stroke began."""
        self._router: Report | None = None
        self._until_citizen = self._until_pack = 0.0

    @property
    def expected(self) -> set[str]:
        return {citizen.request.gesture for citizen in self.awake}

    @property
    def hint(self) -> str:
        if not self.learning:
            return ""
        if not self.awake:
            return "Draw a route out of Leopold's halo, and he will run along it."
        if self.spells:
            return "Lead the citizen across your spell."
        return "Draw the citizen's shape on the ground in their way, from its dot."

    def step(self, dt: float) -> None:
        self._move_camera(dt)
        if self._router:
            self.leopold.extend_route(self.town, self.camera + Vector2(self._router.position))
        self.leopold.run(self.town, self.settings.leopold_speed * dt)
        self._populate(dt)
        for citizen in self.awake.copy():
            if (
                citizen.step(
                    self.town, self.leopold.place, self.settings.citizen_speed, self.random, dt
                )
                and not self.learning
            ):
                self._hurt()
            spell = next(
                (
                    each
                    for each in self.spells
                    if each.name == citizen.request.gesture and each.touches(citizen.place)
                ),
                None,
            )
            if spell:
                self._put_to_sleep(citizen, spell)
        for a, b in combinations(
            self.awake, 2
        ):  # they keep apart, so that their shapes can be read
            if 0 < a.place.distance_to(b.place) < 74:
                a.place = self.town.walk(a.place, a.place.move_towards(b.place, -4), 45 * dt)
        for spell in self.spells:
            spell.age += dt
        for sleeper in self.asleep:
            sleeper.asleep_for += dt
        self.spells = [
            spell for spell in self.spells[-MOST_SPELLS:] if spell.age < self.settings.spell_seconds
        ]
        for pack in [
            each for each in self.health_packs if each.distance_to(self.leopold.place) < HALO
        ]:
            self.health_packs.remove(pack)
            self.health = min(self.health + HEALING, FULL_HEALTH)
            self.cues.append(Cue("pickup", pack, f"+{HEALING} health"))

    def claim(self, report: Report) -> bool:
        if self.leopold.place.distance_to(self.camera + Vector2(report.position)) > HALO:
            return False
        self.leopold.route.clear()
        return True

    def point(self, report: Report, claimed: bool) -> None:
        place = self.camera + Vector2(report.position)
        if claimed:
            self.leopold.extend_route(self.town, place)
            self._router = None if report.action == "release" else report
        elif report.action in ("hover", "press"):
            self.aimed = _nearest(place, self._places)
            if report.action == "press":
                self._aims[report.source] = self._places

    def let_go(self) -> None:
        self._router = None
        self._aims.clear()

    def gesture(self, event: pygame.event.Event) -> None:
        aimed = self._meant(event)
        request = aimed.request if aimed else None
        success = self.judge(event, request)
        if event.name:
            self.spells.append(
                Spell(event.name, event.points + self.camera, request.gesture if request else None)
            )
            self.cues.append(Cue("prompt", self.camera + event.center))
        elif event.nearest and not request:
            self.cues.append(Cue("miss", self.camera + event.center, "fizzle"))
        if aimed and request and not success and request.attempts >= MOST_ATTEMPTS:
            self._put_to_sleep(aimed, None)

    @property
    def rating(self) -> float:
        return self.accuracy - 0.2 * self.faints

    def results(self) -> dict[str, str]:
        minutes, seconds = divmod(round(self.now), 60)
        return super().results() | {
            "Times fainted": str(self.faints),
            "Time": f"{minutes}:{seconds:02}",
        }

    @property
    def _places(self) -> dict[Citizen, Vector2]:
        return {citizen: Vector2(citizen.place) for citizen in self.awake}

    def _meant(self, event: pygame.event.Event) -> Citizen | None:
        """A wrong label is worse than none, and in a crowd the nearest citizen is often the wrong one."""
        middle, now = self.camera + event.center, self._places
        then = {
            each: place for each, place in self._aims.pop(event.source, now).items() if each in now
        }
        gaps = {
            each: min(middle.distance_to(now[each]), middle.distance_to(then.get(each, now[each])))
            for each in now
        }
        wanting = [
            each for each in now if each.request.gesture == event.name and gaps[each] <= AIM_RANGE
        ]
        if wanting:
            return min(wanting, key=gaps.__getitem__)
        nearest = _nearest(middle, then)
        return nearest if nearest is _nearest(middle, now) else None

    def _move_camera(self, dt: float) -> None:
        if self.drawing:  # the ground must not slide under a spell
            return
        if self._router:
            pointer = pygame.Rect(self._router.position, (1, 1))
            self.camera += (
                (Vector2(pointer.topleft) - Vector2(pointer.clamp(PANNING_AREA).topleft)) * 4 * dt
            )
        else:
            self.camera = self.camera.lerp(
                self.leopold.place - Vector2(CANVAS.center), 1 - math.exp(-3 * dt)
            )
        self.camera.x = min(max(self.camera.x, 0), BOUNDS.width - CANVAS.width)
        self.camera.y = min(max(self.camera.y, 0), BOUNDS.height - CANVAS.height)

    def _populate(self, dt: float) -> None:
        self._until_citizen -= dt * (1 if self.awake else 4)
        self._until_pack -= dt
        crowd = min(2 + self.completed // 2, self.settings.citizens)
        if self.learning:
            crowd = int(self.leopold.walked > 100)
        if self.deck and self._until_citizen <= 0 and len(self.awake) < crowd:
            self._until_citizen = 2.0
            place = self.town.spot_near(self.leopold.place, 330, 480, self.random)
            self.awake.append(
                Citizen(place, self.ask(self.deck.pop(0)), self.random.randrange(4), place)
            )
        if self._until_pack <= 0 and self.health < FULL_HEALTH:
            self._until_pack = 12.0
            self.health_packs = [
                *self.health_packs[-2:],
                self.town.spot_near(self.leopold.place, 180, 340, self.random),
            ]

    def _hurt(self) -> None:
        """Fainting costs points but never ends the round, so that every gesture gets its samples."""
        self.health -= BLOW
        self.cues.append(
            Cue("hurt", Vector2(self.leopold.place), "" if self.health > 0 else "Leopold fainted!")
        )
        if self.health <= 0:
            self.health, self.faints, self.score = FULL_HEALTH, self.faints + 1, self.score // 2
            self.leopold.place = self.town.spot_near(self.leopold.place, 260, 320, self.random)
            self.leopold.route.clear()

    def _put_to_sleep(self, citizen: Citizen, spell: Spell | None) -> None:
        self.awake.remove(citizen)
        self.asleep = [*self.asleep[-19:], citizen]
        self.settle(citizen.request, success=spell is not None)
        points = 100 + self.health if spell else 0
        self.score += points
        self.cues.append(
            Cue(
                "success" if spell else "pickup",
                citizen.place,
                f"+{points}" if spell else "dozed off anyway",
            )
        )
        if spell is None or spell.meant == citizen.request.gesture:
            self.completed += 1
        else:  # no stroke is known to have been meant for this gesture, so it is asked for again
            self.deck.append(citizen.request.gesture)
        if spell:
            spell.meant = None
