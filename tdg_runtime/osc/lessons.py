"""`/tdg/record`: which strokes, if any, are to become an example."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from tdg_runtime.core.session.runs import MOST_STROKES, TEACHING_PAUSE
from tdg_runtime.session import Gesture
from tdg_runtime.session.sources import surface_of

LAPSE = 30.0  # seconds of its sender's silence, after which a request is dropped
REMOTE_CONTROL = 10.0  # seconds of that silence in which another sender may still begin the stroke
MOST_SENDERS = 128


@dataclass
class _Lesson:
    name: str
    source: str | None
    heard: float
    """When its sender's last packet came."""


@dataclass(eq=False)
class _Drawing:
    """An example that may get more strokes."""

    name: str
    source: str
    senders: set[Hashable]
    """The one that asked for it, and the one that draws it."""
    ended: float
    strokes: list[Gesture] = field(default_factory=list)

    def takes(self, source: str) -> bool:
        """The same source, or another finger on its screen."""
        return source == self.source or 0 != surface_of(source) == surface_of(self.source)


class Lessons:
    """A sender is the address that packets come from. Each may have one request open."""

    def __init__(self) -> None:
        self._open: dict[Hashable, _Lesson] = {}
        self._begun: list[_Drawing] = []
        self._drawing: deque[Hashable] = deque(maxlen=8 * MOST_SENDERS)
        """The senders that have had input of their own."""

    def __bool__(self) -> bool:
        return bool(self._open or self._begun)

    @property
    def full(self) -> bool:
        return len(self._open) >= MOST_SENDERS

    def ask(self, sender: Hashable, name: str, source: str | None, now: float) -> None:
        self._open.pop(sender, None)
        self._open[sender] = _Lesson(name, source, now)

    def withdraw(self, sender: Hashable) -> None:
        """A remote control may use a new address each time, so it withdraws every such request."""
        self._open = {
            each: lesson
            for each, lesson in self._open.items()
            if each != sender and (sender in self._drawing or each in self._drawing)
        }

    def drop(self, source: str) -> None:
        self._open = {each: kept for each, kept in self._open.items() if kept.source != source}

    def note_input(self, sender: Hashable) -> None:
        if sender not in self._drawing:
            self._drawing.append(sender)

    def hear(self, sender: Hashable, now: float) -> None:
        if lesson := self._open.get(sender):
            lesson.heard = now

    def wants(self, source: str, sender: Hashable, began: float) -> bool:
        """Whether a stroke that has ended is part of an example. If so, `add` it.

        A sender that has input of its own means that input, unless it named a source.
        """
        if self._drawing_for(source, sender):
            return True
        fitting = [
            asker
            for asker, lesson in reversed(self._open.items())
            if lesson.source in (source, None)
            and (
                asker == sender
                or (
                    began - lesson.heard < REMOTE_CONTROL
                    and (lesson.source or asker not in self._drawing)
                )
            )
        ]
        if not fitting:
            return False
        name = self._open[sender if sender in fitting else fitting[0]].name
        self._begun.append(_Drawing(name, source, {sender, *fitting}, began))
        for asker in fitting:  # or a request that was sent twice would take the next stroke too
            del self._open[asker]
        return True

    def add(self, source: str, sender: Hashable, stroke: Gesture | None, now: float) -> None:
        if drawing := self._drawing_for(source, sender):
            drawing.strokes += [stroke] if stroke and len(stroke.points) else []
            drawing.ended = now

    def finished(
        self, now: float, open_strokes: Sequence[str], sender: Hashable
    ) -> Iterator[tuple[str, str, list[Gesture]]]:
        """The name, source and strokes of each example that will get no more, and of any of that sender's."""
        for drawing in self._begun.copy():
            left = now - drawing.ended >= TEACHING_PAUSE and not any(
                map(drawing.takes, open_strokes)
            )
            if left or sender in drawing.senders or len(drawing.strokes) >= MOST_STROKES:
                self._begun.remove(drawing)
                yield drawing.name, drawing.source, drawing.strokes

    def lapsed(self, now: float) -> Iterator[str]:
        for sender, lesson in list(self._open.items()):
            if now - lesson.heard > LAPSE:
                yield self._open.pop(sender).name

    def _drawing_for(self, source: str, sender: Hashable) -> _Drawing | None:
        return next(
            (each for each in self._begun if sender in each.senders and each.takes(source)), None
        )
