"""The engines' addons. They need $GODOT, and Mono with Newtonsoft.Json."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.core import enlarged, people
from benchmarks.measure import Result
from tdg_runtime.addons import contents, installing

HERE = Path(__file__).parent
NEWTONSOFT = "/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll"


def addon_sizes(data: Path) -> Iterator[Result]:
    libraries = contents.game_libraries()
    for engine in contents.LAYOUTS:
        shipped = max(
            sum(map(len, contents.addon_files(engine, dict([each])).values()))
            for each in libraries.items()
        )
        whole = sum(map(len, contents.addon_files(engine, libraries).values()))
        yield Result(
            f"{engine.title()}: the addon with its largest library", shipped / 1e6, "MB", "2"
        )
        yield Result("The same: with all four", whole / 1e6, "MB", "10")


def install_addons(folder: Path) -> None:
    for engine in contents.LAYOUTS:
        files = contents.addon_files(engine, contents.game_libraries())
        list(installing.install(engine, folder, files))
    (folder / "project.godot").write_text("config_version=5\n", encoding="utf-8")


def frames_in(engine: str, data: Path, folder: Path, *command: object) -> Iterator[Result]:
    """Each start is the first in its process. A frame has one real mouse sample, and no window."""
    person = people(data)[0]
    samples = np.column_stack(person.streams[0][0])
    np.savetxt(folder / "stream.txt", samples, "%.6f")
    np.savetxt(folder / "script.txt", np.c_[np.zeros(len(samples)), samples], "%.6f")
    libraries = folder / contents.LAYOUTS["unity"].home / "Plugins" / "linux"
    environment = os.environ | {"LD_LIBRARY_PATH": str(libraries), "XDG_DATA_HOME": str(folder)}
    for pack in (next(person.folds(2)), person.examples, enlarged(person.examples, 500)):
        pack.copy().save(folder / "gestures.json")
        output = subprocess.check_output(list(map(str, command)), cwd=folder, env=environment)
        start, *costs = json.loads(output.splitlines()[-1])
        count = pack.example_count
        yield Result(f"{engine}, {count} examples: ready", start, "ms", "50 ms" * (count == 20))
        worst = float(np.percentile(costs, 99))
        yield Result("The same: a frame, 99th percentile", worst, "ms", "0.1 ms" * (count == 50))


def engine_frames(data: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        install_addons(folder)
        shutil.copy(HERE / "interfaces.gd", folder)
        yield from frames_in(
            "Godot", data, folder, os.environ["GODOT"], "--headless", "--script", "interfaces.gd"
        )
        package = folder / contents.LAYOUTS["unity"].home / "Runtime"
        sources = [HERE / "Frames.cs", package / "GestureClient.cs", *package.glob("Core/*.cs")]
        subprocess.run(
            ["mcs", "-optimize", f"-r:{NEWTONSOFT}", "-out:frames.exe", *sources],
            cwd=folder,
            check=True,
        )
        yield from frames_in("Mono", data, folder, "mono", "frames.exe")


BENCHMARKS = [addon_sizes, engine_frames]
