"""Recognises one drawing of a session: as a gesture, a click or a new example."""

import math

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.geometry.vectors import distance, length_of
from tdg_runtime.core.interface import Config
from tdg_runtime.core.machine import Matrix
from tdg_runtime.core.matching.clicks import is_click
from tdg_runtime.core.session.reports import NOTHING, Report, Verdict, verdict_on
from tdg_runtime.core.training.model import Model

# A stick is still on its way out while this share of each step leads away from the centre. Lower
# trims more, and may cut into the gesture.
OUTWARDS = 0.7


def name_drawing(model: Model, drawing: Report) -> Verdict:
    """Its nearest gesture, however poor. A stick's first move out is removed if that fits better."""
    verdict, ink = _name_from(model, drawing, 0), drawing.ink
    first = _lead_in(ink.points) if drawing.from_stick and not len(ink.breaks) else 0
    if first:
        without = _name_from(model, drawing, first)
        if without.score < verdict.score:
            ink.drop_before(first)
            return without
    return verdict


def as_example(config: Config, model: Model, drawing: Report) -> Verdict:
    shortest, ink = math.inf if model.empty else model.vocabulary.shortest_example, drawing.ink
    click = not len(ink.breaks) and (
        drawing.held_still or is_click(config, ink.points, shortest, True)
    )
    return Verdict(tdg.EVENT_NO_EXAMPLE if click else tdg.EVENT_EXAMPLE, -1, 0, math.inf, 0.0)


def wait_after(model: Model, drawing: Report) -> float:
    """Seconds to wait for another stroke of this drawing."""
    if model.parts is None:
        return 0.0
    points = drawing.ink.points
    if not len(drawing.ink.breaks) and _is_click(model, drawing, 0):
        points = points[:1]  # treat a click as a dot, whichever way it slipped
    return model.parts.wait_after(
        model.classifier.placed(points, drawing.player), drawing.ink.breaks
    )


def _is_click(model: Model, drawing: Report, first: int) -> bool:
    config, points = model.vocabulary.config, drawing.ink.points[first:]
    small = length_of(points) <= config.min_size
    return (
        drawing.held_still
        or small
        or is_click(config, points, model.vocabulary.shortest_example, True)
    )


def _name_from(model: Model, drawing: Report, first: int) -> Verdict:
    ink = drawing.ink
    if model.empty or (not len(ink.breaks) and _is_click(model, drawing, first)):
        return NOTHING
    template, score = model.classifier.nearest_in_turn(
        ink.points[first:], ink.breaks, drawing.player
    )
    return verdict_on(
        model.vocabulary, template, score, model.classifier.confidence(template, score)
    )


def _lead_in(points: Matrix) -> int:
    """How many points only move a stick out to where the gesture begins. 0 if that is most of the stroke."""
    for i in range(len(points) - 1):
        gain = distance(points[i + 1], points[0]) - distance(points[i], points[0])
        if gain < OUTWARDS * distance(points[i + 1], points[i]):
            return i if length_of(points[i:]) > length_of(points[: i + 1]) else 0
    return 0
