"""Photos with boxes round their hands. A box is (left, top, right, bottom) in pixels."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import cv2
import numpy as np

from tdg_runtime.camera import images
from tdg_runtime.errors import FileError
from tdg_runtime.formats.files import make_folder, write_bytes, write_text
from tdg_runtime.formats.sources import Source, find_sources
from tdg_runtime.formats.tables import Table

COLUMNS = ("xmin", "ymin", "xmax", "ymax")
LONGEST_SIDE = 416  # pixels; photos are shrunk to this on their longer side, to save memory
OVERHANG = 0.1  # share of a picture by which a box may pass its edge, as for a hand half in view
OVERLAP = 0.4  # intersection over union above which two detections are the same hand


class Photo(NamedTuple):
    image: images.Image
    boxes: np.ndarray
    held_out: bool = False


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, for each of (n, 4) boxes with each of (k, 4)."""
    a, b = a[:, None, :4], b[:, :4]
    shared = (
        (np.minimum(a[..., 2:], b[:, 2:]) - np.maximum(a[..., :2], b[:, :2])).clip(0).prod(axis=-1)
    )
    return np.asarray(
        shared
        / (
            (a[..., 2:] - a[..., :2]).prod(axis=-1)
            + (b[:, 2:] - b[:, :2]).prod(axis=-1)
            - shared
            + 1e-9
        )
    )


def best_boxes(found: np.ndarray, least: float) -> np.ndarray:
    """Non-maximum suppression of (n, 5) boxes with scores of at least `least`, best first."""
    found = found[found[:, 4] >= least]
    rectangles = np.c_[found[:, :2], found[:, 2:4] - found[:, :2]]
    kept = cv2.dnn.NMSBoxes(rectangles.tolist(), found[:, 4].tolist(), least, OVERLAP)
    return np.asarray(found[np.asarray(kept, int).ravel()])


def average_precision(found: Sequence[np.ndarray], truth: Sequence[np.ndarray]) -> float:
    """Average precision at an IoU of 0.5. Each photo's `found` boxes must be sorted best first."""
    outcomes = []
    for boxes, true in zip(found, truth, strict=True):
        taken: set[int] = set()
        for score, overlaps in zip(boxes[:, 4], iou(boxes, true), strict=True):
            best = int(overlaps.argmax()) if overlaps.max(initial=0) >= 0.5 else None
            outcomes.append((-score, best is not None and best not in taken))
            taken |= set() if best is None else {best}
    hits = np.array([hit for _, hit in sorted(outcomes)], bool)
    precisions = hits.cumsum() / np.arange(1, len(hits) + 1)
    return float(
        np.maximum.accumulate(precisions[::-1])[::-1][hits].sum() / max(sum(map(len, truth)), 1)
    )


def read_photos(path: Path, labelled: bool = True) -> list[Photo]:
    """Read a folder or zip that has a `boxes.csv`.

    Unless `labelled`, that file may be missing, and every picture is then read with no boxes.
    """
    with ExitStack() as stack:
        if not path.exists():
            raise FileError(f"{path}: There is no such folder or zip.")
        sources = list(find_sources(path, (*images.SUFFIXES, "boxes.csv"), stack))
        tables = [each for each in sources if each.path.suffix.lower() == ".csv"]
        if not sources or (labelled and not tables):
            raise FileError(f"{path}: Found no {'boxes.csv' if labelled else 'pictures'} in it.")
        if not tables:
            return [
                _photo(images.decode(each.path, each.read()), np.empty((0, 4)), False)
                for each in sources
            ]
        return [photo for table in tables for photo in _listed(table, sources)]


def _listed(source: Source, sources: list[Source]) -> list[Photo]:
    path = source.path
    table = Table.with_columns(path, source.read(), ("image", *COLUMNS))
    boxes = table.read([table.header.index(name) for name in COLUMNS]).values
    names = table.column("image")
    splits = (
        [each.text.lower() for each in table.column("split")] if "split" in table.header else []
    )
    fractions = bool((boxes[np.isfinite(boxes)] <= 1 + OVERHANG).all())
    near = [each for each in sources if each.path.is_relative_to(path.parent)]
    pictures: dict[str, list[Source]] = {}
    for each in near:
        pictures.setdefault(each.path.name, []).append(each)
    pictures |= {each.path.relative_to(path.parent).as_posix(): [each] for each in near}
    rows: dict[Source, list[int]] = {}
    for row, (line, name) in enumerate(names):
        place, box = f"{path}, line {line}", boxes[row]
        fitting = pictures.get(str(PurePosixPath(name.replace("\\", "/"))), [])
        if not fitting:
            raise FileError(f"{place}: There is no picture {name!r} beside it.")
        if len(fitting) > 1:
            first, second = (each.path.relative_to(path.parent).as_posix() for each in fitting[:2])
            raise FileError(f"{place}: {name!r} fits both {first} and {second}. Give its folder.")
        if not (np.isnan(box).all() or (np.isfinite(box).all() and (box[2:] > box[:2]).all())):
            raise FileError(
                f"{place}: A box needs xmin under xmax, and ymin under ymax. For a photo with no "
                "hand, leave all four empty."
            )
        if not fractions and (box <= 1).all():
            raise FileError(f"{place}: This box runs from 0 to 1, and others are in pixels.")
        if splits and splits[row] not in ("", "train", "test", "val", "valid", "validation"):
            raise FileError(f"{place}: The split must be train or test, not {splits[row]!r}.")
        rows.setdefault(fitting[0], []).append(row)
    photos = []
    for picture, own in rows.items():
        image = images.decode(picture.path, picture.read())
        size = np.tile(image.shape[1::-1], 2)
        pixels = boxes[own] * (size if fractions else 1)
        inside = pixels.clip(0, size)
        for row, box, kept in zip(own, pixels, inside, strict=True):
            if (np.abs(box - kept) > OVERHANG * size).any() or (kept[2:] <= kept[:2]).any():
                raise FileError(
                    f"{path}, line {names[row].line}: The box lies outside its picture, which is "
                    f"{size[0]} by {size[1]} pixels. Was the picture resized?"
                )
        photos.append(_photo(image, inside, bool(splits) and splits[own[0]] not in ("", "train")))
    return photos


def _photo(whole: images.Image, boxes: np.ndarray, held_out: bool) -> Photo:
    image = images.shrunk(whole, LONGEST_SIDE)
    return Photo(image, boxes[np.isfinite(boxes[:, 0])] * image.shape[1] / whole.shape[1], held_out)


def write_photos(folder: Path, photos: Iterable[Photo]) -> int:
    """Write a folder that `read_photos` can read. Returns the number of boxes."""
    make_folder(folder / "images")
    rows, count = [",".join(("image", "split", *COLUMNS))], 0
    for number, (image, boxes, held_out) in enumerate(photos):
        write_bytes(
            folder / (name := f"images/{number:05}.jpg"), cv2.imencode(".jpg", image)[1].tobytes()
        )
        cells = [",".join(f"{side:.0f}" for side in box) for box in boxes] or [",,,"]
        rows += [f"{name},{'test' if held_out else 'train'},{each}" for each in cells]
        count += len(boxes)
    write_text(folder / "boxes.csv", "\n".join(rows) + "\n")
    return count
