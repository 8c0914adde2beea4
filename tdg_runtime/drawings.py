"""Names what is drawn between presses and releases, in one stroke or in several."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.jobs import breathe
from tdg_runtime.matching.clouds import Clouds
from tdg_runtime.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.spotting.gesture import Gesture

PAUSE = 0.6  # seconds with the pen up, after which a drawing is finished
MOST_STROKES = 12
MOST_STUDIED = 200  # examples of several strokes
# Each touch is a source of its own: "finger 0.3" in pygame, "touch 1" in an engine, "tuio/7".
_TOUCH = re.compile(r"(finger -?\d+\.|touch |.*/)-?[\d.]+")


class Line(NamedTuple):
    source: str
    times: Floats
    points: Floats


class Namer:
    """Gives strokes their nearest gesture, however poor, and a tap ""."""

    def __init__(self, pack: GesturePack, **settings: Any) -> None:
        self.pack, self.recognizer = pack, Recognizer(pack, reject=False, **settings)
        self._examples = {name: pack.examples(name) for name in pack}
        several = [each for own in self._examples.values() for each in own if len(each.strokes) > 1]
        Clouds([[np.eye(2)]]).scores([np.eye(2)])  # compiled now, in case a later pack needs it
        self.joins = bool(several)
        """Whether a stroke may be only part of a gesture."""
        self.parts = {""}
        """The gestures that such a stroke may pass for."""
        for example in several[:: len(several) // MOST_STUDIED + 1]:
            for stroke in (each[::way] for each in example.strokes for way in (1, -1)):
                breathe()
                self.parts |= {m.name for m in self.recognizer.rank(stroke) if m.confidence > 0.25}

    def name(self, lines: list[Line]) -> Gesture:
        source, times, points = lines[0]
        breaks: tuple[int, ...] = ()
        if len(lines) > 1:
            times = np.concatenate([line.times for line in lines])
            points = np.concatenate([line.points for line in lines])
            breaks = tuple(np.cumsum([len(line.times) for line in lines[:-1]]).tolist())
        match = self.recognizer.classify([line.points for line in lines] if breaks else points)
        if match is None:
            return Gesture("", 0.0, times, points, source, math.inf, None, breaks)
        example = self._examples[match.name][match.example]
        return Gesture(
            match.name, match.confidence, times, points, source, match.score, example, breaks
        )


@dataclass(eq=False)
class _Drawing:
    lines: list[Line]
    due: float

    def takes(self, source: str, start: Iterable[float]) -> bool:
        """Whether a stroke is by the same hand. A touch must be near, as a second player's is not."""
        own = self.lines[0].source
        touches = _TOUCH.fullmatch(own), _TOUCH.fullmatch(source)
        if not (touches[0] and touches[1]):
            return own == source
        ink = np.concatenate([line.points for line in self.lines])
        size = np.ptp(ink, axis=0).max()
        near = np.linalg.norm(ink - tuple(start), axis=1).min() <= 1.5 * size
        return touches[0][1] == touches[1][1] and bool(near or len(ink) < 4)


class Drawings:
    """A stroke waits for more only where the pack has a gesture that it may be part of."""

    def __init__(self, name: Callable[[list[Line]], Gesture]) -> None:
        self._name = name
        self.waiting: list[_Drawing] = []

    def add(self, line: Line, now: float, namer: Namer) -> list[Gesture]:
        """Returns what is finished by this stroke."""
        drawing = next(
            (each for each in self.waiting if each.takes(line.source, line.points[0])), None
        )
        if drawing is None:
            alone = self._name([line])
            if not namer.joins or (alone.confidence >= 0.5 and alone.name not in namer.parts):
                return [alone]
            self.waiting.append(_Drawing([line], now + PAUSE))
            return []
        drawing.lines.append(line)
        drawing.due = now + PAUSE
        return self._finish(drawing) if len(drawing.lines) >= MOST_STROKES else []

    def due(self, now: float, begun: Mapping[str, Iterable[float]]) -> Iterator[Gesture]:
        """What has been left for long enough. `begun` has the first point of each open stroke."""
        for drawing in self.waiting.copy():
            if now >= drawing.due and not any(drawing.takes(*each) for each in begun.items()):
                yield from self._finish(drawing)

    def _finish(self, drawing: _Drawing) -> list[Gesture]:
        self.waiting.remove(drawing)
        whole = self._name(drawing.lines)
        if whole.confidence < 0.5 and whole.breaks:  # they may be gestures in quick succession
            each = [self._name([line]) for line in drawing.lines]
            if all(gesture.confidence >= 0.5 for gesture in each):
                return each
        return [whole]
