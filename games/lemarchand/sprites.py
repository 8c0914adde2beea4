"""The brass, the stone and the hands."""

import math
import random
from functools import cache

import pygame
from pygame import Vector2

from tdg_games.kit import art
from tdg_games.kit.music import SCALES
from tdg_games.kit.theme import CANVAS, RGB, Theme, mix
from tdg_games.lemarchand.box import (
    CENTER,
    SLOT_RADIUS,
    SYMBOL_RADIUS,
    WHEEL_DISTANCE,
    WHEEL_RADIUS,
)

THEME = Theme(
    (14, 8, 16),
    (52, 24, 42),
    (244, 232, 220),
    (236, 186, 92),
    (150, 214, 255),
    (226, 84, 96),
    scale=SCALES["lemarchand"],
)
LACQUER = (30, 16, 22)
BRASS = mix(THEME.accent, LACQUER, 0.4)
# For each look of arm: its skin, the shade on that, and its size.
LOOKS: dict[str, tuple[RGB, RGB, float]] = {
    "plain": ((176, 178, 196), (104, 98, 130), 1),
    "swift": ((160, 224, 178), (70, 130, 112), 1),
    "gauntlet": ((232, 190, 110), (138, 96, 52), 1),
    "engineer": ((232, 128, 128), (128, 42, 62), 1.75),
}
BOX_STEP = 5  # degrees between the pre-rendered pictures of the box
HAND_FRAMES = 4
ARM_LENGTH = 460
TOOTH = 18  # degrees between a wheel's teeth


@cache
def altar() -> pygame.Surface:
    image = art.backdrop(CANVAS.size, THEME.panel, THEME.ground).copy()
    canvas = art.Canvas(760, 760, THEME.panel)
    middle = Vector2(380)
    line = mix(THEME.panel, THEME.danger, 0.13)
    for radius, width in ((306, 2), (338, 4), (372, 1.5)):
        canvas.circle(line, middle, radius, width)
    for angle in range(0, 360, 5):
        canvas.line(
            line,
            2,
            middle + Vector2(312, 0).rotate(angle),
            middle + Vector2(320 if angle % 15 else 332, 0).rotate(angle),
        )
    for angle in range(0, 360, 45):
        canvas.line(
            line,
            1.5,
            middle + Vector2(305, 0).rotate(angle),
            middle + Vector2(305, 0).rotate(angle + 135),
        )
    art.put(image, canvas.finish(), CENTER)
    for direction in range(45, 360, 90):
        place = CENTER + Vector2(WHEEL_DISTANCE, 0).rotate(direction)
        art.put(image, art.shadow(290, 290), place + Vector2(0, 10))
        for radius, color, width in (
            (0, BRASS, 0),
            (4, mix(LACQUER, BRASS, 0.22), 0),
            (WHEEL_RADIUS - 26, BRASS, 2),
        ):
            art.put(image, art.disc(WHEEL_RADIUS - radius, color, width), place)
    return image


@cache
def _upright_box() -> pygame.Surface:
    side = round(WHEEL_DISTANCE * 2**0.5)
    canvas, middle = art.Canvas(side + 4, side + 4, BRASS), Vector2(side / 2 + 2)
    canvas.box(THEME.accent, 2, 2, side, side, radius=14)
    canvas.box(LACQUER, 7, 7, side - 10, side - 10, radius=10)
    canvas.box(BRASS, 14, 14, side - 24, side - 24, radius=6, width=1.5)
    window = Vector2(WHEEL_DISTANCE - SLOT_RADIUS, 0)
    for angle in range(0, 360, 90):
        for spread in (-20, -10, 0, 10, 20):
            bends = [(50, spread * 0.5), (74, spread * 0.5), (88, spread), (104, spread)]
            canvas.line(BRASS, 2.5, *(middle + Vector2(bend).rotate(angle) for bend in bends))
        corner = middle + window.rotate(45 + angle)
        for radius in (28, 18):
            canvas.circle(BRASS, corner, radius, 2)
        canvas.polygon(
            THEME.accent, *(corner + Vector2(11, 0).rotate(a) for a in range(0, 360, 90))
        )
    canvas.circle(THEME.accent, middle, 46, 3)
    canvas.polygon(
        BRASS, *(middle + Vector2(38 if i % 2 else 17, 0).rotate(22.5 * (i + 1)) for i in range(16))
    )
    canvas.circle(LACQUER, middle, 11)
    canvas.circle(THEME.danger, middle, 7)
    canvas.circle(THEME.accent, middle + window.rotate(45), SYMBOL_RADIUS + 9)
    canvas.circle((*BRASS, 0), middle + window.rotate(45), SYMBOL_RADIUS + 3)
    return canvas.finish()


@cache
def box(angle: int) -> pygame.Surface:
    if angle % 90 == 0:
        return art.packed(pygame.transform.rotate(_upright_box(), -angle))
    return art.packed(pygame.transform.rotozoom(_upright_box(), -angle, 1))


@cache
def _level_hand(look: str, frame: int) -> pygame.Surface:
    """An unrotated hand, reaching left, with its palm at the centre of the picture."""
    flesh, shade, size = LOOKS[look]
    canvas, middle = art.Canvas(150, 150, shade, size), Vector2(75)
    for color, grow in ((shade, 4), (flesh, 0)):
        for i, (angle, length) in enumerate(((-36, 56), (-13, 66), (9, 68), (31, 60), (78, 50))):
            curl = (frame + i) % HAND_FRAMES
            flex = min(curl, HAND_FRAMES - curl)
            knuckle = middle + Vector2(-length * 0.72, 0).rotate(angle * 1.08)
            tip = middle + Vector2(-length + 4 * flex, 0).rotate(angle * (1 - 0.1 * flex))
            canvas.line(color, 12 + grow, middle, knuckle)
            canvas.line(color, 9 + grow, knuckle, tip)
            if not grow:
                canvas.circle(mix(THEME.danger, LACQUER, 0.4), tip, 3)
        canvas.circle(color, middle, 31 + grow / 2)
    return canvas.finish()


@cache
def hand(look: str, lane: float, frame: int) -> pygame.Surface:
    return art.packed(pygame.transform.rotozoom(_level_hand(look, frame), -lane, 1))


@cache
def _level_arm(look: str) -> pygame.Surface:
    flesh, shade, size = LOOKS[look]
    canvas = art.Canvas(ARM_LENGTH, 100, shade, size)
    spine = [
        (Vector2(x, 50 + min(x / 12, 14) * math.sin(x / 52)), 17 + x / 38)
        for x in range(0, ARM_LENGTH + 1, 10)
    ]
    for color, left, right in (
        (shade, -1.12, 1.12),
        (mix(flesh, shade, 0.35), -0.95, 0.95),
        (flesh, -0.7, 0.4),
    ):
        one_side = [point + Vector2(0, width * left) for point, width in spine]
        canvas.polygon(
            color,
            *one_side,
            *(point + Vector2(0, width * right) for point, width in reversed(spine)),
        )
    for point, width in spine[4::4] if look in ("gauntlet", "engineer") else ():
        canvas.line(
            shade, 3, point - Vector2(0, width), point + Vector2(4, 0), point + Vector2(0, width)
        )
    return canvas.finish()


@cache
def arm(look: str, lane: float) -> pygame.Surface:
    return art.packed(pygame.transform.rotozoom(_level_arm(look), -lane, 1))


@cache
def cracks(count: int) -> pygame.Surface:
    """`count` cracks from the middle of the box. A higher count adds to the same pattern."""
    canvas, chance = art.Canvas(240, 240, THEME.ink), random.Random(5)
    for i in range(count):
        kinks = [
            Vector2(reach, 0).rotate(i * 137 + chance.uniform(-14, 14)) + Vector2(120)
            for reach in range(12, 116, 17)
        ]
        canvas.line(LACQUER, 6, *kinks)
        canvas.line(THEME.ink, 2, *kinks)
    return canvas.finish()


@cache
def teeth(angle: int) -> pygame.Surface:
    canvas = art.Canvas(2 * WHEEL_RADIUS + 16, 2 * WHEEL_RADIUS + 16, BRASS)
    middle = Vector2(WHEEL_RADIUS + 8)
    for tooth in range(0, 360, TOOTH):
        canvas.circle(BRASS, middle + Vector2(WHEEL_RADIUS + 1, 0).rotate(angle + tooth), 5)
    return canvas.finish()
