"""Exported models, run by OpenVINO. A model is data: loading one runs no code from it."""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tdg_runtime.camera.boxes import best_boxes
from tdg_runtime.camera.card import CARD, GRAPH, VERSION, WEIGHTS, Card
from tdg_runtime.camera.images import Image, as_clip, letterboxed
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import parse_document
from tdg_runtime.formats.sources import find_sources

# Importing OpenVINO sends telemetry unless this package fails to import, so make it fail.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
import openvino as openvino  # noqa: E402

ModelPath = str | os.PathLike[str]
LEAST_SCORE = 0.4  # detections that score less are not hands


def read_model(path: ModelPath) -> tuple[Card, dict[str, bytes]]:
    """Read the card and files from a folder that `tdg camera export` wrote, or a zip of it."""
    path, names = Path(path), (CARD, GRAPH, WEIGHTS)
    with ExitStack() as stack:
        sources = find_sources(path, names, stack) if path.exists() else ()
        found = {each.path: each for each in sources}
        cards = sorted(
            (each for each in found if each.name == CARD), key=lambda each: len(each.parts)
        )
        if not cards or not all(cards[0].with_name(name) in found for name in names):
            raise FileError(
                f"{path}: This is not a model, which has {', '.join(names)}. `tdg camera export` makes one."
            )
        files = {name: found[cards[0].with_name(name)].read() for name in names}
    return parse_document(cards[0], files[CARD], "model", Card, VERSION), files


def compiled(graph: Any) -> Any:
    """Compile for half of the cores, leaving the rest to the game.

    Precision is fixed at 32 bits so that results do not depend on the processor.
    """
    threads = max((os.cpu_count() or 2) // 2, 1)
    settings = {
        "INFERENCE_NUM_THREADS": threads,
        "INFERENCE_PRECISION_HINT": "f32",
        "ENABLE_CPU_PINNING": False,
    }
    return openvino.Core().compile_model(graph, "CPU", settings).create_infer_request()


class Model:
    kind: ClassVar[str]

    def __init__(self, path: ModelPath) -> None:
        self.card, files = read_model(path)
        if self.card.kind != self.kind:
            raise FileError(f"{path}: This is a {self.card.kind}, where a {self.kind} is needed.")
        try:
            self._request = compiled(openvino.Core().read_model(files[GRAPH], files[WEIGHTS]))
            outputs = self.run(np.zeros(self.card.input_shape[1:])).shape  # this also warms it up
            if (
                outputs[1:] != (5,)
                if self.kind == "detector"
                else outputs != (len(self.card.labels),)
            ):
                raise RuntimeError
        except RuntimeError:
            raise FileError(
                f"{path}: The model is damaged, or does not fit its {CARD}. Export it again."
            ) from None

    def run(self, pixels: np.ndarray) -> np.ndarray:
        return np.array(self._request.infer([pixels[None].astype(np.float32)])[0][0])


class Detector(Model):
    kind = "detector"

    def find(self, frame: Image, least: float = LEAST_SCORE) -> np.ndarray:
        """(hands, 5): each one's left, top, right and bottom in pixels, and its score."""
        canvas, scale = letterboxed(frame, self.card.width, self.card.height)
        return np.asarray(best_boxes(self.run(canvas), least) / (scale, scale, scale, scale, 1))


class Classifier(Model):
    kind = "classifier"

    def classify(self, frames: Sequence[Image]) -> tuple[str, float]:
        """The likeliest label for any number of frames, and its probability."""
        card = self.card
        chances = self.run(as_clip(frames, card.frames, card.width, card.channels))
        return card.labels[chances.argmax()], float(chances.max())
