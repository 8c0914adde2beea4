from typing import Any

import pygame
from pygame import Vector2

from tdg_games.kit.rules import Cue, Request, Rules, Settings
from tdg_runtime.pygame import Report
from tdg_runtime.recording import Verdict

KEEP = pygame.Rect(1010, 560, 230, 56)
RETRY = pygame.Rect(1010, 630, 230, 56)


class CollectorRules(Rules[Settings]):
    """Never shows what was recognised, so that people do not adapt to the recogniser."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.request: Request | None = self.ask(self.deck.pop(0))
        self.pending: pygame.event.Event | None = None
        self.kept: list[tuple[str, pygame.event.Event]] = []
        self._pending_id = self._retries = 0

    def gesture(self, event: pygame.event.Event) -> None:
        if not (event.nearest and self.request):
            self.log(event, None)
            return
        self._decide(keep=False)  # drawing over a stroke is trying again
        self.pending, self._pending_id = event, self.log(event, self.request)

    def claim(self, report: Report) -> bool:
        if self.pending and (
            KEEP.collidepoint(report.position) or RETRY.collidepoint(report.position)
        ):
            self._decide(keep=KEEP.collidepoint(report.position))
            return True
        return False

    def key(self, event: pygame.event.Event) -> None:
        key = getattr(event, "key", None)
        if key in (pygame.K_RETURN, pygame.K_SPACE, pygame.K_BACKSPACE):
            self._decide(keep=key != pygame.K_BACKSPACE)

    @property
    def hint(self) -> str:
        if not self.learning:
            return ""
        return (
            "Happy with it? Keep it."
            if self.pending
            else "Draw the shape anywhere, in one stroke, from its dot."
        )

    @property
    def rating(self) -> None:
        return None

    def results(self) -> dict[str, str]:
        return {"Strokes kept": str(self.completed), "Tried again": str(self._retries)}

    def _decide(self, keep: bool) -> None:
        if not (self.pending and self.request):
            return
        self.recorder.write(Verdict(self.now, self._pending_id, keep))
        self.cues.append(Cue("pickup" if keep else "click", Vector2(self.pending.center)))
        self._retries += not keep
        if keep:
            self.kept.append((self.request.gesture, self.pending))
            self.completed += 1
            self.settle(self.request, success=True)
            self.request = self.ask(self.deck.pop(0)) if self.deck else None
        self.pending = None
