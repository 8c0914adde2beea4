"""The town, painted once."""

import random
from functools import cache

import pygame
from pygame import Vector2

from tdg_games.kit import art
from tdg_games.kit.music import SCALES
from tdg_games.kit.theme import RGB, Theme, mix
from tdg_games.sleepy_town.town import BOUNDS, Town

THEME = Theme(
    (20, 20, 46),
    (44, 44, 88),
    (242, 238, 252),
    (255, 208, 118),
    (132, 208, 255),
    (244, 122, 138),
    scale=SCALES["sleepy-town"],
)
LEAF = (52, 112, 104)
STREET = mix(THEME.panel, THEME.ground, 0.25)
LAWN = mix(LEAF, THEME.ground, 0.55)
KERB = mix(THEME.panel, THEME.text, 0.16)
ROOFS = [
    mix(color, THEME.panel, share)
    for color, share in (
        (THEME.danger, 0.52),
        (THEME.ink, 0.62),
        (THEME.accent, 0.62),
        (THEME.text, 0.72),
    )
]
SWAY_FRAMES = 8


def paint(town: Town) -> pygame.Surface:
    chance, ground = random.Random(0), pygame.Surface(BOUNDS.size).convert()
    cobbles = _cobbles()
    for x in range(0, BOUNDS.width, cobbles.get_width()):
        for y in range(0, BOUNDS.height, cobbles.get_height()):
            ground.blit(cobbles, (x, y))
    for block in town.blocks:
        art.panel(ground, block.inflate(16, 16).move(0, 4), THEME.ground, 30)
        art.panel(ground, block.inflate(16, 16), KERB, 30)
        art.panel(ground, block.inflate(-16, -16), LAWN, 18)
        for _ in range(70):
            place = (
                chance.uniform(block.left + 18, block.right - 18),
                chance.uniform(block.top + 18, block.bottom - 18),
            )
            flower = art.disc(
                2, mix(chance.choice((THEME.danger, THEME.text, THEME.accent)), LAWN, 0.4)
            )
            art.put(ground, flower if chance.random() < 0.25 else _tuft(), place)
    art.put(ground, _fountain(), town.fountain.center)
    art.glow(ground, town.fountain.center, 150, THEME.ink, 0.25)
    for tree in town.trees:
        art.put(ground, art.shadow(110, 60), tree + Vector2(8, 14))
    for plot in town.houses:
        art.put(
            ground,
            art.shadow(plot.width + 90, plot.height + 60),
            Vector2(plot.center) + Vector2(12, 22),
        )
        art.glow(ground, plot.midbottom, 90, THEME.accent, 0.25)
        ground.blit(house(plot.width, plot.height, chance.choice(ROOFS)), plot.move(-8, -16))
    for block in town.blocks:
        for corner in (block.topleft, block.bottomright):
            art.glow(ground, corner, 190, THEME.accent, 0.3)
            art.put(ground, _lamp(), Vector2(corner) - Vector2(0, 22))
            art.glow(ground, Vector2(corner) - Vector2(0, 42), 30, THEME.accent)
    return ground


@cache
def _cobbles() -> pygame.Surface:
    chance, canvas = random.Random(0), art.Canvas(240, 240)
    canvas.box(mix(STREET, THEME.ground, 0.3), 0, 0, 240, 240)
    for row in range(12):
        shades = [mix(STREET, KERB, chance.uniform(0, 0.2)) for _ in range(8)]
        for column in range(9):
            canvas.box(
                shades[column % 8], column * 30 - 15 * (row % 2) + 1, row * 20 + 1, 28, 18, radius=6
            )
    return canvas.finish().convert()


@cache
def _tuft() -> pygame.Surface:
    canvas = art.Canvas(14, 12, LAWN)
    for lean in (-4, 0, 4):
        canvas.line(mix(LAWN, LEAF, 0.5), 1.5, (7 + lean / 2, 10), (7 + lean, 2 + abs(lean) / 2))
    return canvas.finish()


@cache
def _lamp() -> pygame.Surface:
    canvas = art.Canvas(20, 60)
    canvas.line(THEME.ground, 4, (10, 16), (10, 54))
    canvas.ellipse(THEME.ground, 3, 51, 14, 7)
    canvas.box(THEME.accent, 4, 5, 12, 13, radius=3)
    canvas.polygon(THEME.ground, (1, 7), (10, 0), (19, 7))
    return canvas.finish()


@cache
def _fountain() -> pygame.Surface:
    canvas, water = art.Canvas(280, 280, KERB), mix(THEME.ink, THEME.panel, 0.55)
    for radius, color in (
        (138, KERB),
        (132, mix(KERB, STREET, 0.5)),
        (100, KERB),
        (97, mix(KERB, STREET, 0.5)),
        (70, THEME.ground),
    ):
        canvas.circle(color, (140, 140), radius)
    for radius, color in ((68, THEME.dim), (58, water), (20, THEME.dim), (13, THEME.ink)):
        canvas.circle(color, (140, 136), radius)
    for radius in (32, 45):
        canvas.circle(mix(water, THEME.text, 0.25), (140, 136), radius, 1.5)
    return canvas.finish()


@cache
def house(width: int, height: int, roof: RGB) -> pygame.Surface:
    """Seen from the front and above, with every window lit."""
    canvas, eaves, floor = art.Canvas(width + 16, height + 18), height - 34, height + 16
    wall = mix(THEME.dim, roof, 0.35)
    canvas.box(wall, 8, eaves - 4, width, floor - eaves + 4, radius=3)
    canvas.box(mix(wall, THEME.ground, 0.45), 8, eaves, width, 9)
    for x in range(28, width, 40):
        if x == 68:
            canvas.box(mix(roof, THEME.ground, 0.6), x - 11, floor - 33, 22, 33, radius=4)
            canvas.circle(THEME.accent, (x + 5, floor - 15), 1.8)
        else:
            canvas.box(mix(wall, THEME.ground, 0.6), x - 11, floor - 35, 22, 24, radius=3)
            for dx, dy in ((-9, 33), (1, 33), (-9, 22), (1, 22)):
                canvas.box(THEME.accent, x + dx, floor - dy, 8, 9, radius=1)
    canvas.box(mix(roof, THEME.ground, 0.35), 0, 6, width + 16, eaves - 4, radius=6)
    for row, y in reversed(list(enumerate(range(28, eaves - 8, 11)))):
        for x in range(row % 2 * 8, width + 2, 16):
            canvas.box(mix(roof, THEME.ground, 0.25), x, y + 2, 16, 14, radius=5)
            canvas.box(mix(roof, THEME.text, 0.1 - row * 0.02), x + 0.5, y, 15, 14, radius=5)
    canvas.box(mix(roof, THEME.text, 0.25), 0, 25, width + 16, 6, radius=3)
    canvas.box(mix(wall, THEME.ground, 0.2), width - 30, 2, 18, 22, radius=2)
    canvas.box(THEME.ground, width - 27, 4, 12, 5, radius=2)
    return canvas.finish()


@cache
def tree(frame: int) -> pygame.Surface:
    canvas, lean = art.Canvas(96, 104, LAWN), frame - SWAY_FRAMES / 2
    canvas.line(mix(THEME.accent, THEME.ground, 0.72), 11, (48, 94), (48 + lean / 4, 60))
    puffs = [(28, 54, 21), (68, 54, 21), (48, 58, 22), (34, 34, 20), (62, 34, 20), (48, 24, 20)]
    for color, shrink in (
        (mix(LEAF, THEME.ground, 0.35), 0),
        (LEAF, 4),
        (mix(LEAF, THEME.accent, 0.14), 12),
    ):
        for x, y, radius in puffs:
            canvas.circle(
                color, (x + lean * (80 - y) / 70 - shrink / 3, y - shrink / 2), radius - shrink
            )
    return canvas.finish()
