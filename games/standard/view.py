import pygame

from tdg_games.kit import art, hud
from tdg_games.kit.theme import CANVAS
from tdg_games.kit.theme import DEFAULT_THEME as THEME
from tdg_games.standard.rules import KEEP, RETRY, CollectorRules
from tdg_runtime import GesturePack
from tdg_runtime.pygame import draw_stroke, sketch

SHOWN = 6  # thumbnails of the latest kept strokes
_STAR = GesturePack.builtin("town").examples("star")[0]


class CollectorView:
    def __init__(self, rules: CollectorRules) -> None:
        self._rules = rules
        self._paper = art.backdrop(CANVAS.size, THEME.panel, THEME.ground).copy()
        for x in range(40, 1280, 40):
            for y in range(40, 720, 40):
                art.put(self._paper, art.disc(1, THEME.edge), (x, y))
        self._kept: list[pygame.Surface] = []

    def draw(self, screen: pygame.Surface, t: float) -> None:
        screen.blit(self._paper, (0, 0))
        if self._rules.pending and not self._rules.drawing:
            for stroke in self._rules.pending.strokes:
                draw_stroke(screen, stroke, THEME.ink, 7, glow=True)

    def draw_hud(self, screen: pygame.Surface) -> None:
        rules = self._rules
        hud.progress(screen, THEME, rules, "Kept")
        if request := rules.request:
            hud.prompt(screen, THEME, rules, request, "Please draw", pygame.Rect(440, 16, 400, 150))
        for _, event in rules.kept[len(self._kept) :]:
            self._kept.append(sketch(event.strokes, (70, 70), THEME.dim, 2))
        for i, picture in enumerate(self._kept[: -SHOWN - 1 : -1]):
            art.panel(screen, pygame.Rect(16, 16 + 100 * i, 90, 90), THEME.panel, border=THEME.edge)
            screen.blit(picture, (26, 26 + 100 * i))
        if rules.pending:
            art.panel(screen, KEEP, THEME.accent)
            art.text(screen, "Keep (Enter)", 30, THEME.ground, center=KEEP.center)
            art.panel(screen, RETRY, THEME.panel, border=THEME.dim)
            art.text(screen, "Retry (Backspace)", 30, THEME.text, center=RETRY.center)


def poster(screen: pygame.Surface, center: pygame.Vector2, t: float) -> None:
    hud.ghost(_STAR, 180, THEME.accent).draw(screen, (center.x, center.y), t)
