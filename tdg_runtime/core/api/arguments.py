"""Turns what C passes into the core's own arrays, and refuses what is out of range."""

import math
from typing import Annotated

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import within
from tdg_runtime.core.geometry.ink import Ink, copy_ints
from tdg_runtime.core.geometry.vectors import copy, copy_rows
from tdg_runtime.core.machine import (
    Byte,
    Bytes,
    Ints,
    Matrix,
    Pointer,
    Vector,
    require,
    view,
    view_bytes,
    view_ints,
    view_rows,
)
from tdg_runtime.core.matching.classifier import StrokeClassifier
from tdg_runtime.core.matching.prefixes import Prefixes
from tdg_runtime.core.session.session import Session

READ_ONLY = "const"
Numbers = Annotated[Pointer[float], READ_ONLY]
Indices = Annotated[Pointer[int], READ_ONLY]
Text = Annotated[Pointer[Byte], READ_ONLY]
NumbersOut = Pointer[float]
IndicesOut = Pointer[int]
TextOut = Pointer[Byte]


def points_of(session: Session, points: Numbers, count: int) -> Matrix:
    within(count, 0, math.inf)
    require(count <= tdg.MOST_CLASSIFIED, tdg.ERROR_LIMIT)
    return view_rows(points, count, session.config.dimensions)


def numbers_of(times: Numbers | None, count: int) -> Vector:
    within(count, 0, math.inf)
    return view(times, 0 if times is None else count)


def breaks_of(breaks: Indices | None, break_count: int, count: int) -> Ints:
    within(break_count, 0, 0 if breaks is None else count)
    cuts = view_ints(breaks, break_count)
    for i in range(break_count):
        within(cuts[i], cuts[i - 1] + 1 if i else 1, count - 1)
    return cuts


def text_of(text: Text) -> Bytes:
    """The bytes of a C string, without its terminating 0."""
    size = 0
    while view_bytes(text, size + 1)[size]:
        size += 1
        require(size <= tdg.MOST_NAME_BYTES, tdg.ERROR_LIMIT)
    return view_bytes(text, size)


def copy_out(
    session: Session,
    ink: Ink,
    points: NumbersOut,
    times: NumbersOut,
    count: int,
    breaks: IndicesOut,
    break_count: int,
) -> None:
    require(count == ink.count and break_count == len(ink.breaks), tdg.ERROR_ARGUMENT)
    copy_rows(ink.points, view_rows(points, ink.count, session.config.dimensions))
    copy(ink.times, view(times, ink.count))
    copy_ints(ink.breaks, view_ints(breaks, len(ink.breaks)))


def classifier_of(session: Session) -> StrokeClassifier:
    require(session.config.strokes != 0 and not session.model.empty, tdg.ERROR_ORDER)
    return session.model.classifier


def prefixes_of(session: Session) -> Prefixes:
    require(not session.model.empty, tdg.ERROR_ORDER)
    return session.model.prefixes


def begin_progress(session: Session, among: Indices | None, count: int) -> Ints:
    require(among is None or count == session.model.pack.count, tdg.ERROR_ARGUMENT)
    prefixes_of(session).begin()
    return view_ints(among, 0 if among is None else count)
