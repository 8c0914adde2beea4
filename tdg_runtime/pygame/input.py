"""Mouse, pen and touch events in; gesture events out."""

import math
import os
from collections.abc import Callable, Collection
from dataclasses import replace
from time import perf_counter
from typing import Any

import pygame

from tdg_runtime.errors import InputError, PackError
from tdg_runtime.matching.prefixes import Progress
from tdg_runtime.matching.vocabulary import Context, as_weights
from tdg_runtime.pack import GesturePack
from tdg_runtime.pygame.drawing import Color
from tdg_runtime.pygame.ink import Ink
from tdg_runtime.pygame.overlay import Overlay
from tdg_runtime.pygame.pointers import MOUSE, Report, pointer_report
from tdg_runtime.pygame.sticks import Sticks
from tdg_runtime.pygame.strokes import Strokes
from tdg_runtime.recording import Enabled, Found, Gap, Recorder, Sample
from tdg_runtime.runtime import Runtime, Stats, allowance
from tdg_runtime.spotting.gesture import Gesture

GESTURE = pygame.event.custom_type()
"""Has the attributes of a `Gesture`."""
NO_GESTURE = pygame.event.custom_type()
"""A stroke that was no gesture. Its `name` is "", and `nearest` is the gesture that came closest."""

SHORTEST_GESTURE = 24  # pixels; a click wobbles by less
STUCK = 10.0  # seconds without an event, after which a release is taken to be lost
# pygame's events carry no time. A frame's events get equal stamps, which a runtime never thins out.
TICK = 1 / 120
_FIELDS = (
    "name", "confidence", "score", "source", "points", "strokes", "breaks", "times", "start", "end",
    "center", "size", "angle", "speed", "neatness",
)  # fmt: skip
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
        debug_key: int | None = pygame.K_F3,
        clock: Callable[[], float] = perf_counter,
        **settings: Any,
    ) -> None:
        pack = _for_screen(pack)
        if button not in (pygame.BUTTON_LEFT, pygame.BUTTON_MIDDLE, pygame.BUTTON_RIGHT):
            raise InputError(
                f"button must be the left, middle or right one (1 to 3), not {button!r}."
            )
        self.listeners: list[Callable[[Gesture], object]] = []
        """Each is called with every gesture that is recognised."""
        self.settings = settings = {"min_size": SHORTEST_GESTURE, **settings}
        self.recorder: Recorder | None = None
        """If set, it gets each sample, and each gesture spotted in continuous input."""
        self.debug = False
        """Whether the debug overlay shows."""
        self._debug_key, self._overlay = debug_key, Overlay(budget_ms)
        self._last: Gesture | None = None
        self._allowance = allowance(budget_ms)
        self._finder = (
            Runtime(pack, budget_ms, **settings) if continuous else Strokes(pack, settings)
        )
        self._continuous, self._button, self._clock = continuous, button, clock
        self._ink = Ink(lifetime=1.5 if continuous else math.inf)
        self._sticks = None if stick is None else Sticks(stick, continuous)
        self._weights: dict[str, float] | None = None
        self._last_heard: dict[str, float] = {}
        self._processing = self._used = self._updated = 0.0

    def process(self, event: pygame.event.Event) -> None:
        """Take any pygame event. Those that do not matter here are ignored."""
        began = perf_counter()
        if report := pointer_report(event, self._button):
            self._follow(report, self._now())
        elif event.type == pygame.KEYDOWN and event.key == self._debug_key:
            self.debug = not self.debug
        elif event.type in _LOST_INPUT:
            self.cancel()
        elif event.type == pygame.WINDOWLEAVE and self._continuous:  # a drag goes on outside
            self._let_go(MOUSE)
        elif self._sticks:
            self._sticks.process(event)
        self._processing += perf_counter() - began

    def update(self) -> list[pygame.event.Event]:
        """Post an event for each gesture found. The same events are returned, a frame sooner."""
        if not pygame.display.get_init():
            raise InputError("pygame's event queue is not running. Call pygame.init() first.")
        began, now = perf_counter(), self._now()
        self._updated = now
        for report in self._sticks.reports(now) if self._sticks else ():
            self._follow(report, now)
        for source, heard in tuple(self._last_heard.items()):
            if (
                now - heard > STUCK and source != MOUSE
            ):  # the mouse's next event tells if it is held
                self._let_go(source)
        if isinstance(self._finder, Runtime):
            found = self._finder.update(now)
            if self.recorder:
                for each in found:
                    self.recorder.write(
                        Found(
                            now, str(each.source), each.name, each.confidence, each.start, each.end
                        )
                    )
        else:
            found = list(self._finder.classify(now, began + self._allowance - self._processing))
            if not self._finder.unfinished:
                self._ink.release(now)
        events = [as_event(gesture) for gesture in found]
        for gesture, event in zip(found, events, strict=True):
            self._last = gesture
            pygame.event.post(event)
            for listener in self.listeners if event.name else ():
                listener(gesture)
        self._used, self._processing = perf_counter() - began + self._processing, 0.0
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
        finder, source = self._finder, self._latest_source
        if isinstance(finder, Runtime):
            scores, candidates = finder.scores(source), finder.candidates(source)
        else:
            scores, candidates = finder.scores(source, self._last), []
        self._overlay.draw(surface, self.stats, scores, self._last, candidates)

    def cancel(self) -> None:
        """Drop what is half drawn, as when the game pauses."""
        for source in tuple(self._last_heard):
            self._let_go(source)
        if isinstance(self._finder, Strokes):
            self._finder.drop_unfinished()

    def enable(self, gestures: Context = None) -> None:
        """Look only for these gestures, or with `None` for all. A mapping gives weights."""
        weights = as_weights(gestures, self.pack)
        self._finder.enable(weights)
        if self.recorder and weights != self._weights:
            self.recorder.write(Enabled(self._updated, weights))
        self._weights = weights

    def progress(
        self, source: str | None = None, among: Collection[str] | None = None
    ) -> list[Progress]:
        """What a pointer's movement may become, the likeliest first. By default, the last to move."""
        return self._finder.progress(source or self._latest_source, among)

    def confirm(self, name: str, event: pygame.event.Event) -> None:
        """Say that the player meant `name` by a `GESTURE` or `NO_GESTURE`, to learn their style."""
        self._finder.confirm(name, event.strokes, event.times)

    def swap(self, pack: GesturePack | str | os.PathLike[str]) -> None:
        """Learn another pack in the budget's spare time. The old one serves while `swapping`."""
        self._finder.swap(_for_screen(pack))

    def hurry(self, seconds: float) -> None:
        """Spend up to this long on a `swap` now, beyond the budget."""
        self._finder.hurry(seconds)

    @property
    def swapping(self) -> bool:
        return self._finder.swapping

    @property
    def pack(self) -> GesturePack:
        return self._finder.pack

    @property
    def stats(self) -> Stats:
        finder = self._finder
        if isinstance(finder, Runtime):
            return replace(finder.stats, used_ms=self._used * 1000)
        return Stats(
            self._used * 1000, finder.backlog, finder.dropped, finder.skipped, len(self._last_heard)
        )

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
            if action in ("press", "hover"):  # either way, the last release never came
                self._let_go(source)
            if action != "press" and source not in self._last_heard:
                return
        self._last_heard[source] = now
        self._finder.push(position, now, source)
        self._ink.add(source, position, now)
        if action == "release" and not (self._continuous and source == MOUSE):
            self._let_go(source, finished=True)

    def _let_go(self, source: str, finished: bool = False) -> None:
        if self._last_heard.pop(source, None) is None:
            return
        self._ink.end(source, None if finished and not self._continuous else self._clock())
        if isinstance(self._finder, Runtime):
            self._finder.end(source)
            if self.recorder:
                self.recorder.write(Gap(self._now(), source))
        elif finished:
            self._finder.finish(source)
        else:
            self._finder.discard(source)


def _for_screen(pack: GesturePack | str | os.PathLike[str]) -> GesturePack:
    pack = GesturePack.find(pack)
    if pack.dimensions not in (None, 2):
        raise PackError(
            f"pygame's points have 2 coordinates, but the pack's have {pack.dimensions}."
        )
    return pack.with_y_axis("down")


def as_event(gesture: Gesture) -> pygame.event.Event:
    fields = {name: getattr(gesture, name) for name in _FIELDS} | {"nearest": gesture.name}
    if gesture.confidence < 0.5:
        return pygame.event.Event(NO_GESTURE, fields | {"name": ""})
    return pygame.event.Event(GESTURE, fields)
