"""How well an exported model does on labelled data."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tdg_runtime.camera.boxes import average_precision, read_photos
from tdg_runtime.camera.clips import find_clips
from tdg_runtime.camera.images import in_colour
from tdg_runtime.camera.models import Classifier, Detector
from tdg_runtime.camera.watching import centred
from tdg_runtime.errors import InputError


def measure_detector(detector: Detector, data: Sequence[Path]) -> dict[str, float]:
    """On the test split, where there is one."""
    photos = [each for path in data for each in read_photos(path)]
    photos = [each for each in photos if each.held_out] or photos
    found = [detector.find(each.image, 0.01) for each in photos]
    return {"average precision": average_precision(found, [each.boxes for each in photos])}


def measure_classifier(
    classifier: Classifier, data: Sequence[Path], detector: Detector | None = None
) -> dict[str, float]:
    if classifier.card.centred and not detector:
        raise InputError(
            "This classifier takes centred clips, so measuring it needs the `detector` setting."
        )
    entries, right = [each for path in data for each in find_clips(path)], []
    for entry in [each for each in entries if each.held_out] or entries:
        frames = list(map(in_colour, entry.read()[0]))
        ready = centred(detector, frames) if detector and classifier.card.centred else frames
        right.append(classifier.classify(ready)[0] == entry.label)
    return {"accuracy": fmean(right)}
