import math
import random
from itertools import product

import pygame
from pygame import Vector2

from tdg_games.kit import art, hud
from tdg_games.lemarchand import sprites
from tdg_games.lemarchand.box import CENTER, SLOTS, SYMBOL_RADIUS, Wheel
from tdg_games.lemarchand.rules import BOSS_LANE, LEVEL, Arm, BoxRules
from tdg_games.lemarchand.sprites import (
    ARM_LENGTH,
    BOX_STEP,
    BRASS,
    HAND_FRAMES,
    LACQUER,
    LOOKS,
    THEME,
    TOOTH,
)

BOLT_SECONDS = 0.3
CRACKS = 7  # shown on a box that is about to break
CARD = pygame.Rect(490, 10, 300, 104)


class BoxView:
    def __init__(self, rules: BoxRules) -> None:
        self._rules = rules
        sprites.altar()  # fill the sprite caches now, so that play does not stall
        for angle in range(0, 360, BOX_STEP):
            sprites.box(angle)
        for angle in range(TOOTH):
            sprites.teeth(angle)
        looks = ("plain", "swift", "gauntlet") if rules.run else ("plain",)
        for look, lane in [
            *product(looks, LEVEL.lanes),
            *[("engineer", BOSS_LANE)] * bool(rules.run),
        ]:
            sprites.arm(look, lane)
            for frame in range(HAND_FRAMES):
                sprites.hand(look, lane, frame)
        for count in range(1, CRACKS + 1):
            sprites.cracks(count)
        for name in rules.pack:
            example = rules.pack.examples(name)[0]
            hud.ghost(example, CARD.height - 16, THEME.accent), art.glyph(example, 78, LACQUER, 4)
            for color in (THEME.text, BRASS, LACQUER):
                art.glyph(example, 46, color)
        hud.prepare(THEME, rules)
        # Tinting the altar once for each stage is cheaper than tinting every frame.
        self._altars = (
            [sprites.altar().copy() for _ in rules.run.stages] if rules.run else [sprites.altar()]
        )
        for altar, stage in zip(self._altars, rules.run.stages if rules.run else (), strict=False):
            altar.blit(art.lighting(stage.light), (0, 0), special_flags=pygame.BLEND_RGB_MULT)

    def draw(self, screen: pygame.Surface, t: float) -> None:
        rules, box = self._rules, self._rules.box
        screen.blit(self._altars[rules.run.number if rules.run else 0], (0, 0))
        for wheel in box.wheels:
            self._draw_wheel(screen, wheel)
        art.put(screen, sprites.box(round(box.angle / BOX_STEP) * BOX_STEP % 360), CENTER)
        if count := min(int((1 - rules.integrity) * (CRACKS + 1)), CRACKS):
            art.put(screen, sprites.cracks(count), CENTER)
        for wheel, slot in box.slots:  # over the box, which must not hide them
            if wheel.symbols[slot] in rules.wanted:
                self._draw_wanted(screen, wheel.symbols[slot], wheel.place(slot), t)
            if flash := wheel.flashes[slot]:
                art.glow(screen, wheel.place(slot), 80, THEME.accent, flash)
        if target := rules.target:
            art.glow(screen, box.window, 80, THEME.accent, 0.4)
        for arm in (*rules.retreating, *rules.arms):
            self._draw_arm(screen, arm, arm is target, t)
        for arm in rules.arms:
            if arm.since_strike < BOLT_SECONDS:
                self._draw_bolt(screen, arm, t)

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        if rules.run:
            hud.run_meters(screen, THEME, rules, rules.run, "Box")
            for boss in (arm for arm in rules.arms if arm.is_boss):
                hud.boss_meter(
                    screen, THEME, "The Engineer", len(boss.wishes) + 1, boss.kind.wishes
                )
        else:
            hud.meter(screen, THEME, "Box", f"{rules.integrity:.0%}", rules.integrity, THEME.danger)
            hud.score(screen, THEME, rules)
            hud.progress(screen, THEME, rules, "Banished")
        if rules.target:
            hud.prompt(screen, THEME, rules, rules.target.request, "Draw", CARD)

    def _draw_wheel(self, screen: pygame.Surface, wheel: Wheel) -> None:
        art.put(screen, sprites.teeth(round(wheel.angle) % TOOTH), wheel.center)
        for slot in range(SLOTS):
            example, place = self._rules.pack.examples(wheel.symbols[slot])[0], wheel.place(slot)
            art.put(screen, art.disc(SYMBOL_RADIUS, LACQUER), place)
            art.put(screen, art.glyph(example, 46, BRASS), place)

    def _draw_wanted(self, screen: pygame.Surface, name: str, place: Vector2, t: float) -> None:
        art.put(screen, art.disc(SYMBOL_RADIUS, LACQUER), place)
        art.glow(screen, place, 62, THEME.ink, 0.62 + 0.2 * math.sin(t * 5))
        art.put(screen, art.disc(SYMBOL_RADIUS, THEME.ink, 2), place)
        art.put(screen, art.glyph(self._rules.pack.examples(name)[0], 46, THEME.text), place)

    def _draw_arm(self, screen: pygame.Surface, arm: Arm, targeted: bool, t: float) -> None:
        along, look = Vector2(1, 0).rotate(arm.lane), arm.kind.look
        phase, size = t * 2.4 + arm.lane * 2, LOOKS[look][2]
        palm = arm.hand + along.rotate(90) * 7 * math.sin(phase) + along * 4 * math.sin(phase * 1.7)
        art.put(screen, sprites.arm(look, arm.lane), palm + along * ARM_LENGTH * size / 2)
        art.put(screen, sprites.hand(look, arm.lane, int(phase * 2.5) % HAND_FRAMES), palm)
        example = self._rules.pack.examples(arm.request.gesture)[0]
        art.put(
            screen,
            art.glyph(example, 78, LACQUER, 4) if arm.is_boss else art.glyph(example, 46, LACQUER),
            palm,
        )
        if targeted:
            art.put(screen, art.disc(round(35 * size), THEME.accent, 4), palm)
        if arm.wishes and not arm.is_boss:
            art.put(screen, art.disc(12, THEME.danger), badge := palm + along * 50)
            art.text(screen, f"+{len(arm.wishes)}", 20, THEME.text, center=badge)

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
