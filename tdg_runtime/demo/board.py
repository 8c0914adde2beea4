"""The demo's one screen."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import pygame

from tdg_runtime.osc import forward
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.pygame import GESTURE, NO_GESTURE, GestureInput, Ghost, draw_stroke
from tdg_runtime.pygame.lettering import BLUE, DIM, EDGE, GOLD, NIGHT, PALE, RED, write
from tdg_runtime.pygame.window import asks_to_quit

PANEL = (25, 30, 52)
CARDS = 10  # gestures shown at once; a larger pack is shown in pages
CARD = pygame.Rect(25, 22, 114, 140)
PAGE_SECONDS = 6
SHOWN_SECONDS = 2.0  # for which the last stroke stays on screen


def summary(event: pygame.event.Event) -> str:
    return f"{event.name} ({event.confidence:.0%})" if event.name else "no gesture"


class Board:
    def __init__(
        self,
        screen: pygame.Surface,
        pack: GesturePack,
        send: list[str],
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        self.running = True
        self._screen, self._clock = screen, clock
        self._strokes = GestureInput(pack, clock=clock)
        self._hovering = GestureInput(pack, continuous=True, clock=clock)
        for finder in (self._strokes, self._hovering) if send else ():
            forward(finder, *send)
        self.pack = self._strokes.pack
        self._ghosts = {
            name: Ghost(self.pack.examples(name)[0], (98, 98), BLUE, 3.5) for name in self.pack
        }
        self._write = partial(write, screen)
        self._last: pygame.event.Event | None = None
        self._last_cost = self._frame_cost = 0.0
        self._backdrop = pygame.Surface(screen.get_size())
        self._backdrop.fill(NIGHT)
        for x in range(20, 1280, 40):
            for y in range(200, 610, 40):
                draw_stroke(self._backdrop, [(x, y)], EDGE, 2.5)
        pygame.draw.rect(self._backdrop, PANEL, (25, 622, 1230, 78), border_radius=14)

    def update(self) -> list[pygame.event.Event]:
        """Handle a frame's input. Returns what was recognised or rejected."""
        for event in pygame.event.get():
            if asks_to_quit(event):
                self.running = False
            self._strokes.process(event)
            if self._strokes.stats.sources:
                self._hovering.cancel()
            elif event.type not in (pygame.FINGERUP, pygame.MOUSEBUTTONUP):
                self._hovering.process(event)
        events = self._strokes.update() + self._hovering.update()
        cost = 1000 * (self._strokes.stats.used_ms + self._hovering.stats.used_ms)
        self._frame_cost += (cost - self._frame_cost) / 30
        if events:
            self._last, self._last_cost = events[-1], cost
        return events

    def draw(self) -> None:
        screen, last = self._screen, self._last
        screen.blit(self._backdrop, (0, 0))
        fresh = min(1, 3 * (1 - (self._clock() - last.end) / SHOWN_SECONDS)) if last else 0
        self._draw_cards(last.name if last and fresh > 0 else "")
        self._hovering.draw(screen, DIM, 5, glow=False)
        if last and fresh > 0:
            draw_stroke(
                screen, last.points, GOLD if last.type == GESTURE else RED, 8 * fresh, glow=True
            )
        self._strokes.draw(screen, BLUE)
        self._draw_result()

    def _draw_cards(self, lit: str) -> None:
        names, now = self.pack.names, self._clock()
        first = (
            names.index(lit) // CARDS if lit else int(now / PAGE_SECONDS) % -(-len(names) // CARDS)
        ) * CARDS
        page = names[first : first + CARDS]
        for i, name in enumerate(page):
            card = CARD.move(124 * (i + (CARDS - len(page)) / 2), 0)
            pygame.draw.rect(self._screen, EDGE if name == lit else PANEL, card, border_radius=14)
            if name == lit:
                pygame.draw.rect(self._screen, GOLD, card, 2, border_radius=14)
            self._ghosts[name].draw(self._screen, (card.centerx, card.top + 58), now + i * 0.25)
            self._write(
                name, 21, GOLD if name == lit else DIM, 106, center=(card.centerx, card.bottom - 18)
            )

    def _draw_result(self) -> None:
        last = self._last
        self._write(
            f"{self._frame_cost:.0f} µs a frame", 26, DIM, midright=(1230, 675 if last else 661)
        )
        if last is None:
            self._write(
                "Copy a shape, starting at its dot. Hold the button down, or just move the mouse.",
                26,
                PALE,
                midleft=(50, 661),
            )
            return
        self._write(
            f"{self._last_cost:.0f} µs in the frame that answered", 26, PALE, midright=(1230, 648)
        )
        if last.type == NO_GESTURE:
            self._write("no gesture", 72, RED, midleft=(50, 661))
            return
        self._write(last.name, 72, GOLD, 420, midleft=(50, 661))
        self._write(f"{last.confidence:.0%} confident", 26, PALE, midleft=(500, 648))
        pygame.draw.rect(self._screen, EDGE, (500, 670, 280, 10), border_radius=5)
        pygame.draw.rect(self._screen, GOLD, (500, 670, 280 * last.confidence, 10), border_radius=5)
