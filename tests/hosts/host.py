"""What every driver can be asked to do."""

from typing import NamedTuple

FRAME = 0.025  # seconds; whole in OSC's milliseconds and in pygame's ticks of 1/120 s
BETWEEN_STROKES = 0.3
BETWEEN_DRAWINGS = 1.0  # long enough to finish a drawing, and to break a stream

ABILITIES = {
    "strokes": "A gesture is what is drawn between a press and a release.",
    "streams": "A gesture is any stretch of movement.",
    "joining": "It decides by itself which strokes are one drawing.",
    "taps": "It has `taps`.",
    "motion": "It has `draw_by_motion`.",
    "sources": "It keeps two sources apart.",
    "NaN": "Its input can carry NaN and infinity.",
    "enable": "It has `enable`.",
    "orient": "It has `orient`.",
    "progress": "It has `progress`.",
    "confirm": "It has `confirm` and `pack`.",
    "attempts": "Its `pack` has the attempts that were confirmed.",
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
    marks = ()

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

    def taps(self):
        """(kind, x, y) for every tap, double tap and long press so far."""
        raise NotImplementedError

    def draw_by_motion(self, motions):
        """Source "a" makes a gesture, and says only how far it has moved in each frame."""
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
