"""Mouse, pen and touch events in; gesture events out."""

import math
import os
from collections.abc import Callable, Collection
from dataclasses import replace
from time import perf_counter
from typing import Any

import pygame

from tdg_runtime.core.matching.clicks import WOBBLE
from tdg_runtime.errors import InputError, PackError
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.pygame.drawing import Color
from tdg_runtime.pygame.ink import Ink
from tdg_runtime.pygame.overlay import Overlay
from tdg_runtime.pygame.pointers import (
    DOUBLE_TAP,
    GESTURE,
    LONG_PRESS,
    MOUSE,
    NO_GESTURE,
    TAP,
    CapturedMouse,
    Report,
    pointer_report,
)
from tdg_runtime.pygame.sticks import STICK, Sticks
from tdg_runtime.recording import Enabled, Found, Gap, Recorder, Sample
from tdg_runtime.session import Context, Session, Stats
from tdg_runtime.session.events import Gesture, Progress, Tap
from tdg_runtime.session.weights import as_weights

SHORTEST_GESTURE = WOBBLE  # pixels; passed as `min_size`, so the core need not guess the unit
STUCK = 10.0  # seconds without an event, after which a release is taken to be lost
# pygame's events carry no time. Rounding down to this many seconds gives a frame's events equal
# stamps, and the core keeps all samples with equal stamps.
TICK = 1 / 120
_FIELDS = (
    "name", "confidence", "score", "source", "points", "strokes", "breaks", "times", "start", "end",
    "center", "size", "angle", "speed", "neatness",
)  # fmt: skip
_TAPS = {"tap": TAP, "double_tap": DOUBLE_TAP, "long_press": LONG_PRESS}
_LOST_INPUT = (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED, pygame.APP_WILLENTERBACKGROUND)


class GestureInput:
    """Give it each event with `process`, and call `update` once a frame.

    Args:
        pack: A pack, the name of a built-in one, or the path of a file.
        continuous: Spot gestures in all movement, whatever the buttons do. Otherwise a gesture is
            what is drawn between a press and a release.
        budget_ms: The most time to take in a frame, or `None` for no limit.
        button: The mouse button that draws.
        stick: Two joystick axes that draw too, such as (0, 1) for the left stick.
        captured: Whether the mouse gives only its motion, as in a first-person game. By default,
            that is so while it is grabbed and hidden.
        debug_key: Shows and hides the debug overlay, which `draw` draws. `None` for no key.
        clock: Gives the time in seconds. Replace it to run faster than real time.
        settings: Fields of `Settings`.
    """

    def __init__(
        self,
        pack: GesturePack | str | os.PathLike[str],
        *,
        continuous: bool = False,
        budget_ms: float | None = 1.0,
        button: int = pygame.BUTTON_LEFT,
        stick: tuple[int, int] | None = None,
        captured: bool | None = None,
        debug_key: int | None = pygame.K_F3,
        clock: Callable[[], float] = perf_counter,
        **settings: Any,
    ) -> None:
        pack = _for_screen(pack)
        if button not in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            raise InputError(
                f"button must be the left, middle or right one (1 to 3), not {button!r}."
            )
        self.settings = settings = {"min_size": SHORTEST_GESTURE, **settings}
        self.recorder: Recorder | None = None
        """If set, it gets each sample, and each gesture spotted in continuous input."""
        self.debug = False
        """Whether the debug overlay shows."""
        self._debug_key, self._overlay = debug_key, Overlay(budget_ms)
        self._last: Gesture | None = None
        self._scores: dict[str, float] = {}
        self._session = Session(
            pack, budget_ms, strokes=not continuous, streams=continuous, **settings
        )
        self.listeners = self._session.listeners
        """Each is called with every gesture that is recognised."""
        self.on_rejection = self._session.on_rejection
        """Each is called with every stroke that is no gesture."""
        self.on_tap = self._session.on_tap
        """Each is called with every tap, double tap and long press."""
        self.on_tap.append(_post_tap)
        self._mouse = CapturedMouse(captured)
        self._continuous, self._button, self._clock = continuous, button, clock
        self._ink = Ink(lifetime=1.5 if continuous else math.inf)
        self._sticks = None if stick is None else Sticks(stick, continuous)
        self._weights: dict[str, float] | None = None
        self._last_heard: dict[str, float] = {}
        self._used = self._updated = 0.0

    def process(self, event: pygame.event.Event) -> None:
        """Take any pygame event. Those that do not matter here are ignored."""
        began = perf_counter() - self._session.spent
        if report := pointer_report(event, self._button):
            if report.source == MOUSE:
                was_captured = self._mouse.active
                report = self._mouse.follow(event, report, self._continuous)
                if self._mouse.active != was_captured:  # its position jumps, so end its path
                    self._end_pointer(MOUSE)
            self._follow(report, self._now())
        elif event.type == pygame.KEYDOWN and event.key == self._debug_key:
            self.debug = not self.debug
        elif event.type in _LOST_INPUT:
            self.cancel()
        elif event.type == pygame.WINDOWLEAVE and self._continuous:  # a drag goes on outside
            self._end_pointer(MOUSE)
        elif self._sticks:
            self._sticks.process(event)
        self._session.spent = perf_counter() - began

    def update(self) -> list[pygame.event.Event]:
        """Post an event for each gesture found.

        They are also returned, for use in this same frame.
        """
        if not pygame.display.get_init():
            raise InputError("pygame's event queue is not running. Call pygame.init() first.")
        began, now = perf_counter() - self._session.spent, self._now()
        self._updated = now
        for report in self._sticks.reports(now) if self._sticks else ():
            self._follow(report, now)
        for source, heard in tuple(self._last_heard.items()):
            # The mouse is exempt, since its next event tells whether the button is held.
            if now - heard > STUCK and source != MOUSE:
                self._end_pointer(source)
        self._session.spent = perf_counter() - began
        events = []
        for gesture in self._session.update(now):
            self._last = gesture
            events.append(as_event(gesture))
            pygame.event.post(events[-1])
            if self.recorder and self._continuous:
                span = gesture.start, gesture.end
                self.recorder.write(
                    Found(now, str(gesture.source), gesture.name, gesture.confidence, *span)
                )
        if not (self._continuous or self._session.unfinished):
            self._ink.release(now)
        self._used = perf_counter() - began
        return events

    def draw(
        self,
        surface: pygame.Surface,
        color: Color = (120, 220, 255),
        width: float = 8,
        *,
        glow: bool = True,
    ) -> None:
        """Draw a tapering trail behind each pointer, and the debug overlay if it is on."""
        self._ink.draw(surface, self._clock(), color, width, glow)
        if not self.debug:
            return
        if self._continuous or self._last_heard:  # otherwise keep the last stroke's scores
            self._scores = self._session.scores(self._latest_source)
        candidates = self._session.candidates(self._latest_source)
        self._overlay.draw(surface, self.stats, self._scores, self._last, candidates)

    def cancel(self) -> None:
        """Drop what is half drawn, as when the game pauses."""
        for source in tuple(self._last_heard):
            self._end_pointer(source)
        self._session.drop_drawings()

    def enable(self, gestures: Context = None) -> None:
        """Look only for these gestures, or with `None` for all. A mapping gives weights."""
        weights = as_weights(gestures, self._session.learned.taught)
        self._session.enable(weights)
        if self.recorder and weights != self._weights:
            self.recorder.write(Enabled(self._updated, weights))
        self._weights = weights

    def progress(
        self, source: str | None = None, among: Collection[str] | None = None
    ) -> list[Progress]:
        """What a pointer's movement may become, the likeliest first. By default, the last to move."""
        return self._session.progress(source or self._latest_source, among)

    def confirm(self, name: str, event: pygame.event.Event) -> None:
        """Say that the player meant `name` by a `GESTURE` or `NO_GESTURE`, to learn their style."""
        self._session.confirm(name, event.strokes, event.times)

    def forget_attempts(self) -> None:
        """Take back every `confirm`, as for a new player."""
        self._session.forget_attempts()

    def swap(self, pack: GesturePack | str | os.PathLike[str]) -> None:
        """Learn another pack in the budget's spare time. The old one serves while `swapping`."""
        self._session.swap(_for_screen(pack))

    def hurry(self, seconds: float) -> None:
        """Spend up to this long on a `swap` now, beyond the budget."""
        self._session.hurry(seconds)

    @property
    def swapping(self) -> bool:
        return self._session.swapping

    @property
    def pack(self) -> GesturePack:
        return self._session.pack

    @property
    def stats(self) -> Stats:
        stats = replace(self._session.stats, used_ms=self._used * 1000)
        return stats if self._continuous else replace(stats, sources=len(self._last_heard))

    @property
    def _latest_source(self) -> str:
        return max(self._last_heard, key=self._last_heard.__getitem__, default=MOUSE)

    def _now(self) -> float:
        return self._clock() // TICK * TICK if self._continuous else self._clock()

    def _follow(self, report: Report, now: float) -> None:
        source, action, position = report
        if self.recorder:
            self.recorder.write(Sample(now, source, action, list(position), self._continuous))
        if not self._continuous:
            if action in ("press", "hover"):  # an open stroke's release was lost
                self._end_pointer(source)
            if action == "press":
                self._session.begin_stroke(source)
            elif source not in self._last_heard:
                return
        self._last_heard[source] = now
        self._session.push(position, now, source)
        self._ink.add(source, position, now)
        if action == "release" and not (self._continuous and source == MOUSE):
            self._end_pointer(source, finished=True)

    def _end_pointer(self, source: str, finished: bool = False) -> None:
        if self._last_heard.pop(source, None) is None:
            return
        self._ink.end(source, None if finished and not self._continuous else self._clock())
        if finished and not self._continuous:
            self._session.end_stroke(source, from_stick=source.startswith(STICK))
        else:
            self._session.end(source)
        if self.recorder and self._continuous:
            self.recorder.write(Gap(self._now(), source))


def _for_screen(pack: GesturePack | str | os.PathLike[str]) -> GesturePack:
    pack = GesturePack.find(pack)
    if pack.dimensions not in (None, 2):
        raise PackError(
            f"pygame's points have 2 coordinates, but the pack's have {pack.dimensions}."
        )
    return pack.with_y_axis("down")


def _post_tap(tap: Tap) -> None:
    pygame.event.post(pygame.event.Event(_TAPS[tap.kind], pos=tap.position, source=tap.source))


def as_event(gesture: Gesture) -> pygame.event.Event:
    fields = {name: getattr(gesture, name) for name in _FIELDS} | {"nearest": gesture.name}
    if not gesture.accepted:
        return pygame.event.Event(NO_GESTURE, fields | {"name": ""})
    return pygame.event.Event(GESTURE, fields)
