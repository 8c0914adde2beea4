import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from peers import free_port
from shapes import shape
from test_cli import tdg

from tdg_runtime import GesturePack

ENGINES = Path(__file__).parents[1] / "engines"
DRIVERS = Path(__file__).parent / "engines"
GODOT = os.environ.get("GODOT") or shutil.which("godot4") or shutil.which("godot")


def events(output):
    return [
        line
        for line in output.splitlines()
        if line.startswith(
            ("connected", "listed", "gesture", "rejected", "recorded", "size", "progress")
        )
    ]


@pytest.mark.skipif(not GODOT, reason="there is no Godot 4 on the PATH or in $GODOT")
def test_godot_starts_a_bridge_and_gets_its_signals(tmp_path):
    project = tmp_path / "a game"
    shutil.copytree(ENGINES / "godot", project, ignore=shutil.ignore_patterns("addons"))
    shutil.copy(DRIVERS / "drive.gd", project)
    tdg("engine", "install", "godot", project)
    wand = GesturePack("controller")
    wand.add("star", np.c_[shape("star"), np.zeros(6)])
    wand.save(project / "wand.yaml")
    folders = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("DATA", "CONFIG")}
    environment = (
        os.environ | folders | {"BRIDGE_PORT": str(free_port()), "REPLY_PORT": str(free_port())}
    )
    command = [GODOT, "--headless", "--path", project, "--script", "drive.gd"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=45)
    assert "ERROR" not in result.stderr
    assert events(result.stdout) == [
        "connected true",
        "listed 10",
        "gesture star from mouse",
        "gesture star from touch 0",
        "size 400",
        "progress true",
        "rejected mouse",
        'recorded ["火 a+b", 1]',
        "gesture 火 a+b from mouse",
        "connected true",
        "gesture star from wand",
    ]


@pytest.mark.skipif(not shutil.which("mcs"), reason="Mono's C# compiler is not installed")
def test_the_unity_packages_protocol_code_drives_a_bridge_through_a_restart(tmp_path):
    program, unity = tmp_path / "drive.exe", ENGINES / "unity"
    subprocess.run(
        [
            "mcs",
            "-warnaserror",
            f"-out:{program}",
            DRIVERS / "Drive.cs",
            *unity.glob("Runtime/Protocol/*.cs"),
        ],
        check=True,
    )
    subprocess.run(
        ["mcs", "--parse", *unity.rglob("*.cs")], check=True
    )  # all that can be checked without Unity
    arguments = [
        free_port(),
        free_port(),
        tmp_path / "my examples.yaml",
        sys.executable,
        "-m",
        "tdg_runtime",
    ]
    output = subprocess.check_output(
        ["mono", program, *map(str, arguments)],
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        text=True,
        timeout=45,
    )
    assert events(output) == [
        "connected True",
        "listed 10",
        "gesture star from mouse",
        "recorded 火 a+b 1",
        "connected False",
        "connected True",
        "rejected mouse",
        "gesture 火 a+b from mouse",
        "gesture 火 a+b from mouse",
        "size 141",
    ]


def test_installing_again_restores_missing_files_and_keeps_edited_ones(tmp_path):
    assert "not a Unity project" in tdg("engine", "install", "unity", tmp_path, status=1)
    (tmp_path / "Assets").mkdir()
    tdg("engine", "install", "unity", tmp_path)
    package = tmp_path / "Packages" / "com.tdg.runtime"
    (package / "package.json").unlink()
    (package / "Runtime" / "GestureBridge.cs").write_text("// mine")
    assert "Kept your edited" in tdg("engine", "install", "unity", tmp_path)
    assert (package / "Runtime" / "GestureBridge.cs").read_text() == "// mine"
    assert (package / "package.json").read_text() == (
        ENGINES / "unity" / "package.json"
    ).read_text()
