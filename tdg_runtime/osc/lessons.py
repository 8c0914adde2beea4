"""Tracks `/tdg/record` requests ("lessons"), and which strokes become their examples."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from tdg_runtime.core.session.runs import MOST_STROKES, TEACHING_PAUSE
from tdg_runtime.session import Gesture
from tdg_runtime.session.sources import surface_of

LAPSE = 30.0  # seconds without a packet from its sender, after which a request is dropped
# Seconds after a requester's last packet in which another sender may draw the example.
REMOTE_CONTROL = 10.0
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
    """The senders that asked for it, and the one that draws it."""
    ended: float
    strokes: list[Gesture] = field(default_factory=list)

    def takes(self, source: str) -> bool:
        """Whether `source` may add a stroke: it is the same one, or another finger on its screen."""
        return source == self.source or 0 != surface_of(source) == surface_of(self.source)


class Lessons:
    """The open requests, at most one for each sender, which is the address that packets come from.

    A sender that only makes requests, and sends no points, is called a remote control.
    """

    def __init__(self) -> None:
        self._open: dict[Hashable, _Lesson] = {}
        self._begun: list[_Drawing] = []
        self._point_senders: deque[Hashable] = deque(maxlen=8 * MOST_SENDERS)
        """The senders that have sent points."""

    def __bool__(self) -> bool:
        return bool(self._open or self._begun)

    @property
    def full(self) -> bool:
        return len(self._open) >= MOST_SENDERS

    def ask(self, sender: Hashable, name: str, source: str | None, now: float) -> None:
        self._open.pop(sender, None)
        self._open[sender] = _Lesson(name, source, now)

    def withdraw(self, sender: Hashable) -> None:
        """Cancel the sender's request.

        A remote control's address may change with each packet, so it cancels those of all remote
        controls.
        """
        self._open = {
            each: lesson
            for each, lesson in self._open.items()
            if each != sender and (sender in self._point_senders or each in self._point_senders)
        }

    def drop(self, source: str) -> None:
        self._open = {each: kept for each, kept in self._open.items() if kept.source != source}

    def note_input(self, sender: Hashable) -> None:
        if sender not in self._point_senders:
            self._point_senders.append(sender)

    def hear(self, sender: Hashable, now: float) -> None:
        if lesson := self._open.get(sender):
            lesson.heard = now

    def wants(self, source: str, sender: Hashable, began: float) -> bool:
        """Whether a stroke that has ended is part of an example. If so, pass it to `add`.

        A request from a sender of points applies to its own strokes only, unless it named a source.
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
                    and (lesson.source or asker not in self._point_senders)
                )
            )
        ]
        if not fitting:
            return False
        name = self._open[sender if sender in fitting else fitting[0]].name
        self._begun.append(_Drawing(name, source, {sender, *fitting}, began))
        for asker in fitting:  # otherwise a request sent twice would also take the next stroke
            del self._open[asker]
        return True

    def add(self, source: str, sender: Hashable, stroke: Gesture | None, now: float) -> None:
        if drawing := self._drawing_for(source, sender):
            drawing.strokes += [stroke] if stroke and len(stroke.points) else []
            drawing.ended = now

    def finished(
        self, now: float, open_strokes: Sequence[str], sender: Hashable
    ) -> Iterator[tuple[str, str, list[Gesture]]]:
        """Remove and yield the (name, source, strokes) of each complete example.

        Those that involve `sender` count as complete now.
        """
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
