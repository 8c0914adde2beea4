"""Wraps the core's session: names for numbers, arrays for pointers, exceptions for error codes."""

import ctypes
import math
import struct
import weakref
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import partial
from numbers import Real
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tdg_runtime.core import interface as tdg
from tdg_runtime.errors import InputError, PackError
from tdg_runtime.jobs import breathe
from tdg_runtime.native import check, core, pointer, unchecked
from tdg_runtime.packs.examples import Points, as_example, check_dimensions
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session.config import allowance, budget_seconds, config_for
from tdg_runtime.session.events import Gesture, Progress, Stats, Tap
from tdg_runtime.session.learned import LearnedPack
from tdg_runtime.session.sources import CLOCK_FAULTS, SourceNumbers, surface_of
from tdg_runtime.session.uploads import c_text, dimensions_of, example_arguments, upload
from tdg_runtime.session.weights import Context, as_weights

# Seconds; the constructor learns in slices, as it may be running in a `Job`.
FIRST_LEARNING_SLICE = 0.0005
_TAPS: dict[int, Any] = {
    tdg.EVENT_TAP: "tap",
    tdg.EVENT_DOUBLE_TAP: "double_tap",
    tdg.EVENT_LONG_PRESS: "long_press",
}
_push, _update = unchecked(core.push), unchecked(core.update)


class Session:
    """Strokes and streams from any number of sources, for one pack at a time.

    See `Runtime` for most arguments. `strokes` and `streams` say which kinds of input to prepare
    for. If `dimensions` is given, the pack may be empty.
    """

    def __init__(
        self,
        pack: GesturePack,
        budget_ms: float | None = 1.0,
        *,
        strokes: bool = True,
        streams: bool = True,
        always_join: bool = False,
        dimensions: int | None = None,
        max_backlog: int = 20_000,
        sources: int = 10,
        own_clocks: bool = False,
        **settings: Any,
    ) -> None:
        self._allowance = allowance(budget_ms)
        if not (isinstance(max_backlog, int) and max_backlog > 0):
            raise InputError(f"max_backlog must be a whole number above 0, not {max_backlog!r}.")
        if not (isinstance(sources, int) and 0 < sources <= tdg.MOST_SOURCES):
            raise InputError(f"sources must be from 1 to {tdg.MOST_SOURCES}, not {sources!r}.")
        self.dimensions = dimensions if dimensions and not pack else dimensions_of(pack)
        config = config_for(pack.device, self.dimensions, settings)
        config.strokes, config.streams, config.always_join = strokes, streams, always_join
        config.budget = max(budget_seconds(budget_ms), 1e-12)
        config.max_backlog = min(max_backlog, 2**62)
        config.sources, config.own_clocks = sources, bool(own_clocks)
        self.handle = check(core.open_session(config))
        weakref.finalize(self, core.close_session, self.handle).atexit = False
        self.listeners: list[Callable[[Gesture], object]] = []
        """Each is called with every accepted gesture that `update` returns."""
        self.on_rejection: list[Callable[[Gesture], object]] = []
        """Each is called with every rejected drawing."""
        self.on_tap: list[Callable[[Tap], object]] = []
        """Each is called in `update`, with every tap, double tap and long press of a stroke."""
        self.on_wrong_clock: Callable[[Hashable, int], object] | None = None
        """If set, a wrong clock calls this with the source and the event's kind, instead of raising."""
        self.spent = 0.0
        """Seconds of the next `update`'s budget that have been used."""
        self.learned = LearnedPack(self.handle, GesturePack(pack.device), self.dimensions)
        self.numbers = SourceNumbers(self.handle)
        self._as_bytes = struct.Struct(f"{self.dimensions}d").pack
        self._source = ctypes.c_int64()  # these three are reused for each call's arguments
        self._time, self._spent = ctypes.c_double(), ctypes.c_double()
        self._event, self._stats = tdg.Event(), tdg.Stats()
        self._found: list[Gesture] = []
        self._upload: Iterator[bool] | None = None
        self._latest = self._uploaded = self.learned.taught
        self._changing, self._generation, self._used = False, 0, 0.0
        if pack:
            self.swap(pack)
        while self._changing:
            self.hurry(FIRST_LEARNING_SLICE)
            breathe()

    def __reduce__(self) -> Any:
        raise TypeError(f"A {type(self).__name__} cannot be copied or pickled. Its pack can.")

    @property
    def pack(self) -> GesturePack:
        """The pack in use. Changing it has no effect; see `swap`."""
        return self.learned.pack

    @property
    def swapping(self) -> bool:
        return self._changing

    @property
    def swapping_packs(self) -> bool:
        """As `swapping`, but false while only confirmed attempts are being learned."""
        return self._latest is not self.learned.taught

    @property
    def stats(self) -> Stats:
        stats = self._read_stats()
        return Stats(self._used * 1000, stats.backlog, stats.dropped, stats.skipped, stats.sources)

    @property
    def unfinished(self) -> bool:
        """Whether a drawing waits for another stroke."""
        return self._read_stats().drawings > 0

    def push(self, point: Iterable[float], t: float, source: Hashable = "default") -> None:
        """Add one sample, taken at `t` seconds. Call it any number of times a frame."""
        began = perf_counter()
        try:
            data = self._as_bytes(*(point.tolist() if type(point) is np.ndarray else point))
            self._source.value, self._time.value = self.numbers[source], t
            code = _push(self.handle, self._source, self._time, data)
        except (TypeError, OverflowError, struct.error) as error:
            raise self._unusable(point, error) from None
        if code:
            self._check_sources(code)
        self.spent += perf_counter() - began

    def push_motion(self, motion: Iterable[float], t: float, source: Hashable = "default") -> None:
        """As `push`, for a device that only says how far it has moved, such as a captured mouse."""
        began = perf_counter()
        try:
            code = core.push_motion(self.handle, self.numbers[source], t, self._as_bytes(*motion))
        except (TypeError, OverflowError, struct.error, ctypes.ArgumentError) as error:
            raise self._unusable(motion, error) from None
        self._check_sources(code)
        self.spent += perf_counter() - began

    def move_body(
        self, place: Iterable[float] | None, heading: float = 0, source: Hashable = "default"
    ) -> None:
        """Say where a player is, and by how many degrees they have turned, before each `push`.

        The source's samples are then taken as seen from that body, until `place` is `None`.
        """
        axes = 2 if self.dimensions == 2 else 3
        try:
            data = None if place is None else struct.pack(f"{axes}d", *place)
            code = core.move_body(self.handle, self.numbers[source], data, heading)
        except (TypeError, OverflowError, struct.error, ctypes.ArgumentError):
            code = tdg.ERROR_ARGUMENT
        if code == tdg.ERROR_ARGUMENT:
            raise InputError(
                f"move_body takes a place of {axes} numbers and a heading in degrees, "
                f"not {place!r} and {heading!r}."
            )
        self._check_sources(code)

    def update(self, t: float) -> list[Gesture]:
        """Do this frame's work, and return the gestures found. `t` is now, on `push`'s clock.

        Call it once a frame, also when there was no input: that is how a stopped hand is noticed.
        """
        spent, self.spent = self.spent, 0.0
        began = perf_counter() - spent
        if self._upload:
            self._upload_until(began + self._allowance / 2)
            spent = perf_counter() - began
        try:
            self._time.value, self._spent.value = t, spent
            waiting = _update(self.handle, self._time, self._spent)
        except (TypeError, OverflowError):
            waiting = tdg.ERROR_ARGUMENT
        found = self._deliver(waiting, t) if waiting or self._changing or self._found else []
        self._used = perf_counter() - began
        return found

    def end(self, source: Hashable = "default") -> None:
        """Say that a source has gone: a finger lifted, or the pointer left the window.

        A gesture that it completed is still delivered, and none spans the gap if it returns.
        """
        core.end_source(self.handle, self.numbers[source])

    def begin_stroke(self, source: Hashable = "default") -> None:
        """Its samples until `end_stroke` are one stroke. `end` drops them."""
        self._check_sources(
            core.begin_stroke(self.handle, self.numbers[source], surface_of(source))
        )

    def end_stroke(self, source: Hashable = "default", *, from_stick: bool = False) -> None:
        """`update` returns its drawing once that is finished, whether it is `accepted` or not."""
        check(core.end_stroke(self.handle, self.numbers[source], from_stick))

    def take_stroke(self, source: Hashable = "default") -> Gesture:
        """End a stroke and return it without classifying it, to make an example of."""
        check(core.take_stroke(self.handle, self.numbers[source], self._event))
        return self._read_event()

    def accept_any_clock(self) -> None:
        """Never raise for a wrong clock.

        Use it to replay stored input, whose times cannot be fixed.
        """
        self.on_wrong_clock = lambda source, kind: None

    def drop_drawings(self) -> None:
        """Drop the drawings that are waiting for another stroke."""
        core.drop_drawings(self.handle)

    def enable(self, gestures: Context = None) -> None:
        """Look only for these gestures, or with `None` for all. It is cheap enough for every frame.

        A mapping gives each a weight: 2 accepts twice the usual score, and 0.5 half.
        """
        weights, names = as_weights(gestures, self.learned.taught), self.learned.names
        listed = (
            None
            if weights is None
            else pointer(np.array([weights.get(name, 0) for name in names], float))
        )
        check(core.enable(self.handle, listed, len(names)))

    def orient(
        self, heading: float = 0, mirrored: bool = False, source: Hashable = "default"
    ) -> None:
        """Say by how many degrees a player has turned, and whether to swap their left and right."""
        if not (isinstance(heading, Real) and math.isfinite(heading)):
            raise InputError(f"heading must be a number of degrees, not {heading!r}.")
        code = core.orient(self.handle, self.numbers[source], heading, bool(mirrored))
        if code == tdg.ERROR_LIMIT:
            raise InputError(
                f"{tdg.MOST_SOURCES} sources are oriented already. Turn those that have gone back."
            )
        check(code)

    def swap(self, pack: GesturePack) -> None:
        """Learn another pack for the same device in the budget's spare time, then change over.

        The old pack serves while `swapping` is true, and no gesture is lost at the change.
        """
        device = self.learned.taught.device
        if (dimensions_of(pack), pack.device) != (self.dimensions, device):
            raise PackError(
                f"This runtime is for a {device} of {self.dimensions} coordinates, and the pack is "
                f"for a {pack.device} of {pack.dimensions}. Make a new Runtime."
            )
        self._latest, self._changing = pack.copy(), True
        self._upload = upload(self.handle, self._latest)

    def hurry(self, seconds: float) -> None:
        """Spend up to this long on a `swap` now, beyond the budget."""
        deadline = perf_counter() + seconds
        if self._upload:
            self._upload_until(deadline)
        if self._changing and not self._upload:
            self._collect()
            code = core.hurry(self.handle, deadline - perf_counter())
            self._follow_changes()
            check(code)

    def confirm(
        self,
        name: str,
        points: Points,
        times: ArrayLike | None = None,
        source: Hashable = "default",
    ) -> bool:
        """Say that the player meant `name` by these samples, so that it learns their style.

        The latest three attempts at each gesture are learned beside its examples, as in `swap`.
        Returns false if they can be no example, as a tap cannot.
        """
        self._latest.examples(name)
        attempt = as_example(points, times)
        check_dimensions(attempt.strokes, self.dimensions)
        if self._upload:  # the attempt belongs to the new pack
            self._upload_until(math.inf)
        code = core.confirm(
            self.handle, c_text(name), self.numbers[source], *example_arguments(attempt)
        )
        return self._confirmed(code)

    def confirm_last(self, name: str, source: Hashable = "default") -> bool:
        """As `confirm`, with the source's last gesture or rejected drawing. It raises if there is none."""
        self._latest.examples(name)
        if self._upload:
            self._upload_until(math.inf)
        return self._confirmed(core.confirm_last(self.handle, c_text(name), self.numbers[source]))

    def forget_attempts(self) -> None:
        """Take back every `confirm`, as for a new player."""
        core.forget_attempts(self.handle)
        self._changing = True

    def progress(
        self, source: Hashable = "default", among: Collection[str] | None = None
    ) -> list[Progress]:
        """The gestures that a source's movement may become, the likeliest first."""
        began = perf_counter()
        guesses = self.guesses(
            core.progress(self.handle, self.numbers[source], *self.chosen(among))
        )
        self.spent += perf_counter() - began
        return guesses

    def scores(self, source: Hashable = "default") -> dict[str, float]:
        """A rough, running distance from 0 to 4 between a source's latest movement and each gesture."""
        scores = np.empty(len(self.learned.names))
        check(core.running_scores(self.handle, self.numbers[source], pointer(scores), len(scores)))
        return dict(zip(self.learned.names, scores.tolist(), strict=True))

    def candidates(self, source: Hashable = "default") -> list[Gesture]:
        """What a source may just have done, and is not yet decided. It is meant for debugging."""
        found: list[Gesture] = []
        while check(core.candidate(self.handle, self.numbers[source], len(found), self._event)):
            found.append(self._read_event())
        return found

    def chosen(self, among: Collection[str] | None) -> tuple[Any, int]:
        """`among` as the core's arguments: a flag for each gesture, and their count."""
        names = self.learned.names
        if among is None:
            return None, len(names)
        wanted = as_weights(list(among), self.learned.taught) or {}
        return pointer(np.array([name in wanted for name in names], np.int64)), len(names)

    def guesses(self, count: int) -> list[Progress]:
        """Read the results of one of the core's calls for progress."""
        guess, found = tdg.Guess(), []
        for index in range(check(count)):
            rest = np.empty((tdg.REST_POINTS, self.dimensions))
            core.get_guess(self.handle, index, guess, pointer(rest))
            found.append(
                Progress(
                    self.learned.names[guess.gesture],
                    guess.share,
                    guess.confidence,
                    rest[: guess.rest],
                )
            )
        return found

    def _confirmed(self, code: int) -> bool:
        if code in (tdg.ERROR_NO_MOVEMENT, tdg.ERROR_LIMIT):
            return False
        check(code)
        self._changing = True
        return True

    def _deliver(self, waiting: int, t: float) -> list[Gesture]:
        if waiting == tdg.ERROR_ARGUMENT:
            raise InputError(f"update takes the time in seconds, not {t!r}.")
        if self._changing:
            self._follow_changes()
        check(waiting)
        self._collect()
        found, self._found = self._found, []
        for gesture in found:
            for listener in self.listeners if gesture.accepted else self.on_rejection:
                listener(gesture)
        return found

    def _collect(self) -> None:
        """Drain the core's events.

        If this raises, the gestures so far wait for the next `update`.
        """
        event = self._event
        while check(core.next_event(self.handle, event)):
            if event.kind in (tdg.EVENT_GESTURE, tdg.EVENT_NO_GESTURE):
                self._found.append(self._read_event())
            elif event.kind in _TAPS:
                press = self._read_event()
                for listener in self.on_tap:
                    listener(Tap(_TAPS[event.kind], press.center, press.source))
            elif self.on_wrong_clock:
                self.on_wrong_clock(self.numbers.names[event.source], event.kind)
            else:
                raise InputError(
                    CLOCK_FAULTS[event.kind].format(self.numbers.names[event.source], event.offset)
                )

    def _read_event(self) -> Gesture:
        event, learned = self._event, self.learned
        points, times, breaks = learned.read(partial(core.event_samples, self.handle), event)
        named = event.gesture >= 0
        return Gesture(
            learned.names[event.gesture] if named else "",
            event.confidence,
            times,
            points,
            self.numbers.names[event.source],
            event.score,
            learned.example(event.gesture, event.example) if named else None,
            tuple(breaks.tolist()),
            bool(event.drawn),
        )

    def _upload_until(self, deadline: float) -> None:
        steps, self._upload = self._upload, None
        for _ in steps or ():
            if perf_counter() >= deadline:
                self._upload = steps
                return
        self._uploaded = self._latest

    def _follow_changes(self) -> None:
        stats = self._read_stats()
        if stats.generation != self._generation:
            self._generation = stats.generation
            self.learned = LearnedPack(self.handle, self._uploaded, self.dimensions)
        if not (stats.learning or self._upload):  # learning finished, or ran out of memory
            self._changing = False
            self._latest = self.learned.taught
            self._uploaded = self.learned.taught

    def _read_stats(self) -> tdg.Stats:
        core.get_stats(self.handle, self._stats)
        return self._stats

    def _check_sources(self, code: int) -> None:
        if code == tdg.ERROR_LIMIT:
            raise InputError(
                f"There are {tdg.MOST_SOURCES} sources already. Call end(source) for those that have gone."
            )
        check(code)

    def _unusable(self, point: Any, error: Exception) -> InputError:
        if isinstance(point, Collection) and len(point) != self.dimensions:
            return InputError(
                f"The pack's points have {self.dimensions} coordinates, but this one has {len(point)}."
            )
        return InputError(
            f"push takes one point of numbers, a time in seconds and a source's name: {error}."
        )
