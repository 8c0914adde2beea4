"""Trains either model in a folder, from its last checkpoint if it has one."""

import ctypes
import io
import math
import pickle
import platform
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch

from tdg_runtime.camera.recipe import Recipe
from tdg_runtime.camera.training import charts
from tdg_runtime.camera.training.classifier import ClassifierTask
from tdg_runtime.camera.training.detector import DetectorTask
from tdg_runtime.camera.training.task import Task, Track
from tdg_runtime.errors import FileError, TDGError
from tdg_runtime.formats.files import check_version, make_folder, write_bytes

CHECKPOINT, VERSION = "checkpoint.pt", 1
SGD_RATE = 20  # SGD's learning rate, as a multiple of Adam's
CYCLE = 100  # the most epochs in one cycle of the cyclic learning rate
FEWEST_STEPS = 8  # in an epoch, so that a small set is gone over several times
RISE = 0.15  # share of a cycle during which the learning rate rises
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # options of glibc's mallopt


def rate_share(schedule: str, done: float, epochs: int) -> float:
    """The learning rate as a share of its peak, `done` (0 to 1) of the way through training."""
    if schedule == "fixed":
        return 0.3
    if schedule == "decay":
        return float(0.01**done)
    phase = done * math.ceil(epochs / CYCLE) % 1
    return 0.01 + 0.99 * min(phase / RISE, (1 - phase) / (1 - RISE))


def read_checkpoint(folder: Path) -> dict[str, Any]:
    path = folder / CHECKPOINT
    if not path.is_file():
        raise FileError(f"{folder}: It has no {CHECKPOINT}. `tdg camera train` makes one.")
    try:
        state: dict[str, Any] = torch.load(path, "cpu", weights_only=True)  # runs no pickled code
        check_version(path, "checkpoint", state["version"], VERSION)
    except (RuntimeError, pickle.UnpicklingError, EOFError, OSError, LookupError, TypeError):
        raise FileError(
            f"{path}: This is damaged, or is not one of our checkpoints. Train again in another folder."
        ) from None
    return state


def train(
    recipe: Recipe,
    folder: Path,
    track: Track = lambda items, _: items,
    say: Callable[[str], object] = print,
) -> dict[str, float]:
    """Returns the last epoch's metrics. Picking the best epoch would leak the held-out data."""
    asked = msgspec.to_builtins(recipe)
    state = read_checkpoint(folder) if (folder / CHECKPOINT).exists() else None
    if state and (
        changed := [
            name for name in asked if name != "epochs" and asked[name] != state["recipe"].get(name)
        ]
    ):
        raise FileError(
            f"{folder}: This run had other settings ({', '.join(changed)}). Choose another "
            "--out, or delete it."
        )
    make_folder(folder)
    _keep_memory()
    torch.manual_seed(recipe.seed)
    task: Task = (DetectorTask if recipe.kind == "detector" else ClassifierTask)(recipe, track)
    layout = torch.channels_last if recipe.kind == "detector" else torch.channels_last_3d
    network = task.network.to(task.device, memory_format=layout)  # type: ignore[call-overload]
    optimizer = (
        torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
        if recipe.optimizer == "adam"
        else torch.optim.SGD(network.parameters(), momentum=0.9, nesterov=True, weight_decay=5e-4)
    )
    history: list[dict[str, float]] = []
    if state:
        if (state["count"], state["card"]["labels"]) != (task.count, task.card.labels):
            raise FileError(
                f"{folder}: The data has changed since this run began. Choose another --out, or delete it."
            )
        network.load_state_dict(state["network"])
        optimizer.load_state_dict(state["optimizer"])
        history, task.card.metrics = state["history"], state["card"]["metrics"]
        say(f"Carrying on after epoch {len(history)}.")
    for epoch in range(len(history), recipe.epochs):
        loss = _epoch(task, optimizer, recipe, epoch, track)
        network.eval()
        with torch.inference_mode(), _half_precision(task):
            evaluation = task.evaluate()
        task.card.metrics = evaluation.metrics
        history.append({"loss": loss, **evaluation.metrics})
        saved = {
            "version": VERSION,
            "recipe": asked,
            "card": msgspec.to_builtins(task.card),
            "shape": task.shape,
            "count": task.count,
        }
        saved |= {
            "history": history,
            "network": network.state_dict(),
            "optimizer": optimizer.state_dict(),
        }
        if epoch % 5 == 4 or epoch == recipe.epochs - 1:
            charts.draw(folder, history, evaluation)
        torch.save(saved, buffer := io.BytesIO())
        write_bytes(folder / CHECKPOINT, buffer.getvalue())
        say(
            f"Epoch {epoch + 1}: "
            + ", ".join(f"{name} {value:.3f}" for name, value in history[-1].items())
        )
    return task.card.metrics


def _epoch(
    task: Task, optimizer: torch.optim.Optimizer, recipe: Recipe, epoch: int, track: Track
) -> float:
    # Each epoch has a seed of its own, so that a run that was resumed is the same as one that was not.
    rng = np.random.default_rng([recipe.seed, epoch])
    torch.manual_seed(rng.integers(2**63))
    order = np.resize(rng.permutation(task.count), max(task.count, FEWEST_STEPS * task.batch))
    batches, total = np.array_split(order, math.ceil(len(order) / task.batch)), 0.0
    highest = task.learning_rate * (SGD_RATE if recipe.optimizer == "sgd" else 1)
    task.network.train()
    for step, chosen in enumerate(track(batches, f"Epoch {epoch + 1} of {recipe.epochs}")):
        share = rate_share(
            recipe.rate, (epoch + step / len(batches)) / recipe.epochs, recipe.epochs
        )
        optimizer.param_groups[0]["lr"] = highest * share
        with _half_precision(task):
            loss = task.loss(chosen, rng)
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(task.network.parameters(), 5, foreach=True)
        optimizer.step()
        total += loss.item()
    if not math.isfinite(total):
        raise TDGError("Training has diverged. Try another --optimizer or --rate.")
    return total / len(batches)


def _half_precision(task: Task) -> torch.autocast:
    """Autocast to bfloat16, if the hardware supports it."""
    kind = task.device.type
    able = (
        torch.cuda.is_bf16_supported(False)
        if kind == "cuda"
        else kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
    )
    return torch.autocast(kind, torch.bfloat16, enabled=able)


def _keep_memory() -> None:
    """Stop glibc from returning large tensors to the system: page faults took a third of a step."""
    if platform.libc_ver()[0] == "glibc":
        for option in (_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, 2**30)
