"""Drivers for `GestureInput`."""

import pygame

from hosts.host import ABILITIES, FRAME, Event, Host
from tdg_runtime.pygame import DOUBLE_TAP, GESTURE, LONG_PRESS, TAP, GestureInput

TAPS = {TAP: "tap", DOUBLE_TAP: "double_tap", LONG_PRESS: "long_press"}


class Pygame(Host):
    """Source "a" is the mouse, and "b" a finger."""

    SIZE = 1024  # a power of two, so that a finger's pixels survive being scaled to 0-1

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        pygame.display.init()
        pygame.display.set_mode((self.SIZE, self.SIZE))
        self._input = self._open(pack)
        self._posted, self._taps, self._places = [], [], {}

    def point(self, point, source="a"):
        held = (int("strokes" in self.can), 0, 0)
        self._send(pygame.MOUSEMOTION, pygame.FINGERMOTION, point, source, buttons=held)

    def press(self, point, source="a"):
        self._send(pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN, point, source, button=1)

    def release(self, source="a"):
        self._send(pygame.MOUSEBUTTONUP, pygame.FINGERUP, self._places[source], source, button=1)

    def frame(self):
        self._posted += self._input.update()
        self._taps += pygame.event.get(list(TAPS))
        pygame.event.clear()

    def taps(self):
        return [(TAPS[each.type], *each.pos) for each in self._taps]

    def draw_by_motion(self, motions):
        self._input = self._open(self.pack, captured=True)
        held, middle = (int("strokes" in self.can), 0, 0), (self.SIZE / 2,) * 2
        self.press(middle)
        for motion in motions:
            self._send(pygame.MOUSEMOTION, None, middle, "a", buttons=held, rel=motion)
            self.wait(FRAME)
        self.release()

    def events(self):
        return [
            Event(each.name, each.confidence, "a" if each.source == "mouse" else "b")
            for each in self._posted
            if each.type == GESTURE
        ]

    def enable(self, gestures):
        self._input.enable(gestures)

    def progress(self, source="a"):
        found = self._input.progress("mouse" if source == "a" else "finger 1.0")
        return [(each.name, each.share) for each in found]

    def confirm(self, name):
        self._input.confirm(name, self._posted[-1])
        self._learn()

    def swap(self, pack):
        self._input.swap(pack)
        self._learn()

    @property
    def pack(self):
        return self._input.pack

    def close(self):
        pygame.display.quit()

    def _open(self, pack, **options):
        continuous = "streams" in self.can
        return GestureInput(
            pack, continuous=continuous, budget_ms=None, clock=lambda: self.now, **options
        )

    def _learn(self):
        while self._input.swapping:
            self.frame()

    def _send(self, mouse, finger, point, source, **buttons):
        x, y = self._places[source] = tuple(point)
        if source == "a":
            event = pygame.event.Event(mouse, pos=(x, y), **buttons)
        else:
            place = {"x": x / self.SIZE, "y": y / self.SIZE}
            event = pygame.event.Event(finger, touch_id=1, finger_id=0, **place)
        self._input.process(event)


class PygameStrokes(Pygame):
    can = frozenset(ABILITIES.keys() - {"streams", "orient", "any device"})


class PygameStreams(Pygame):
    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "taps", "orient", "any device"})
