"""Replays and scores recordings of play."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tdg_runtime.errors import FileError, InputError
from tdg_runtime.evaluation.replay import Delivery, idle_frames
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.truth import Truth
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.recording import (
    Body,
    Enabled,
    Gap,
    Prompt,
    PromptEnd,
    Recording,
    Review,
    Sample,
    Stroke,
    Turn,
)
from tdg_runtime.runtime import Runtime
from tdg_runtime.session.events import Gesture, Match


class Rerun:
    """A recording's input, recognised again with its own pack or with another.

    With `plain`, all enabled gestures get the same weight, even where the game favoured the wanted
    ones.
    """

    def __init__(
        self, recording: Recording, pack: GesturePack | None = None, plain: bool = False
    ) -> None:
        self._recording, self._plain = recording, plain
        pack = pack.with_y_axis(recording.header.pack.y_axis) if pack else recording.pack()
        self.continuous = any(sample.spotted for sample in recording.all(Sample))
        try:
            self._matches = list(self._classify(pack))
            self._spotted = list(self._spot(pack)) if self.continuous else []
        except (InputError, TypeError) as error:
            raise FileError(f"{recording.path}: {error}") from None

    @property
    def events(self) -> list[Delivery]:
        drawn = [
            Delivery(
                stroke.t,
                Gesture(
                    match.name,
                    match.confidence,
                    np.array(stroke.times),
                    np.array(stroke.points),
                    stroke.source,
                    match.score,
                ),
            )
            for stroke, match in self._matches
            if match
        ]
        return sorted(drawn + self._spotted, key=lambda delivery: delivery.time)

    def score(self, tally: Tally, guided: Tally) -> None:
        """Add to `tally` the first attempts of known intent, and a continuous stream's prompts.

        Strokes that may have been traced over the game's guide dots go to `guided` instead.
        """
        review = Review(self._recording)
        tally = guided if self._recording.always_assisted else tally
        for stroke, match in self._matches:
            if stroke.attempt in (1, None) and (truth := review.truth(stroke)):
                (guided if stroke.guided else tally).add_stroke(
                    truth, match.name if match else None
                )
        if self.continuous:
            # A prompt says what was asked for and for how long, but not when the gesture ended.
            tally.add(self._spotted, list(prompt_rows(self._recording, review)), timed=False)

    def _classify(self, pack: GesturePack) -> Iterator[tuple[Stroke, Match | None]]:
        recognizer = Recognizer(pack, **self._recording.header.recognition)
        turns: dict[str, tuple[float, bool]] = {}
        for record in self._recording.records:
            if isinstance(record, Enabled):
                recognizer.enable(self._weights(record, pack))
            elif isinstance(record, Turn):
                turns[record.source] = record.heading, record.mirrored
            elif isinstance(record, Stroke) and record.drawn:
                if turns:  # a stroke's points already allow for a `Body`
                    recognizer.orient(*turns.get(record.source, ()))
                yield record, recognizer.classify(record.example.strokes)

    def _spot(self, pack: GesturePack) -> Iterator[Delivery]:
        runtime = Runtime(pack, budget_ms=None, sources=1, **self._recording.header.recognition)
        runtime.accept_any_clock()
        last = self._recording.records[0].t
        for record in self._recording.records:
            if isinstance(record, Enabled):
                yield from idle_frames(runtime, last, record.t)
                yield from (Delivery(record.t, each) for each in runtime.update(record.t))
                runtime.enable(self._weights(record, pack))
            elif isinstance(record, Turn):
                runtime.orient(record.heading, record.mirrored, record.source)
            elif isinstance(record, Body):
                runtime.move_body(record.place, record.heading, record.source)
            elif isinstance(record, Gap) or (isinstance(record, Sample) and record.spotted):
                yield from idle_frames(runtime, last, record.t)
                if isinstance(record, Gap):
                    runtime.end(record.source)
                else:
                    runtime.push(record.point, record.t, record.source)
                last = record.t
                yield from (Delivery(last, gesture) for gesture in runtime.update(last))
        end = self._recording.records[-1].t
        yield from idle_frames(runtime, last, end)
        yield from (Delivery(end, gesture) for gesture in runtime.update(end))

    def _weights(self, enabled: Enabled, pack: GesturePack) -> dict[str, float] | None:
        weights = enabled.weights and {name: enabled.weights.get(name, 0.0) for name in pack}
        return (
            {name: float(each > 0) for name, each in weights.items()}
            if weights and self._plain
            else weights
        )


def prompt_rows(recording: Recording, review: Review) -> Iterator[Truth]:
    """Ground truth for a continuous stream: the span in which each gesture was asked for.

    Only the first attempt counts, and the span after it is ignored. Movement that may have been an
    attempt counts as one, unless a review says otherwise.
    """
    ends = {end.prompt: end.t for end in recording.all(PromptEnd)}
    attempts: dict[int | None, list[tuple[Stroke, str | None]]] = defaultdict(list)
    for stroke in recording.all(Stroke):
        if stroke.intended or stroke.id in review.labels:
            attempts[stroke.prompt].append((stroke, review.truth(stroke)))
    for prompt in recording.all(Prompt):
        own, end = attempts[prompt.id], ends.get(prompt.id, recording.records[-1].t)
        first, truth = next(
            (each for each in own if each[1]), (None, None if own else prompt.gesture)
        )
        if first and truth and first is not own[-1][0]:
            yield Truth(truth, prompt.t, first.times[-1], ignored=False)
            yield Truth(prompt.gesture, first.times[-1], end, ignored=True)
        else:
            yield Truth(truth or prompt.gesture, prompt.t, end, not truth or prompt.id not in ends)
