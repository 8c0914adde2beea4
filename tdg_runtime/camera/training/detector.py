"""A Tiny-YOLO hand detector, with anchors from k-means (Chang et al. 2022, 3.3)."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tdg_runtime.camera.boxes import Photo, average_precision, best_boxes, iou, read_photos
from tdg_runtime.camera.card import Card
from tdg_runtime.camera.clips import HELD_OUT
from tdg_runtime.camera.images import GREY, letterboxed
from tdg_runtime.camera.models import LEAST_SCORE
from tdg_runtime.camera.recipe import Recipe
from tdg_runtime.camera.training import backbones
from tdg_runtime.camera.training.layers import normed
from tdg_runtime.camera.training.task import Evaluation, Task, Track
from tdg_runtime.errors import FileError

STRIDE, ANCHORS = 16, 3  # pixels a grid cell, and anchor boxes a cell
# The input's width and height in pixels, and the first layer's channels.
SIZES = {
    "tiny": (96, 80, 8),
    "small": (160, 128, 24),
    "large": (320, 240, 32),
}


class Yolo(nn.Module):
    def __init__(self, anchors: list[list[float]], width: int, plan: backbones.Plan | None) -> None:
        super().__init__()
        self.backbone, features = backbones.resnet(plan) if plan else backbones.tiny(width)
        self.head = nn.Sequential(
            *normed(features, 4 * width, 3), nn.LeakyReLU(0.1),
            *normed(4 * width, 4 * width, 3), nn.LeakyReLU(0.1),
            last := nn.Conv2d(4 * width, 5 * ANCHORS, 1),
        )  # fmt: skip
        assert last.bias is not None
        # Start by predicting no hand, as most cells have none.
        nn.init.constant_(last.bias[4::5], -4)
        self.anchors = nn.Buffer(torch.tensor(anchors))

    def cells(self, photos: Tensor) -> tuple[Tensor, Tensor]:
        """The box and the logit of each (photo, row, column, anchor)."""
        raw = self.head(self.backbone(photos.permute(0, 3, 1, 2) / 255)).float()  # eq. 3.3
        raw = raw.permute(0, 2, 3, 1).unflatten(3, (ANCHORS, 5))
        places = torch.meshgrid(
            *(torch.arange(side, device=raw.device) for side in (raw.shape[2], raw.shape[1])),
            indexing="xy",
        )
        shares = 2 * raw[..., :4].sigmoid()
        centres = (torch.stack(places, -1)[:, :, None] + shares[..., :2] - 0.5) * STRIDE
        halves = shares[..., 2:] ** 2 * self.anchors / 2
        return torch.cat([centres - halves, centres + halves], -1), raw[..., 4]

    def forward(self, photos: Tensor) -> Tensor:
        boxes, logits = self.cells(photos)
        return torch.cat([boxes, logits.sigmoid()[..., None]], -1).flatten(1, 3)


def k_means(sizes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Anchor sizes, by k-means over the (n, 2) box `sizes` with IoU as the similarity."""
    boxes = np.c_[np.zeros_like(sizes), sizes]
    means = boxes[rng.choice(len(boxes), ANCHORS, replace=len(boxes) < ANCHORS)]
    for _ in range(30):
        nearest = iou(boxes, means).argmax(axis=1)
        means = np.array(
            [boxes[nearest == k].mean(axis=0) if k in nearest else means[k] for k in range(ANCHORS)]
        )
    return np.asarray(means[:, 2:])


class DetectorTask(Task):
    network: Yolo
    batch, learning_rate = 16, 2e-3

    def __init__(self, recipe: Recipe, track: Track) -> None:
        photos, aside = (
            [each for path in paths for each in read_photos(Path(path))]
            for paths in (recipe.data, recipe.held_out)
        )
        aside += [each for each in photos if each.held_out]
        photos = [each for each in photos if not each.held_out]
        if not aside:  # cut once, since consecutive photos are often of the same take
            cut = int(len(photos) * (1 - HELD_OUT))
            photos, aside = photos[:cut], photos[cut:]
        width, height, channels = SIZES[recipe.size]
        self._photos, self._aside = photos, [self._fitted(each, width, height) for each in aside]
        sizes = [
            box[2:] - box[:2] for each in photos for box in self._fitted(each, width, height).boxes
        ]
        if not sizes or not any(len(each.boxes) for each in aside):
            raise FileError(
                f"{recipe.data[0]}: There must be hands to train on, and others to hold out."
            )
        plan, weights = backbones.pretrained(recipe.backbone) if recipe.backbone else (None, None)
        anchors = k_means(np.array(sizes), np.random.default_rng(recipe.seed)).tolist()
        self.shape: dict[str, Any] = {"anchors": anchors, "width": channels, "plan": plan}
        self.network, self.count = Yolo(**self.shape), len(photos)
        if weights:
            self.network.backbone.load_state_dict(weights)
        self.card = Card(kind="detector", labels=["hand"], width=width, height=height)

    def loss(self, chosen: np.ndarray, rng: np.random.Generator) -> Tensor:
        photos = [self._augmented(self._photos[i], rng) for i in chosen]
        boxes, logits = self.network.cells(self.tensor(np.stack([each.image for each in photos])))
        wanted, box_loss = torch.zeros_like(logits), boxes.sum() * 0
        if rows := [
            (i, *place)
            for i, each in enumerate(photos)
            for box in each.boxes
            for place in self._places(box)
        ]:
            table = self.tensor(np.array(rows))
            index = tuple(table[:, :4].long().T)
            overlap, generalised = _overlaps(boxes[index], table[:, 4:])
            wanted[index], box_loss = 0.5 + overlap.detach() / 2, (1 - generalised).mean()
        presence = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        return presence / max(len(rows), len(photos)) + 2 * box_loss

    def evaluate(self) -> Evaluation:
        found = [
            best_boxes(each, 0.01)
            for each in self.predict(self.network, np.stack([each.image for each in self._aside]))
        ]
        truth = [each.boxes for each in self._aside]
        sure = [each[each[:, 4] >= LEAST_SCORE] for each in found]
        hits = sum(
            int((iou(true, boxes).max(axis=1, initial=0) >= 0.5).sum())
            for boxes, true in zip(sure, truth, strict=True)
        )
        matrix = np.array(
            [[hits, sum(map(len, truth)) - hits], [max(sum(map(len, sure)) - hits, 0), 0]]
        )
        return Evaluation(
            {"average precision": average_precision(found, truth)}, ["hand", "nothing"], matrix
        )

    @staticmethod
    def _fitted(photo: Photo, width: int, height: int) -> Photo:
        image, scale = letterboxed(photo.image, width, height)
        return Photo(image, photo.boxes * scale)

    def _places(self, box: np.ndarray) -> list[tuple[float, ...]]:
        """The cells and anchors that should give this box: those near its middle and its size."""
        anchors, size = np.array(self.shape["anchors"]), box[2:] - box[:2]
        misfits = np.maximum(size / anchors, anchors / size).max(axis=1)
        cell = (box[:2] + box[2:]) / 2 / STRIDE
        (column, row), (across, down) = cell.astype(int), np.where(cell % 1 < 0.5, -1, 1)
        return [
            (y, x, anchor, *box)
            for x, y in ((column, row), (column + across, row), (column, row + down))
            if 0 <= x < self.card.width // STRIDE and 0 <= y < self.card.height // STRIDE
            for anchor in np.flatnonzero(misfits <= max(2, misfits.min())).tolist()
        ]

    def _augmented(self, photo: Photo, rng: np.random.Generator) -> Photo:
        """Augment a photo with a random size, shift, mirroring, colour and blur."""
        canvas = np.array([self.card.width, self.card.height])
        size = np.array(photo.image.shape[1::-1])
        scale = (canvas / size).min() * np.exp(
            rng.uniform(-0.6, 0.35) + rng.uniform(-0.15, 0.15, 2)
        )
        image = cv2.resize(
            photo.image,
            np.maximum(size * scale, 1).astype(int).tolist(),
            interpolation=cv2.INTER_AREA,
        )
        scale, flip = image.shape[1::-1] / size, np.array([rng.choice([-1, 1]), 1])
        shift = canvas * rng.uniform(0.25, 0.75, 2) - flip * size * scale / 2
        gains = np.exp(rng.normal(-0.1, 0.3) + rng.normal(0, 0.08, 3))
        curve = 255 * np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0.05, 0.3)) * gains
        image = cv2.LUT(image, curve.clip(0, 255).astype(np.uint8)[None])
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        image = cv2.addWeighted(image, colour := rng.uniform(0.2, 1.5), grey, 1 - colour, 0)
        # Motion blur.
        image = cv2.blur(image, (int(rng.choice([1, 1, 1, 3])), int(rng.choice([1, 1, 1, 3]))))
        image = cv2.warpAffine(
            image, np.c_[np.diag(flip), shift.round()], canvas.tolist(), borderValue=(GREY,) * 3
        )
        corners = np.sort(photo.boxes.reshape(-1, 2, 2) * scale * flip + shift.round(), axis=1)
        inside = corners.clip(0, canvas - 1)
        shown = np.ptp(inside, axis=1).prod(axis=1) > 0.35 * np.ptp(corners, axis=1).prod(axis=1)
        return Photo(image, inside[shown].reshape(-1, 4))


def _overlaps(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """The IoU and the generalised IoU of each pair of boxes."""
    shared = (a[:, 2:].minimum(b[:, 2:]) - a[:, :2].maximum(b[:, :2])).clamp(0).prod(1)
    union = (a[:, 2:] - a[:, :2]).prod(1) + (b[:, 2:] - b[:, :2]).prod(1) - shared
    hull = (a[:, 2:].maximum(b[:, 2:]) - a[:, :2].minimum(b[:, :2])).prod(1)
    return shared / union, shared / union - 1 + union / hull
