"""Leopold and the citizens."""

import random
from collections import deque
from dataclasses import dataclass, field

from pygame import Vector2

from tdg_games.kit.rules import Request
from tdg_games.sleepy_town.town import Kind, Town

SIGHT = 400  # pixels within which a citizen notices Leopold
MEMORY = 5.0  # seconds for which a citizen chases Leopold out of sight
ARMS_LENGTH = 34  # pixels within which a citizen can strike
RECOVERY = 3.5  # seconds between a citizen's blows
# A citizen staggers back after a blow; the speed is in pixels a second.
STAGGER_SECONDS, STAGGER_SPEED = 0.5, 220
SIZES = {"child": 0.75, "mayor": 1.7}
LONGEST_ROUTE = 600  # waypoints


@dataclass(eq=False)
class Walker:
    place: Vector2
    facing: int = field(default=1, kw_only=True)
    walked: float = field(default=0.0, kw_only=True)

    def walk(self, town: Town, goal: Vector2, distance: float) -> float:
        """Returns how far it got."""
        before, self.place = self.place, town.walk(self.place, goal, distance)
        if abs(self.place.x - before.x) > distance / 4:
            self.facing = 1 if self.place.x > before.x else -1
        self.walked += (gone := before.distance_to(self.place))
        return gone


@dataclass(eq=False)
class Leopold(Walker):
    route: deque[Vector2] = field(default_factory=deque)

    def extend_route(self, town: Town, place: Vector2) -> None:
        last = self.route[-1] if self.route else self.place
        if town.is_open(place) and place.distance_to(last) > 14 and len(self.route) < LONGEST_ROUTE:
            self.route.append(place)

    def run(self, town: Town, distance: float) -> None:
        while self.route and self.place.distance_to(self.route[0]) < max(distance, 6):
            self.route.popleft()
        if self.route and not self.walk(town, self.route[0], distance):
            self.route.popleft()


@dataclass(eq=False)
class Citizen(Walker):
    request: Request
    outfit: int
    goal: Vector2
    kind: Kind
    wishes: list[str]
    """The further spells needed to put them to sleep, after the current one."""
    bubble: Vector2
    lured_until: float = 0.0
    """Until this time, their spell is on the ground and the aim passes over them."""
    alert: float = 0.0
    """Seconds of chasing left."""
    cooldown: float = 0.0
    asleep_for: float = 0.0
    _until_thought: float = 0.0
    _staggering: float = 0.0

    @property
    def size(self) -> float:
        return SIZES.get(self.kind.look, 1)

    def reel(self) -> None:
        self._staggering = STAGGER_SECONDS

    def step(
        self, town: Town, leopold: Vector2, speed: float, chance: random.Random, dt: float
    ) -> bool:
        """Wander or chase. True on landing a blow."""
        gap = self.place.distance_to(leopold)
        self.alert -= dt
        self.cooldown -= dt
        self._until_thought -= dt
        if self._until_thought <= 0:
            self._until_thought = chance.uniform(0.2, 0.4)
            if gap < SIGHT and town.in_sight(self.place, leopold):
                self.alert = MEMORY
            elif self.place.distance_to(self.goal) < 10 or chance.random() < 0.04:
                # They drift towards Leopold, so that he never has to search the town.
                self.goal = town.spot_near(self.place.move_towards(leopold, 160), 0, 200, chance)
        speed *= self.kind.speed
        if self._staggering > 0:
            self._staggering -= dt
            self.place = town.walk(
                self.place, self.place.move_towards(leopold, -12), STAGGER_SPEED * dt
            )
        elif self.alert <= 0:
            self.walk(town, self.goal, speed * 0.7 * dt)
        elif gap > ARMS_LENGTH * self.size:
            self.walk(town, leopold, speed * dt)
        elif self.cooldown <= 0:
            self.cooldown = RECOVERY
            self.reel()
            return True
        return False
