"""Recordings for reports to be made from."""

import csv
import io

from shapes import SHAPES, shape

from tdg_runtime import GesturePack, Recognizer
from tdg_runtime.recording import (
    Recorder,
    Stroke,
)
from tdg_runtime.synthetic import perform

NAMES = {"=1+1": "circle", "<b>&": "zigzag", "火": "square"}


def record(
    folder, participant, condition, rng, shapes=NAMES, sloppiness=1.0, scale=1, way=1, **header
):
    pack = GesturePack()
    for name, form in shapes.items():
        pack.add(name, SHAPES[form])
    header = {"canvas": (1280 * scale, 720 * scale), **header}
    recorder, recognizer = (
        Recorder(folder, pack, game=condition, participant=participant, **header),
        Recognizer(pack, threshold=0.2),
    )
    for i, name in enumerate(pack.names * 4, 1):
        times, points = perform(
            shape(shapes[name])[::way] * scale, rng, sloppiness=sloppiness, rate=20
        )
        match = recognizer.classify(points)
        verdict = (match.name, match.confidence) if match else (None, 0.0)
        recorder.write(
            Stroke(i, i, "mouse", times.tolist(), points.tolist(), True, name, i, 1, *verdict)
        )
    recorder.close(20)
    return recorder.path


def rows(report, table, **where):
    return [
        row
        for row in csv.DictReader(io.StringIO(report.tables[table]))
        if where.items() <= row.items()
    ]
