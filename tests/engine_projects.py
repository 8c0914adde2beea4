"""Real Godot and Mono, with the addons installed and the library under test in them."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from tdg_runtime import native
from tdg_runtime.addons import contents, installing

DRIVERS = Path(__file__).parent / "engines"
GODOT = os.environ.get("GODOT") or shutil.which("godot4") or shutil.which("godot")
NEWTONSOFT = Path("/usr/lib/cli/Newtonsoft.Json-5.0/Newtonsoft.Json.dll")
ON_LINUX = sys.platform == "linux" and not native.INTERPRETED
needs_godot = pytest.mark.skipif(
    not (GODOT and ON_LINUX), reason="there is no Godot 4 on the PATH or in $GODOT"
)
needs_mono = pytest.mark.skipif(
    not (shutil.which("mcs") and NEWTONSOFT.exists() and ON_LINUX),
    reason="Mono's C# compiler or Newtonsoft.Json is not installed",
)


def install(engine, project, **options):
    """As `tdg engine install`, with no library but the one under test. Returns what it says."""
    files = contents.addon_files(engine, {"linux": Path(native.CHOSEN).read_bytes()})
    return "\n".join(installing.install(engine, project, files, **options))


def said(output):
    return [json.loads(line[5:]) for line in output.splitlines() if line.startswith("said ")]


def only(kind, heard, *fields):
    """Those signals' arguments, or some of them."""
    found = [args for name, *args in heard if name == kind]
    if len(fields) == 1:
        return [args[fields[0]] for args in found]
    return [tuple(args[i] for i in fields) if fields else tuple(args) for args in found]


def gestures(heard):
    return only("gesture_recognized", heard, 0)


class GodotProject:
    def __init__(self, folder):
        self.folder = folder / "a game"
        self.folder.mkdir()
        (self.folder / "project.godot").write_text(
            'config_version=5\n[application]\nconfig/name="game"\n'
        )
        for driver in DRIVERS.glob("*.gd"):
            shutil.copy(driver, self.folder)
        install("godot", self.folder)
        self.environment = os.environ | {
            f"XDG_{kind}_HOME": str(folder) for kind in ("DATA", "CONFIG", "CACHE")
        }
        self.user = folder / "godot" / "app_userdata" / "game"

    def command(self, *arguments):
        return [GODOT, "--path", self.folder, "--audio-driver", "Dummy", *map(str, arguments)]

    def write_test(self, body):
        body = textwrap.indent(textwrap.dedent(body).strip().replace("    ", "\t"), "\t")
        text = f'extends "res://player.gd"\nfunc play() -> void:\n{body}\n'
        (self.folder / "test.gd").write_text(text, "utf-8")

    def run(self, *arguments):
        done = subprocess.run(
            self.command(*arguments),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=90,
        )
        assert (done.returncode, "ERROR" in done.stderr) == (0, False), done.stderr
        return done.stdout

    def play(self, body):
        """Runs that GDScript as `play` in player.gd, and returns the signals."""
        self.write_test(body)
        return said(self.run("--headless", "--fixed-fps", 60, "--script", "test.gd"))[-1]


class Obeying:
    """A process that takes a command on each line."""

    def __init__(self, command, environment):
        pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self._process = subprocess.Popen(
            command, env=environment, stderr=subprocess.STDOUT, encoding="utf-8", **pipes
        )

    def do(self, *words):
        self._process.stdin.write(json.dumps(words) + "\n")

    def news(self):
        self.do("tell")
        self._process.stdin.flush()
        before = ""
        for line in self._process.stdout:
            if told := said(line):
                assert "ERROR" not in before, before
                return told[0]
            before += line
        raise AssertionError(before)

    def close(self):
        self._process.communicate(timeout=30)


def compile_unity(folder, *defines):
    """The installed package with a stand-in for Unity, and Drive.cs."""
    (folder / "Assets").mkdir(exist_ok=True)
    install("unity", folder)
    package, program = folder / "Packages" / "com.tdg.runtime", folder / "drive.exe"
    sources = [*package.rglob("*.cs"), *DRIVERS.glob("*.cs")]
    options = ["-warnaserror", f"-r:{NEWTONSOFT}", *(f"-define:{each}" for each in defines)]
    subprocess.run(["mcs", f"-out:{program}", *options, *sources], check=True)
    environment = os.environ | {
        "LC_ALL": "C.UTF-8",
        "LD_LIBRARY_PATH": str(package / "Plugins" / "linux"),
    }
    return Obeying(["mono", program, package / "Resources"], environment)
