"""How a candidate did on held-out data, in figures and in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.hub.records import Counts, Kind

Data = Literal["strokes", "continuous input", "clips"]
# Input with few gestures in it is scored as if it had one in this many seconds of movement, all
# found. So a threshold of 0.8 allows one false gesture a minute, however long the input is.
GESTURE_EVERY = 30.0
MOST_NAMED = 8  # gestures in one sentence


@dataclass
class Trial:
    """The outcomes on one kind of data.

    Kinds are scored apart, so a good one cannot hide a bad one.
    """

    data: Data
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0.0
    """How long continuous input was moving."""

    def counts(self, *names: str) -> Counts:
        """For these gestures together, or for all."""
        tally = self.tally
        counters = tally.hits, tally.misses, tally.false_positives
        return Counts(*(sum(each[name] for name in names or tally.names) for each in counters))

    def attempts(self, *names: str) -> int:
        return (counts := self.counts(*names)).hits + counts.misses

    def score(self, counts: Counts) -> float:
        return f1(counts, self.seconds / GESTURE_EVERY)

    def score_forgiving_one(self, counts: Counts) -> float:
        """The score with one error forgiven. A miss is not forgiven if there are no hits."""
        hits, misses, false = counts.hits, counts.misses, counts.false
        return max(
            self.score(Counts(hits, misses, max(false - 1, 0))),
            self.score(Counts(hits + 1, misses - 1, false)) if hits and misses else 0,
        )

    @property
    def amount(self) -> str:
        if self.data == "continuous input":
            return f"{duration(self.seconds)} of continuous input"
        return f"{self.attempts():,} {self.data}"


@dataclass
class Measured:
    kind: Kind
    metrics: dict[str, float]
    """Over all of the data. The main metric comes first."""
    trials: dict[Data, Trial] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    """A hash for each gesture, which changes with anything that affects how it is recognised."""
    rejection_digest: str = ""
    """A hash of the pack's strictness and ordinary movement, whose effect shows mainly in streams."""
    left_out: list[str] = field(default_factory=list)
    """A note on each held-out file that could not be used."""

    @property
    def measure(self) -> str:
        return next(iter(self.metrics))

    @property
    def counts(self) -> dict[str, dict[str, Counts]]:
        return {
            data: {name: trial.counts(name) for name in trial.tally.names}
            for data, trial in self.trials.items()
        }

    def tests(self, name: str) -> bool:
        return any(trial.attempts(name) for trial in self.trials.values())

    def summary(self) -> str:
        """The results in words, to follow "Promoted with"."""
        if not self.trials:
            return f"{self.measure} {self.metrics[self.measure]:.3f}."
        figures, sentences = [], []
        for trial in self.trials.values():
            counts = trial.counts()
            figures.append(
                f"{self.measure} {f1(counts):.3f} on {trial.amount} ({in_words(counts)})"
                if trial.attempts()
                else f"{counts.false:,} false in {trial.amount}"
            )
        sentences.append(", and ".join(figures) + ".")
        results = [(t, name, t.counts(name)) for t in self.trials.values() for name in self.digests]
        trial, name, counts = min(results, key=lambda each: each[0].score(each[2]))
        if counts.misses or counts.false:
            sentences.append(f"The weakest is {name!r}, on {trial.data} ({in_words(counts)}).")
        if untested := [name for name in self.digests if not self.tests(name)]:
            sentences.append(f"Not tested: {listed(untested)}.")
        if self.kind == "pack" and "continuous input" not in self.trials:
            sentences.append("Not tested on continuous input.")
        return " ".join(sentences)


def f1(counts: Counts, least_hits: float = 0) -> float:
    """F1, with precision computed as if there were at least `least_hits` hits. No errors give 1."""
    hits, weight = counts.hits, max(counts.hits, least_hits)
    recall = hits / (hits + counts.misses) if counts.misses else 1
    precision = weight / (weight + counts.false) if counts.false else 1
    # Rounded, so that 4 of 5 is not a hair below a threshold of 0.8.
    return round(2 * recall * precision / (recall + precision), 12) if recall * precision else 0.0


def pooled(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*((c.hits, c.misses, c.false) for c in parts), strict=True)))


def in_words(counts: Counts) -> str:
    attempts = counts.hits + counts.misses
    return f"{counts.hits:,} of {attempts:,} found, " * bool(attempts) + f"{counts.false:,} false"


def duration(seconds: float) -> str:
    return f"{int(seconds)} s" if seconds < 120 else f"{seconds / 60:,.1f} min"


def listed(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(map(repr, names[:MOST_NAMED])) + f" and {more:,} more" * (more > 0)
