"""Reads the held-out data for a pack: labelled strokes, and streams replayed through the pack."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdg_runtime.errors import FileError
from tdg_runtime.evaluation.dataset import read_stream
from tdg_runtime.evaluation.recordings import Rerun, prompt_rows
from tdg_runtime.evaluation.replay import Delivery, replay
from tdg_runtime.exchange.importing import PACKS, SUFFIXES, Importer
from tdg_runtime.formats.sources import find_sources
from tdg_runtime.formats.streams import Samples
from tdg_runtime.formats.truth import TRUTH_SUFFIX, Truth, read_truth
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recording import (
    NEEDS_REVIEW,
    Enabled,
    Recording,
    Review,
    Sample,
    Stroke,
    find_recordings,
    load_recordings,
)
from tdg_runtime.recording.records import Record
from tdg_runtime.runtime import Runtime

LONGEST_STEP = 0.5  # seconds between two samples; a longer gap does not count as movement


class Attempt(NamedTuple):
    gesture: str
    example: Example


class Stream(NamedTuple):
    found: Sequence[Delivery]
    truth: Sequence[Truth]
    seconds: float
    """How long the input was moving."""


def read_held_out(
    paths: Sequence[Path], pack: GesturePack, left_out: list[str]
) -> Iterator[Attempt | Stream]:
    """Yield the attempts and streams in `paths`, a file at a time.

    `pack` must have passed through `upright`. A note on each unusable file is added to `left_out`.
    """
    # `streams/*.csv` in a shell names each stream twice: as itself, and by its truth file.
    for path in dict.fromkeys(map(_stream_of, paths)):
        empty, notes = True, list[str]()
        with _unzipped(path) as place:
            for each in _read(place, pack, notes):
                empty = False
                yield each
        # Drop repeated notes, and name the zip in place of its temporary copy.
        notes = [note.replace(str(place), str(path)) for note in dict.fromkeys(notes)]
        if empty:
            problem = (
                f"{path}: It has no strokes of known intent and no continuous input, of "
                f"{pack.dimensions} coordinates as the pack has."
            )
            raise FileError(" ".join([problem, *notes[:3]]))
        left_out += notes


def upright(pack: GesturePack) -> GesturePack:
    """A 2D pack with y growing downwards, as in CSV files. Other packs are unchanged."""
    return pack.with_y_axis("down") if pack.dimensions == 2 else pack


def other_half(path: Path) -> Path | None:
    """A stream's truth file, or a truth file's stream."""
    return _stream_of(path) if _is_truth(path) else _truth_beside(path)


def _truth_beside(stream: Path) -> Path | None:
    wanted = stream.stem.lower() + TRUTH_SUFFIX
    beside = stream.parent.glob("*.*.*") if stream.suffix.lower() == ".csv" else ()
    return next((each for each in beside if each.name.lower() == wanted), None)


def _stream_of(path: Path) -> Path:
    name = path.name
    return path.with_name(name[: -len(TRUTH_SUFFIX)] + name[-4:]) if _is_truth(path) else path


def _is_truth(path: Path) -> bool:
    return path.name.lower().endswith(TRUTH_SUFFIX)


def _read(path: Path, pack: GesturePack, left_out: list[str]) -> Iterator[Attempt | Stream]:
    if path.suffix.lower() in PACKS:
        yield from _from_pack(GesturePack.load(path), path, pack)
        return
    with ExitStack() as stack:
        files = [each.path for each in find_sources(path, SUFFIXES, stack)]
    recordings, streams = find_recordings(path), _streams_among(files)
    yield from _from_recordings(recordings, pack, left_out)
    for stream, truth in streams.items():
        samples = read_stream(stream, pack)
        yield _from_samples(samples, read_truth(truth, samples.times), pack)
    used = {*recordings, *streams, *streams.values()}
    # A .txt beside streams or recordings is more likely a note than a GRT file.
    if not used or any(each not in used and each.suffix.lower() != ".txt" for each in files):
        importer = Importer(device=pack.device)
        strokes = importer.take(
            [path], lambda sources: (each for each in sources if each.path not in used)
        )
        left_out += importer.left_out
        yield from _from_pack(strokes, path, pack)


def _streams_among(files: Sequence[Path]) -> dict[Path, Path]:
    """Map each stream to its truth file.

    A file in a `streams` folder counts even if it has none, so that reading it reports that.
    """
    known = files if len(files) != 1 else list(filter(None, [_truth_beside(files[0])]))
    truths = {(each.parent, each.name.lower()): each for each in known if _is_truth(each)}
    streams = {}
    for each in files:
        if each.suffix.lower() == ".csv" and not _is_truth(each):
            truth = truths.get((each.parent, each.stem.lower() + TRUTH_SUFFIX))
            if truth or each.parent.name.lower() == "streams":
                streams[each] = truth or each.with_name(each.stem + TRUTH_SUFFIX)
    return streams


def _from_pack(trials: GesturePack, path: Path, pack: GesturePack) -> Iterator[Attempt | Stream]:
    if trials.dimensions != pack.dimensions:
        raise FileError(
            f"{path}: It has no strokes of {pack.dimensions} coordinates, as the pack has."
        )
    trials = upright(trials)
    yield from (Attempt(name, each) for name in trials for each in trials.examples(name))
    for movement in trials.ordinary:
        yield _from_samples(Samples(movement.clock, movement.points), [], pack)


def _from_samples(samples: Samples, truth: Sequence[Truth], pack: GesturePack) -> Stream:
    runtime = Runtime(pack, None, sources=1)
    runtime.accept_any_clock()
    return Stream(list(replay(runtime, samples)), truth, _seconds_moving(samples))


def _from_recordings(
    paths: Sequence[Path], pack: GesturePack, left_out: list[str]
) -> Iterator[Attempt | Stream]:
    """Use people's recordings, or the bots' if there are none.

    `Importer` is not used, since it would leave out the strokes that failed.
    """
    for synthetic in (False, True):
        found = False
        for recording in load_recordings(paths, left_out):
            if recording.header.synthetic == synthetic and not recording.header.practice:
                for each in _from_recording(recording, pack):
                    found = True
                    yield each
        if found:
            return


def _from_recording(recording: Recording, pack: GesturePack) -> Iterator[Attempt | Stream]:
    review = Review(recording)
    if review.unreviewed:
        raise FileError(f"{recording.path}: {NEEDS_REVIEW}")
    flip = pack.dimensions == 2 and recording.header.pack.y_axis == "up"
    for stroke in recording.all(Stroke):
        name, strokes = review.truth(stroke), stroke.example.strokes
        tap = not np.ptp(stroke.points, axis=0).any()
        if name and stroke.drawn and not tap and len(stroke.points[0]) == pack.dimensions:
            yield Attempt(
                name, Example(tuple(part * (1, -1) if flip else part for part in strokes))
            )
    by_source = defaultdict(list)
    for sample in recording.all(Sample):
        if sample.spotted and len(sample.point) == pack.dimensions:
            by_source[sample.source].append([sample.t, *sample.point])
    if by_source:
        # Drop `Enabled` records, since the game could not have enabled a new gesture.
        records: list[Record] = [
            each for each in recording.records if not isinstance(each, Enabled | Stroke)
        ]
        yield Stream(
            Rerun(replace(recording, records=records), pack).events,
            list(prompt_rows(recording, review)),
            sum(
                _seconds_moving(Samples(rows[:, 0], rows[:, 1:]))
                for rows in map(np.array, by_source.values())
            ),
        )


def _seconds_moving(samples: Samples) -> float:
    steps, moved = np.diff(samples.times), (np.abs(np.diff(samples.points, axis=0)) > 0).any(axis=1)
    return float(steps[moved & (steps > 0) & (steps <= LONGEST_STEP)].sum())


@contextmanager
def _unzipped(path: Path) -> Iterator[Path]:
    """Unpack a zip to a temporary folder, since streams and recordings are read from real files."""
    if path.is_dir() or path.suffix.lower() != ".zip":
        yield path
        return
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch, path.name)
        folder.mkdir()
        for source in find_sources(path, (*SUFFIXES, *PACKS, ".review.json"), stack):
            copy = folder / source.path.relative_to(path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(source.read())
        try:
            yield folder
        except FileError as error:
            raise FileError(str(error).replace(str(folder), str(path))) from None
