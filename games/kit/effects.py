"""What a hit looks like: a flash, particles, a word, and a short shake."""

import math
import random
from dataclasses import dataclass

import pygame
from pygame import Vector2

from tdg_games.kit import art
from tdg_games.kit.rules import Cue
from tdg_games.kit.theme import RGB, Theme

MOST_PARTICLES = 160
BURST_SECONDS = 1.1
# Cues that come on every beat, drawn small so that they hide nothing.
SMALL = ("perfect", "good", "off beat")


@dataclass
class _Particle:
    place: Vector2
    velocity: Vector2
    color: RGB
    life: float


@dataclass
class _Burst:
    place: Vector2
    words: str
    color: RGB
    bright: bool
    small: bool
    age: float = 0.0


class Effects:
    def __init__(self, theme: Theme) -> None:
        # Separate from the rules' generator, so effects cannot change a round.
        self._random = random.Random(0)
        self._particles: list[_Particle] = []
        self._bursts: list[_Burst] = []
        self._shake = 0.0
        # For each cue: its colour, how many particles, and how hard the screen shakes.
        self._looks = {
            "success": (theme.accent, 26, 4),
            "near miss": (theme.text, 6, 0),
            "miss": (theme.danger, 0, 3),
            "hurt": (theme.danger, 10, 9),
            "pickup": (theme.ink, 14, 0),
            "combo": (theme.ink, 18, 0),
            "perfect": (theme.accent, 5, 0),
            "good": (theme.ink, 0, 0),
            "off beat": (theme.danger, 0, 0),
        }

    def show(self, cue: Cue, reduced_motion: bool) -> None:
        if cue.kind not in self._looks:
            return
        color, count, shake = self._looks[cue.kind]
        bright = count > 0 and not reduced_motion
        self._bursts.append(_Burst(Vector2(cue.place), cue.words, color, bright, cue.kind in SMALL))
        if reduced_motion:
            return
        self._shake = max(self._shake, shake)
        for _ in range(min(count, MOST_PARTICLES - len(self._particles))):
            velocity = Vector2(self._random.uniform(90, 420), 0).rotate(
                self._random.uniform(0, 360)
            )
            self._particles.append(
                _Particle(Vector2(cue.place), velocity, color, self._random.uniform(0.4, 0.9))
            )

    def step(self, dt: float) -> None:
        self._shake *= math.exp(-12 * dt)
        for particle in self._particles:
            particle.place += particle.velocity * dt
            particle.velocity *= math.exp(-4 * dt)
            particle.life -= dt
        for burst in self._bursts:
            burst.age += dt * (2 if burst.small else 1)
        self._particles = [particle for particle in self._particles if particle.life > 0]
        self._bursts = [burst for burst in self._bursts if burst.age < BURST_SECONDS]

    def draw(self, screen: pygame.Surface, camera: Vector2) -> None:
        for particle in self._particles:
            art.put(
                screen,
                art.disc(1 + int(particle.life * 5), particle.color),
                particle.place - camera,
            )
        for burst in self._bursts:
            place = burst.place - camera
            if burst.bright and burst.age < 0.3:
                art.glow(screen, place, 80, burst.color, 1 - burst.age / 0.3)
            if burst.words:
                place.y -= 24 + 36 * art.ease(burst.age / BURST_SECONDS)
                size = 24 if burst.small else 34
                art.text(screen, burst.words, size, (8, 8, 16), 500, center=place + Vector2(2, 2))
                art.text(screen, burst.words, size, burst.color, 500, center=place)
        if self._shake > 0.8:
            screen.scroll(*(round(self._random.uniform(-1, 1) * self._shake) for _ in range(2)))
