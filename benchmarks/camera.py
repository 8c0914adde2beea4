"""E3D on the public clips and photos: `python -m benchmarks.camera DATA FOLDER [NAME...]`.

Runs are kept in FOLDER, and carry on from there. Training all of them takes about 45 minutes.
"""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import cv2
import numpy as np
import pygame

from benchmarks.measure import Result, best_of, print_results
from tdg_runtime.camera import Camera, Classifier, Detector, Watcher, boxes, clips, measuring
from tdg_runtime.camera.recipe import Recipe
from tdg_runtime.camera.training import export, train
from tdg_runtime.evaluation.replay import Delivery
from tdg_runtime.evaluation.scoring import Tally
from tdg_runtime.formats.truth import Truth
from tdg_runtime.pygame import CameraInput
from tdg_runtime.session.events import Gesture

RATE, SIDE, STRAY = 30, 64, 14  # of the long video; a clip lies up to STRAY pixels off its place


def trained(folder: Path, **recipe: Any) -> tuple[Path, dict[str, float]]:
    for key in recipe.keys() & {"data", "held_out"}:
        recipe[key] = [str(recipe[key].resolve())]
    metrics = train(Recipe(**recipe), folder, say=lambda _: None)
    if not (folder / "model" / "model.json").exists():
        export(folder, folder / "model")
    return folder / "model", metrics


def depth_model(
    data: Path, work: Path, frames: int = 32, epochs: int = 100
) -> tuple[Path, dict[str, float]]:
    files = {"data": data / "depth_clips_train.npz", "held_out": data / "depth_clips_test.npz"}
    return trained(
        work / f"depth-{frames}-{epochs}", kind="classifier", frames=frames, epochs=epochs, **files
    )


def detectors(data: Path, work: Path) -> Iterator[Result]:
    photos = data / "hand_boxes.zip"
    resnet = {"backbone": "timm/resnet18.a1_in1k", "epochs": 8}
    for name, what, options in (
        ("hands", "from nothing, 40 epochs", {}),
        ("hands-resnet", "from ResNet-18, 8 epochs", resnet),
    ):
        model = Detector(trained(work / name, kind="detector", data=photos, **options)[0])
        yield Result(
            f"Detector {what}: AP at IoU 0.5",
            measuring.measure_detector(model, [photos])["average precision"],
            "",
            "0.90",
        )


def classifiers(data: Path, work: Path) -> Iterator[Result]:
    model, metrics = depth_model(data, work)
    exported = measuring.measure_classifier(Classifier(model), [data / "depth_clips_test.npz"])
    yield Result(
        "Classifier on depth clips of unseen people, 100 epochs", exported["accuracy"], "", "0.92"
    )
    for stream in ("high resolution alone", "low resolution alone"):
        yield Result(f"The same, {stream}", metrics[stream], "")
    metrics = trained(
        work / "silhouettes", kind="classifier", data=data / "silhouette_clips.npz", epochs=40
    )[1]
    yield Result(
        "Classifier on unseen takes of silhouettes, 40 epochs", metrics["accuracy"], "", "0.95"
    )


def frame_counts(data: Path, work: Path) -> Iterator[Result]:
    for frames in (8, 16, 24, 32):
        yield Result(
            f"Depth clips, {frames} frames, 15 epochs",
            depth_model(data, work, frames, 15)[1]["accuracy"],
            "",
        )


def long_video(data: Path, work: Path) -> Iterator[Result]:
    """Held-out silhouette clips, each somewhere else in the view, with empty stretches between."""
    source, rng = data / "silhouette_clips.npz", np.random.default_rng(0)
    used, aside = clips.split(clips.find_clips(source))

    def strayed(frames: clips.Frames) -> list[np.ndarray]:
        shift = np.c_[np.eye(2), rng.integers(-STRAY, STRAY + 1, 2)]
        return [
            cv2.cvtColor(cv2.warpAffine(each, shift, (SIDE, SIDE)), cv2.COLOR_GRAY2BGR)
            for each in frames
        ]

    def boxed(frame: np.ndarray) -> boxes.Photo:
        left, top, width, height = cv2.boundingRect((frame[..., 0] > 127).astype(np.uint8))
        return boxes.Photo(
            frame,
            np.array([[left, top, left + width, top + height]] * (min(width, height) > 3)).reshape(
                -1, 4
            ),
        )

    boxes.write_photos(
        work / "boxed", (boxed(frame) for each in used for frame in strayed(each.read()[0])[::15])
    )
    finder = trained(
        work / "silhouette-hands", kind="detector", data=work / "boxed", size="tiny", epochs=20
    )[0]
    plain = Classifier(trained(work / "silhouettes", kind="classifier", data=source, epochs=40)[0])
    shifted = Classifier(
        trained(
            work / "silhouettes-centred",
            kind="classifier",
            data=source,
            detector=str(finder),
            epochs=20,
        )[0]
    )
    plain.card.seconds = shifted.card.seconds = 1.0
    video, truth, empty = list[np.ndarray](), [], np.zeros((SIDE, SIDE, 3), np.uint8)
    for index in rng.permutation(len(aside)):
        video += [empty] * int(rng.integers(20, 70))
        truth.append(Truth(aside[index].label, len(video) / RATE, len(video) / RATE + 1, False))
        video += strayed(aside[index].read()[0])
    video += [empty] * RATE

    def blind() -> Iterator[Gesture]:
        for first in range(0, len(video) - RATE, RATE):
            name, chance = plain.classify(video[first : first + RATE])
            if chance >= 0.5:
                yield Gesture(
                    name, chance, np.array([first, first + RATE]) / RATE, np.zeros((2, 2)), "", 0
                )

    def watched(classifier: Classifier) -> Iterator[Gesture]:
        watcher = Watcher(Detector(finder), classifier)
        return filter(None, (watcher.see(i / RATE, frame).gesture for i, frame in enumerate(video)))

    for what, found in (
        ("no detector", blind()),
        ("detector", watched(plain)),
        ("detector and shift", watched(shifted)),
    ):
        tally = Tally()
        tally.add((Delivery(each.end, each) for each in found), truth)
        yield Result(
            f"A synthetic video of {len(truth)} held-out clips, {what}: F1",
            tally.figures().f1 or 0,
            "",
        )


def speed(data: Path, work: Path) -> Iterator[Result]:
    photos = [
        cv2.resize(each.image, (640, 480))
        for each in boxes.read_photos(data / "hand_boxes.zip")
        if each.held_out
    ]
    for name, what in (("hands", "Detector"), ("hands-resnet", "Detector from ResNet-18")):
        find = Detector(work / name / "model").find
        yield Result(
            f"{what}, a frame of 640x480", best_of(partial(find, photos[0]), 5, 20), "ms", "10 ms"
        )
    model = depth_model(data, work)[0]
    yield Result(
        "Classifier, a clip of 32 such frames",
        best_of(partial(Classifier(model).classify, photos[:32]), 5, 5),
        "ms",
        "45 ms",
    )
    writer = cv2.VideoWriter(
        str(work / "photos.avi"), cv2.VideoWriter.fourcc(*"MJPG"), RATE, (640, 480)
    )
    for photo in photos:
        writer.write(photo)
    writer.release()
    pygame.display.init()
    pygame.display.set_mode((1280, 720))
    with Camera(work / "hands" / "model", model, work / "photos.avi") as camera:
        hand, costs = CameraInput(camera), []
        while camera.running:
            began = time.perf_counter()
            hand.update()
            costs.append(time.perf_counter() - began)
            pygame.event.clear()
            time.sleep(1 / 60)
    yield Result(
        "`CameraInput.update` on the game's thread, mean", float(np.mean(costs)), "ms", "0.2 ms"
    )
    yield Result("The same, 99th percentile", float(np.percentile(costs, 99)), "ms")


if __name__ == "__main__":
    print_results(
        [detectors, classifiers, frame_counts, long_video, speed],
        sys.argv[3:],
        Path(sys.argv[1]) / "camera",
        Path(sys.argv[2]),
    )
