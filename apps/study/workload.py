"""NASA-TLX's screen."""

from collections.abc import Callable
from random import Random

import pygame

from tdg_apps.study.forms import Form
from tdg_games.kit import art
from tdg_games.kit.app import App
from tdg_games.kit.menu import Button
from tdg_games.kit.theme import DEFAULT_THEME as THEME
from tdg_runtime.pygame import pointer_report
from tdg_runtime.recording import SCALES

ASKED = dict(
    zip(
        SCALES,
        (
            "How much thinking, looking and deciding did it take?",
            "How much physical work did it take?",
            "How hurried was the pace?",
            "How well did you do what was asked?",
            "How hard did you have to work?",
            "How irritated, stressed or discouraged were you?",
        ),
        strict=True,
    )
)
TRACKS = [pygame.Rect(560, 146 + 80 * i, 600, 36) for i in range(len(SCALES))]


class Workload(Form):
    """Six scales of 21 marks. None starts with a value, which would sway the answer."""

    def __init__(
        self, app: App, heading: str, footer: str, then: Callable[[dict[str, float]], object]
    ) -> None:
        super().__init__(app, heading, footer, [])
        self._ratings: dict[str, float] = {}
        self._done = Button("Carry on", lambda: then(self._ratings), pygame.Rect(500, 622, 280, 52))
        self._held: str | None = None

    def handle(self, event: pygame.event.Event) -> None:
        if self.menu.handle(event) or not (report := pointer_report(event)):
            return
        if report.action == "press":
            under = (
                scale
                for scale, track in zip(SCALES, TRACKS, strict=True)
                if track.inflate(50, 24).collidepoint(report.position)
            )
            self._held = next(under, None)
        if self._held and report.action != "hover":
            share = (report.position[0] - TRACKS[0].left) / TRACKS[0].width
            self._ratings[self._held] = 5 * round(20 * min(max(share, 0), 1))
        self.menu.buttons = [self._done] * (len(self._ratings) == len(SCALES))

    def draw(self, screen: pygame.Surface) -> None:
        super().draw(screen)
        for scale, track in zip(SCALES, TRACKS, strict=True):
            art.panel(screen, pygame.Rect(80, track.top - 14, 1120, 72), THEME.panel)
            art.text(screen, scale.capitalize(), 30, THEME.text, midleft=(102, track.top + 9))
            art.text(screen, ASKED[scale], 21, THEME.dim, 430, midleft=(102, track.top + 36))
            screen.fill(THEME.dim, (track.left, track.top + 13, track.width, 2))
            for mark in range(21):
                height = 22 if mark % 10 == 0 else 12
                screen.fill(
                    THEME.dim, (track.left + 30 * mark - 1, track.top + 14 - height // 2, 2, height)
                )
            low, high = (
                ("Perfectly", "Not at all")
                if scale == "performance"
                else ("Very little", "Very much")
            )
            art.text(screen, low, 20, THEME.dim, midleft=(track.left - 6, track.bottom + 6))
            art.text(screen, high, 20, THEME.dim, midright=(track.right + 6, track.bottom + 6))
            if scale in self._ratings:
                art.put(
                    screen,
                    art.disc(12, THEME.accent),
                    (track.left + 6 * self._ratings[scale], track.top + 14),
                )

    def bot_clicks(self, random: Random) -> list[tuple[int, int]]:
        return [
            *((random.randrange(track.left, track.right), track.centery) for track in TRACKS),
            self._done.rect.center,
        ]
