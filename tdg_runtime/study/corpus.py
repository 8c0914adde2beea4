"""Gathers what can be compared from folders of recordings, and notes what was left out."""

import hashlib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tdg_runtime.core.interface import LARGEST
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import read_bytes
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.recording import (
    NEEDS_REVIEW,
    SHEET,
    Display,
    Mark,
    Recording,
    Review,
    Sheet,
    Stroke,
    find_recordings,
)
from tdg_runtime.study.streams import Stream, read_stream

# Shows progress through some items, under a description.
Track = Callable[[Sequence[Any], str], Iterable[Any]]
# Ends the name of a condition in which any stroke may have been traced.
GUIDED = ", with guide dots"


@dataclass(eq=False)
class Attempt:
    participant: str
    condition: str
    gesture: str
    example: Example
    fair: bool
    """Not taken back by the player, nor marked in review as a misfire or as mistaken."""
    first: bool
    recognized: str | None
    confidence: float
    mark: Mark | None
    scorable: bool
    """False if its recording's labels depended on the recogniser, until it is reviewed."""
    id: int
    display: Display | None

    @property
    def counted(self) -> bool:
        """Whether it is part of the accuracy in play."""
        return self.first and self.fair and self.scorable


@dataclass
class Take:
    """What is kept of one recording."""

    path: Path
    participant: str
    condition: str
    synthetic: bool
    kind: tuple[frozenset[str], int | None]
    """Its pack's gestures and number of coordinates."""
    pack: GesturePack
    canvas: tuple[int, int] | None
    attempts: list[Attempt]
    stream: Stream | None
    started: str
    at_leisure: bool
    """Drawn in the `standard` collector, and not in a game."""


@dataclass
class Corpus:
    """People's recordings or bots', of one set of gestures."""

    synthetic: bool
    pack: GesturePack
    takes: list[Take]
    sheets: list[Sheet]
    notes: list[str]
    attempts: list[Attempt] = field(init=False)
    cells: dict[tuple[str, str, str], list[Attempt]] = field(init=False)
    """The fair attempts, by participant, condition and gesture."""

    def __post_init__(self) -> None:
        self.attempts = [each for take in self.takes for each in take.attempts]
        self.streams = [(take, take.stream) for take in self.takes if take.stream]
        self.participants = sorted({take.participant for take in self.takes})
        calm = {take.condition for take in self.takes if take.at_leisure}
        self.conditions = sorted(
            {each.condition for each in self.attempts},
            key=lambda name: (name not in calm, _natural(name)),
        )
        self.scales = {name: ends for each in self.sheets for name, ends in each.scales.items()}
        self.cells = {}
        for each in self.attempts:
            if each.fair:
                self.cells.setdefault((each.participant, each.condition, each.gesture), []).append(
                    each
                )


def gather(folders: Sequence[Path], track: Track) -> tuple[list[Corpus], list[str]]:
    """People's corpus and then the bots', where there are any, and notes on the files."""
    for folder in folders:
        if not folder.exists():
            raise FileError(f"{folder}: There is no such folder.")
    reader = _Reader()
    for path in track([path for folder in folders for path in find_recordings(folder)], "Reading"):
        try:
            reader.read(path)
        except FileError as error:
            reader.leave_out(path, error)
    sheets: dict[Path, Sheet] = {}
    for path in (path for folder in folders for path in sorted(folder.rglob(SHEET))):
        try:
            sheets[path.resolve()] = Sheet.load(path)
        except FileError as error:
            reader.leave_out(path, error)
    groups = {
        synthetic: [take for take in reader.takes if take.synthetic == synthetic]
        for synthetic in (False, True)
    }
    if not reader.takes:
        raise FileError(
            " ".join(
                [
                    (
                        f"{folders[0]}: Found no recordings with strokes of known intent. `tdg "
                        "play` and `tdg study` make them."
                    ),
                    *reader.all_notes()[:3],
                ]
            )
        )
    return [
        _corpus(takes, sheets.values()) for takes in groups.values() if takes
    ], reader.all_notes()


class _Reader:
    def __init__(self) -> None:
        self.takes: list[Take] = []
        self.notes: list[str] = []
        self._counts: Counter[str] = Counter()
        self._seen: set[bytes] = set()
        self._packs: dict[bytes, GesturePack] = {}

    def leave_out(self, path: Path, error: FileError) -> None:
        self.notes.append(f"Left out {str(error).replace(str(path.parent), path.parent.name)}")

    def all_notes(self) -> list[str]:
        return self.notes + [
            f"Left out {what}: {count:,}." for what, count in self._counts.items() if count
        ]

    def read(self, path: Path) -> None:
        data = read_bytes(path)
        if (digest := hashlib.sha256(data).digest()) in self._seen:
            self._counts["copies of other recordings"] += 1
            return
        self._seen.add(digest)
        recording = Recording.parse(path, data)
        header = recording.header
        if header.practice:
            self._counts["practice rounds"] += 1
            return
        if recording.truncated:
            self.notes.append(f"{path.name} was cut short. Its whole strokes are used.")
        if (key := hashlib.sha256(msgspec.json.encode(header.pack)).digest()) not in self._packs:
            self._packs[key] = recording.pack()
        pack, review = self._packs[key], Review(recording)
        if not (scorable := not review.unreviewed):
            self.notes.append(f"{path.name}: {NEEDS_REVIEW}")
        stream = read_stream(recording, review, pack) if pack and scorable else None
        named = header.game + ", arcade" * (header.mode == "arcade") + ", no button" * bool(stream)
        condition = (header.condition or named) + GUIDED * recording.always_assisted
        attempts = list(self._attempts(recording, review, pack, condition, scorable))
        if attempts or stream:
            kind = frozenset(pack), pack.dimensions
            self.takes.append(
                Take(
                    path,
                    header.participant,
                    condition,
                    header.synthetic,
                    kind,
                    pack,
                    header.canvas,
                    attempts,
                    stream,
                    header.started,
                    header.game == "standard",
                )
            )
        else:
            self._counts["recordings with nothing to score"] += 1

    def _attempts(
        self,
        recording: Recording,
        review: Review,
        pack: GesturePack,
        condition: str,
        scorable: bool,
    ) -> Iterator[Attempt]:
        header, displays = recording.header, recording.all(Display)
        last_display = displays[-1] if displays else None
        plain = (
            Recognizer(pack, **header.recognition) if pack and recording.always_assisted else None
        )
        for stroke in (each for each in recording.all(Stroke) if each.drawn):
            label, example = review.labels.get(stroke.id), stroke.example
            name = (label and label.gesture) or stroke.intended
            if stroke.guided:
                self._counts["strokes that were traced over guide dots"] += 1
                continue
            if not (name and name in pack and _is_measurable(example, pack)):
                self._counts["taps, and strokes of unknown intent"] += 1
                continue
            recognized, confidence = stroke.recognized, stroke.confidence
            if plain:
                match = plain.classify(example.strokes)
                recognized, confidence = (match.name, match.confidence) if match else (None, 0.0)
            yield Attempt(
                header.participant,
                condition,
                name,
                example,
                fair=bool(review.truth(stroke)),
                first=stroke.attempt in (1, None),
                recognized=recognized,
                confidence=confidence,
                mark=label.mark if label else None,
                scorable=scorable,
                id=stroke.id,
                # A `Display` tells of the time before it.
                display=next((each for each in displays if each.t >= stroke.t), last_display),
            )


def _is_measurable(example: Example, pack: GesturePack) -> bool:
    points = example.points
    return points.shape[1] == pack.dimensions and bool(0 < np.ptp(points, axis=0).max() < LARGEST)


def _corpus(takes: list[Take], sheets: Iterable[Sheet]) -> Corpus:
    notes, kinds = [], defaultdict(list)
    for take in takes:
        kinds[take.kind].append(take)
    takes, *others = sorted(
        kinds.values(),
        key=lambda own: (
            -sum(
                len(take.attempts) + len(take.stream.outcomes if take.stream else ())
                for take in own
            )
        ),
    )
    for own in others:
        names = ", ".join(own[0].pack.names[:4]) + ", ..." * (len(own[0].pack) > 4)
        notes.append(
            f"Left out recordings of another pack ({names}): {len(own)}, such as "
            f"{own[0].path.name}. Report on them by themselves."
        )
    packs = Counter(take.pack for take in takes)
    if len(packs) > 1:
        notes.append(
            f"These gestures were played with {len(packs)} different sets of examples. "
            "Accuracy in play is of whichever was in use."
        )
    canvases = Counter(take.canvas for take in takes if take.canvas and min(take.canvas) > 0)
    if len(canvases) > 1:
        usual = canvases.most_common(1)[0][0]
        notes.append(
            f"There are {len(canvases)} screen sizes. Strokes were scaled by their screen's "
            f"diagonal to {usual[0]} by {usual[1]}."
        )
        for take in (each for each in takes if each.canvas in canvases):
            scale = math.hypot(*usual) / math.hypot(*take.canvas or ())
            for each in take.attempts:
                each.example = Example(
                    tuple(part * scale for part in each.example.strokes), each.example.times
                )
    if canvases and (unknown := len(takes) - canvases.total()):
        notes.append(f"Recordings that give no screen size, and are taken as they are: {unknown}.")
    if any(take.participant == "anonymous" for take in takes):
        notes.append("Recordings made without --participant count as one participant, “anonymous”.")
    everyone, synthetic = {take.participant for take in takes}, takes[0].synthetic
    own_sheets = [
        each for each in sheets if each.synthetic == synthetic and each.participant in everyone
    ]
    corpus = Corpus(synthetic, packs.most_common(1)[0][0], takes, own_sheets, notes)
    present = {cell[:2] for cell in corpus.cells}
    orders = {each.participant: each.order for each in own_sheets}
    for condition in corpus.conditions:
        expected = [who for who in corpus.participants if condition in orders.get(who, [condition])]
        if absent := [each for each in expected if (each, condition) not in present]:
            listed = ", ".join(absent[:8]) + f" and {len(absent) - 8} more" * (len(absent) > 8)
            notes.append(f"“{condition}” is missing for {listed}.")
    return corpus


def _natural(name: str) -> tuple[bool, str]:
    """A baseline comes first, and 3 before 10."""
    return name.lower() not in ("standard", "baseline"), re.sub(
        r"\d+", lambda n: n[0].zfill(20), name
    )
