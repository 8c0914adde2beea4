"""Two 3D-CNNs of ResNeXt blocks, at high and low resolution (Chang et al. 2022, 3.3)."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tdg_runtime.camera import clips
from tdg_runtime.camera.card import Card
from tdg_runtime.camera.models import Detector
from tdg_runtime.camera.recipe import Recipe
from tdg_runtime.camera.training.layers import Residual, normed
from tdg_runtime.camera.training.task import Evaluation, Task, Track
from tdg_runtime.camera.watching import centred
from tdg_runtime.errors import FileError

# A frame's side in pixels, and the first layer's channels.
SIZES = {"tiny": (16, 8), "small": (32, 16), "large": (64, 32)}
GROUP = 16  # channels in each group of a ResNeXt convolution
USUAL_SECONDS = 1.5  # a clip's length, where the data does not give one


def _block(inputs: int, outputs: int, stride: tuple[int, int, int]) -> Residual:
    layer = partial(normed, axes=3)
    body = [
        *layer(inputs, inputs, 1),
        nn.ReLU(True),
        *layer(inputs, inputs, 3, stride, max(inputs // GROUP, 1)),
        nn.ReLU(True),
        *layer(inputs, outputs, 1),
    ]
    return Residual(body, layer(inputs, outputs, 1, stride) if inputs != outputs else [])


def _stream(channels: int, width: int, classes: int, frames: int, stride: int) -> nn.Module:
    # Never stride the time axis down to two steps: at that size, PyTorch's half-precision gradients
    # are wrong on a CPU.
    first, second = (2 if frames > least else 1 for least in (8, 16))
    return nn.Sequential(
        *normed(3 * channels, width, 3, 2, axes=3), nn.ReLU(True),
        *normed(width, 3 * width, 3, (1, stride, stride), axes=3), nn.ReLU(True),
        _block(3 * width, 8 * width, (first, 2, 2)), _block(8 * width, 8 * width, (1, 1, 1)),
        _block(8 * width, 16 * width, (second, 2, 2)), _block(16 * width, 16 * width, (1, 1, 1)),
        nn.AdaptiveAvgPool3d(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(16 * width, classes),
    )  # fmt: skip


class E3D(nn.Module):
    def __init__(self, channels: int, width: int, classes: int, frames: int) -> None:
        super().__init__()
        self.high, self.low = (
            _stream(channels, width, classes, frames, stride) for stride in (2, 1)
        )

    def streams(self, frames: Tensor) -> Tensor:
        """Log probabilities, as (clips, stream, class)."""
        high = frames.permute(0, 4, 1, 2, 3) / 255
        low = functional.avg_pool3d(high, (1, 2, 2))
        return (
            torch.stack([self.high(_with_changes(high)), self.low(_with_changes(low))], 1)
            .float()
            .log_softmax(-1)
        )

    def forward(self, frames: Tensor) -> Tensor:
        return self.streams(frames).sum(1).softmax(-1)  # multiplies the streams' probabilities


def _with_changes(x: Tensor) -> Tensor:
    """Add channels: the change since the last frame, and the contrast with the foreground's mean."""
    before, lit = torch.cat([x[:, :, :1], x[:, :, :-1]], 2), (x > 0.02).float()
    usual = x.sum((2, 3, 4), keepdim=True) / lit.sum((2, 3, 4), keepdim=True).clamp(min=1)
    planes = torch.cat([x, x - before, (8 * (x - usual)).tanh() * lit], 1)
    return planes.contiguous(memory_format=torch.channels_last_3d)


class ClassifierTask(Task):
    network: E3D
    batch, learning_rate = 16, 3e-3

    def __init__(self, recipe: Recipe, track: Track) -> None:
        entries, aside = (
            [each for path in paths for each in clips.find_clips(Path(path))]
            for paths in (recipe.data, recipe.held_out)
        )
        entries, aside = (entries, aside) if aside else clips.split(entries)
        entries, aside = (_at_most(each, recipe.per_class) for each in (entries, aside))
        labels = sorted(
            {each.label for each in entries}, key=lambda name: (len(name) * name.isdecimal(), name)
        )
        if missing := {each.label for each in aside} - set(labels):
            raise FileError(
                f"{recipe.data[0]}: There are no clips of {min(missing)!r} to train on. Record some."
            )
        if len(labels) < 2 or not aside:
            raise FileError(
                f"{recipe.data[0]}: It takes two classes, such as a gesture and 'no "
                "gesture', with at least two clips each."
            )
        size, width = SIZES[recipe.size]
        size += size // 2 * bool(recipe.detector)  # a centred view is several hands wide
        prepare = partial(centred, Detector(recipe.detector)) if recipe.detector else list
        load = partial(
            clips.load, size=size, prepare=prepare, track=lambda each: track(each, "Reading")
        )
        # More frames are kept than are used, so that each epoch can sample others.
        self._clips = load(entries, frames=32)
        channels = self._clips.frames.shape[-1]
        self._aside = load(aside, frames=recipe.frames, channels=channels)
        self._truth, self._aside_truth = (
            np.array([labels.index(name) for name in each.labels])
            for each in (self._clips, self._aside)
        )
        self.shape: dict[str, Any] = {
            "channels": channels,
            "width": width,
            "classes": len(labels),
            "frames": recipe.frames,
        }
        self.network, self.count = E3D(**self.shape), len(entries)
        self.card = Card(
            kind="classifier", labels=labels, width=size, height=size,
            channels=1 if channels == 1 else 3,
            frames=recipe.frames, seconds=recipe.seconds or self._clips.seconds or USUAL_SECONDS,
            centred=bool(recipe.detector),
        )  # fmt: skip

    def loss(self, chosen: np.ndarray, rng: np.random.Generator) -> Tensor:
        outputs = self.network.streams(self._augmented(chosen, rng))
        truth = torch.from_numpy(self._truth[chosen]).to(self.device)
        return (
            sum(
                (
                    functional.cross_entropy(each, truth, label_smoothing=0.1)
                    for each in outputs.unbind(1)
                ),
                outputs.new_zeros(()),
            )
            / 2
        )

    def evaluate(self) -> Evaluation:
        outputs, truth = self.predict(self.network.streams, self._aside.frames), self._aside_truth
        guesses = {
            "accuracy": outputs.sum(1),
            "high resolution alone": outputs[:, 0],
            "low resolution alone": outputs[:, 1],
        }
        matrix = np.zeros((len(self.card.labels),) * 2, int)
        np.add.at(matrix, (truth, guesses["accuracy"].argmax(1)), 1)
        return Evaluation(
            {name: float((each.argmax(1) == truth).mean()) for name, each in guesses.items()},
            self.card.labels,
            matrix,
        )

    def _augmented(self, chosen: np.ndarray, rng: np.random.Generator) -> Tensor:
        """Augment clips with a random speed, shift, zoom, tilt and light, and blank a random patch."""
        count, stored = len(chosen), self._clips.frames.shape[1]
        along = np.linspace(0, 1, self.card.frames) ** np.exp(rng.normal(0, 0.2, (count, 1)))
        first, last = rng.uniform(-0.15, 0.15, (2, count, 1))
        times = ((first + along * (1 + last - first)).clip(0, 1) * (stored - 1)).round().astype(int)
        frames = self.tensor(self._clips.frames[chosen[:, None], times])
        tilt = rng.normal(0, 0.15, count)
        zoom = np.exp(rng.normal(0, 0.12, (count, 1, 1)) + rng.normal(0, 0.06, (count, 2, 1)))
        turn = np.moveaxis(
            np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]), 2, 0
        )
        transform = self.tensor(
            np.concatenate([turn * zoom, rng.normal(0, 0.1, (count, 2, 1))], axis=2)
        )
        planes = frames.permute(0, 1, 4, 2, 3).flatten(1, 2)
        with torch.autocast(self.device.type, enabled=False):
            grid = functional.affine_grid(transform, list(planes.shape), align_corners=False)
            moved = functional.grid_sample(planes, grid, mode="nearest", align_corners=False)
        side = self.card.width
        for clip, (top, left) in zip(
            moved, rng.integers(-side // 6, side - side // 6, (count, 2)).tolist(), strict=True
        ):
            clip[:, max(top, 0) : top + side // 3, max(left, 0) : left + side // 3] = 0
        gains = self.tensor(
            np.exp(
                rng.normal(0, 0.1, (count, 1, 1, 1, 1))
                + rng.normal(0, 0.04, (count, 1, 1, 1, frames.shape[-1]))
            )
        )
        return (
            moved.view(count, self.card.frames, -1, *moved.shape[2:]).permute(0, 1, 3, 4, 2) * gains
        )


def _at_most(entries: list[clips.Entry], most: int | None) -> list[clips.Entry]:
    seen, kept = Counter[str](), []
    for each in entries:
        seen[each.label] += 1
        kept += [each] * (most is None or seen[each.label] <= most)
    return kept
