"""Drivers for stored input that is played again."""

import numpy as np

from hosts.host import FRAME, Event, Host, WholeDrawings
from tdg_runtime import Runtime
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.evaluation.replay import replay
from tdg_runtime.formats.streams import Samples
from tdg_runtime.recording import Enabled, Recorder, Recording, Sample, Stroke


class ReplayStreams(Host):
    can = frozenset({"streams", "NaN"})

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._pack, self._times, self._points = pack, [], []

    def point(self, point, source="a"):
        self._times.append(self.now)
        self._points.append(point)

    def events(self):
        samples = Samples(np.array(self._times), np.array(self._points, float))
        found = replay(Runtime(self._pack, budget_ms=None), samples)
        return [Event(each.name, each.confidence, "a") for _, each in found]


class Recorded(Host):
    """Writes its records to a file, and recognises that again."""

    def __init__(self, pack, fixture):
        super().__init__(pack, fixture)
        self._pack, self._folder, self.records = pack, fixture("tmp_path"), []

    def events(self):
        recorder = Recorder(self._folder, self._pack, game="contract")
        for record in self.records:
            recorder.write(record)
        recorder.close(self.now)
        found = Rerun(Recording.load(recorder.path)).events
        return [Event(each.name, each.confidence, each.source) for _, each in found]

    def enable(self, gestures):
        weights = dict.fromkeys(gestures, 1.0) if isinstance(gestures, list) else gestures
        self.records.append(Enabled(self.now, weights))


class RerunStreams(Recorded):
    can = frozenset({"streams", "sources", "enable"})

    def point(self, point, source="a"):
        self.records.append(Sample(self.now, source, "hover", [*map(float, point)], spotted=True))


class RerunStrokes(Recorded, WholeDrawings):
    can = frozenset({"strokes", "enable"})

    def finish(self, strokes):
        points = np.concatenate(strokes).astype(float).tolist()
        stroke = Stroke(
            t=self.now,
            id=len(self.records),
            source="a",
            times=(FRAME * np.arange(len(points))).tolist(),
            points=points,
            drawn=True,
            intended=None,
            prompt=None,
            attempt=None,
            recognized=None,
            confidence=0.0,
            breaks=tuple(np.cumsum([len(each) for each in strokes])[:-1].tolist()),
        )
        self.records.append(stroke)
