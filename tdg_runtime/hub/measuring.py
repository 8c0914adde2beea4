"""Runs a candidate on held-out data, loaded as a device will load it."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tdg_runtime.formats.files import write_bytes
from tdg_runtime.hub.candidates import Candidate
from tdg_runtime.hub.held_out import Attempt, read_held_out, upright
from tdg_runtime.hub.records import StoredOrder
from tdg_runtime.hub.results import Measured, Trial, f1, pooled
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer


def measure(candidate: Candidate, order: StoredOrder, scratch: Path) -> Measured:
    path, held_out = _as_file(candidate, scratch), list(map(Path, order.held_out))
    if candidate.kind == "pack":
        return measure_pack(GesturePack.load(path), held_out)
    from tdg_runtime.camera import Classifier, Detector, measuring

    if candidate.kind == "detector":
        return Measured("detector", measuring.measure_detector(Detector(path), held_out))
    classifier, finder, clips = Classifier(path), order.settings.get("detector"), Trial("clips")
    for label, answer in measuring.classify_clips(
        classifier, held_out, Detector(finder) if finder else None
    ):
        clips.tally.add_stroke(label, answer)
    # All of a network's labels share its weights, so they all change together.
    digests = dict.fromkeys(classifier.card.labels, hashlib.sha256(candidate.data).hexdigest())
    accuracy = clips.counts().hits / clips.attempts()
    return Measured("classifier", {"accuracy": accuracy}, {"clips": clips}, digests)


def input_of(candidate: Candidate, scratch: Path) -> str:
    """Describe the candidate's input. It must match the live one's, as a game cannot change it."""
    if candidate.kind != "pack":
        return "frames"
    pack = upright(GesturePack.load(_as_file(candidate, scratch)))
    flipped = ", with y down" * (pack.dimensions != 2 and pack.y_axis == "down")
    return f"a {pack.device} of {pack.dimensions} coordinates{flipped}"


def measure_pack(pack: GesturePack, held_out: Sequence[Path]) -> Measured:
    pack, strokes, streams = upright(pack), Trial("strokes"), Trial("continuous input")
    recognizer, left_out = Recognizer(pack), list[str]()
    for each in read_held_out(held_out, pack, left_out):
        if isinstance(each, Attempt):
            match = recognizer.classify(each.example.strokes)
            strokes.tally.add_stroke(each.gesture, match.name if match else None)
        else:
            streams.tally.add(each.found, each.truth, timed=False)
            streams.seconds += each.seconds
    trials = {each.data: each for each in (strokes, streams) if each.tally.names or each.seconds}
    counts = pooled([strokes.counts(), streams.counts()])
    metrics = {
        "F1": f1(counts),
        "precision": counts.hits / max(counts.hits + counts.false, 1),
        "recall": counts.hits / max(counts.hits + counts.misses, 1),
    }
    digests = {
        name: _digest(pack.examples(name), pack.options(name), pack.strictness) for name in pack
    }
    rejection_digest = _digest(pack.ordinary, pack.strictness)
    return Measured("pack", metrics, trials, digests, rejection_digest, left_out)


def _digest(examples: Iterable[Example], *settings: object) -> str:
    """A hash of examples and settings that ignores the examples' order."""
    parts = sorted(
        # Adding 0.0 turns the -0.0 that flipping y leaves into 0.0.
        b"|".join((array + 0.0).tobytes() for array in (*each.strokes, *(each.times or ())))
        for each in examples
    )
    return hashlib.sha256(b"/".join([repr(settings).encode(), *parts])).hexdigest()


def _as_file(candidate: Candidate, scratch: Path) -> Path:
    path = scratch / f"candidate.{'yaml' if candidate.kind == 'pack' else 'zip'}"
    write_bytes(path, candidate.data)
    return path
