"""The read-outs that the games share."""

import math
from functools import lru_cache
from itertools import product
from typing import Any

import pygame

from tdg_games.kit import art
from tdg_games.kit.arcade import BANNER_SECONDS, FULL_HEALTH, Run, Stage
from tdg_games.kit.rules import Request, Rules
from tdg_games.kit.theme import RGB, Theme
from tdg_runtime import Example
from tdg_runtime.pygame import Ghost


def prepare(theme: Theme, rules: Rules[Any]) -> None:
    """Fill the picture caches now, so that no frame stalls on them during play."""
    scratch = pygame.Surface((1, 1))
    for color, strength in product((theme.accent, theme.ink, theme.danger, theme.text), range(9)):
        art.glow(scratch, (0, 0), 80, color, strength / 8)
    for stage in rules.run.stages if rules.run else ():
        art.lighting(stage.light)
        _draw_banner(scratch, theme, stage, 0)


def light(screen: pygame.Surface, rules: Rules[Any]) -> None:
    """Tint what has been drawn so far, for the stage."""
    if rules.run:
        screen.blit(
            art.lighting(rules.run.stage.light), (0, 0), special_flags=pygame.BLEND_RGB_MULT
        )


def meter(
    screen: pygame.Surface,
    theme: Theme,
    label: str,
    value: str,
    share: float,
    color: RGB,
    left: int = 16,
) -> None:
    art.panel(screen, pygame.Rect(left, 16, 220, 56), theme.panel, border=theme.edge)
    art.text(screen, label, 22, theme.dim, 136, midleft=(left + 16, 35))
    art.text(screen, value, 24, theme.text, midright=(left + 204, 35))
    art.bar(screen, pygame.Rect(left + 16, 51, 188, 9), share, color, theme.ground)


def progress(
    screen: pygame.Surface, theme: Theme, rules: Rules[Any], label: str, left: int = 984
) -> None:
    meter(
        screen,
        theme,
        label,
        f"{rules.completed} / {rules.total}",
        rules.completed / rules.total,
        theme.accent,
        left,
    )


def run_meters(
    screen: pygame.Surface, theme: Theme, rules: Rules[Any], run: Run, health: str
) -> None:
    """Arcade's meters: health, under the label `health`; the score and multiplier; the stage."""
    color = theme.danger if run.health > FULL_HEALTH / 3 or rules.now % 0.6 < 0.4 else theme.text
    meter(screen, theme, health, f"{math.ceil(run.health)}", run.health / FULL_HEALTH, color)
    meter(screen, theme, f"x{run.multiplier}", f"{rules.score:,}", run.charge, theme.accent, 244)
    stage = f"{run.number + 1} / {len(run.stages)}"
    meter(screen, theme, run.stage.name, stage, run.share, theme.ink, 984)


def boss_meter(screen: pygame.Surface, theme: Theme, name: str, left: int, whole: int) -> None:
    """A boss's health, as a pip for each gesture still needed to beat it."""
    card = pygame.Rect(0, 656, 180 + 22 * whole, 48)
    card.centerx = 640
    art.panel(screen, card, theme.panel, 24, theme.danger)
    art.text(screen, name, 26, theme.text, 130, midleft=(card.left + 22, card.centery))
    for i in range(whole):
        art.put(
            screen,
            art.disc(7, theme.danger if i < left else theme.ground),
            (card.left + 170 + 22 * i, card.centery),
        )


def banner(screen: pygame.Surface, theme: Theme, run: Run, still: bool) -> None:
    """Announce the stage as it begins. With `still`, the banner does not slide."""
    if run.age < BANNER_SECONDS:
        away = 0 if still else 1 - art.ease(min(run.age, BANNER_SECONDS - run.age) * 3)
        _draw_banner(screen, theme, run.stage, 92 - 240 * away)


def _draw_banner(screen: pygame.Surface, theme: Theme, stage: Stage, top: float) -> None:
    art.panel(
        screen,
        pygame.Rect(320, top, 640, 128),
        theme.panel,
        22,
        theme.danger if stage.boss else theme.accent,
    )
    art.text(screen, stage.name, 62, theme.accent, 600, center=(640, top + 44))
    art.text(screen, stage.news, 28, theme.text, 600, center=(640, top + 96))


def score(screen: pygame.Surface, theme: Theme, rules: Rules[Any]) -> None:
    art.panel(screen, pygame.Rect(244, 16, 130, 56), theme.panel, border=theme.edge)
    art.text(screen, f"{rules.score:,}", 38, theme.accent, 114, center=(309, 45))


@lru_cache(maxsize=256)
def ghost(example: Example, size: int, color: RGB) -> Ghost:
    return Ghost(example, (size, size), color, size / 32)


def prompt(
    screen: pygame.Surface,
    theme: Theme,
    rules: Rules[Any],
    request: Request,
    heading: str,
    card: pygame.Rect,
) -> None:
    """A card on which the wanted gesture draws itself."""
    art.panel(screen, card, theme.panel, 18, theme.accent)
    side, example = card.height, rules.pack.examples(request.gesture)[0]
    ghost(example, side - 16, theme.accent).draw(
        screen, (card.left + side / 2 + 4, card.centery), rules.now - request.opened, 2
    )
    room = card.width - side - 30
    art.text(
        screen, heading, 24, theme.dim, room, midleft=(card.left + side + 12, card.centery - 26)
    )
    art.text(
        screen,
        art.spoken(request.gesture),
        48,
        theme.text,
        room,
        midleft=(card.left + side + 12, card.centery + 8),
    )
