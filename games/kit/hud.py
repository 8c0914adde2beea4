"""The read-outs that the games share."""

from functools import lru_cache
from typing import Any

import pygame

from tdg_games.kit import art
from tdg_games.kit.rules import Request, Rules
from tdg_games.kit.theme import RGB, Theme
from tdg_runtime import Example
from tdg_runtime.pygame import Ghost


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
    art.text(screen, label, 22, theme.dim, midleft=(left + 16, 35))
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
