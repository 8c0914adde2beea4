"""TUIO 1.1 cursors. Each touch is a stroke."""

from dataclasses import dataclass, field

from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.pack_reloader import MOST_SOURCES
from tdg_runtime.osc.packets import Message, Refused
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender

MOST_TRACKERS = 32
RESTART = 100  # a frame number further back than this is from a tracker that has restarted


@dataclass
class _Tracker:
    frame: float = -1
    touching: set[float] = field(default_factory=set)


class Tuio(Dialect):
    prefixes = ("/tuio/",)
    ports = (3333, 9001)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._trackers: dict[str, _Tracker] = {}
        self._alive: set[float] | None
        self._moved: dict[float, list[float]]
        self._start_frame()

    def handle(self, message: Message) -> None:
        if message.address != "/tuio/2Dcur":
            return  # objects and blobs come in the same bundles
        match message.take("s")[0]:
            case "source":
                self._name = message.take("ss")[1]
            case "alive":
                self._alive, self._moved = set(message.numbers(1)[:MOST_SOURCES]), {}
            case "set":
                _, cursor, x, y = message.take("snnn")
                if self._alive and cursor in self._alive:
                    self._moved[cursor] = [x, y]
            case "fseq":
                try:
                    self._apply(message.take("sn")[1])
                finally:
                    self._start_frame()

    def _start_frame(self) -> None:
        self._name = "tuio"
        self._alive, self._moved = None, {}

    def _apply(self, frame: float) -> None:
        if self._name not in self._trackers and len(self._trackers) >= MOST_TRACKERS:
            del self._trackers[next(iter(self._trackers))]
        tracker = self._trackers.setdefault(self._name, _Tracker())
        if frame != -1:  # frame -1 repeats the current state
            if tracker.frame - RESTART <= frame < tracker.frame:
                raise Refused("late")
            tracker.frame = frame
        if self._alive is None:
            return
        lifted, tracker.touching = tracker.touching - self._alive, tracker.touching & self._alive
        for cursor in lifted:
            try:
                self.router.end(self._source(cursor))
            except Refused:
                continue  # its stroke was already dropped, and counted
            finally:
                self.router.leave(self._source(cursor))
        for cursor, point in self._moved.items():
            if cursor not in tracker.touching:
                self.router.begin(self._source(cursor))
                tracker.touching.add(cursor)
            self.router.point(self._source(cursor), point)

    def _source(self, cursor: float) -> str:
        return f"{self._name}/{cursor}"
