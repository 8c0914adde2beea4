"""Packs."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.api.arguments import (
    Indices,
    IndicesOut,
    Numbers,
    NumbersOut,
    Text,
    TextOut,
    breaks_of,
    copy_out,
    numbers_of,
    points_of,
    text_of,
)
from tdg_runtime.core.devices import within
from tdg_runtime.core.interface import Size
from tdg_runtime.core.machine import (
    require,
    view_bytes,
)
from tdg_runtime.core.session.session import Session
from tdg_runtime.core.training.pack import Example


def begin_pack(session: Session, beta: float) -> None:
    """Start to describe a pack. `beta` is how many times as bad a miss is as a false gesture: see `BETA_`."""
    within(beta, 0.05, 20)
    session.packs.begin_pack(beta)


def add_gesture(session: Session, name: Text, options: int) -> None:
    """Add a gesture, which needs at least one example. `options` is a sum of `OPTION_` flags."""
    within(options, 0, 2 * tdg.OPTION_NOT_HELD - 1)
    session.packs.draft.add_gesture(text_of(name), options)


def add_example(
    session: Session,
    points: Numbers,
    times: Numbers | None,
    count: int,
    breaks: Indices | None,
    break_count: int,
) -> None:
    """Add `count` samples as an example of the last gesture. They are copied.

    `points` has each sample's coordinates in turn, and `times` their seconds. `breaks` has the
    index at which each stroke after the first begins, in ascending order.
    """
    session.packs.draft.add_example(
        numbers_of(times, count),
        points_of(session, points, count),
        breaks_of(breaks, break_count, count),
    )


def add_ordinary(session: Session, points: Numbers, times: Numbers | None, count: int) -> None:
    """Add movement that holds no gesture, so that streams learn to ignore similar movement."""
    session.packs.draft.add_ordinary(
        numbers_of(times, count), points_of(session, points, count), breaks_of(None, 0, count)
    )


def swap(session: Session) -> None:
    """Learn the pack that has been described, in the spare time of `update` or in `hurry`.

    The old pack stays in use until then, and no gesture is lost at the change.
    """
    session.packs.swap(session.sources)


def hurry(session: Session, seconds: float) -> int:
    """Learn for up to this long now, or with infinity to the end. Returns 1 while there is more to learn.

    A pack takes effect only once every event has been read.
    """
    within(seconds, -math.inf, math.inf)
    session.hurry(seconds)
    return int(session.packs.learning)


def confirm(
    session: Session,
    name: Text,
    source: int,
    points: Numbers,
    times: Numbers | None,
    count: int,
    breaks: Indices | None,
    break_count: int,
) -> None:
    """Say that these samples were an attempt at the gesture `name`, so that it adapts to the player.

    Each gesture learns its latest three attempts. They survive a swap if it keeps its first example.
    """
    session.packs.confirm(
        session.sources,
        text_of(name),
        session.sources.player_of(source),
        numbers_of(times, count),
        points_of(session, points, count),
        breaks_of(breaks, break_count, count),
    )


def confirm_last(session: Session, name: Text, source: int) -> None:
    """As `confirm`, with the source's last gesture or rejected drawing that `next_event` gave."""
    session.confirm_last(text_of(name), source)


def forget_attempts(session: Session) -> None:
    """Forget every attempt that was given to `confirm`."""
    session.packs.forget_attempts()


def enable(session: Session, weights: Numbers | None, count: int) -> None:
    """Give each gesture of the pack in use a weight: 0 switches it off, and 2 doubles its threshold.

    A weight is 0 or from 0.01 to 100. Null switches all on. After a swap, gestures keep their
    weights by name.
    """
    model, given = session.model, numbers_of(weights, count)
    require(weights is None or count == model.pack.count, tdg.ERROR_ARGUMENT)
    for gesture in range(len(given)):
        require(given[gesture] == 0 or 0.01 <= given[gesture] <= 100, tdg.ERROR_ARGUMENT)
    for gesture in range(model.pack.count):
        model.vocabulary.weigh(gesture, given[gesture] if len(given) else 1.0)
    session.packs.selective = weights is not None


def gesture_count(session: Session) -> int:
    """The number of gestures in the pack in use."""
    return session.model.pack.count


def gesture_name(session: Session, gesture: int, name: TextOut, size: int) -> int:
    """Copy a gesture's name, with its final 0, into `size` bytes. Returns its length."""
    within(gesture, 0, session.model.pack.count - 1)
    own = session.model.pack.gestures[gesture].name
    require(size > len(own), tdg.ERROR_LIMIT)
    out = view_bytes(name, len(own) + 1)
    for i in range(len(out)):
        out[i] = own[i] if i < len(own) else 0
    return len(own)


def example_count(session: Session, gesture: int) -> int:
    """The number of a gesture's examples: its own, followed by the confirmed attempts learned so far."""
    within(gesture, 0, session.model.pack.count - 1)
    return len(session.model.examples_of(gesture))


def example_size(session: Session, gesture: int, example: int, size: Size) -> None:
    """Fill `size` for one example."""
    own = _example(session, gesture, example)
    size.count, size.breaks, size.timed = own.ink.count, len(own.ink.breaks), int(own.timed)


def example_samples(
    session: Session,
    gesture: int,
    example: int,
    points: NumbersOut,
    times: NumbersOut,
    count: int,
    breaks: IndicesOut,
    break_count: int,
) -> None:
    """Copy an example into arrays that are as long as `example_size` says."""
    copy_out(
        session, _example(session, gesture, example).ink, points, times, count, breaks, break_count
    )


def _example(session: Session, gesture: int, example: int) -> Example:
    within(example, 0, example_count(session, gesture) - 1)
    return session.model.examples_of(gesture)[example]
