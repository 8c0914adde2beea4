import math
import random

import pygame
from pygame import Vector2

from tdg_games.kit import art, hud
from tdg_games.lemarchand import sprites
from tdg_games.lemarchand.box import CENTER, SLOTS, SYMBOL_RADIUS, Wheel
from tdg_games.lemarchand.rules import LEVEL, Arm, BoxRules
from tdg_games.lemarchand.sprites import (
    ARM_LENGTH,
    BOX_STEP,
    BRASS,
    HAND_FRAMES,
    LACQUER,
    THEME,
    TOOTH,
)

BOLT_SECONDS = 0.3


class BoxView:
    def __init__(self, rules: BoxRules) -> None:
        self._rules = rules
        sprites.altar()  # all are drawn now, and not in the middle of a fight
        for angle in range(0, 360, BOX_STEP):
            sprites.box(angle)
        for angle in range(TOOTH):
            sprites.teeth(angle)
        for lane in LEVEL.lanes:
            sprites.arm(lane)
            for frame in range(HAND_FRAMES):
                sprites.hand(lane, frame)
        for name in rules.pack:
            for color in (THEME.text, BRASS, LACQUER):
                art.glyph(rules.pack.examples(name)[0], 46, color)

    def draw(self, screen: pygame.Surface, t: float) -> None:
        rules, box = self._rules, self._rules.box
        screen.blit(sprites.altar(), (0, 0))
        for wheel in box.wheels:
            self._draw_wheel(screen, wheel, t)
        art.put(screen, sprites.box(round(box.angle / BOX_STEP) * BOX_STEP % 360), CENTER)
        if target := rules.target:
            art.glow(screen, box.window, 80, THEME.accent, 0.4)
        for arm in (*rules.retreating, *rules.arms):
            self._draw_arm(screen, arm, arm is target, t)
        for arm in rules.arms:
            if arm.since_strike < BOLT_SECONDS:
                self._draw_bolt(screen, arm, t)

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        hud.meter(screen, THEME, "Box", f"{rules.integrity:.0%}", rules.integrity, THEME.danger)
        hud.score(screen, THEME, rules)
        hud.progress(screen, THEME, rules, "Banished")
        if rules.target:
            hud.prompt(
                screen, THEME, rules, rules.target.request, "Draw", pygame.Rect(490, 10, 300, 104)
            )

    def _draw_wheel(self, screen: pygame.Surface, wheel: Wheel, t: float) -> None:
        rules, center, needed = self._rules, wheel.center, self._rules.wanted
        art.put(screen, sprites.teeth(round(wheel.angle) % TOOTH), center)
        for slot in range(SLOTS):
            name, place = wheel.symbols[slot], wheel.place(slot)
            wanted = name in needed
            art.put(screen, art.disc(SYMBOL_RADIUS, LACQUER), place)
            if wanted:
                art.glow(screen, place, 62, THEME.ink, 0.62 + 0.2 * math.sin(t * 5))
                art.put(screen, art.disc(SYMBOL_RADIUS, THEME.ink, 2), place)
            art.put(
                screen,
                art.glyph(rules.pack.examples(name)[0], 46, THEME.text if wanted else BRASS),
                place,
            )

    def _draw_arm(self, screen: pygame.Surface, arm: Arm, targeted: bool, t: float) -> None:
        along = Vector2(1, 0).rotate(arm.lane)
        phase = t * 2.4 + arm.request.id * 2
        palm = arm.hand + along.rotate(90) * 7 * math.sin(phase) + along * 4 * math.sin(phase * 1.7)
        art.put(screen, sprites.arm(arm.lane), palm + along * ARM_LENGTH / 2)
        art.put(screen, sprites.hand(arm.lane, int(phase * 2.5) % HAND_FRAMES), palm)
        art.put(
            screen, art.glyph(self._rules.pack.examples(arm.request.gesture)[0], 46, LACQUER), palm
        )
        if targeted:
            art.put(screen, art.disc(35, THEME.accent, 4), palm)

    def _draw_bolt(self, screen: pygame.Surface, arm: Arm, t: float) -> None:
        chance = random.Random(int(t * 15) + arm.request.id)
        start, end = arm.hand.move_towards(CENTER, 60), CENTER.move_towards(arm.hand, 110)
        kinks = [
            start.lerp(end, i / 7) + Vector2(chance.uniform(-14, 14), chance.uniform(-14, 14))
            for i in range(8)
        ]
        art.glow(screen, end, 80, THEME.ink, 1 - arm.since_strike / BOLT_SECONDS)
        pygame.draw.lines(screen, THEME.ink, False, kinks, 5)
        pygame.draw.lines(screen, THEME.text, False, kinks, 2)


def poster(screen: pygame.Surface, center: Vector2, t: float) -> None:
    art.glow(screen, center, 120, THEME.danger, 0.4)
    art.put(screen, pygame.transform.rotozoom(sprites.box(0), 20 + 14 * math.sin(t), 0.62), center)
