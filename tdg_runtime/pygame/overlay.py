"""The debug overlay: what the recogniser sees, and what it costs."""

from collections import deque
from collections.abc import Iterable

import pygame

from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.lettering import BLUE, DIM, EDGE, GOLD, NIGHT, PALE, RED, write
from tdg_runtime.session import Stats
from tdg_runtime.session.events import Gesture

FRAMES = 130  # shown in the graph of costs
ROWS = 5  # of best scores
PANEL = pygame.Rect(12, 12, 284, 236)


class Overlay:
    def __init__(self, budget_ms: float | None) -> None:
        self._budget = budget_ms
        self._costs: deque[float] = deque(maxlen=FRAMES)
        self._panel = pygame.Surface(PANEL.size, pygame.SRCALPHA)
        pygame.draw.rect(self._panel, (*NIGHT, 225), self._panel.get_rect(), border_radius=10)

    def draw(
        self,
        surface: pygame.Surface,
        stats: Stats,
        scores: dict[str, float],
        last: Gesture | None,
        candidates: Iterable[Gesture],
    ) -> None:
        """`scores` are distances, which are lower for a better match."""
        for gesture in (last, *candidates):
            if gesture:
                color = DIM if gesture is not last else GOLD if gesture.accepted else RED
                area = draw_stroke(surface, gesture.points, color, 2)
                write(
                    surface,
                    f"{gesture.name or 'tap'} {gesture.confidence:.0%}",
                    22,
                    color,
                    bottomleft=area.topleft,
                )
        surface.blit(self._panel, PANEL)
        left, right = PANEL.left + 12, PANEL.right - 12
        self._costs.append(stats.used_ms)
        top = self._budget or max(*self._costs, 0.1)
        write(
            surface,
            f"{stats.used_ms:.2f} ms, worst {max(self._costs):.2f}",
            22,
            PALE,
            topleft=(left, 22),
        )
        write(surface, f"budget {self._budget or 'none'}", 20, DIM, topright=(right, 23))
        pygame.draw.line(surface, EDGE, (left, 46), (right, 46))
        for i, cost in enumerate(self._costs):
            height = max(round(40 * min(cost / top, 1)), 1)
            surface.fill(RED if cost > top else BLUE, (left + 2 * i, 86 - height, 2, height))
        write(
            surface,
            f"waiting {stats.backlog}   dropped {stats.dropped}   skipped {stats.skipped}",
            20,
            DIM,
            topleft=(left, 94),
        )
        for row, name in enumerate(sorted(scores, key=scores.__getitem__)[:ROWS]):
            y = 132 + 24 * row
            write(surface, name[:14], 21, PALE, midleft=(left, y))
            surface.fill(EDGE, (left + 118, y - 4, 100, 8))
            surface.fill(BLUE, (left + 118, y - 4, 100 / (1 + 8 * scores[name]), 8))
            write(surface, f"{scores[name]:.2f}", 20, DIM, midright=(right, y))
