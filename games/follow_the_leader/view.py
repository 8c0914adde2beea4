import math
import random
from functools import cache

import numpy as np
import pygame
from pygame import Vector2

from tdg_games.follow_the_leader.arcade import PERFECT
from tdg_games.follow_the_leader.rules import BEST_MULTIPLIER, REACH, STREAK_SECONDS, LeaderRules
from tdg_games.kit import art, hud
from tdg_games.kit.arcade import Run
from tdg_games.kit.music import SCALES
from tdg_games.kit.theme import CANVAS, Theme, mix
from tdg_runtime.pygame import draw_stroke

THEME = Theme(
    (5, 22, 30),
    (14, 54, 64),
    (228, 246, 238),
    (232, 244, 120),
    (110, 220, 235),
    (250, 140, 150),
    scale=SCALES["follow-the-leader"],
)
CARD = pygame.Rect(480, 16, 400, 140)
BEAT_RING = (*THEME.accent, 170)
LEAF = (34, 112, 88)


@cache
def _lily(radius: int, notch: int, flowering: bool) -> pygame.Surface:
    canvas, middle = art.Canvas(2 * radius + 16, 2 * radius + 16), Vector2(radius + 8)
    leaf = mix(LEAF, THEME.ground, 0.55 - radius / 160)
    for color, size, drop in (
        ((2, 12, 18, 110), 1.04, 5),
        (mix(leaf, THEME.accent, 0.1), 1, 0),
        (leaf, 0.94, 0),
    ):
        rim = (
            middle + Vector2(radius * size, 0).rotate(notch + angle) + Vector2(0, drop)
            for angle in range(12, 349, 6)
        )
        canvas.polygon(color, middle, *rim)
    for angle in range(45, 340, 45):
        canvas.line(
            mix(leaf, THEME.ground, 0.25),
            1.5,
            middle,
            middle + Vector2(radius * 0.8, 0).rotate(notch + angle),
        )
    if flowering:
        for reach, color, turn in (
            (26, mix(THEME.danger, THEME.panel, 0.3), 0),
            (18, mix(THEME.danger, THEME.text, 0.5), 22),
        ):
            for angle in range(turn, 360, 45):
                petal = [(0, 0), (reach * 0.55, 6), (reach, 0), (reach * 0.55, -6)]
                canvas.polygon(color, *(middle + Vector2(point).rotate(angle) for point in petal))
        canvas.circle(THEME.accent, middle, 5)
    return canvas.finish()


@cache
def _firefly(heading: int, beat: int) -> pygame.Surface:
    canvas, middle = art.Canvas(56, 56, THEME.accent), Vector2(28)

    def at(x: float, y: float) -> Vector2:
        return middle + Vector2(x, y).rotate(heading)

    for side in (-1, 1):
        canvas.line(
            mix(THEME.ink, THEME.text, 0.6),
            7,
            at(8, side * 3),
            at(-2 + 5 * beat, side * (13 + 3 * beat)),
        )
    canvas.line((255, 255, 215), 13, at(-4, 0), at(1, 0))
    canvas.line((70, 62, 50), 9, at(8, 0), at(13, 0))
    return canvas.finish()


class PondView:
    def __init__(self, rules: LeaderRules) -> None:
        self._rules, chance = rules, random.Random(4)
        self._pond = art.backdrop(CANVAS.size, THEME.panel, THEME.ground).copy()
        for _ in range(110):  # the stars' reflections
            art.glow(
                self._pond,
                (chance.uniform(0, 1280), chance.uniform(0, 720)),
                chance.randint(2, 5),
                THEME.text,
                0.5,
            )
        art.glow(self._pond, (930, 200), 260, (26, 46, 48))
        spots = [
            (70, 300),
            (150, 640),
            (40, 560),
            (270, 700),
            (1210, 250),
            (1240, 480),
            (1130, 660),
            (1000, 710),
            (330, 110),
            (1130, 150),
        ]
        self._lilies = [
            (_lily(chance.randint(34, 64), chance.randrange(360), i % 3 == 1), spot)
            for i, spot in enumerate(spots)
        ]
        for heading in range(0, 360, 15):
            _firefly(heading, 0), _firefly(heading, 1)
        for name in rules.pack if rules.run else rules.deck:
            hud.ghost(rules.pack.examples(name)[0], CARD.height - 16, THEME.accent)
        for radius in range(8, PERFECT + 40):
            art.disc(radius, BEAT_RING, 2)
        hud.prepare(THEME, rules)

    def draw(self, screen: pygame.Surface, t: float) -> None:
        rules, leader = self._rules, self._rules.leader
        screen.blit(self._pond, (0, 0))
        for i, (lily, (x, y)) in enumerate(self._lilies):
            art.put(
                screen, lily, (x + 5 * math.sin(t * 0.6 + i), y + 4 * math.cos(t * 0.5 + 2 * i))
            )
        hud.light(screen, rules)
        if len(leader.trail) < 4:
            return
        if rules.run:
            self._draw_dance(screen, rules.run, t)
        color = mix(THEME.accent, THEME.panel, 0.65 if rules.request else 0)
        draw_stroke(
            screen,
            np.array(leader.trail),
            color,
            np.linspace(0.5, 7, len(leader.trail)),
            glow=not rules.request,
        )
        if not rules.request:
            ring = (*THEME.accent, 150) if rules.close else (*THEME.text, 50)
            art.put(screen, art.disc(PERFECT if rules.run else REACH, ring, 2), leader.place)
        _draw_firefly(screen, leader.place, Vector2(leader.trail[-4]), t)
        art.put(screen, art.disc(9, THEME.ink, 2.5), rules.pointer)

    def _draw_dance(self, screen: pygame.Surface, run: Run, t: float) -> None:
        rules, trail, phase = self._rules, self._rules.leader.trail, run.beats % 1
        for i in range(5 if run.stage.mist else 0):
            art.glow(
                screen,
                (640 + 620 * math.sin(t * 0.13 + i * 1.3), 130 + 115 * i),
                220,
                THEME.dim,
                0.25,
            )
        # More fireflies join in as the combo grows.
        for i in range(min(run.combo // 6 + 10 * (run.stage is run.stages[-1]), 22)):
            wander = Vector2(26 + 4 * i, 0).rotate(t * (70 + 9 * i) * (-1) ** i + i * 77)
            place = Vector2(trail[max(len(trail) - 8 - 3 * i, 0)]) + wander
            art.glow(screen, place, 22, THEME.accent, 0.6 - 0.3 * phase)
            art.put(screen, art.disc(2, THEME.text), place)
        if rules.request:
            return
        for i, place in enumerate(rules.beat_places):
            art.put(screen, art.disc(7 - 2 * i, THEME.accent if i == 0 else THEME.dim), place)
            if i == 0:  # a ring that closes on the beat
                art.put(
                    screen, art.disc(8 + round((PERFECT + 30) * (1 - phase)), BEAT_RING, 2), place
                )

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        if rules.run:
            hud.run_meters(screen, THEME, rules, rules.run, "Your light")
        else:
            charge = 1 if rules.multiplier == BEST_MULTIPLIER else rules.streak / STREAK_SECONDS % 1
            hud.meter(screen, THEME, "Streak", f"x{rules.multiplier}", charge, THEME.ink)
            hud.score(screen, THEME, rules)
            hud.progress(screen, THEME, rules, "Gestures")
        if request := rules.request:
            card = CARD.move(0, -166 * (1 - art.ease((rules.now - request.opened) * 6)))
            for i, name in enumerate(rules.queued):
                box = pygame.Rect(CARD.right + 8, CARD.top + 73 * i, 67, 67)
                art.panel(screen, box, THEME.panel, border=THEME.edge)
                art.put(
                    screen, art.glyph(rules.pack.examples(name)[0], 50, THEME.text, 2), box.center
                )
            hud.prompt(screen, THEME, rules, request, "Quick, draw", card)
            color = THEME.accent if rules.time_left > 0.3 else THEME.danger
            art.bar(
                screen,
                pygame.Rect(card.left + 152, card.bottom - 30, 224, 9),
                rules.time_left,
                color,
                THEME.ground,
            )


def poster(screen: pygame.Surface, center: Vector2, t: float) -> None:
    art.put(screen, _lily(46, 200, True), center + Vector2(-66, 54))
    art.put(screen, _lily(34, 80, False), center + Vector2(80, -56))
    turn = t * 1.6 + np.linspace(0, 4, 50)
    trail = np.column_stack([95 * np.sin(turn), 52 * np.sin(2 * turn)]) + np.array(center)
    draw_stroke(screen, trail, THEME.accent, np.linspace(0.5, 6, 50), glow=True)
    _draw_firefly(screen, Vector2(*trail[-1]), Vector2(*trail[-2]), t)


def _draw_firefly(screen: pygame.Surface, place: Vector2, before: Vector2, t: float) -> None:
    art.glow(screen, place, 90, THEME.accent, 0.55 + 0.15 * math.sin(t * 6))
    heading = Vector2(1, 0).angle_to(place - before)
    art.put(screen, _firefly(round(heading / 15) % 24 * 15, int(t * 20) % 2), place)
