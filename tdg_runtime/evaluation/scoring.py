"""The scoring rule for streams, which docs/cli.md states."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from tdg_runtime.evaluation.replay import Delivery
from tdg_runtime.formats.truth import Truth


class Spotted(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...


class _Event(NamedTuple):
    name: str
    start: float
    end: float
    delivered: float


Event = TypeVar("Event", bound=Spotted)


def outcomes(
    events: Iterable[Event], truth: Sequence[Truth]
) -> Iterator[tuple[Event | None, Truth | None]]:
    """Match events to rows of truth.

    Yields (event, row) for a hit, (event, None) for a false positive and (None, row) for a miss.
    """
    unfound = list(truth)
    for event in events:
        rows = [
            row
            for row in unfound
            if row.gesture == event.name and row.start <= event.end and event.start <= row.end
        ]
        if hit := next((row for row in rows if not row.ignored), None):
            unfound.remove(hit)
        if hit or not rows:
            yield event, hit
    yield from ((None, row) for row in unfound if not row.ignored)


@dataclass(frozen=True)
class Figures:
    """A figure is `None` where there is nothing to compute it from."""

    hits: int
    false_positives: int
    misses: int
    f1: float | None
    precision: float | None
    recall: float | None
    latency_median: float | None
    latency_p95: float | None


@dataclass
class Tally:
    """Outcomes, pooled over any number of streams."""

    hits: Counter[str] = field(default_factory=Counter)
    latencies: dict[str, list[float]] = field(default_factory=dict)
    false_positives: Counter[str] = field(default_factory=Counter)
    misses: Counter[str] = field(default_factory=Counter)

    @property
    def names(self) -> list[str]:
        return sorted({*self.hits, *self.false_positives, *self.misses})

    def add(
        self, deliveries: Iterable[Delivery], truth: Sequence[Truth], timed: bool = True
    ) -> None:
        """Score a stream. Latency counts only if the truth is `timed` to the gestures' ends."""
        events = (_Event(each.name, each.start, each.end, time) for time, each in deliveries)
        for event, row in outcomes(events, truth):
            if event and row:
                self.hits[event.name] += 1
                if timed:
                    self.latencies.setdefault(event.name, []).append(event.delivered - row.end)
            elif event:
                self.false_positives[event.name] += 1
            elif row:
                self.misses[row.gesture] += 1

    def add_stroke(self, intended: str, recognized: str | None) -> None:
        (self.hits if recognized == intended else self.misses)[intended] += 1
        if recognized and recognized != intended:
            self.false_positives[recognized] += 1

    def figures(self, name: str | None = None) -> Figures:
        """For one gesture, or for all."""
        names = self.names if name is None else [name]
        latencies = [latency for each in names for latency in self.latencies.get(each, [])]
        hits = sum(self.hits[each] for each in names)
        false_positives = sum(self.false_positives[each] for each in names)
        misses = sum(self.misses[each] for each in names)
        median, p95 = np.percentile(latencies, [50, 95]).tolist() if latencies else (None, None)
        return Figures(
            hits,
            false_positives,
            misses,
            f1=_share(2 * hits, false_positives + misses),
            precision=_share(hits, false_positives),
            recall=_share(hits, misses),
            latency_median=median,
            latency_p95=p95,
        )


def _share(right: int, wrong: int) -> float | None:
    return right / (right + wrong) if right + wrong else None
