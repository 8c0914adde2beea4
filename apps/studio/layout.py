"""Where things are in the studio, and their colours."""

import pygame

from tdg_games.kit.theme import DEFAULT_THEME, mix

THEME = DEFAULT_THEME
LIST = pygame.Rect(16, 68, 250, 580)
PAD = pygame.Rect(278, 68, 660, 452)
SHELF = pygame.Rect(278, 532, 660, 172)
SLOTS = [pygame.Rect(SHELF.left + 14 + 106 * i, SHELF.top + 58, 100, 100) for i in range(6)]
FINDINGS = pygame.Rect(950, 68, 314, 452)
STRICTNESS = pygame.Rect(950, 532, 314, 172)
GOOD = (130, 225, 160)
INSET = mix(THEME.ground, THEME.panel, 0.45)
