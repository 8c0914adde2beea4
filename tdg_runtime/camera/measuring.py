"""How well an exported model does on labelled data."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from tdg_runtime.camera.boxes import Photo, average_precision, read_photos
from tdg_runtime.camera.clips import Entry, find_clips
from tdg_runtime.camera.images import in_colour
from tdg_runtime.camera.models import Classifier, Detector
from tdg_runtime.camera.watching import centred
from tdg_runtime.errors import InputError

Item = TypeVar("Item", Photo, Entry)


def measure_detector(detector: Detector, data: Sequence[Path]) -> dict[str, float]:
    """Average precision on each set's test split, or on the whole set if it has none."""
    photos = [each for path in data for each in _test_split(read_photos(path))]
    found = [detector.find(each.image, 0.01) for each in photos]
    return {"average precision": average_precision(found, [each.boxes for each in photos])}


def measure_classifier(
    classifier: Classifier, data: Sequence[Path], detector: Detector | None = None
) -> dict[str, float]:
    answers = classify_clips(classifier, data, detector)
    return {"accuracy": fmean(label == answer for label, answer in answers)}


def classify_clips(
    classifier: Classifier, data: Sequence[Path], detector: Detector | None = None
) -> list[tuple[str, str]]:
    """Each test clip's label, and the classifier's answer."""
    if classifier.card.centred and not detector:
        raise InputError(
            "This classifier takes centred clips, so measuring it needs the `detector` setting."
        )
    answers = []
    for entry in (each for path in data for each in _test_split(find_clips(path))):
        frames = list(map(in_colour, entry.read()[0]))
        ready = centred(detector, frames) if detector and classifier.card.centred else frames
        answers.append((entry.label, classifier.classify(ready)[0]))
    return answers


def _test_split(items: list[Item]) -> list[Item]:
    """The held-out items, or all if there are none. Call it per set, as only some have a split."""
    return [each for each in items if each.held_out] or items
