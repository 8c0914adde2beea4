"""The loop of `tdg camera run`."""

import json
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from tdg_runtime import Gesture, GesturePack, PackError, Runtime
from tdg_runtime.camera import Camera, Classifier, Detector, Sighting, Watcher
from tdg_runtime.camera.video import Video
from tdg_runtime.camera.watching import HAND, SHORTEST_PATH
from tdg_runtime.cli.followers import Followers
from tdg_runtime.demo.camera import Viewer
from tdg_runtime.osc.sending import Sender
from tdg_runtime.pygame import save_screenshot


def watch(
    detector: str, classifier: str | None, pack: str | None, source: str,
    send: Sequence[str], headless: bool, screenshot: Path | None, hub: str | None, as_json: bool,
) -> None:  # fmt: skip
    sender = Sender(send)
    viewer = Viewer(headless) if screenshot or not headless else None
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        followers, runtime = Followers(hub, stack, partial(print, file=sys.stderr)), None
        detector, classifier = followers.path(detector), classifier and followers.path(classifier)
        if pack:
            runtime = Runtime(
                _as_2d(GesturePack.find(followers.path(pack))),
                None,
                sources=1,
                min_size=SHORTEST_PATH,
            )
        if headless and not source.isdecimal():
            watcher = Watcher(Detector(detector), Classifier(classifier) if classifier else None)
            sightings: Iterator[Sighting] = (watcher.see(*frame) for frame in Video(source))
        else:
            camera = stack.enter_context(Camera(detector, classifier, source))
            watcher, sightings = camera.watcher, _poll_until_closed(camera)
        followers.feed(runtime, watcher)

        def tell(found: list[Gesture]) -> None:
            names = (
                *(runtime.pack if runtime else ()),
                *(watcher.classifier.card.labels if watcher.classifier else ()),
            )
            for each in found:
                sender.gesture(each, names)
                figures = {
                    "name": each.name,
                    "confidence": each.confidence,
                    "start": each.start,
                    "end": each.end,
                    "center": each.center,
                }
                print(
                    json.dumps(figures) if as_json else f"{each.name} {each.confidence:.0%}",
                    flush=True,
                )

        for sighting in sightings:
            if followers.pack:
                followers.pack.update()
            if runtime and sighting.point:
                runtime.push(sighting.point, sighting.time, HAND)
            found = ([sighting.gesture] if sighting.gesture else []) + (
                runtime.update(sighting.time) if runtime else []
            )
            tell(found)
            if viewer and not viewer.show(sighting, found):
                break
        if runtime:
            runtime.end(HAND)
            tell(runtime.update(0))
    if viewer and screenshot:
        save_screenshot(viewer.screen, screenshot)


def _as_2d(pack: GesturePack) -> GesturePack:
    if pack.dimensions not in (None, 2):
        raise PackError(f"A hand's path has 2 coordinates, but the pack's have {pack.dimensions}.")
    return pack.with_y_axis("down")


def _poll_until_closed(camera: Camera) -> Iterator[Sighting]:
    while camera.running:
        yield from camera.poll()
        time.sleep(0.004)
