"""Drivers for the engines' GestureBridge: in a real Godot, and under Mono with a stand-in for Unity."""

from types import SimpleNamespace

from engine_projects import needs_godot, needs_mono, only

from hosts.host import FRAME, Event, Host

TAPS = {"tapped": "tap", "double_tapped": "double_tap", "long_pressed": "long_press"}
STREAMS = frozenset(
    {"streams", "sources", "enable", "orient", "progress", "confirm", "swap", "any device"}
)
STROKES = STREAMS - {"streams"} | {"strokes", "joining", "taps"}


class Engine(Host):
    """Source "a" is the mouse, and "b" a finger. Signals have Godot's names."""

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self.engine, self.folder = fixture(self.process), fixture("tmp_path")
        self._heard, self._places, self._packs = [], {}, 0
        self.open(self._saved(pack))

    def point(self, point, source="a"):
        self._pointer("move", point, source)

    def press(self, point, source="a"):
        self._pointer("press", point, source)

    def release(self, source="a"):
        self._pointer("release", self._places[source], source)

    def frame(self):
        self.engine.do("time", self.now)
        self.engine.do("frame")

    def heard(self):
        self._heard += self.engine.news()
        assert only("trouble", self._heard) == []
        return self._heard

    def events(self):
        found = only("gesture_recognized", self.heard())
        return [
            Event(name, sureness, "a" if source == "mouse" else "b")
            for name, sureness, _, source in found
        ]

    def taps(self):
        return [(TAPS[kind], *args[0]) for kind, *args in self.heard() if kind in TAPS]

    def enable(self, gestures):
        self.weigh(dict.fromkeys(gestures, 1) if isinstance(gestures, list) else gestures)

    def orient(self, heading=0, mirrored=False, source="a"):
        self.call("orient", self.name_of(source), heading, mirrored)

    def progress(self, source="a"):
        self.wait(2 * FRAME)
        told = only("gesture_progressed", self.heard(), 0, 1)
        return [each for each in told[-1:] if each[0]]

    def confirm(self, name):
        self.call("confirm", name, "mouse")
        self.wait(FRAME)

    def swap(self, pack):
        self.set_pack(self._saved(pack))
        self.wait(FRAME)

    @property
    def pack(self):
        """Only its names and its device."""
        self.call("request_gestures")
        self.wait(FRAME)
        return SimpleNamespace(
            names=tuple(only("gestures_listed", self.heard(), 0)[-1]), device=self._device
        )

    def name_of(self, source):
        return "mouse" if source == "a" else "touch 0"

    def _pointer(self, action, point, source):
        self._places[source] = point
        self.engine.do("time", self.now)
        self.engine.do("pointer", action, self.name_of(source), *map(float, point))

    def _saved(self, pack):
        self._packs, self._device = self._packs + 1, pack.device
        pack.copy().save(path := self.folder / f"pack-{self._packs}.json")
        return str(path)


class Godot(Engine):
    process, marks = "obeying_godot", needs_godot

    def open(self, pack):
        self.engine.do("open", pack, "strokes" in self.can)

    def call(self, method, *args):
        self.engine.do("call", method, *args)

    def weigh(self, weights):
        self.call(*(["enable_all"] if weights is None else ["weigh", weights]))

    def set_pack(self, pack):
        self.engine.do("swap", pack)


class Mono(Engine):
    """Unity's input is polled, so the plain C# is called as a game would call it."""

    process, marks = "obeying_mono", needs_mono

    def open(self, pack):
        self.engine.do("open", str(self.folder), {"pack": pack, "mode": "Manual", "budgetMs": 1e9})
        self.call("watch", True)

    def call(self, method, *args):
        self.engine.do("client", method.title().replace("_", ""), args)

    def weigh(self, weights):
        self.call("weigh", weights)

    def set_pack(self, pack):
        self.engine.do("set", "pack", pack)

    def _pointer(self, action, point, source):
        self._places[source], name, strokes = point, self.name_of(source), "strokes" in self.can
        self.engine.do("time", self.now)
        if action == "press" and strokes:
            self.call("begin_stroke", name)
        if action != "release":
            self.call("send_point", name, [*map(float, point)])
        elif strokes:
            self.call("end_stroke", name)


class GodotStrokes(Godot):
    can = STROKES


class GodotStreams(Godot):
    can = STREAMS


class MonoStrokes(Mono):
    can = STROKES


class MonoStreams(Mono):
    can = STREAMS
