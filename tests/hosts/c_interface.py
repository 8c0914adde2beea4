"""Drivers that call the C interface directly."""

import ctypes
import math
import struct
from types import SimpleNamespace

import numpy as np

from hosts.host import Event, Host
from tdg_runtime.core import interface as tdg
from tdg_runtime.native import check, core


class CInterface(Host):
    """Calls the library as tdg.h says, with none of our Python between."""

    SOURCES = "ab"

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        config, self._events = tdg.Config(), []
        check(core.defaults(config, tdg.DEVICE_POINTER, 2))
        config.streams, config.budget = "streams" in self.can, math.inf
        self._session = check(core.open_session(config))
        self.swap(pack)

    def point(self, point, source="a"):
        self._call("push", self.SOURCES.index(source), self.now, struct.pack("2d", *point))

    def frame(self):
        self._call("update", self.now, 0)
        while self._call("next_event", event := tdg.Event()):
            if event.kind == tdg.EVENT_GESTURE:
                self._events.append(
                    Event(self._name(event.gesture), event.confidence, self.SOURCES[event.source])
                )

    def events(self):
        return self._events.copy()

    def enable(self, gestures):
        chosen = dict.fromkeys(gestures, 1) if isinstance(gestures, list) else gestures
        names = [self._name(i) for i in range(self._call("gesture_count"))]
        weights = chosen and np.array([chosen.get(name, 0) for name in names], float).tobytes()
        self._call("enable", weights, len(names))

    def orient(self, heading=0, mirrored=False, source="a"):
        self._call("orient", self.SOURCES.index(source), heading, mirrored)

    def progress(self, source="a"):
        guesses = [
            tdg.Guess() for _ in range(self._call("progress", self.SOURCES.index(source), None, 0))
        ]
        for index, guess in enumerate(guesses):
            self._call("get_guess", index, guess, None)
        return [(self._name(each.gesture), each.share) for each in guesses]

    def swap(self, pack):
        self._call("begin_pack", 1)
        for name in pack:
            self._call("add_gesture", name.encode() + b"\0", 0)
            for each in pack.examples(name):
                breaks = np.cumsum([len(stroke) for stroke in each.strokes], dtype=np.int64)[:-1]
                self._call(
                    "add_example",
                    each.points.tobytes(),
                    None,
                    len(each.points),
                    breaks.tobytes(),
                    len(breaks),
                )
        self._call("swap")
        assert not self._call("hurry", math.inf)

    @property
    def pack(self):
        """Only its names."""
        return SimpleNamespace(names=tuple(map(self._name, range(self._call("gesture_count")))))

    def close(self):
        self._call("close_session")

    def _name(self, gesture):
        self._call("gesture_name", gesture, name := ctypes.create_string_buffer(99), 99)
        return name.value.decode()

    def _call(self, name, *arguments):
        return check(getattr(core, name)(self._session, *arguments))


class CStreams(CInterface):
    can = frozenset({"streams", "sources", "NaN", "enable", "orient", "progress", "swap"})


class CStrokes(CInterface):
    can = CStreams.can - {"streams"} | {"strokes", "joining"}

    def press(self, point, source="a"):
        self._call("begin_stroke", self.SOURCES.index(source), 0)
        self.point(point, source)

    def release(self, source="a"):
        self._call("end_stroke", self.SOURCES.index(source), 0)
