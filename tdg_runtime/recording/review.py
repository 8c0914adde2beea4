"""A person's judgements of a recording's strokes, kept in a file beside it."""

from typing import Literal

import msgspec

from tdg_runtime.formats.files import (
    as_document,
    parse_document,
    read_if_present,
    write_if_unchanged,
)
from tdg_runtime.recording.reader import SUFFIX, Recording
from tdg_runtime.recording.records import Stroke

VERSION = 1
NEEDS_REVIEW = (
    "Its labels depended on the recogniser, so it has no accuracy until `tdg review` has judged "
    "every stroke."
)

# The last four are the kinds of error in Taranta 2020, 5.4.5.
Mark = Literal["confirmed", "relabelled", "misfire", "mistaken", "malformed", "false negative"]


class Label(msgspec.Struct, frozen=True):
    mark: Mark
    gesture: str | None = None
    """What the stroke really is, if it was relabelled."""


class _Document(msgspec.Struct):
    format: Literal["tdg-review"]
    version: int
    labels: dict[int, Label]


class Review:
    def __init__(self, recording: Recording) -> None:
        self.path = recording.path.with_name(
            recording.path.name.removesuffix(SUFFIX) + ".review.json"
        )
        self.labels = self._parse(read_if_present(self.path))
        """By stroke id."""
        self._discarded = recording.discarded
        self._in_doubt = {
            stroke.id
            for stroke in (recording.all(Stroke) if recording.labels_leaned else ())
            if any(point != stroke.points[0] for point in stroke.points)
        }

    @property
    def unreviewed(self) -> int:
        """How many strokes must still be reviewed before accuracy can be reported.

        If `Recording.labels_leaned`, every stroke needs a review, since any subset would be biased.
        """
        return len(self._in_doubt - self.labels.keys())

    def set(self, stroke: Stroke, label: Label | None) -> None:
        """Judge a stroke, or with `None` take the judgement back, and save.

        What another reviewer has saved meanwhile is kept.
        """
        while True:
            found = read_if_present(self.path)
            changed = self._parse(found) | {stroke.id: label}
            labels = {number: each for number in sorted(changed) if (each := changed[number])}
            document = as_document(_Document("tdg-review", VERSION, labels))
            if write_if_unchanged(self.path, found, document):
                self.labels = labels
                return

    def truth(self, stroke: Stroke) -> str | None:
        """The gesture that a stroke is a fair attempt at, or `None` if it cannot be scored."""
        label = self.labels.get(stroke.id)
        if label is None:
            return None if stroke.id in self._discarded else stroke.intended
        return None if label.mark in ("misfire", "mistaken") else label.gesture or stroke.intended

    def _parse(self, data: bytes | None) -> dict[int, Label]:
        if data is None:
            return {}
        return parse_document(self.path, data, "review", _Document, VERSION).labels
