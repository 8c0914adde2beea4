"""Making and measuring what is published. Each kind becomes one file."""

import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from tdg_runtime.errors import FileError, InputError
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats.files import Schema, read_bytes, write_bytes
from tdg_runtime.formats.streams import Samples
from tdg_runtime.hub.records import Kind, Order, Stage
from tdg_runtime.pack import GesturePack
from tdg_runtime.pruning import select
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.recording import find_recordings
from tdg_runtime.runtime import Runtime
from tdg_runtime.study.corpus import gather


class Candidate(NamedTuple):
    kind: Kind
    data: bytes


class Measured(NamedTuple):
    metrics: dict[str, float]
    """The first is the one that counts."""
    gestures: set[str]
    takes: str
    """Its input, which a running game cannot change."""

    @property
    def score(self) -> float:
        return next(iter(self.metrics.values()))


class _PackRecipe(msgspec.Struct, forbid_unknown_fields=True):
    keep: Annotated[int, msgspec.Meta(ge=1)] = 5
    device: str | None = None


def from_file(path: Path) -> Candidate:
    """A pack, or an exported model's folder or zip."""
    if not path.is_dir() and not zipfile.is_zipfile(path):
        return Candidate("pack", read_bytes(path))
    from tdg_runtime.camera.models import read_model

    (card, files), packed = read_model(path), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(
                zipfile.ZipInfo(name), data
            )  # with no date, so that equal models are equal
    return Candidate(card.kind, packed.getvalue())


def train(
    order: Order, scratch: Path, enter: Callable[[Stage], None], say: Callable[[str], object]
) -> Candidate:
    if order.train == "pack":
        recipe, paths = _settings(order.settings, _PackRecipe), list(map(Path, order.data))
        whole = Importer(device=recipe.device).take(paths)
        # Options, strictness and each gesture's first example come from a pack, if one is first.
        base = GesturePack.load(paths[0]) if paths[0].suffix.lower() in (".yaml", ".yml") else whole
        chosen = select(whole, recipe.keep).with_y_axis(base.y_axis)
        firsts = [(name, base.examples(name)[0]) for name in base if base is not whole]
        rest = [(name, each) for name in chosen for each in chosen.examples(name)]
        base.with_examples(firsts + rest).save(scratch / "pack.yaml")
        return from_file(scratch / "pack.yaml")
    from tdg_runtime.camera import training
    from tdg_runtime.camera.recipe import Recipe

    given = {"kind": order.train, "data": order.data, "held_out": order.held_out}
    training.train(_settings(order.settings | given, Recipe), scratch / "run", say=say)
    enter("converting")
    training.export(scratch / "run", scratch / "model")
    return from_file(scratch / "model")


def measure(candidate: Candidate, order: Order, scratch: Path) -> Measured:
    """It is loaded as a device will load it."""
    path, held_out = (
        scratch / f"candidate.{'yaml' if candidate.kind == 'pack' else 'zip'}",
        list(map(Path, order.held_out)),
    )
    write_bytes(path, candidate.data)
    if candidate.kind == "pack":
        pack = GesturePack.load(path)
        return Measured(
            _measure_pack(pack, held_out),
            set(pack),
            f"a {pack.device} of {pack.dimensions} coordinates",
        )
    from tdg_runtime.camera import Classifier, Detector, measuring

    if candidate.kind == "detector":
        return Measured(measuring.measure_detector(Detector(path), held_out), set(), "frames")
    classifier, finder = Classifier(path), order.settings.get("detector")
    metrics = measuring.measure_classifier(
        classifier, held_out, Detector(finder) if finder else None
    )
    return Measured(metrics, set(classifier.card.labels), "clips")


def _measure_pack(pack: GesturePack, held_out: Sequence[Path]) -> dict[str, float]:
    """F1 on strokes. What a held-out pack's ordinary movement sets off counts as false too."""
    recognizer, tally = Recognizer(pack), Tally()
    for path in held_out:
        if path.suffix.lower() in (".yaml", ".yml"):
            trials = GesturePack.load(path)
        elif find_recordings(path):  # importing them would leave out the strokes that failed
            corpus = gather([path], lambda items, _: items)[0][0]
            trials = corpus.pack.with_examples(
                (each.gesture, each.example) for each in corpus.attempts if each.fair
            )
        else:
            trials = Importer(device=pack.device).take([path])
        if not trials or trials.dimensions != pack.dimensions:
            raise FileError(
                f"{path}: It has no strokes of {pack.dimensions} coordinates, as the pack has."
            )
        trials = trials.with_y_axis(pack.y_axis) if pack.dimensions == 2 else trials
        for name in trials:
            for example in trials.examples(name):
                match = recognizer.classify(example.strokes)
                tally.add_stroke(name, match.name if match else None)
        for each in trials.ordinary:
            tally.add(replay(Runtime(pack, None, sources=1), Samples(each.clock, each.points)), [])
    figures = tally.figures()
    return {
        "F1": figures.f1 or 0,
        "precision": figures.precision or 0,
        "recall": figures.recall or 0,
    }


def _settings(settings: dict[str, Any], schema: type[Schema]) -> Schema:
    try:
        return msgspec.convert(settings, schema, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"Among the settings: {error}.") from None
