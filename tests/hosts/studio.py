"""A driver for the studio's drawing pad."""

import pygame

from hosts.host import FRAME, Event, Host
from tdg_runtime import Recognizer


class StudioStrokes(Host):
    """The studio's pad, whose takes are named as its Try tab names them."""

    can = frozenset({"strokes"})

    def __init__(self, pack, fixture):
        from tdg_apps.studio.document import Document
        from tdg_apps.studio.pads import PointerPad

        super().__init__(pack, fixture)
        fixture("monkeypatch").setattr(
            "tdg_apps.studio.pads.PAD", pygame.Rect(-2000, -2000, 4000, 4000)
        )
        self._pad = PointerPad(Document(pack, fixture("tmp_path") / "pack.yaml"))
        self._recognizer, self._takes = Recognizer(pack), []
        self._pad.on_take = self._takes.append

    def press(self, point, source="a"):
        self._send(pygame.MOUSEBUTTONDOWN, point)

    def point(self, point, source="a"):
        self._send(pygame.MOUSEMOTION, point)

    def release(self, source="a"):
        self._send(pygame.MOUSEBUTTONUP, self._place)

    def frame(self):
        self._pad.update(FRAME)

    def events(self):
        matches = (self._recognizer.classify(take.strokes) for take in self._takes)
        return [Event(each.name, each.confidence, "a") for each in matches if each]

    def _send(self, kind, point):
        self._place = tuple(point)
        self._pad.handle(pygame.event.Event(kind, pos=self._place, button=1))
