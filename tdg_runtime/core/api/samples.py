"""Input."""

from tdg_runtime.core.api.arguments import Numbers
from tdg_runtime.core.geometry.frames import place_axes
from tdg_runtime.core.geometry.space import player_of
from tdg_runtime.core.interface import Event
from tdg_runtime.core.machine import (
    view,
)
from tdg_runtime.core.session.session import Session


def push(session: Session, source: int, t: float, point: Numbers) -> None:
    """Add a sample, taken at `t` seconds. `source` is any number that names a finger or a controller.

    Outside a stroke it is continuous input. One with NaN or infinity is skipped and counted.
    """
    session.push(source, t, view(point, session.config.dimensions))


def push_motion(session: Session, source: int, t: float, motion: Numbers) -> None:
    """As `push`, for a device that only says how far it has moved, such as a captured mouse."""
    session.push_motion(source, t, view(motion, session.config.dimensions))


def move_body(session: Session, source: int, place: Numbers | None, heading: float) -> None:
    """Say where a source's player is, and by how many degrees they have turned, before each sample.

    The source's samples are then measured relative to that body. `place` has x, y and z, or only x
    and y for 2D points. Null turns this off.
    """
    session.carry(source, view(place, 0 if place is None else place_axes(session.device)), heading)


def begin_stroke(session: Session, source: int, surface: int) -> None:
    """Start a stroke, which gets the source's samples from here on. An unfinished one is dropped.

    Give all touches of one screen the same nonzero `surface`, so that nearby strokes can join in
    one drawing. With 0, only strokes of the same source are joined.
    """
    session.begin_stroke(source, surface)


def end_stroke(session: Session, source: int, from_stick: int) -> None:
    """End a stroke. The next `update` recognises it, or waits for further strokes.

    Set `from_stick` for a gamepad's stick, whose first move out from the centre may be no part of
    the gesture.
    """
    session.end_stroke(source, from_stick != 0)


def take_stroke(session: Session, source: int, event: Event) -> None:
    """End a stroke without recognising it, and put it in `event`, for use as an example."""
    report = session.take_stroke(source)
    session.show(report)
    report.fill(event)


def record(session: Session, on: int) -> None:
    """With `on`, deliver the next drawing as an `EVENT_EXAMPLE`, to add to a pack. 0 cancels this.

    The drawing may have several strokes or fingers. It ends after a pause of 0.6 s.
    """
    session.drawings.recording = on != 0


def end_source(session: Session, source: int) -> None:
    """A finger has lifted or a pointer left. An open stroke is dropped, and no gesture spans the gap."""
    own = session.sources.find(source)
    if own is not None:
        own.end()


def drop_drawings(session: Session) -> None:
    """Drop the drawings that wait for another stroke, as when a game pauses."""
    session.drawings.drop_waiting()


def orient(session: Session, source: int, heading: float, mirrored: int) -> None:
    """Say by how many degrees a source's player has turned, and whether to swap their left and right."""
    session.sources.orient(source, player_of(session.device, heading, mirrored != 0))


def knows_source(session: Session, source: int) -> int:
    """Returns 0 once the session holds nothing about a source, so that its number can be reused."""
    return int(session.knows(source))
