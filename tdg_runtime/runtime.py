"""Finding gestures in continuous input, inside a frame budget."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime import clocks
from tdg_runtime.errors import ClockError, InputError, PackError
from tdg_runtime.matching.prefixes import Progress
from tdg_runtime.matching.vocabulary import Context, as_weights
from tdg_runtime.pack import GesturePack
from tdg_runtime.space.space import Player
from tdg_runtime.spotting.gesture import Gesture
from tdg_runtime.spotting.source import FORGET, Source
from tdg_runtime.spotting.spotter import WORST_SCORE, Spotter
from tdg_runtime.spotting.trail import Trail
from tdg_runtime.strokes import LARGEST, Points
from tdg_runtime.training.adaptation import Learner
from tdg_runtime.training.learning import dimensions_of
from tdg_runtime.training.ordinary import learn_model

MOST_SOURCES = 256
_RESERVE = 0.2  # of the budget, for the piece of work that is under way when time runs out
_LEARNING_RESERVE = 1e-4  # seconds more, since learning comes in larger pieces
_CLOCK_FAULTS = {
    clocks.TOO_FAST: "The times of source {!r} run far faster than seconds do, so no gesture can be "
    "found. If they are milliseconds, as from pygame.time.get_ticks(), divide them by 1000.",
    clocks.TOO_SLOW: "The times of source {!r} run far slower than seconds do, so no gesture can be "
    "found. Give seconds, as from time.perf_counter().",
    clocks.APART: "push and update are on different clocks: the times of source {!r} differ from "
    "update's by {:+,.1f} s. Give both the same clock, in seconds, or pass own_clocks=True.",
}


def allowance(budget_ms: float | None) -> float:
    """For how many seconds of a frame new work may be started."""
    if budget_ms is None:
        return math.inf
    if not (isinstance(budget_ms, int | float) and budget_ms > 0):
        raise InputError(f"budget_ms must be a number above 0, or None, not {budget_ms!r}.")
    return budget_ms / 1000 * (1 - _RESERVE)


@dataclass(frozen=True, slots=True)
class Stats:
    used_ms: float
    """The time that `push` and `update` took in the last frame."""
    backlog: int
    """Samples that wait for a later frame."""
    dropped: int
    """Samples lost so far because the backlog was full."""
    skipped: int
    """Samples left out so far for being NaN or infinite."""
    sources: int


class Runtime:
    """Spots gestures in the samples of one or more sources.

    Args:
        pack: What to look for. It is learned here, and later changes to it have no effect.
        budget_ms: The most time that `push` and `update` take in a frame; what does not fit waits
            for the next one. `None` lifts the limit.
        max_backlog: How many samples of one source may wait. Past that, the oldest are dropped.
        sources: How many sources get their memory now. Each further one may overrun a frame.
        own_clocks: Each source stamps its samples by a clock of its own, as remote ones do.
        settings: Fields of `Settings`.

    One runtime serves one thread at a time.
    """

    def __init__(
        self,
        pack: GesturePack,
        budget_ms: float | None = 1.0,
        *,
        max_backlog: int = 20_000,
        sources: int = 10,
        own_clocks: bool = False,
        **settings: Any,
    ) -> None:
        self._allowance = allowance(budget_ms)
        if not (isinstance(max_backlog, int) and max_backlog > 0):
            raise InputError(f"max_backlog must be a whole number above 0, not {max_backlog!r}.")
        if not (isinstance(sources, int) and 0 < sources <= MOST_SOURCES):
            raise InputError(f"sources must be from 1 to {MOST_SOURCES}, not {sources!r}.")
        self._model = learn_model(pack, settings)
        self.pack = pack.copy()
        """The pack in use. Changing it has no effect; see `swap`."""
        self.listeners: list[Callable[[Gesture], object]] = []
        """Each is called with every gesture that `update` returns."""
        self._settings, self._dimensions = settings, self._model.vocabulary.space.dimensions
        self._max_backlog, self._own_clocks = max_backlog, own_clocks
        self._weights: dict[str, float] | None = None
        self._learner = Learner(pack, self._adopt)
        self._space, chosen = self._model.vocabulary.space, self._model.vocabulary.settings
        self._anyone = self._space.player(chosen.heading, chosen.mirrored)
        self._players: dict[Hashable, Player] = {}
        self._found: list[Gesture] = []
        self._sources: dict[Hashable, Source] = {}
        self._spare = [self._allocate() for _ in range(sources)]
        self._spare[0].spotter.warm_up()
        self._pushing = self._used = 0.0
        self._dropped = self._skipped = 0
        self._now, self._played = math.nan, 0.0
        """The last frame's time, and the seconds that plausible frames have added up to."""

    def push(self, point: Iterable[float], t: float, source: Hashable = "default") -> None:
        """Add one sample, taken at `t` seconds. Call it any number of times a frame."""
        began = perf_counter()
        try:
            values = tuple(point.tolist() if type(point) is np.ndarray else point)
            usable = math.hypot(*values) < LARGEST and math.isfinite(t)
            feed = self._sources.get(source)
        except (TypeError, OverflowError) as error:
            raise InputError(
                f"push takes one point of numbers, a time in seconds and a source's name: {error}."
            ) from None
        if len(values) != self._dimensions:
            raise InputError(
                f"The pack's points have {self._dimensions} coordinates, but this one has "
                f"{len(values)}."
            )
        if usable:
            feed = feed or self._open(source)
            feed.clock.sample(t, began + self._played)
            feed.push(values, float(t))
            if len(feed.queue) > self._max_backlog:
                self._make_room(feed)
        else:
            self._skipped += 1
            if feed:
                feed.lost = True
        self._pushing += perf_counter() - began

    def update(self, t: float) -> list[Gesture]:
        """Do this frame's work, and return the gestures found. `t` is now, on `push`'s clock.

        Call it once a frame, also when there was no input: that is how a stopped hand is noticed.
        """
        began = perf_counter()
        try:
            now = float(t)
        except (TypeError, ValueError):
            now = math.nan
        if now != now:
            raise InputError(f"update takes the time in seconds, not {t!r}.")
        self._check_clocks(now)
        deadline = began + self._allowance - self._pushing
        clock = began
        idle: tuple[Source, ...] = ()
        for name, feed in self._sources.items():
            if self._own_clocks:
                feed.lag = now - feed.seen if feed.lag is None else feed.lag
                feed.now = now - feed.lag
            else:
                feed.now = now
            while True:  # one piece of work is done whatever the time, so the backlog always moves
                done = feed.work()
                clock = perf_counter()
                if done or clock >= deadline:
                    break
            if done and not feed.now - feed.seen <= FORGET:
                idle += (feed,)
            if clock >= deadline:
                self._rotate_past(name)
                break
        for feed in idle:
            self._retire(feed)
        if self._learner.busy and clock < deadline:
            self._learner.work_until(deadline - _LEARNING_RESERVE)
            clock = perf_counter()
        self._used = clock - began + self._pushing
        self._pushing = 0.0
        if not self._found:
            return []
        found = self._found.copy()
        self._found.clear()
        for listener, gesture in product(self.listeners, found):
            listener(gesture)
        return found

    def end(self, source: Hashable = "default") -> None:
        """Say that a source has gone: a finger lifted, or the pointer left the window.

        A gesture that it completed is still delivered, and none spans the gap if it returns.
        """
        if feed := self._sources.get(source):
            feed.end()

    def enable(self, gestures: Context = None) -> None:
        """Look only for these gestures, or with `None` for all. It is cheap enough for every frame.

        A mapping gives each a weight: 2 accepts twice the usual score, and 0.5 half.
        """
        self._weights = as_weights(gestures, self._model.vocabulary.gestures)
        self._model.vocabulary.weigh(self._weights)

    def swap(self, pack: GesturePack) -> None:
        """Learn another pack for the same device in the budget's spare time, then change over.

        The old pack serves while `swapping` is true, and no gesture is lost at the change.
        """
        if (dimensions_of(pack), pack.device) != (self._dimensions, self.pack.device):
            raise PackError(
                f"This runtime is for a {self.pack.device} of {self._dimensions} coordinates, and "
                f"the pack is for a {pack.device} of {pack.dimensions}. Make a new Runtime."
            )
        self._learner.swap(pack)

    def hurry(self, seconds: float) -> None:
        """Spend up to this long on a `swap` now, beyond the budget."""
        self._learner.hurry(seconds)

    def confirm(
        self,
        name: str,
        points: Points,
        times: ArrayLike | None = None,
        source: Hashable = "default",
    ) -> None:
        """Say that the player meant `name` by these samples, so that it learns their style.

        The latest three attempts at each gesture are learned beside its examples, as in `swap`.
        """
        player = self._players.get(source, self._anyone)
        self._learner.confirm(name, self._space.as_example(points, times, player))

    @property
    def swapping(self) -> bool:
        return self._learner.busy

    def orient(
        self, heading: float = 0, mirrored: bool = False, source: Hashable = "default"
    ) -> None:
        """Say by how many degrees a player has turned, and whether to swap their left and right."""
        player = self._space.player(heading, mirrored)
        if player == self._anyone:
            self._players.pop(source, None)
        elif source in self._players or len(self._players) < MOST_SOURCES:
            self._players[source] = player
        else:
            raise InputError(
                f"{MOST_SOURCES} sources are oriented already. Turn those that have gone back."
            )
        if feed := self._sources.get(source):
            feed.orient(player)

    def progress(
        self, source: Hashable = "default", among: Collection[str] | None = None
    ) -> list[Progress]:
        """The gestures that a source's movement may become, the likeliest first."""
        return feed.spotter.progress(among) if (feed := self._sources.get(source)) else []

    def scores(self, source: Hashable = "default") -> dict[str, float]:
        """A rough, running distance from 0 to 4 between a source's latest movement and each gesture."""
        return (
            feed.spotter.scores()
            if (feed := self._sources.get(source))
            else dict.fromkeys(self.pack, WORST_SCORE)
        )

    def candidates(self, source: Hashable = "default") -> list[Gesture]:
        """What a source may just have done, and is not yet decided. It is meant for debugging."""
        return feed.spotter.candidates() if (feed := self._sources.get(source)) else []

    @property
    def stats(self) -> Stats:
        backlog = sum(len(feed.queue) for feed in self._sources.values())
        return Stats(self._used * 1000, backlog, self._dropped, self._skipped, len(self._sources))

    def _check_clocks(self, now: float) -> None:
        # A replay runs faster than the wall clock, and its frames show that time has passed.
        if 0 < now - self._now < clocks.LEAP:
            self._played += now - self._now
        self._now = now
        for name, feed in self._sources.items():
            if not self._own_clocks:
                feed.clock.frame(now)
            if fault := feed.clock.fault:
                feed.clock.fault = clocks.RIGHT
                raise ClockError(_CLOCK_FAULTS[fault].format(name, feed.clock.offset))

    def _allocate(self) -> Source:
        vocabulary = self._model.vocabulary
        return Source(Spotter(self._model, Trail(vocabulary), self._found.append))

    def _adopt(self, pack: GesturePack) -> None:
        model = learn_model(pack, self._settings, self._space)
        ready: dict[Source, Spotter] = {}
        while waiting := [
            each for each in (*self._spare, *self._sources.values()) if each not in ready
        ]:
            ready[waiting[0]] = Spotter(model, waiting[0].spotter.trail, self._found.append)
        model.vocabulary.weigh(self._weights)
        self._model, self.pack = model, pack
        for feed, spotter in ready.items():
            feed.successor = spotter
            while feed in self._spare and not feed.work():  # lets go of the old model
                pass

    def _open(self, name: Hashable) -> Source:
        if len(self._sources) >= MOST_SOURCES:
            raise InputError(
                f"There are {MOST_SOURCES} sources already. Call end(source) for those that have "
                "gone."
            )
        feed = self._sources[name] = self._spare.pop() if self._spare else self._allocate()
        feed.spotter.source, feed.clock = name, clocks.ClockCheck()
        feed.orient(self._players.get(name, self._anyone))
        return feed

    def _retire(self, feed: Source) -> None:
        feed.end()
        if not feed.queue:  # otherwise the next frame works that off first
            self._spare.append(self._sources.pop(feed.spotter.source))

    def _rotate_past(self, last_served: Hashable) -> None:
        """Move the sources that have had their turn to the back, so that none starves."""
        for name in tuple(self._sources):
            self._sources[name] = self._sources.pop(name)
            if name is last_served:
                break

    def _make_room(self, feed: Source) -> None:
        while len(feed.queue) > self._max_backlog:
            if self._allowance == math.inf:
                feed.work()
            else:
                self._dropped += feed.shed()
