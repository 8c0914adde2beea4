"""Pictures of the people, and of what they carry."""

from functools import cache

import pygame

from tdg_games.kit import art
from tdg_games.kit.theme import RGB, mix
from tdg_games.sleepy_town.people import SIZES
from tdg_games.sleepy_town.scenery import LEAF, THEME

SKINS = [(246, 212, 186), (206, 152, 116), (150, 104, 80), (232, 188, 150)]
PYJAMAS = [
    THEME.danger,
    mix(LEAF, THEME.text, 0.4),
    mix(THEME.accent, THEME.danger, 0.3),
    mix(THEME.ink, THEME.danger, 0.45),
]
CLOTHES: dict[str, RGB] = {
    "jogger": (120, 226, 170),
    "owl": (178, 132, 96),
    "mayor": (104, 72, 168),
}
STRIDES = (0, 4, 0, -4)


def _body(clothes: RGB, skin: RGB, stride: int, size: float = 1) -> art.Canvas:
    canvas = art.Canvas(56, 76, THEME.ground, size)
    for x in (23 + stride, 33 - stride):
        canvas.ellipse(mix(clothes, THEME.ground, 0.5), x - 5, 67, 11, 7)
    canvas.polygon(clothes, (19, 42), (37, 42), (42, 66), (28, 70), (14, 66))
    canvas.circle(skin, (28, 34), 12)
    return canvas


def _facing(canvas: art.Canvas, facing: int) -> pygame.Surface:
    return art.packed(pygame.transform.flip(canvas.finish(), facing < 0, False))


@cache
def leopold(frame: int, facing: int) -> pygame.Surface:
    robe = mix(THEME.ink, (70, 70, 220), 0.6)
    canvas = _body(robe, SKINS[0], STRIDES[frame])
    canvas.line(mix(THEME.accent, THEME.ground, 0.45), 3, (46, 70), (49, 32))
    canvas.circle(THEME.ink, (49, 29), 4.5)
    canvas.polygon(THEME.text, (18, 37), (29, 40), (40, 37), (30, 60))
    canvas.ellipse(mix(robe, THEME.ground, 0.25), 8, 21, 40, 10)
    canvas.polygon(robe, (16, 26), (22, 9), (16, 1), (31, 6), (40, 26))
    canvas.line(THEME.accent, 3, (18, 24), (38, 24))
    for x in (27, 34):
        canvas.circle(THEME.ground, (x, 34), 1.7)
    return _facing(canvas, facing)


@cache
def citizen(
    look: str, outfit: int, frame: int, facing: int, asleep: bool = False
) -> pygame.Surface:
    clothes, skin = CLOTHES.get(look, PYJAMAS[outfit]), SKINS[outfit]
    canvas = _body(clothes, skin, STRIDES[frame], SIZES.get(look, 1))
    if look == "mayor":
        canvas.line(THEME.danger, 5, (20, 46), (38, 63))
        canvas.circle(THEME.accent, (30, 55), 4)
    for y in (52, 59) if look in ("plain", "child") else ():
        canvas.line(mix(clothes, THEME.text, 0.5), 2.2, (18, y), (38, y))
    if not asleep:
        canvas.line(mix(clothes, THEME.ground, 0.15), 6, (30, 48), (45, 47 + STRIDES[frame] / 2))
        canvas.circle(skin, (48, 47 + STRIDES[frame] / 2), 3.5)
    _add_hat(canvas, look, clothes)
    if look == "owl" and not asleep:
        canvas.circle(THEME.text, (53, 44), 3, 1.2)
        canvas.box(THEME.text, 43, 38, 9, 12, radius=2)
        canvas.line(THEME.dim, 1.3, (47, 35), (49, 32), (46, 29), (48, 26))
    for x in (26, 35):
        if asleep:
            canvas.line(THEME.ground, 1.4, (x - 3, 35), (x, 37), (x + 3, 35))
        else:
            canvas.circle(mix(skin, THEME.panel, 0.55), (x, 37), 4.4)
            canvas.circle(THEME.text, (x, 35), 3.8)
            canvas.circle((190, 40, 60), (x + 1, 35), 1.6)
    return _facing(canvas, facing)


def _add_hat(canvas: art.Canvas, look: str, clothes: RGB) -> None:
    hair = (96, 62, 58)
    if look == "mayor":
        canvas.box(clothes, 18, 3, 20, 22, radius=2)
        canvas.box(THEME.danger, 18, 18, 20, 5)
        canvas.line(clothes, 4, (12, 25), (44, 25))
        canvas.line(THEME.text, 3, (23, 44), (30, 41), (38, 44))
    elif look == "jogger":
        canvas.polygon(hair, (16, 28), (13, 17), (21, 20), (24, 13), (30, 19), (37, 16), (40, 28))
        canvas.line(THEME.danger, 4, (17, 28), (39, 28))
        canvas.line(THEME.danger, 2.5, (16, 28), (6, 25))
        canvas.line(THEME.text, 3, (28, 47), (28, 66))
    elif look == "owl":
        canvas.polygon(
            hair, (14, 38), (12, 12), (22, 20), (34, 20), (43, 12), (41, 30), (28, 26), (20, 30)
        )
    else:
        canvas.polygon(clothes, (16, 28), (17, 18), (7, 22), (14, 12), (30, 14), (40, 28))
        canvas.line(THEME.text, 4, (17, 27), (39, 27))
        canvas.circle(THEME.text, (7, 24), 4)


@cache
def sleeper(look: str, outfit: int, facing: int, tilt: int) -> pygame.Surface:
    return pygame.transform.rotozoom(
        citizen(look, outfit, 0, facing, asleep=True), tilt * facing, 1
    )


@cache
def health_pack() -> pygame.Surface:
    canvas = art.Canvas(34, 30, THEME.text)
    canvas.box(THEME.text, 1, 1, 32, 28, radius=7)
    canvas.circle(THEME.danger, (12.5, 12), 5.5)
    canvas.circle(THEME.danger, (21.5, 12), 5.5)
    canvas.polygon(THEME.danger, (8, 15), (26, 15), (17, 25))
    return canvas.finish()
