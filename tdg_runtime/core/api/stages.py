"""Single stages, outside the pipeline."""

from tdg_runtime.core import interface as tdg
from tdg_runtime.core.api.arguments import IndicesOut, Numbers, NumbersOut, points_of
from tdg_runtime.core.devices import check_config, within
from tdg_runtime.core.filtering.pitch_pipe import PitchPipe
from tdg_runtime.core.geometry import idle
from tdg_runtime.core.geometry.vectors import copy, usable
from tdg_runtime.core.interface import Config, Measures
from tdg_runtime.core.machine import (
    release,
    require,
    view,
    view_ints,
    view_rows,
)
from tdg_runtime.core.session.measures import fill_measures
from tdg_runtime.core.session.session import Session
from tdg_runtime.core.spotting.proposals import Proposer
from tdg_runtime.core.training.varying import Varier


def open_filter(dimensions: int, kind: int, tracking: int) -> PitchPipe:
    """Make a self-tuning filter of a `FILTER_` kind.

    It tunes itself to preserve the length of the path or, with `tracking`, the position.
    """
    within(dimensions, 1, tdg.MOST_DIMENSIONS)
    within(kind, 0, tdg.FILTER_ONE_EURO)
    return PitchPipe(None, dimensions, kind, -1.0, tracking != 0)


def close_filter(filter: PitchPipe) -> None:
    """Free the filter."""
    release(filter)


def steady(filter: PitchPipe, point: Numbers, out: NumbersOut) -> None:
    """Filter one sample. `out` gets the smoothed point, followed by the noise's standard deviation."""
    dimensions = len(filter.smoothed)
    if usable(view(point, dimensions)):
        filter.update(view(point, dimensions))
    copy(filter.smoothed, view(out, dimensions))
    view(out, dimensions + 1)[dimensions] = filter.noise


def restart_filter(filter: PitchPipe) -> None:
    """Start afresh from the next point, keeping what is known of the device."""
    filter.interrupt()


def save_filter(filter: PitchPipe, state: NumbersOut | None, count: int) -> int:
    """Copy its state into `state`, if that is not null. Returns how many numbers that takes."""
    if state is not None:
        require(count == filter.saved_size, tdg.ERROR_ARGUMENT)
        filter.save(view(state, count))
    return filter.saved_size


def load_filter(filter: PitchPipe, state: Numbers, count: int) -> None:
    """Restore the state that `save_filter` copied from a filter of the same kind."""
    require(count == filter.saved_size, tdg.ERROR_ARGUMENT)
    filter.load(view(state, count))


def active_span(points: Numbers, count: int, dimensions: int, span: IndicesOut) -> None:
    """`span` gets the start and the stop of the points without the idling at either end."""
    within(dimensions, 1, tdg.MOST_DIMENSIONS)
    within(count, 0, tdg.MOST_CLASSIFIED)
    out = view_ints(span, 2)
    out[0], out[1] = idle.active_span(view_rows(points, count, dimensions))


def measure(
    points: Numbers,
    count: int,
    example: Numbers,
    example_count: int,
    dimensions: int,
    seconds: float,
    score: float,
    measures: Measures,
) -> None:
    """As `measure_event`, for samples that the host supplies. `example_count` may be 0."""
    within(dimensions, 1, tdg.MOST_DIMENSIONS)
    within(count, 1, tdg.MOST_CLASSIFIED)
    within(example_count, 0, tdg.MOST_CLASSIFIED)
    ideal = view_rows(example, example_count, dimensions)
    fill_measures(view_rows(points, count, dimensions), ideal, seconds, score, measures)


def synthesise(
    config: Config,
    points: Numbers,
    count: int,
    seed: int,
    gpsr_points: int,
    removals: int,
    out: NumbersOut,
    shares: NumbersOut,
    capacity: int,
) -> int:
    """Vary a path by the `synthesiser` in `config`, and return how many points `out` got.

    `shares` gets each point's position along the original path, from 0 to 1. If `gpsr_points` is 0,
    the `count_rule` chooses the number of points.
    """
    check_config(config)
    within(count, 1, tdg.MOST_POINTS)
    within(capacity, 1, tdg.MOST_POINTS)
    within(removals, 0, tdg.MOST_POINTS)
    require(gpsr_points == 0 or 3 <= gpsr_points <= capacity, tdg.ERROR_ARGUMENT)
    varier = Varier(None, config, view_rows(points, count, config.dimensions), capacity, seed)
    made = varier.vary(
        gpsr_points, removals, view_rows(out, capacity, config.dimensions), view(shares, capacity)
    )
    release(varier)
    require(made <= capacity, tdg.ERROR_LIMIT)
    return made


def proposals(
    session: Session, points: Numbers, count: int, spans: IndicesOut, capacity: int
) -> int:
    """For research: the first and last index of each stretch that Machete proposes. Returns how many."""
    require(session.config.streams != 0 and not session.model.empty, tdg.ERROR_ORDER)
    require(session.model.spotting.by_machete, tdg.ERROR_ORDER)
    within(capacity, 0, tdg.MOST_CLASSIFIED)
    samples = points_of(session, points, count)
    proposer = Proposer(session, session.model.spotting)
    found = proposer.propose(samples, view_ints(spans, 2 * capacity))
    release(proposer)
    return found
