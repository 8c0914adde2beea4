import math
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Vector2

from tdg_games.kit import art, hud
from tdg_games.kit.theme import CANVAS, mix
from tdg_games.sleepy_town import figures, scenery
from tdg_games.sleepy_town.people import Citizen, Walker
from tdg_games.sleepy_town.rules import FULL_HEALTH, HALO, Spell, TownRules
from tdg_games.sleepy_town.scenery import SWAY_FRAMES, THEME
from tdg_runtime.pygame import draw_stroke

NEARLY_VISIBLE = CANVAS.inflate(160, 200)
TILTS = range(0, 91, 15)


class TownView:
    def __init__(self, rules: TownRules) -> None:
        self._rules, self._ground = rules, scenery.paint(rules.town)
        self._spells: WeakKeyDictionary[Spell, tuple[pygame.Surface, Vector2]] = WeakKeyDictionary()
        for outfit, frame, facing in product(range(4), range(4), (-1, 1)):  # now, and not mid-chase
            figures.leopold(frame, facing), figures.citizen(outfit, frame, facing)
        for outfit, facing, tilt in product(range(4), (-1, 1), TILTS):
            figures.sleeper(outfit, facing, tilt)
        for name in rules.deck:
            example = rules.pack.examples(name)[0]
            hud.ghost(example, 84, THEME.ground), art.glyph(example, 50, THEME.ground)
        for frame in range(SWAY_FRAMES):
            scenery.tree(frame)

    def draw(self, screen: pygame.Surface, t: float) -> None:
        rules = self._rules
        camera = Vector2(round(rules.camera.x), round(rules.camera.y))
        screen.blit(self._ground, -camera)
        for spell in rules.spells:
            self._draw_spell(screen, spell, camera)
        for waypoint in rules.leopold.route:
            art.put(screen, art.disc(4, THEME.danger), waypoint - camera)
        art.glow(
            screen, rules.leopold.place - camera, 80, THEME.accent, 0.45 + 0.1 * math.sin(t * 3)
        )
        art.put(screen, art.disc(HALO, (*THEME.accent, 190), 2.5), rules.leopold.place - camera)
        for pack in rules.health_packs:
            art.glow(screen, pack - camera, 50, THEME.danger, 0.6)
            art.put(screen, figures.health_pack(), pack - camera + Vector2(0, 4 * math.sin(t * 3)))
        for sleeper in rules.asleep:
            self._draw_sleeper(screen, sleeper, sleeper.place - camera, t)
        self._draw_standing(screen, camera, t)
        for citizen in sorted(rules.awake, key=lambda each: each is rules.aimed):
            self._draw_wish(screen, citizen, citizen.place - camera)

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        hud.meter(
            screen, THEME, "Health", str(rules.health), rules.health / FULL_HEALTH, THEME.danger
        )
        hud.score(screen, THEME, rules)
        hud.progress(screen, THEME, rules, "Well aimed")

    def _draw_standing(self, screen: pygame.Surface, camera: Vector2, t: float) -> None:
        rules, standing = self._rules, []
        for tree in rules.town.trees:
            if NEARLY_VISIBLE.collidepoint(tree - camera):
                frame = int((math.sin(t * 1.3 + tree.x) + 1) / 2.001 * SWAY_FRAMES)
                standing.append((tree.y, scenery.tree(frame), tree - camera - Vector2(0, 34)))
        walkers: list[Walker] = [rules.leopold, *rules.awake]
        for walker in walkers:
            frame, place = int(walker.walked / 11) % 4, walker.place - camera
            if isinstance(walker, Citizen):
                image = figures.citizen(walker.outfit, frame, walker.facing)
            else:
                image = figures.leopold(frame, walker.facing)
            art.put(screen, art.shadow(52, 22), place + Vector2(0, 20))
            standing.append((walker.place.y, image, place - Vector2(0, 14 + 2 * (frame % 2))))
        for _, image, place in sorted(standing, key=lambda each: each[0]):
            art.put(screen, image, place)

    def _draw_wish(self, screen: pygame.Surface, citizen: Citizen, place: Vector2) -> None:
        """The gesture that a citizen needs. It stays at the window's edge while they are outside."""
        rules, aimed = self._rules, citizen is self._rules.aimed
        size, example = 92 if aimed else 62, rules.pack.examples(citizen.request.gesture)[0]
        box = pygame.Rect(place.x - size / 2, place.y - 56 - size, size, size).clamp(
            CANVAS.inflate(-12, -24)
        )
        screen.blit(figures.bubble(size, THEME.accent if aimed else THEME.text), box)
        if aimed:
            hud.ghost(example, size - 8, THEME.ground).draw(screen, box.center, rules.now, 2)
        else:
            art.put(screen, art.glyph(example, size - 12, THEME.ground), box.center)
        if citizen.alert > 0:
            art.text(screen, "!", 34, THEME.danger, center=place + Vector2(26, -40))

    def _draw_sleeper(
        self, screen: pygame.Surface, sleeper: Citizen, place: Vector2, t: float
    ) -> None:
        if not NEARLY_VISIBLE.collidepoint(place):
            return
        tilt = TILTS[round(art.ease(sleeper.asleep_for * 2.5) * (len(TILTS) - 1))]
        art.put(screen, figures.sleeper(sleeper.outfit, sleeper.facing, tilt), place)
        for i in range(2):
            rise = (t * 0.4 + i / 2 + sleeper.outfit / 4) % 1
            art.text(
                screen,
                "z",
                20 + 4 * int(rise * 4),
                THEME.ink,
                center=place + Vector2(rise * 14, -20 - rise * 34),
            )

    def _draw_spell(self, screen: pygame.Surface, spell: Spell, camera: Vector2) -> None:
        if spell not in self._spells:
            corner = spell.points.min(axis=0) - 14
            image = pygame.Surface(
                np.minimum(np.ptp(spell.points, axis=0) + 28, CANVAS.size).tolist(), pygame.SRCALPHA
            )
            draw_stroke(
                image, spell.points - corner, mix(THEME.ink, THEME.text, 0.25), 7, glow=True
            )
            self._spells[spell] = image, Vector2(*corner)
        image, place = self._spells[spell]
        image.set_alpha(round(255 * min(self._rules.settings.spell_seconds - spell.age, 1)))
        screen.blit(image, place - camera)


def poster(screen: pygame.Surface, center: Vector2, t: float) -> None:
    art.glow(screen, center + Vector2(0, 20), 120, THEME.accent, 0.25)
    art.put(screen, scenery.house(160, 120, scenery.ROOFS[0]), center + Vector2(-26, -24))
    art.put(screen, scenery.tree(int(4 + 3 * math.sin(t * 1.3))), center + Vector2(76, 0))
    art.put(screen, figures.citizen(0, int(t * 6) % 4, 1), center + Vector2(-64, 66))
    art.put(screen, figures.leopold(int(t * 9) % 4, 1), center + Vector2(36, 70))
