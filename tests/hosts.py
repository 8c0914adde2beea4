"""A driver for each host, so that one suite can put the same input through them all.

To add a host, subclass `Host`, say what it `can` do, and list it in `HOSTS`. Coordinates are pixels
with y down, the sources are "a" and "b", and the clock is scripted.
"""

import ctypes
import math
import struct
from time import perf_counter
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pygame
import pytest
from peers import message

from tdg_runtime import Recognizer, Runtime
from tdg_runtime.core import interface as tdg
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.formats.streams import Samples
from tdg_runtime.native import check, core
from tdg_runtime.pygame import GESTURE, GestureInput
from tdg_runtime.recording import Enabled, Recorder, Recording, Sample, Stroke

FRAME = 0.025  # seconds; whole in OSC's milliseconds and in pygame's ticks of 1/120 s
BETWEEN_STROKES = 0.3
BETWEEN_DRAWINGS = 1.0  # long enough to finish a drawing, and to break a stream

ABILITIES = {
    "strokes": "A gesture is what is drawn between a press and a release.",
    "streams": "A gesture is any stretch of movement.",
    "joining": "It decides by itself which strokes are one drawing.",
    "sources": "It keeps two sources apart.",
    "NaN": "Its input can carry NaN and infinity.",
    "enable": "It has `enable`.",
    "orient": "It has `orient`.",
    "progress": "It has `progress`.",
    "confirm": "It has `confirm` and `pack`.",
    "swap": "It has `swap` and `pack`.",
    "one device": "`swap` refuses another device's pack.",
    "any device": "`swap` takes another device's pack.",
}


class Event(NamedTuple):
    name: str
    confidence: float
    source: str


class Host:
    """A driver has `point`, `frame` and `events`, and the methods that its abilities name.

    `fixture` gives a pytest fixture by its name.
    """

    can = frozenset()

    def __init__(self, pack, fixture):
        self.now = 0.004  # between two of pygame's ticks, so that rounding moves no sample
        self._taken = 0

    def draw(self, *strokes, source="a"):
        """Make one whole drawing, and wait until it has been decided."""
        for number, stroke in enumerate(strokes):
            self.wait(BETWEEN_STROKES if number else 0)
            self.press(stroke[0], source)
            self.wait(FRAME)
            self.move(stroke[1:], source)
            self.release(source)
        self.wait(BETWEEN_DRAWINGS)

    def move(self, points, source="a"):
        for point in points:
            self.point(point, source)
            self.wait(FRAME)

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.frame()
            self.now += FRAME

    def names(self):
        return [event.name for event in self.events()]

    def new_events(self):
        """Those since the last call."""
        new = self.events()[self._taken :]
        self._taken += len(new)
        return new

    def press(self, point, source="a"):
        """In a stream, a press is a point like any other."""
        self.point(point, source)

    def release(self, source="a"):
        """In a stream, a release is nothing."""

    def point(self, point, source="a"):
        """The source is at `point` now."""
        raise NotImplementedError

    def frame(self):
        """Let the host do one frame's work."""

    def events(self):
        """Every accepted gesture so far, as an `Event`."""
        raise NotImplementedError

    def enable(self, gestures):
        """Takes names, a mapping of weights, or `None`."""
        raise NotImplementedError

    def orient(self, heading=0, mirrored=False, source="a"):
        raise NotImplementedError

    def progress(self, source="a"):
        """(name, share) for what the movement may become, the likeliest first."""
        raise NotImplementedError

    def confirm(self, name):
        """Source "a" meant `name` by its last gesture or refused stroke. Returns once learned."""
        raise NotImplementedError

    def swap(self, pack):
        """Returns once the pack serves."""
        raise NotImplementedError

    @property
    def pack(self):
        """The pack in use, with the attempts that were confirmed."""
        raise NotImplementedError

    def close(self):
        pass


class WholeDrawings(Host):
    """For a host that is handed finished drawings, and so leaves joining strokes to its caller."""

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self.strokes, self._lifted = [], None

    def press(self, point, source="a"):
        self.strokes.append([point])
        self._lifted = None

    def point(self, point, source="a"):
        self.strokes[-1].append(point)

    def release(self, source="a"):
        self._lifted = self.now

    def frame(self):
        if self._lifted is not None and self.now - self._lifted > 2 * BETWEEN_STROKES:
            self.finish(self.strokes)
            self.strokes, self._lifted = [], None

    def finish(self, strokes):
        raise NotImplementedError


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
    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "any device"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._runtime, self._found = Runtime(pack, budget_ms=None), []

    def point(self, point, source="a"):
        self._runtime.push(point, self.now, source)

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


class Pygame(Host):
    """Source "a" is the mouse, and "b" a finger."""

    SIZE = 1024  # a power of two, so that a finger's pixels survive being scaled to 0-1

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        pygame.display.init()
        pygame.display.set_mode((self.SIZE, self.SIZE))
        self._input = GestureInput(
            pack, continuous="streams" in self.can, budget_ms=None, clock=lambda: self.now
        )
        self._posted, self._places = [], {}

    def point(self, point, source="a"):
        held = (int("strokes" in self.can), 0, 0)
        self._send(pygame.MOUSEMOTION, pygame.FINGERMOTION, point, source, buttons=held)

    def press(self, point, source="a"):
        self._send(pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN, point, source, button=1)

    def release(self, source="a"):
        self._send(pygame.MOUSEBUTTONUP, pygame.FINGERUP, self._places[source], source, button=1)

    def frame(self):
        self._posted += self._input.update()
        pygame.event.clear()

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
    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "orient", "any device"})


class BridgeStreams(Host):
    """Over real sockets. A pack is swapped by saving it over the bridge's file."""

    can = frozenset(ABILITIES.keys() - {"strokes", "joining", "one device"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._peer, self._path = fixture("peer"), fixture("tmp_path") / "pack.yaml"
        self._bridge = fixture("start_bridge")(pack.copy())
        self._peer.pump = self._step

    def point(self, point, source="a"):
        self._send("/tdg/point", source, round(self.now * 1000), *map(float, point))

    def frame(self):
        self._step(0)

    def events(self):
        return [Event(each[0], each[2], each[3]) for each in self._received("/tdg/gesture")]

    def enable(self, gestures):
        if isinstance(gestures, dict):
            gestures = [each for name in gestures for each in (name, float(gestures[name]))]
        self._send("/tdg/enable", *gestures or ())

    def orient(self, heading=0, mirrored=False, source="a"):
        self._send("/tdg/player", source, float(heading), int(mirrored))

    def progress(self, source="a"):
        self._send("/tdg/watch", 1)
        self.wait(3 * FRAME)  # it is told 30 times a second, a source at a time
        told = [each[2:] for each in self._received("/tdg/progress") if each[0] == source]
        return list(zip(told[-1][::3], told[-1][1::3], strict=True)) if told else []

    def confirm(self, name):
        self._send("/tdg/confirm", name, "a")
        self._learn()

    def swap(self, pack):
        self._path.unlink()  # or saving would merge the two packs
        pack.copy().save(self._path)
        self._learn()

    @property
    def pack(self):
        return self._bridge.packs.pack

    def _learn(self):
        self.wait(0.3)  # it looks for changes four times a second
        self._peer.until(lambda: not self._bridge.packs.busy)

    def _send(self, address, *args):
        self._peer.send(message(address, *args))

    def _received(self, address):
        """All that the bridge sent there before it answered a ping."""
        answered = len(self._peer.got("/tdg/pong"))
        self._send("/tdg/ping")
        self._peer.expect("/tdg/pong", answered + 1)
        return self._peer.got(address)

    def _step(self, wait):
        # Its clock is set, and not only moved on, so that a busy machine adds no pauses.
        self._bridge._started = perf_counter() - self.now
        self._bridge.step(wait)


class BridgeStrokes(BridgeStreams):
    can = frozenset(ABILITIES.keys() - {"streams", "one device"})

    def press(self, point, source="a"):
        self._send("/tdg/stroke/begin", source)
        self.point(point, source)

    def release(self, source="a"):
        self._send("/tdg/stroke/end", source)


class ReplayStreams(Host):
    can = frozenset({"streams", "NaN"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._pack, self._times, self._points = pack, [], []

    def point(self, point, source="a"):
        self._times.append(self.now)
        self._points.append(point)

    def events(self):
        samples = Samples(np.array(self._times), np.array(self._points, float))
        found = replay(Runtime(self._pack, budget_ms=None), samples)
        return [Event(each.name, each.confidence, "a") for _, each in found]


class Recorded(Host):
    """Writes its records to a file, and recognises that again."""

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._pack, self._folder, self.records = pack, fixture("tmp_path"), []

    def events(self):
        recorder = Recorder(self._folder, self._pack, game="contract")
        for record in self.records:
            recorder.write(record)
        recorder.close(self.now)
        found = Rerun(Recording.load(recorder.path)).events
        return [Event(each.name, each.confidence, each.source) for _, each in found]

    def enable(self, gestures):
        weights = dict.fromkeys(gestures, 1.0) if isinstance(gestures, list) else gestures
        self.records.append(Enabled(self.now, weights))


class RerunStreams(Recorded):
    can = frozenset({"streams", "sources", "enable"})

    def point(self, point, source="a"):
        self.records.append(Sample(self.now, source, "hover", [*map(float, point)], spotted=True))


class RerunStrokes(Recorded, WholeDrawings):
    can = frozenset({"strokes", "enable"})

    def finish(self, strokes):
        points = np.concatenate(strokes).astype(float).tolist()
        stroke = Stroke(
            t=self.now,
            id=len(self.records),
            source="a",
            times=(FRAME * np.arange(len(points))).tolist(),
            points=points,
            drawn=True,
            intended=None,
            prompt=None,
            attempt=None,
            recognized=None,
            confidence=0.0,
            breaks=tuple(np.cumsum([len(each) for each in strokes])[:-1].tolist()),
        )
        self.records.append(stroke)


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


HOSTS = [
    CStrokes,
    CStreams,
    StudioStrokes,
    RecognizerStrokes,
    RuntimeStreams,
    PygameStrokes,
    PygameStreams,
    BridgeStrokes,
    BridgeStreams,
    ReplayStreams,
    RerunStrokes,
    RerunStreams,
]


def every_host(*abilities):
    """Runs a test once for each host that has these abilities, through its `start` fixture."""
    assert ABILITIES.keys() >= set(abilities)
    able = [host for host in HOSTS if host.can.issuperset(abilities)]
    return pytest.mark.parametrize("start", able, ids=lambda host: host.__name__, indirect=True)
