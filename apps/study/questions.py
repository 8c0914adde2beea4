"""A study's own questions. None takes free text, so that nobody can type a name."""

from typing import Annotated

import msgspec

Words = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
Answer = str | float
NO_ANSWER = "I would rather not say"
MOST_POINTS = 21  # on a rating scale, which must fit across the window


class Question(msgspec.Struct, forbid_unknown_fields=True):
    ask: Words
    choices: Annotated[list[Words], msgspec.Meta(min_length=2, max_length=12)] | None = None
    scale: tuple[int, int] | None = None
    """The least and the most of a rating scale."""
    ends: tuple[Words, Words] | None = None
    """What the scale's two ends mean."""
    number: tuple[float, float] | None = None
    """The least and the most that may be typed."""
    stop_if: list[Words] = []
    """The choices that end the visit."""
    stop_below: float | None = None
    stop_above: float | None = None

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ValueError(f"The question {self.ask!r} {fault}")

    @property
    def can_stop(self) -> bool:
        return bool(self.stop_if) or self.stop_below is not None or self.stop_above is not None

    def stops(self, answer: Answer) -> bool:
        if isinstance(answer, str):
            return answer in self.stop_if
        too_low = self.stop_below is not None and answer < self.stop_below
        return too_low or (self.stop_above is not None and answer > self.stop_above)

    def _fault(self) -> str:
        if [self.choices, self.scale, self.number].count(None) != 2:
            return "needs just one of `choices`, `scale` and `number`"
        if self.scale and not 0 < self.scale[1] - self.scale[0] < MOST_POINTS:
            return f"needs a `scale` of 2 to {MOST_POINTS} points, such as [1, 7]"
        if self.number and not -1e9 < self.number[0] < self.number[1] < 1e9:
            return "needs a `number` range that rises, such as [0, 120]"
        if self.ends and not self.scale:
            return "has `ends`, which only a `scale` has"
        if unknown := [each for each in self.stop_if if each not in (self.choices or ())]:
            return f"stops if {unknown[0]!r}, which is not one of its `choices`"
        if self.choices and (self.stop_below, self.stop_above) != (None, None):
            return "has `choices`, so it stops by `stop_if`"
        return ""
