"""Keeps the citizens' bubbles near them, in the window, and clear of Leopold and of each other."""

import math
from collections.abc import Sequence

import pygame
from pygame import Vector2

from tdg_games.sleepy_town.people import Citizen

AIMED_RADIUS, RADIUS = 46, 27  # pixels, as are the next two
LEOPOLD_RADIUS = 54
MARGIN = 3
ROOM = pygame.Rect(6, 76, 1268, 574)  # the part of the window between the meters and the hints
MOST_PASSES = 60  # of pushing bubbles apart, before `_unjam` takes over


def radius_of(citizen: Citizen, aimed: Citizen | None) -> int:
    return AIMED_RADIUS if citizen is aimed else RADIUS


def arrange(
    citizens: Sequence[Citizen], aimed: Citizen | None, leopold: Vector2, camera: Vector2, dt: float
) -> None:
    """Ease each bubble towards its citizen's head, then push it off whatever it overlaps."""
    radii = [radius_of(each, aimed) for each in citizens]
    for citizen, radius in zip(citizens, radii, strict=True):
        above = citizen.place - Vector2(0, 54 * citizen.size + radius)
        citizen.bubble = citizen.bubble.lerp(above, 1 - math.exp(-9 * dt))
    places, head = [each.bubble for each in citizens], leopold - Vector2(0, 10)
    for _ in range(MOST_PASSES):
        moved = False
        for i, (place, radius) in enumerate(zip(places, radii, strict=True)):
            for other, other_radius in zip(places[:i], radii, strict=False):
                if push := _overlap(place, other, radius + other_radius):
                    place += push / 2
                    other -= push / 2
                    moved = True
            if push := _overlap(place, head, radius + LEOPOLD_RADIUS):
                place += push
                moved = True
            room = ROOM.move(camera).inflate(-2 * radius, -2 * radius)
            inside = Vector2(
                min(max(place.x, room.left), room.right), min(max(place.y, room.top), room.bottom)
            )
            moved |= inside != place
            place.update(inside)
        if not moved:
            return
    _unjam(places, radii, head, camera)


def _unjam(places: list[Vector2], radii: list[int], head: Vector2, camera: Vector2) -> None:
    """Move each bubble to the nearest free place, for when pushing is stuck in a corner."""
    taken = [(head, LEOPOLD_RADIUS)]
    for place, radius in sorted(zip(places, radii, strict=True), key=lambda each: -each[1]):
        room = ROOM.move(camera).inflate(2 - 2 * radius, 2 - 2 * radius)
        around = (
            place + Vector2(far, 0).rotate(angle)
            for far in range(0, 600, 12)
            for angle in range(0, 360, 30)
        )
        free = (
            each
            for each in around
            if room.collidepoint(each)
            and all(each.distance_to(other) >= radius + size for other, size in taken)
        )
        place.update(next(free, place))
        taken.append((place, radius))


def _overlap(place: Vector2, other: Vector2, reach: float) -> Vector2 | None:
    """The push that moves `place` to `reach` from `other`, or `None` if it is that far already.

    The push is turned slightly, so that bubbles in a row along the window's edge can escape it.
    """
    gap = place.distance_to(other)
    if gap >= reach:
        return None
    return ((place - other) / gap if gap else Vector2(0, -1)).rotate(4) * (reach + MARGIN - gap)
