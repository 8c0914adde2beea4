"""The map, and how to get about it."""

import random
from functools import lru_cache
from typing import Literal

import msgspec
import pygame
from pygame import Vector2

from tdg_assets import LEVELS
from tdg_games.kit.arcade import Campaign
from tdg_runtime.formats import read_settings


class Kind(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A kind of citizen. Its fields are explained in the level's file."""

    speed: float
    points: int
    wishes: int = 1
    group: int = 1
    blow: float = 10
    look: Literal["plain", "jogger", "child", "owl", "mayor"] = "plain"


class Level(msgspec.Struct, forbid_unknown_fields=True):
    blocks: tuple[int, int]
    block_size: tuple[int, int]
    street_width: int
    fountain: tuple[int, int, int, int]
    plots: list[tuple[int, int, int, int]]
    house_chance: float
    house_widths: list[int]
    trees: int
    tree_places: list[tuple[int, int]]
    kinds: dict[str, Kind]
    arcade: Campaign


LEVEL = read_settings(LEVELS / "sleepy-town.yaml", Level)
CELL = 40  # pixels across one cell of the map's grid
SPACING = [size + LEVEL.street_width for size in LEVEL.block_size]  # cells from block to block
COLUMNS, ROWS = (
    step * count + LEVEL.street_width for step, count in zip(SPACING, LEVEL.blocks, strict=True)
)
BOUNDS = pygame.Rect(0, 0, COLUMNS * CELL, ROWS * CELL)
SEARCH_DEPTH = 18  # cells; path finding looks no further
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
        across, down = LEVEL.blocks
        for column in range(across):
            for row in range(down):
                block = pygame.Rect((column * SPACING[0], row * SPACING[1]), LEVEL.block_size)
                block.move_ip(LEVEL.street_width, LEVEL.street_width)
                self.blocks.append(_in_pixels(block))
                if (column, row) == (across // 2, down // 2):
                    self.fountain = self._build(pygame.Rect(LEVEL.fountain).move(block.topleft))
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
        """The position after walking `distance` towards `goal`, around any obstacles."""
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
        for cells in LEVEL.plots:
            plot = pygame.Rect(cells).move(block.topleft)
            if chance.random() < LEVEL.house_chance:
                plot.width = chance.choice(LEVEL.house_widths)
                self.houses.append(self._build(plot))
            else:
                for x, y in chance.sample(LEVEL.tree_places, LEVEL.trees):
                    trunk = self._build(pygame.Rect(plot.left + x, plot.top + y, 1, 1))
                    self.trees.append(Vector2(trunk.center))

    def _build(self, cells: pygame.Rect) -> pygame.Rect:
        self._open -= {
            (x, y) for x in range(cells.left, cells.right) for y in range(cells.top, cells.bottom)
        }
        return _in_pixels(cells)


def _in_pixels(cells: pygame.Rect) -> pygame.Rect:
    return pygame.Rect([side * CELL for side in cells])
