"""`/tdg/record`: which stroke, if any, is to become an example."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

LAPSE = 30.0  # seconds of its sender's silence, after which a request is dropped
REMOTE_CONTROL = 10.0  # seconds of that silence in which another sender may still begin the stroke
MOST_SENDERS = 128


@dataclass
class _Lesson:
    name: str
    source: str | None
    heard: float
    """When its sender's last packet came."""


class Lessons:
    """A sender is the address that packets come from. Each may have one request open."""

    def __init__(self) -> None:
        self._open: dict[Hashable, _Lesson] = {}
        self._drawing: deque[Hashable] = deque(maxlen=8 * MOST_SENDERS)
        """The senders that have had input of their own."""

    def __bool__(self) -> bool:
        return bool(self._open)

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

    def take(self, source: str, sender: Hashable, began: float) -> str | None:
        """The name that a finished stroke is an example of.

        A sender that has input of its own means that input, unless it named a source.
        """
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
            return None
        name = self._open[sender if sender in fitting else fitting[0]].name
        for asker in fitting:  # or a request that was sent twice would take the next stroke too
            del self._open[asker]
        return name

    def lapsed(self, now: float) -> Iterator[str]:
        for sender, lesson in list(self._open.items()):
            if now - lesson.heard > LAPSE:
                yield self._open.pop(sender).name
