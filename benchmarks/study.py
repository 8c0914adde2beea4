"""`tdg report` on a study's worth of recordings, and on ten times as many."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.datasets import chosen, labelled, packs
from benchmarks.hosts import python
from benchmarks.measure import Result, best_of
from tdg_runtime import Recognizer
from tdg_runtime.recording import Prompt, PromptEnd, Recorder, Sample, Stroke

HOVERS = 300  # samples between two strokes


def write_study(data: Path, folder: Path, participants: int) -> None:
    """`dollar1`'s three speeds are the conditions. Its six writers are used over and over."""
    everyone, rng = packs(data, "dollar1"), np.random.default_rng(0)
    keep = everyone[0].names[:10].__contains__
    pack = chosen(everyone[0], [0], keep)
    recognizer = Recognizer(pack, reject=False)
    for number in range(participants):
        for speed, condition in enumerate(("fast", "medium", "slow")):
            recorder = Recorder(
                folder,
                pack,
                game="standard",
                participant=f"P{number + 1}",
                condition=condition,
                canvas=(1280, 720),
            )
            own, t = (
                chosen(everyone[number % 6], (10 * speed + rng.permutation(10)[:6]).tolist(), keep),
                0.0,
            )
            for serial, (name, example) in enumerate(labelled([own]), 1):
                recorder.write(Prompt(t, serial, name))
                points, times = example.points.tolist(), (t + example.clock).tolist()
                for point in points + points[:1] * HOVERS:
                    recorder.write(Sample(t, "mouse", "move", point))
                match, t = recognizer.classify(points), times[-1] + 5
                assert match
                named = match.name if match.accepted else None
                recorder.write(
                    Stroke(
                        t,
                        serial,
                        "mouse",
                        times,
                        points,
                        True,
                        name,
                        serial,
                        1,
                        named,
                        match.confidence,
                    )
                )
                recorder.write(PromptEnd(t, serial, "done"))
            recorder.close(t)


def report(data: Path) -> Iterator[Result]:
    for participants, targets in ((18, ("10 s", "5 MB")), (180, ("ten times as long", ""))):
        with tempfile.TemporaryDirectory() as folder:
            write_study(data, Path(folder), participants)
            page = Path(folder) / "report.html"
            seconds = best_of(
                partial(python, "-m", "tdg_runtime", "report", folder, "--out", page), 1
            )
            yield Result(
                f"`tdg report`, {participants} participants of 3 times 60 strokes",
                seconds,
                "s",
                targets[0],
            )
            yield Result("The same: the page", page.stat().st_size / 1e6, "MB", targets[1])


BENCHMARKS = [report]
