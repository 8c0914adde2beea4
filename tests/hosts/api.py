"""Drivers for `Recognizer` and `Runtime`."""

from hosts.host import ABILITIES, FRAME, Event, Host, WholeDrawings
from tdg_runtime import Recognizer, Runtime


class RecognizerStrokes(WholeDrawings):
    can = frozenset({"strokes", "NaN", "enable", "orient", "progress"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._recognizer, self._events = Recognizer(pack), []

    def finish(self, strokes):
        if match := self._recognizer.classify(strokes):
            self._events.append(Event(match.name, match.confidence, "a"))

    def events(self):
        return self._events.copy()

    def enable(self, gestures):
        self._recognizer.enable(gestures)

    def orient(self, heading=0, mirrored=False, source="a"):
        self._recognizer.orient(heading, mirrored)

    def progress(self, source="a"):
        return [(each.name, each.share) for each in self._recognizer.progress(self.strokes)]


class RuntimeStreams(Host):
    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "taps", "any device"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._runtime, self._found = Runtime(pack, budget_ms=None), []

    def point(self, point, source="a"):
        self._runtime.push(point, self.now, source)

    def draw_by_motion(self, motions):
        for motion in motions:
            self._runtime.push_motion(motion, self.now, "a")
            self.wait(FRAME)

    def frame(self):
        self._found += self._runtime.update(self.now)

    def events(self):
        return [Event(each.name, each.confidence, each.source) for each in self._found]

    def enable(self, gestures):
        self._runtime.enable(gestures)

    def orient(self, heading=0, mirrored=False, source="a"):
        self._runtime.orient(heading, mirrored, source)

    def progress(self, source="a"):
        return [(each.name, each.share) for each in self._runtime.progress(source)]

    def confirm(self, name):
        self._runtime.confirm(name, self._found[-1].points, self._found[-1].times, "a")
        self._learn()

    def swap(self, pack):
        self._runtime.swap(pack)
        self._learn()

    @property
    def pack(self):
        return self._runtime.pack

    def _learn(self):
        while self._runtime.swapping:
            self.frame()
