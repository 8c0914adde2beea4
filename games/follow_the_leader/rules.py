"""The rules shared by both modes, and those of Collect."""

import math
from collections import Counter
from typing import Any

import pygame
from pygame import Vector2

from tdg_games.follow_the_leader.leader import Leader, recorded_paths
from tdg_games.follow_the_leader.stretches import Stretches
from tdg_games.kit.paths import length_of
from tdg_games.kit.rules import MOST_ATTEMPTS, Cue, Positive, Request, Rules, Settings
from tdg_runtime.pygame import Report

REACH = 90  # pixels from the leader that count as keeping up
STREAK_SECONDS = 2.5  # of keeping up, for each step of the multiplier
BEST_MULTIPLIER = 8
GRACE = 2.0  # seconds to get back to the leader after a gesture
# With no button, unrecognised movement counts as an attempt if it is this long: as a share of the
# length of the gesture spotted after it, or in pixels if none was.
LIKE_AN_ATTEMPT, SHORTEST_ATTEMPT = 0.6, 150
CLOCK_SLACK = 0.02  # seconds by which a gesture's times may be behind those of its samples


class LeaderSettings(Settings):
    continuous: bool = False
    """No button: the gesture has to be spotted in the stream."""
    leader: str = ""
    """A pack or a recording, whose strokes the leader replays at their own speed."""
    leader_speed: Positive = 260
    """Pixels a second."""
    interval: Positive = 6
    """Mean seconds between requests."""
    patience: Positive = 9
    """Seconds allowed to answer a request."""

    def check(self) -> None:
        recorded_paths(self.leader)


class LeaderRules(Rules[LeaderSettings]):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.continuous = self.settings.continuous
        self.leader = Leader(
            self.random, self.settings.leader_speed, recorded_paths(self.settings.leader)
        )
        self.pointer = Vector2(-1000, -1000)
        self.request: Request | None = None
        self.queued: list[str] = []
        """The gestures that will be asked for straight after it."""
        self.streak = self.best_streak = 0.0
        self.excused_until = 0.0
        self._until_request = 3.0
        self._kept_up = self._followed = self._points = 0.0
        self._stretches = Stretches()
        self._asked_again: Counter[str] = Counter()

    @property
    def close(self) -> bool:
        return self.pointer.distance_to(self.leader.place) < REACH

    @property
    def current(self) -> Request | None:
        return self.request

    @property
    def multiplier(self) -> int:
        return min(1 + int(self.streak / STREAK_SECONDS), BEST_MULTIPLIER)

    @property
    def patience(self) -> float:
        return self.settings.patience

    @property
    def time_left(self) -> float:
        """The share of the request's time that is left. The tutorial allows three times as long."""
        allowed = self.patience * (3 if self.learning else 1)
        return 1 - (self.now - self.request.opened) / allowed if self.request else 0

    @property
    def beat_places(self) -> list[Vector2]:
        """Where the leader will be at the next few beats of the music."""
        return []

    @property
    def hint(self) -> str:
        if not self.learning:
            return ""
        if not self.request:
            return "Keep your pointer on the firefly."
        how = "with no button" if self.continuous else "holding the button"
        return f"Leave the firefly, and draw the shape {how}."

    def step(self, dt: float) -> None:
        self.lead(dt)
        if self.request:
            if self.time_left <= 0 and not (self.mid_drawing and self.time_left > -1):
                self.cues.append(Cue("miss", Vector2(640, 220), "too late"))
                self._log_stretches(self.request, math.inf, math.inf, SHORTEST_ATTEMPT)
                self.finish(self.request, None)
        elif not self.done:
            self.follow(dt)

    def claim(self, report: Report) -> bool:
        """A finger has to press to follow, so a press is a gesture only when one is wanted."""
        return not (self.continuous or self.request)

    def point(self, report: Report, claimed: bool) -> None:
        self.pointer = Vector2(report.position)
        if self.continuous and self.request:
            self._stretches.add(self.now, report.position)

    def gesture(self, event: pygame.event.Event) -> None:
        request = self.request if self.continuous else self.meant
        if self.continuous:
            # Ignore gestures that cannot be answers to the request. They are still recorded, as
            # `Found`.
            if (
                not request
                or (event.end if event.name == request.gesture else event.start) <= request.opened
            ):
                return
            least = LIKE_AN_ATTEMPT * length_of(event.points)
            self._log_stretches(request, event.start - CLOCK_SLACK, event.end + CLOCK_SLACK, least)
        success = self.judge(event, request)
        if request and request is self.request and event.nearest:
            if success:
                self.finish(request, Vector2(event.center))
            else:
                self.fail(request)

    @property
    def rating(self) -> float:
        return (self.accuracy + self._kept_up / max(self._followed, 1e-9)) / 2

    def results(self) -> dict[str, str]:
        kept_up = f"{self._kept_up / max(self._followed, 1e-9):.0%} of the time"
        own = {"Kept up": kept_up, "Best streak": f"{self.best_streak:.0f} s"}
        return super().results() | ({} if self.run else own)

    def lead(self, dt: float) -> None:
        self.leader.step(dt)

    def follow(self, dt: float) -> None:
        """Score the following, in a step when no gesture is requested."""
        if self.close:
            before = self.multiplier
            self.streak += dt
            self.best_streak = max(self.best_streak, self.streak)
            self.excused_until = max(self.excused_until, self.now + 0.5)
            earned, self._points = divmod(self._points + 10 * dt * before, 1)
            self.score += int(earned)
            if self.multiplier > before:
                self.cues.append(Cue("pickup", Vector2(self.leader.place), f"x{self.multiplier}"))
        elif self.now > self.excused_until:
            self.streak = 0
        if self.close or self.now > self.excused_until:
            self._followed += dt
            self._kept_up += dt * self.close
        self._until_request -= dt * (self.close or not self.learning)
        if self._until_request <= 0:
            self.call(self.deck.pop(0))

    def call(self, gesture: str) -> None:
        self.request = self.ask(gesture)
        self._stretches.begin(self.now)
        self.cues.append(Cue("prompt", self.pointer))

    def fail(self, request: Request) -> None:
        """The player drew something else."""
        if request.failures >= MOST_ATTEMPTS:
            self.finish(request, None)

    def finish(self, request: Request, answered_at: Vector2 | None) -> None:
        """Close a request. `answered_at` is where it was drawn, or `None` if it failed.

        With no button, a failed gesture is asked for again (7.3.1.2), a limited number of times.
        """
        success = answered_at is not None
        if answered_at is not None:
            self.earn(round(100 + 200 * max(self.time_left, 0)) * self.multiplier, answered_at)
        failed = self.continuous and not (success and request.attempts == 1)
        again = (
            failed
            and self._asked_again[request.gesture] < (MOST_ATTEMPTS - 1) * self.settings.samples
        )
        self._asked_again[request.gesture] += again
        self.settle(request, success, again)
        self.request, self.completed = None, self.completed + (not again)
        self.streak *= success
        self.excused_until = self.now + GRACE
        self._until_request = self.settings.interval * self.random.uniform(0.5, 1.5)

    def _log_stretches(self, request: Request, until: float, resume: float, least: float) -> None:
        """Record unrecognised movement.

        A stretch of at least `least` pixels counts as an attempt.
        """
        for stretch in self._stretches.take(until, resume):
            self.log(stretch, request if stretch.length >= least else None, request)
