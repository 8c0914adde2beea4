import math
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
import pygame
from pygame import Vector2

from tdg_games.kit import art, hud
from tdg_games.kit.arcade import FULL_HEALTH
from tdg_games.kit.theme import CANVAS, mix
from tdg_games.sleepy_town import figures, scenery
from tdg_games.sleepy_town.bubbles import radius_of
from tdg_games.sleepy_town.people import Citizen, Walker
from tdg_games.sleepy_town.rules import HALO, Spell, TownRules
from tdg_games.sleepy_town.scenery import SWAY_FRAMES, THEME
from tdg_games.sleepy_town.town import LEVEL
from tdg_runtime.pygame import draw_stroke

NEARLY_VISIBLE = CANVAS.inflate(160, 200)
GHOST_SIZE, GLYPH_SIZE = 68, 42
TILTS = range(0, 91, 15)


class TownView:
    def __init__(self, rules: TownRules) -> None:
        self._rules, self._ground = rules, scenery.paint(rules.town)
        self._spells: WeakKeyDictionary[Spell, tuple[pygame.Surface, Vector2]] = WeakKeyDictionary()
        # Fill the sprite caches now, so that play does not stall.
        looks = {kind.look for kind in LEVEL.kinds.values()} if rules.run else {"plain"}
        for look, outfit, facing in product(looks, range(4), (-1, 1)):
            for frame in range(4):
                figures.leopold(frame, facing), figures.citizen(look, outfit, frame, facing)
            for tilt in TILTS:
                figures.sleeper(look, outfit, facing, tilt)
        for name in rules.pack if rules.run else rules.deck:
            example = rules.pack.examples(name)[0]
            (
                hud.ghost(example, GHOST_SIZE, THEME.ground),
                art.glyph(example, GLYPH_SIZE, THEME.text, 2),
            )
        hud.prepare(THEME, rules)
        for frame in range(SWAY_FRAMES):
            scenery.tree(frame)

    def draw(self, screen: pygame.Surface, t: float) -> None:
        rules = self._rules
        camera = Vector2(round(rules.camera.x), round(rules.camera.y))
        screen.blit(self._ground, -camera)
        hud.light(screen, rules)
        if rules.aimed:
            art.put(
                screen,
                art.disc(round(30 * rules.aimed.size), THEME.accent, 3),
                rules.aimed.place - camera + Vector2(0, 4),
            )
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
        self._draw_wishes(screen, camera)

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        if rules.run:
            hud.run_meters(screen, THEME, rules, rules.run, "Health")
            for mayor in (each for each in rules.awake if each.kind.look == "mayor"):
                hud.boss_meter(screen, THEME, "The Mayor", len(mayor.wishes) + 1, mayor.kind.wishes)
        else:
            hud.meter(
                screen,
                THEME,
                "Health",
                f"{rules.health:.0f}",
                rules.health / FULL_HEALTH,
                THEME.danger,
            )
            hud.score(screen, THEME, rules)
            hud.progress(screen, THEME, rules, "Asleep")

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
                image = figures.citizen(walker.kind.look, walker.outfit, frame, walker.facing)
            else:
                image = figures.leopold(frame, walker.facing)
            art.put(screen, art.shadow(52, 22), place + Vector2(0, 20))
            standing.append(
                (
                    walker.place.y,
                    image,
                    place + Vector2(0, 24 - image.get_height() / 2 - 2 * (frame % 2)),
                )
            )
        for _, image, place in sorted(standing, key=lambda each: each[0]):
            art.put(screen, image, place)

    def _draw_wishes(self, screen: pygame.Surface, camera: Vector2) -> None:
        """The gesture that each citizen needs. It stays at the window's edge while they are outside."""
        rules = self._rules
        for citizen in rules.awake:
            color = THEME.accent if citizen is rules.aimed else THEME.dim
            head = citizen.place - Vector2(0, 40 * citizen.size)
            edge = citizen.bubble.move_towards(head, radius_of(citizen, rules.aimed))
            for share, radius in ((0.2, 5), (0.55, 4), (0.85, 3)):  # the dots of a thought bubble
                art.put(screen, art.disc(radius, color), edge.lerp(head, share) - camera)
        for citizen in sorted(rules.awake, key=lambda each: each is rules.aimed):
            place = citizen.bubble - camera
            example = rules.pack.examples(citizen.request.gesture)[0]
            radius = radius_of(citizen, rules.aimed)
            if citizen is rules.aimed:
                art.glow(screen, place, 90, THEME.accent, 0.4)
                art.put(screen, art.disc(radius, THEME.accent), place)
                hud.ghost(example, GHOST_SIZE, THEME.ground).draw(
                    screen, (place.x, place.y), rules.now, 1.6
                )
            else:
                art.put(screen, art.disc(radius, THEME.panel), place)
                art.put(screen, art.disc(radius, THEME.dim, 1.5), place)
                art.put(screen, art.glyph(example, GLYPH_SIZE, THEME.text, 2), place)
            if citizen.wishes:
                badge = place + Vector2(radius - 2, 0).rotate(-45)
                art.put(screen, art.disc(12, THEME.danger), badge)
                art.text(screen, f"+{len(citizen.wishes)}", 20, THEME.ground, 22, center=badge)

    def _draw_sleeper(
        self, screen: pygame.Surface, sleeper: Citizen, place: Vector2, t: float
    ) -> None:
        if not NEARLY_VISIBLE.collidepoint(place):
            return
        tilt = TILTS[round(art.ease(sleeper.asleep_for * 2.5) * (len(TILTS) - 1))]
        art.put(
            screen, figures.sleeper(sleeper.kind.look, sleeper.outfit, sleeper.facing, tilt), place
        )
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
    art.put(screen, figures.citizen("plain", 0, int(t * 6) % 4, 1), center + Vector2(-64, 66))
    art.put(screen, figures.leopold(int(t * 9) % 4, 1), center + Vector2(36, 70))
