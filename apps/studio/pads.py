"""Where movement comes in: a pointer on the pad, or a device over OSC."""

import math
from collections import deque
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pygame

from tdg_apps.studio.document import Document
from tdg_apps.studio.layout import PAD, THEME
from tdg_games.kit import art
from tdg_games.kit.menu import Button
from tdg_runtime import Example, Gesture, GesturePack
from tdg_runtime.osc import Listener
from tdg_runtime.pygame import SHORTEST_GESTURE, draw_stroke, pointer_report, project, sketch
from tdg_runtime.session import Session

COUNTDOWN = 3.0  # seconds before a take over OSC starts
TRAIL = 90  # samples shown behind the moving point
MOST_POINTS = 50_000  # in one take
Sample = tuple[float, list[float]]
Line = list[tuple[float, float]]
CORNER = pygame.Rect(PAD.right - 196, PAD.bottom - 48, 184, 36)


def as_example(samples: list[Sample]) -> Example:
    times, points = (np.array(each, np.float64) for each in zip(*samples, strict=True))
    return Example((points,), (times - times[0],))


class Pad:
    """Gives whole takes to `on_take` or, while `streaming`, each sample to `on_sample`."""

    remote = False
    """Whether input comes over OSC. Such takes run on a timer, so their idle ends are trimmed."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.streaming = False
        self.on_take: Callable[[Example], object] = lambda take: None
        self.on_sample: Callable[[Sample | None], object] = lambda sample: None
        """`None` says that the source has gone."""
        self.now = 0.0
        self._trail: deque[Sample] = deque(maxlen=TRAIL)

    @property
    def active(self) -> bool:
        """Whether a take is under way."""
        return False

    @property
    def instruction(self) -> str:
        """The start of a prompt, such as "Draw", to which a gesture's name is added."""
        return ""

    def buttons(self) -> list[Button]:
        return []

    def cancel(self) -> None: ...

    def handle(self, event: pygame.event.Event) -> None: ...

    def update(self, dt: float) -> None:
        self.now += dt

    def draw(self, screen: pygame.Surface) -> None: ...


class PointerPad(Pad):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._several = any(
            len(document.pack.examples(name)[0].strokes) > 1 for name in document.pack
        )
        # A session with no gestures, used only to group strokes into drawings as a game's would.
        self._session = Session(
            GesturePack(), streams=False, always_join=True, dimensions=2, sources=1
        )
        self._ink: list[Line] = []
        self._open: dict[str, Line] = {}
        """The lines of the pointers that are down."""
        self._lifted: list[Gesture] = []
        """In one-stroke mode, the strokes of lifted fingers, held until the last finger lifts."""
        self._flip = -1 if document.pack.y_axis == "up" else 1

    @property
    def active(self) -> bool:
        return bool(self._ink)

    @property
    def instruction(self) -> str:
        if self.document.pack.dimensions not in (None, 2):
            return "Start the studio with --listen PORT to perform"
        return "Move the pointer here through" if self.streaming else "Draw"

    def buttons(self) -> list[Button]:
        def toggle() -> None:
            self._several = not self._several

        def label() -> str:
            return "Several strokes" if self._several else "One stroke"

        flat = self.document.pack.dimensions in (None, 2)
        return [Button(label, toggle, CORNER)] if flat and not self.streaming else []

    def cancel(self) -> None:
        for source in self._open:
            self._session.end(source)
        self._ink, self._open, self._lifted = [], {}, []
        self._session.drop_drawings()

    def handle(self, event: pygame.event.Event) -> None:
        if not (report := pointer_report(event)) or self.document.pack.dimensions not in (None, 2):
            return
        source, action, (x, y) = report
        sample, inside = (self.now, [x, y * self._flip]), PAD.collidepoint(x, y)
        if self.streaming:
            self._trail.extend([sample] if inside else [])
            self.on_sample(sample if inside else None)
        elif action == "press" and inside:
            self._open[source] = []
            self._ink.append(self._open[source])
            self._session.begin_stroke(source)
            self._add(source, sample, (x, y))
        elif source in self._open:
            if action != "hover":
                self._add(source, sample, (x, y))
            if action != "move":
                self._lift(source)

    def update(self, dt: float) -> None:
        super().update(dt)
        for drawing in self._session.update(self.now):
            self._finish(drawing)

    def draw(self, screen: pygame.Surface) -> None:
        for line in self._ink:
            draw_stroke(screen, line, THEME.ink, 6)
        if trail := [point for t, point in self._trail if self.streaming and self.now - t < 1.2]:
            draw_stroke(
                screen, np.array(trail) * (1, self._flip), THEME.ink, np.linspace(1, 6, len(trail))
            )

    def _add(self, source: str, sample: Sample, position: tuple[float, float]) -> None:
        self._session.push(sample[1], sample[0], source)
        self._open[source] += [position] * (len(self._open[source]) < MOST_POINTS)

    def _lift(self, source: str) -> None:
        del self._open[source]
        if self._several:
            self._session.end_stroke(source)
            return
        self._lifted.append(self._session.take_stroke(source))
        if not self._open:
            self._finish(*self._lifted)
            self._lifted = []

    def _finish(self, *parts: Gesture) -> None:
        self._ink = list(self._open.values())
        parts = tuple(each for each in parts if len(each.points))
        if parts and max(each.size for each in parts) > SHORTEST_GESTURE:
            began = min(each.times.min() for each in parts)
            strokes = [stroke for each in parts for stroke in each.strokes]
            times = [clock for each in parts for clock in np.split(each.times - began, each.breaks)]
            self.on_take(Example(tuple(strokes), tuple(times)))


class OscPad(Pad):
    """Records takes from OSC. If no source is chosen, a take picks the one that moved most."""

    remote = True

    def __init__(
        self, document: Document, listener: Listener, address: str, seconds: float
    ) -> None:
        super().__init__(document)
        self._listener, self._address, self._seconds = listener, address, seconds
        self._heard: dict[str, float] = {}
        self._source: str | None = None
        self._starts: float | None = None
        self._takes: dict[str, list[Sample]] = {}

    @property
    def active(self) -> bool:
        return self._starts is not None

    @property
    def instruction(self) -> str:
        if not self._heard:
            causes = "".join(f" (dropped: {cause})" for cause in list(self._listener.dropped)[:1])
            return f"Send points to port {self._address}{causes} to perform"
        return "Perform" if self.streaming else "Press Space, wait for the count, and perform"

    def buttons(self) -> list[Button]:
        def label() -> str:
            return self._source or "Whichever moves"

        record = Button(
            lambda: "Stop (Space)" if self.active else "Record (Space)",
            self._toggle,
            CORNER.move(-196, 0),
            pygame.K_SPACE,
        )
        return [Button(label, self._next_source, CORNER), *[record] * (not self.streaming)]

    def cancel(self) -> None:
        self._starts, self._takes = None, {}

    def update(self, dt: float) -> None:
        super().update(dt)
        self._heard = {source: t for source, t in self._heard.items() if self.now - t < 3}
        for source, t, point in self._listener.poll():
            if len(point) != (self.document.pack.dimensions or len(point)):
                continue
            self._heard[source] = self.now
            if (
                self._starts is not None
                and self.now >= self._starts
                and self._source in (source, None)
            ):
                take = self._takes.setdefault(source, [])
                take += [(t, point)] * (not take or len(take[0][1]) == len(point))
            if source == (self._source or next(iter(self._heard))):
                if self._trail and len(self._trail[-1][1]) != len(point):
                    self._trail.clear()
                self._trail.append((t, point))
                if self.streaming:
                    self.on_sample((t, point))
        if self._starts is not None and self.now >= self._starts + self._seconds:
            self._toggle()

    def draw(self, screen: pygame.Surface) -> None:
        if self._starts is not None and self.now < self._starts:
            art.text(
                screen,
                str(math.ceil(self._starts - self.now)),
                220,
                THEME.accent,
                center=PAD.center,
            )
            return
        if self._trail and self._heard and (self.active or self.streaming):
            lines = project(self.document.pack, as_example(list(self._trail)))
            area = (
                PAD.inflate(-260, -150)
                if self.active
                else pygame.Rect(PAD.left + 12, PAD.top + 50, 130, 130)
            )
            screen.blit(sketch(lines, area.size, THEME.ink, 4 if self.active else 2), area)
        if self._starts is not None:
            bar = pygame.Rect(PAD.left + 24, PAD.top + 52, PAD.width - 48, 8)
            art.bar(
                screen, bar, (self.now - self._starts) / self._seconds, THEME.danger, THEME.edge
            )

    def _next_source(self) -> None:
        choices = [None, *self._heard]
        place = choices.index(self._source) if self._source in choices else -1
        self._source = choices[(place + 1) % len(choices)]

    def _toggle(self) -> None:
        if self._starts is None:
            self._starts = self.now + COUNTDOWN
            return
        takes = self._takes
        self.cancel()
        if takes:
            self._source = max(
                takes,
                key=lambda source: sum(math.dist(a[1], b[1]) for a, b in pairwise(takes[source])),
            )
            self.on_take(as_example(takes[self._source]))
