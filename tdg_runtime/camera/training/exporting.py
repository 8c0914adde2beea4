"""Exports a checkpoint as ONNX and OpenVINO IR, and checks their outputs against it."""

import logging
import tempfile
import warnings
from pathlib import Path

import msgspec
import numpy as np
import torch

from tdg_runtime.camera.card import CARD, GRAPH, ONNX, WEIGHTS, Card
from tdg_runtime.camera.models import compiled, openvino
from tdg_runtime.camera.training.classifier import E3D
from tdg_runtime.camera.training.detector import Yolo
from tdg_runtime.camera.training.loop import read_checkpoint
from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import make_folder, write_bytes, write_document

TOLERANCE = 2e-3  # the largest |exported - trained| / (1 + |trained|) allowed in any output


def export(run: Path, out: Path) -> float:
    """Write the model in folder `out`. Returns the largest difference from the trained model."""
    state = read_checkpoint(run)
    try:
        card = msgspec.convert(state["card"], Card)
        network = (Yolo if card.kind == "detector" else E3D)(**state["shape"]).eval()
        network.load_state_dict(state["network"])
    except (msgspec.ValidationError, LookupError, TypeError, RuntimeError):
        raise FileError(
            f"{run}: The checkpoint is damaged. Train again in another folder."
        ) from None
    # A run stores no frames, so the test inputs are blocks of random colour.
    rng, shape = np.random.default_rng(0), card.input_shape
    coarse = rng.uniform(0, 255, (4, *shape[:-3], card.height // 8, card.width // 8, card.channels))
    trials = coarse.repeat(8, -2).repeat(8, -3).astype(np.float32)
    with torch.inference_mode():
        expected = np.array([network(torch.from_numpy(each)).numpy() for each in trials])
    with tempfile.TemporaryDirectory() as draft, warnings.catch_warnings(action="ignore"):
        onnx, graph = Path(draft, ONNX), Path(draft, GRAPH)
        logging.getLogger("torch.onnx").setLevel(logging.ERROR)
        program = torch.onnx.export(
            network, (torch.from_numpy(trials[0]),), input_names=["pixels"], verbose=False
        )
        assert program
        for node in program.model.graph.all_nodes():
            node.metadata_props.clear()  # they hold paths from the machine that trained it
        program.save(onnx, external_data=False)
        openvino.save_model(openvino.Core().read_model(onnx), graph, compress_to_fp16=False)
        requests = (compiled(openvino.Core().read_model(each)) for each in (onnx, graph))
        outputs = np.array([[request.infer([each])[0] for each in trials] for request in requests])
        difference = float((abs(outputs - expected) / (1 + abs(expected))).max())
        if not difference <= TOLERANCE:
            raise TDGError(
                f"The export differs from the trained model by {difference:.2g}, so it was not written."
            )
        make_folder(out)
        # An interrupted export must not leave a mix that loads.
        (out / CARD).unlink(missing_ok=True)
        for name in (ONNX, GRAPH, WEIGHTS):
            write_bytes(out / name, Path(draft, name).read_bytes())
    write_document(out / CARD, card)
    return difference
