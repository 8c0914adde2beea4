"""What a column holds, across all files of a set."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.formats.clocks import usual_step
from tdg_runtime.formats.headers import words_of
from tdg_runtime.formats.tables import Block, Table

FEWEST_STEPS = 4  # rows must differ this many times before a pattern in them is trusted
# A column is steady if STEADY_SHARE of its steps are within STEADY_SPREAD of the median step, as a
# clock's are. A hand speeds up and slows down.
STEADY_SHARE, STEADY_SPREAD = 0.8, 0.25
MOST_CHANGES = 0.2  # share of rows at which a button, a state or a take's number changes


def finite(values: Floats) -> Floats:
    return np.asarray(values[np.isfinite(values)])


def steps_of(values: Floats) -> Floats:
    with np.errstate(invalid="ignore", over="ignore"):
        return finite(np.diff(values))


class Column:
    def __init__(self, tables: Sequence[Table], index: int) -> None:
        self.index, self.name, self.tables = index, tables[0].names[index], tables
        self.table = tables[0]  # for messages

    @cached_property
    def _blocks(self) -> list[Block]:
        return [block for table in self.tables for block in table.survey.values()]

    @cached_property
    def words(self) -> set[str]:
        return set(words_of(self.name))

    @cached_property
    def rows(self) -> Floats:
        """The surveyed rows, with NaN between one file or block and the next."""
        seam = np.full(1, np.nan)
        return np.concatenate(
            [part for b in self._blocks for part in (b.values[:, self.index], seam)]
        )

    @cached_property
    def values(self) -> Floats:
        return finite(self.rows)

    @cached_property
    def steps(self) -> Floats:
        return steps_of(self.rows)

    @cached_property
    def is_text(self) -> bool:
        blocks = self._blocks
        mostly = 2 * len(self.values) < sum(len(block.values) for block in blocks)
        words = [block.words[self.index].text for block in blocks if self.index in block.words]
        # A malformed number such as 1,009.77 is not text: keep the column, so that reading it
        # reports the error.
        return mostly and any(re.search(r"[^-+.,()\d\s]", word) for word in words)

    @cached_property
    def is_clock_text(self) -> bool:
        return any(self.index in b.clocks for b in self._blocks)

    @property
    def is_empty(self) -> bool:
        return not (self.values.size or any(self.index in block.words for block in self._blocks))

    @property
    def is_constant(self) -> bool:
        return len(self.values) > 1 and bool((self.values == self.values[0]).all())

    @property
    def is_whole(self) -> bool:
        return bool((self.values == np.rint(self.values)).all())

    @property
    def falling_share(self) -> float:
        """The share of the non-zero steps that are negative."""
        return int((self.steps < 0).sum()) / max(int((self.steps != 0).sum()), 1)

    @property
    def only_rises(self) -> bool:
        """Whether it rises in most rows, and falls only to start again, as for another take."""
        falls, step = self.steps[self.steps < 0], usual_step(self.steps)
        restarts = self.falling_share <= MOST_CHANGES and (falls <= -FEWEST_STEPS * step).all()
        return bool(restarts and 2 * np.count_nonzero(self.steps > 0) > len(self.steps))

    @property
    def is_steady(self) -> bool:
        if len(self.steps) < FEWEST_STEPS or not (step := float(np.median(self.steps))):
            return False
        return bool(np.mean(np.abs(self.steps / step - 1) <= STEADY_SPREAD) >= STEADY_SHARE)

    @property
    def counts_rows(self) -> bool:
        return self.is_whole and self.only_rises and bool((self.steps[self.steps >= 0] == 1).all())

    @property
    def is_state(self) -> bool:
        """Whether it is 0 or 1, or a whole number that seldom changes."""
        seldom = np.count_nonzero(self.steps) <= MOST_CHANGES * len(self.steps)
        return self.is_whole and bool(seldom or np.isin(self.values, (0, 1)).all())

    def is_length_of(self, axes: Sequence["Column"]) -> bool:
        """Whether it is the magnitude of the vector in `axes`, as sensor apps often log."""
        with np.errstate(invalid="ignore", over="ignore"):
            errors = finite(np.abs(np.linalg.norm([a.rows for a in axes], axis=0) - self.rows))
            # Rounding stays under 1% of the length, and well under how much the length varies.
            allowed = errors.size and min(0.01 * self.values.mean(), 0.2 * self.values.std())
        return bool(errors.size and np.quantile(errors, 0.9) < allowed)

    def keeps_time_with(self, clock: "Column") -> bool:
        """Whether it duplicates `clock`, in any unit and from any start."""
        step, other = usual_step(self.steps), usual_step(clock.steps)
        if not (step and other and self.only_rises):
            return False
        thousands = (np.log10(step) - np.log10(other)) / 3
        return bool(abs(thousands - round(thousands)) < 0.01)  # within 7%, for rounding


def listed(columns: Iterable[Column]) -> str:
    names = [repr(each.name) for each in columns]
    return ", ".join(names[:12]) + ", ..." * (len(names) > 12)
