"""The map, and how to get about it."""

import random
from functools import lru_cache

import pygame
from pygame import Vector2

CELL = 40
STREET = 3  # cells wide
BLOCK = (14, 12)  # cells, with the street at its left and top
BLOCKS = (5, 3)
COLUMNS, ROWS = (size * count + STREET for size, count in zip(BLOCK, BLOCKS, strict=True))
BOUNDS = pygame.Rect(0, 0, COLUMNS * CELL, ROWS * CELL)
SEARCH_DEPTH = 18  # cells; nobody plans a longer way round
Cell = tuple[int, int]
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def cell_at(place: Vector2) -> Cell:
    return int(place.x // CELL), int(place.y // CELL)


def middle(cell: Cell) -> Vector2:
    return (Vector2(cell) + Vector2(0.5)) * CELL


class Town:
    def __init__(self, chance: random.Random) -> None:
        self.blocks: list[pygame.Rect] = []
        self.houses: list[pygame.Rect] = []
        self.trees: list[Vector2] = []
        self._open = {(x, y) for x in range(COLUMNS) for y in range(ROWS)}
        self.fountain = pygame.Rect(0, 0, 3 * CELL, 3 * CELL)
        for column in range(BLOCKS[0]):
            for row in range(BLOCKS[1]):
                block = pygame.Rect(
                    column * BLOCK[0] + STREET,
                    row * BLOCK[1] + STREET,
                    BLOCK[0] - STREET,
                    BLOCK[1] - STREET,
                )
                self.blocks.append(_in_pixels(block))
                if (column, row) == (BLOCKS[0] // 2, BLOCKS[1] // 2):
                    self.fountain = self._build(pygame.Rect(block.left + 4, block.top + 3, 3, 3))
                else:
                    self._fill(block, chance)
        self.start = Vector2(self.fountain.midbottom) + Vector2(0, 60)
        self._distances = lru_cache(maxsize=64)(self._search)

    def is_open(self, place: Vector2) -> bool:
        return cell_at(place) in self._open

    def in_sight(self, a: Vector2, b: Vector2) -> bool:
        steps = int(a.distance_to(b) / 16) + 1
        return all(self.is_open(a.lerp(b, i / steps)) for i in range(1, steps + 1))

    def walk(self, place: Vector2, goal: Vector2, distance: float) -> Vector2:
        """Where one gets to, going `distance` towards `goal` and round what is in the way."""
        if not self.in_sight(place, goal):
            distances, (x, y) = self._distances(cell_at(goal)), cell_at(place)
            if (x, y) in distances:
                beside = [(x + dx, y + dy) for dx, dy in _SIDES if (x + dx, y + dy) in distances]
                goal = middle(
                    min(beside, key=lambda cell: (distances[cell], middle(cell).distance_to(goal)))
                )
        ahead = place.move_towards(goal, distance)
        slides = (ahead, Vector2(ahead.x, place.y), Vector2(place.x, ahead.y))
        return next((each for each in slides if self.is_open(each)), place)

    def spot_near(
        self, place: Vector2, least: float, most: float, chance: random.Random
    ) -> Vector2:
        """Some open ground, from `least` to `most` away."""
        while True:
            spot = place + Vector2(chance.uniform(least, most), 0).rotate(chance.uniform(0, 360))
            if self.is_open(spot):
                return spot

    def _search(self, goal: Cell) -> dict[Cell, int]:
        distances, edge = {goal: 0}, {goal}
        for depth in range(1, SEARCH_DEPTH + 1):
            edge = (
                {(x + dx, y + dy) for x, y in edge for dx, dy in _SIDES} & self._open
            ) - distances.keys()
            distances.update(dict.fromkeys(edge, depth))
        return distances

    def _fill(self, block: pygame.Rect, chance: random.Random) -> None:
        for left in (1, 6):
            for top in (1, 5):
                plot = pygame.Rect(block.left + left, block.top + top, 4, 3)
                if chance.random() < 0.68:
                    plot.width = chance.choice((3, 4, 4))
                    self.houses.append(self._build(plot))
                else:
                    for x, y in chance.sample([(0, 0), (2, 0), (1, 2), (3, 2)], 3):
                        trunk = self._build(pygame.Rect(plot.left + x, plot.top + y, 1, 1))
                        self.trees.append(Vector2(trunk.center))

    def _build(self, cells: pygame.Rect) -> pygame.Rect:
        self._open -= {
            (x, y) for x in range(cells.left, cells.right) for y in range(cells.top, cells.bottom)
        }
        return _in_pixels(cells)


def _in_pixels(cells: pygame.Rect) -> pygame.Rect:
    return pygame.Rect([side * CELL for side in cells])
