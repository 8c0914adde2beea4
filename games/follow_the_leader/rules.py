from collections import deque
from types import SimpleNamespace
from typing import Any

import numpy as np
import pygame
from pygame import Vector2

from tdg_games.follow_the_leader.leader import Leader
from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Request, Rules, Settings
from tdg_runtime.pygame import Report

REACH = 90  # pixels from the leader that count as keeping up
STREAK_SECONDS = 2.5  # of keeping up, for each step of the multiplier
BEST_MULTIPLIER = 8
GRACE = 2.0  # seconds to get back to the leader after a gesture


class LeaderSettings(Settings):
    continuous: bool = False
    """No button: the gesture has to be spotted in the stream."""
    leader_speed: Positive = 260
    """Pixels a second."""
    interval: Positive = 6
    """Mean seconds between requests."""
    patience: Positive = 9
    """Seconds for which a request stands."""


class LeaderRules(Rules[LeaderSettings]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.continuous = self.settings.continuous
        self.leader = Leader(self.random, self.settings.leader_speed)
        self.pointer = Vector2(-1000, -1000)
        self.request: Request | None = None
        self.streak = self.best_streak = 0.0
        self._until_request = 3.0
        self._excused_until = self._kept_up = self._followed = self._points = 0.0
        self._since_request: deque[tuple[float, float, float]] = deque(maxlen=20_000)

    @property
    def close(self) -> bool:
        return self.pointer.distance_to(self.leader.place) < REACH

    @property
    def expected(self) -> set[str]:
        return {self.request.gesture} if self.request else set()

    @property
    def multiplier(self) -> int:
        return min(1 + int(self.streak / STREAK_SECONDS), BEST_MULTIPLIER)

    @property
    def time_left(self) -> float:
        """The share of the request's time. The tutorial allows three times as much."""
        if not self.request:
            return 0
        return 1 - (self.now - self.request.opened) / self.settings.patience / (
            3 if self.learning else 1
        )

    @property
    def hint(self) -> str:
        if not self.learning:
            return ""
        if not self.request:
            return "Keep your pointer on the firefly."
        how = "with no button" if self.continuous else "holding the button"
        return f"Leave the firefly, and draw the shape {how}."

    def step(self, dt: float) -> None:
        self.leader.step(dt)
        if self.request:
            if self.time_left <= 0 and not self.drawing:
                self._give_up(self.request)
        elif not self.done:
            self._follow(dt)
            self._until_request -= dt * (self.close or not self.learning)
            if self._until_request <= 0:
                self.request = self.ask(self.deck.pop(0))
                self._since_request.clear()
                self.cues.append(Cue("prompt", self.pointer))

    def claim(self, report: Report) -> bool:
        """A finger has to press to follow, so a press is a gesture only when one is wanted."""
        return not (self.continuous or self.request)

    def point(self, report: Report, claimed: bool) -> None:
        self.pointer = Vector2(report.position)
        self._since_request.append((self.now, *report.position))

    def gesture(self, event: pygame.event.Event) -> None:
        request = self.request
        if self.continuous and not (
            request and event.name == request.gesture and event.end > request.opened
        ):
            return  # a false alarm, which the recording holds as a spotted gesture
        if self.judge(event, request) and request:
            points = round(100 + 200 * max(self.time_left, 0)) * self.multiplier
            self.score += points
            self.cues.append(Cue("success", Vector2(event.center), f"+{points}"))
            self._close(request, success=True)
        elif request and request.attempts >= MOST_ATTEMPTS:
            self._close(request, success=False)

    @property
    def rating(self) -> float:
        return (self.accuracy + self._kept_up / max(self._followed, 1e-9)) / 2

    def results(self) -> dict[str, str]:
        kept_up = f"{self._kept_up / max(self._followed, 1e-9):.0%} of the time"
        return super().results() | {"Kept up": kept_up, "Best streak": f"{self.best_streak:.0f} s"}

    def _follow(self, dt: float) -> None:
        if self.close:
            before = self.multiplier
            self.streak += dt
            self.best_streak = max(self.best_streak, self.streak)
            self._excused_until = max(self._excused_until, self.now + 0.5)
            earned, self._points = divmod(self._points + 10 * dt * before, 1)
            self.score += int(earned)
            if self.multiplier > before:
                self.cues.append(Cue("pickup", Vector2(self.leader.place), f"x{self.multiplier}"))
        elif self.now > self._excused_until:
            self.streak = 0
        if self.close or self.now > self._excused_until:
            self._followed += dt
            self._kept_up += dt * self.close

    def _give_up(self, request: Request) -> None:
        self.cues.append(Cue("miss", Vector2(640, 220), "too late"))
        if self.continuous and self._since_request:  # keep what was not recognised, too
            samples = np.array(self._since_request)
            self.log(
                SimpleNamespace(
                    name="",
                    confidence=0.0,
                    source="any",
                    breaks=(),
                    times=samples[:, 0],
                    points=samples[:, 1:],
                ),
                request,
            )
        self._close(request, success=False)

    def _close(self, request: Request, success: bool) -> None:
        self.settle(request, success)
        self.request, self.completed = None, self.completed + 1
        self.streak *= success
        self._excused_until = self.now + GRACE
        self._until_request = self.settings.interval * self.random.uniform(0.5, 1.5)
