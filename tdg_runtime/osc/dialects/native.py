"""Our own protocol."""

import math
import random
from collections.abc import Callable
from importlib.metadata import version
from urllib.parse import unquote

from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message, Refused
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender
from tdg_runtime.session.weights import is_weight

PROTOCOL = 1
# Seconds between a source's reports, and gestures in each.
PROGRESS_INTERVAL, MOST_PROGRESS = 1 / 30, 3
STALLED = 2.0  # seconds without a point, after which a source reports no progress
LIST_INTERVAL = 0.05  # seconds; /tdg/list is rate-limited because one request causes many replies


class Native(Dialect):
    prefixes = ("/tdg/",)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._version, self._run = version("tdg-runtime"), random.getrandbits(31)
        self._listed = -math.inf
        self._told: dict[str, tuple[float, bool]] = {}
        """When each source's progress was last sent, and whether it had made any."""
        self._unconfirmed: list[str] = []
        self._handlers: dict[str, Callable[[Message], object]] = {
            "/tdg/point": self._point,
            "/tdg/motion": self._motion,
            "/tdg/body": self._body,
            "/tdg/stroke/begin": lambda message: router.begin(_text(message)),
            "/tdg/stroke/end": lambda message: router.end(_text(message)),
            "/tdg/leave": lambda message: router.leave(_text(message)),
            "/tdg/ping": self._ping,
            "/tdg/list": self._list,
            "/tdg/enable": self._enable,
            "/tdg/disable": self._disable,
            "/tdg/record": self._record,
            "/tdg/watch": lambda message: setattr(sender, "details", bool(message.take("n")[0])),
            "/tdg/player": self._player,
            "/tdg/confirm": lambda message: router.confirm(*map(unquote, message.take("ss"))),
            "/tdg/forget": lambda message: router.forget(_text(message)),
        }
        router.on_gesture.append(lambda gesture: sender.gesture(gesture, self.packs.taught.names))
        router.on_rejection.append(sender.rejection)
        router.on_trouble.append(
            lambda source, words: sender.send("/tdg/error", source, words[:400])
        )
        router.on_tap.append(sender.tap)
        router.on_takeover.append(
            lambda name, other, words: sender.send("/tdg/takeover", name, other, words[:400])
        )
        router.on_step.append(self._tell_progress)
        router.on_lesson.append(self._taught)
        self.packs.on_change.append(self._announce_recorded)

    def handle(self, message: Message) -> None:
        if not (handler := self._handlers.get(message.address)):
            raise Refused("unknown address")
        handler(message)

    def _point(self, message: Message) -> None:
        milliseconds, *point = message.numbers(1) or message.take("sn")
        self.router.point(_text(message), point, milliseconds / 1000)

    def _motion(self, message: Message) -> None:
        milliseconds, *motion = message.numbers(1) or message.take("sn")
        self.router.motion(_text(message), motion, milliseconds / 1000)

    def _body(self, message: Message) -> None:
        heading, *place = message.numbers(1) or [0.0]
        self.router.move_body(_text(message), place or None, heading)

    def _player(self, message: Message) -> None:
        source, heading, mirrored = message.take("snn")
        self.router.orient(unquote(source), heading, bool(mirrored))

    def _tell_progress(self) -> None:
        """Send progress for one source only, the longest waiting, to keep each step short."""
        if not self.sender.details:
            return
        tracks, now = self.router.tracks, self.router.now
        for source in [*tracks.keys() - self._told.keys(), *self._told]:
            when, under_way = self._told.get(source, (-math.inf, False))
            track = tracks.get(source)
            if track and (now - when < PROGRESS_INTERVAL or not (under_way or track.heard >= when)):
                continue
            best = (
                self.router.progress(source)[:MOST_PROGRESS]
                if track and now - track.heard < STALLED
                else []
            )
            self._told.pop(source, None)
            if track:
                self._told[source] = now, bool(best)
            if best or under_way:
                figures = [x for each in best for x in (each.name, each.share, each.confidence)]
                self.sender.send("/tdg/progress", source, len(best), *figures)
            return

    def _ping(self, message: Message) -> None:
        pack = self.packs.taught
        self.sender.send(
            "/tdg/pong", self._version, PROTOCOL, self._run, pack.dimensions or 0, len(pack)
        )

    def _list(self, message: Message) -> None:
        if self.router.now - self._listed < LIST_INTERVAL:
            raise Refused("listed too often")
        self._listed = self.router.now
        weights = self.packs.weights
        names = self.packs.taught.names
        for number, name in enumerate(names):
            self.sender.send("/tdg/name", name, number, len(names), int(weights.get(name, 0) > 0))

    def _enable(self, message: Message) -> None:
        """Names, each of which may be followed by a weight."""
        weights: dict[str, float] = {}
        name = None
        for arg in message.args:
            if isinstance(arg, str):
                weights[name := unquote(arg)] = 1.0
            elif name is not None and is_weight(arg):
                weights[name] = float(arg)
            else:
                raise Refused("wrong argument types")
        self.packs.only, self.packs.disabled = weights or None, set()
        self.packs.apply_weights()

    def _disable(self, message: Message) -> None:
        if names := set(map(unquote, message.take("s" * len(message.args)))):
            self.packs.disabled |= names.intersection(self.packs.taught)
        else:
            self.packs.only = {}
        self.packs.apply_weights()

    def _record(self, message: Message) -> None:
        name, source, *_ = *map(unquote, message.take("s" * min(len(message.args), 2))), "", ""
        self.router.ask_for_example(name, source or None)

    def _taught(self, name: str, learned: bool) -> None:
        if learned:
            self._unconfirmed.append(name)
        else:
            self.sender.send("/tdg/recorded", name[:200], 0)

    def _announce_recorded(self) -> None:
        """Send /tdg/recorded for new examples. It is called once they have been learned."""
        pack = self.packs.taught
        for name in self._unconfirmed:
            self.sender.send("/tdg/recorded", name, len(pack.examples(name)) if name in pack else 0)
        self._unconfirmed.clear()


def _text(message: Message) -> str:
    if not (message.args and type(text := message.args[0]) is str):
        raise Refused("wrong argument types")
    return unquote(text)
