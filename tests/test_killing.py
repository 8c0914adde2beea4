"""A writer that is killed at any moment leaves a file that opens."""

import subprocess
import sys
import time

import pytest

from tdg_runtime import GesturePack
from tdg_runtime.recording import Recording, Sample, find_recordings

WRITER = """
import itertools, pathlib, sys
from tdg_runtime import GesturePack
from tdg_runtime.recording import Recorder, Sample
folder, pack = pathlib.Path(sys.argv[1]), GesturePack.builtin("town")
recorder = Recorder(folder, pack, game="any")
for frame in itertools.count():
    pack.save(folder / "pack.yaml")
    for _ in range(500):
        recorder.write(Sample(frame, "mouse", "move", [1.0, 2.0]))
    recorder.flush()
    print(flush=True)
"""


@pytest.mark.parametrize("delay", [0, 0.003, 0.007, 0.02])
def test_a_pack_and_a_recording_outlast_a_kill(delay, tmp_path, town):
    with subprocess.Popen(
        [sys.executable, "-c", WRITER, tmp_path], stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        time.sleep(delay)
        writer.kill()
        frames = 1 + len(writer.stdout.readlines())
    assert GesturePack.load(tmp_path / "pack.yaml").names == town.names
    assert len(Recording.load(find_recordings(tmp_path)[0]).all(Sample)) >= 500 * frames
