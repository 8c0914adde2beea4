import json
import os
import subprocess
import sys

import numpy as np
import pytest
from shapes import SHAPES, pack_of, shape, stream

from tdg_runtime import GesturePack


def tdg(*arguments, status=0, **options):
    command = [sys.executable, "-m", "tdg_runtime", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr + result.stdout if status else result.stdout


def write_csv(path, times, points):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.c_[times, points], delimiter=",", header="t,x,y", comments="")
    return path


def test_help_does_not_import_numba():
    script = "import sys, tdg_runtime.cli; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert "replay" in tdg("--help")


def test_the_headless_demo_passes_only_if_it_is_right(tmp_path):
    assert "20 of 20" in tdg("demo", "--headless", "--screenshot", tmp_path / "demo.png")
    assert (tmp_path / "demo.png").stat().st_size > 10_000
    twins = pack_of("L")
    twins.add("the same", SHAPES["L"])
    twins.save(tmp_path / "twins.yaml")
    assert "WRONG" in tdg("demo", tmp_path / "twins.yaml", "--headless", status=1)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_demo_says_when_there_is_no_display():
    bare = {
        key: value
        for key, value in os.environ.items()
        if key not in ("SDL_VIDEODRIVER", "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")
    }
    assert "--headless" in tdg("demo", status=1, env=bare, timeout=60)


def test_replay_prints_a_table_or_json_lines(tmp_path):
    pack = GesturePack()
    pack.add("[red]火", shape("star"))
    pack.add("=1+1", shape("house"))
    pack.save(tmp_path / "pack.yaml")
    csv = write_csv(tmp_path / "stream.csv", *stream("star", "house", pause=0))
    assert "[red]火" in tdg("replay", tmp_path / "pack.yaml", csv)
    events = [
        json.loads(line)
        for line in tdg("replay", tmp_path / "pack.yaml", csv, "--json").splitlines()
    ]
    assert [event["name"] for event in events] == ["[red]火", "=1+1"]
    assert all(event["start"] < event["end"] < event["delivered"] for event in events)


def test_eval_scores_a_folder(tmp_path):
    for name in ("circle", "zigzag"):
        for take in (1, 2):
            write_csv(tmp_path / "p1" / "examples" / name / f"{take}.CSV", *stream(name, seed=take))
    write_csv(tmp_path / "p1" / "streams" / "1.csv", *stream("circle", "zigzag"))
    (tmp_path / "p1" / "streams" / "1.truth.csv").write_text(
        "gesture,start,end,kind\ncircle,0,1.3,gesture\ncircle,20,21,gesture\n"
    )
    one, two = map(json.loads, tdg("eval", tmp_path, "--json").splitlines())
    assert (one["hits"], one["false_positives"], one["misses"], two["hits"], two["f1"]) == (
        2,
        2,
        2,
        1,
        0.5,
    )
    assert "0.500" in tdg("eval", tmp_path / "p1", "-T", 2)
    assert "only 2" in tdg("eval", tmp_path, "-T", 3, status=1)


def test_bad_arguments_get_one_line(tmp_path):
    (tmp_path / "3d.csv").write_text("t,x,y,z\n0,1,2,3\n")
    assert "absent.yaml" in tdg("replay", "absent.yaml", "stream.csv", status=1)
    assert "3 columns" in tdg("replay", "town", tmp_path / "3d.csv", status=1)
    assert "examples" in tdg("eval", tmp_path, status=1)


def test_bench_times_each_kind_of_work():
    rows = [
        json.loads(line)
        for line in tdg("bench", "lemarchand", "--sources", 2, "--json").splitlines()
    ]
    assert len(rows) == 5 and all(0 < row["median_ms"] <= row["p99_ms"] for row in rows)
