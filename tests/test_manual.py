"""The manual's code runs, and its links lead somewhere.

Its commands run as written, with what it takes to do without a person and to be quick. Those of other
programs, such as pip and docker, do not. A page's Python samples share their variables, and each must
print what its `# prints:` comments say.
"""

import io
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from functools import partial
from pathlib import Path

import pygame
import pytest
from engine_projects import GODOT, NEWTONSOFT, compile_unity
from peers import bridge_process, free_port
from shapes import pack_of
from test_cli import tdg

from tdg_apps import study
from tdg_runtime import GesturePack
from tdg_runtime.pygame import GestureInput

ROOT = Path(__file__).parents[1]
PAGES = {path.stem: path for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
SAMPLES = {
    name: re.findall(r"^```(\w+)\n(.*?)^```", path.read_text(encoding="utf-8"), re.M | re.S)
    for name, path in PAGES.items()
}
# `tdg engine` compiles the core for every platform, the first time.
SLOW = dict.fromkeys(("camera", "hub", "studies", "godot", "unity"), pytest.mark.extras)
UNATTENDED = {
    "play --detector": "--source take.avi --autoplay --headless",
    "play": "--headless --screenshot last.png",
    "studio": "--headless --screenshot last.png",
    "demo": "--headless",
    "study": "--autoplay --headless --samples 1",
    "camera train": "--size tiny --epochs 1",
    "camera record": "--source take.avi --seconds 0.5",
    "camera run": "--source take.avi --headless",
    "bridge": "--exit-after 1 --listen {port}",
}


class Frames:
    """True a few times, for `while running:`."""

    left = 3

    def __bool__(self):
        self.left -= 1
        return self.left >= 0


def run_commands(text):
    for command in re.split(r"\n|&&|\|", text):
        words = shlex.split(command, comments=True)
        if words[:1] == ["tdg"]:
            extra = next(
                (
                    more
                    for start, more in UNATTENDED.items()
                    if " ".join(words[1:]).startswith(start)
                ),
                "",
            )
            if words[1:3] == ["hub", "rollback"]:  # which needs a second version
                pack_of("L", "square", "L").save("spells.yaml")
                tdg(*shlex.split("hub publish spells spells.yaml --held-out trials --strokes-only"))
            tdg(
                *(word.replace("9001", str(free_port())) for word in words[1:]),
                *extra.format(port=free_port()).split(),
            )


def run_python(text, names):
    pygame.display.init()
    names |= {
        "__file__": str(Path("game.py").absolute()),
        "pygame": pygame,
        "GestureInput": GestureInput,
        "gestures": GestureInput("town"),
        "running": Frames(),
        "screen": pygame.display.set_mode((640, 480)),
    }
    pygame.event.post(pygame.event.Event(pygame.QUIT))  # ends a sample that is a whole game
    listen, send = str(free_port()), str(free_port())
    code = text.replace("source=0", "source='take.avi'")
    code = re.sub("900[01]", lambda port: listen if port[0] == "9000" else send, code)
    with ExitStack() as stack:
        if "/tdg/point" in text:
            stack.enter_context(bridge_process(listen, send, "swipes"))
            stack.callback(socket.setdefaulttimeout, socket.getdefaulttimeout())
            socket.setdefaulttimeout(30)  # the sample waits for a reply
        printed = stack.enter_context(redirect_stdout(io.StringIO()))
        exec(code, names)
    if promised := re.findall("# prints: (.*)", text):
        assert printed.getvalue().splitlines() == promised
    if "spells" in names:
        names["spells"].close()
    pygame.display.quit()


def run_yaml(text):
    Path("sample.yaml").write_text(text, encoding="utf-8")
    if "tdg-pack" in text:
        assert GesturePack.load("sample.yaml").names == ("check",)
    else:
        assert study.prepare("sample.yaml", "P1", None, None, bot=False).sheet.order


def run_gdscript(text):
    if not GODOT:
        pytest.skip("there is no Godot 4")
    Path("sample.gd").write_text(
        f"extends SceneTree\n{text}\nfunc _init():\n\t_on_gesture_recognized('star', 1, "
        "Vector2.ONE, '')\n\tquit()\n"
    )
    assert "star at" in subprocess.check_output(
        [GODOT, "--headless", "--script", "sample.gd"], text=True, timeout=60
    )


def compile_csharp(text):
    if not (shutil.which("mcs") and NEWTONSOFT.exists()):
        pytest.skip("Mono's C# compiler or Newtonsoft.Json is not installed")
    (package := Path("unity", "Packages", "com.tdg.runtime")).mkdir(parents=True)
    # The stand-in for Unity has no Debug.Log.
    (package / "Sample.cs").write_text(text.replace("Debug.Log", "System.Console.WriteLine"))
    compile_unity(Path("unity").absolute()).close()


RUNNERS = {
    "sh": run_commands,
    "python": run_python,
    "yaml": run_yaml,
    "gdscript": run_gdscript,
    "csharp": compile_csharp,
}


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(name, marks=SLOW.get(name, ()))
        for name, own in SAMPLES.items()
        if any(kind in RUNNERS for kind, _ in own)
    ],
)
def test_the_samples_run(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    pack_of("L", "square").save("spells.yaml")
    if page == "hub":
        tdg("export", "spells.yaml", "--out", "trials")
    if page == "camera":
        made = request.getfixturevalue("tiny_models")
        shutil.copytree(made / "photos", "photos")
        shutil.copy(made / "takes.avi", "take.avi")
    Path("my-game", "Assets").mkdir(parents=True)  # a project of either engine
    Path("my-game", "project.godot").touch()
    runners = RUNNERS | {"python": partial(run_python, names={})}
    for kind, text in SAMPLES[page]:
        if kind in runners:
            runners[kind](text)


@pytest.mark.builds
def test_a_game_that_is_frozen_as_the_manual_says_finds_its_pack_and_fonts(tmp_path, monkeypatch):
    pytest.importorskip("PyInstaller")
    monkeypatch.chdir(tmp_path)
    samples = [text for _, text in SAMPLES["pygame"]]
    loading = next(text for text in samples if "__file__" in text)
    command = re.search("^pyinstaller (.*)", "".join(samples), re.M)[1]
    pack_of("L", "square").save("spells.yaml")
    Path("game.py").write_text(
        f"from tdg_runtime.pygame import GestureInput, render_text\n{loading}"
        "for size in (20, 60): render_text('both weights', size, 'white')\n"
        "Path('names').write_text(' '.join(gestures.pack.names))\n"
    )
    subprocess.run([sys.executable, "-m", "PyInstaller", *command.split()], check=True)
    Path("spells.yaml").unlink()
    subprocess.run([tmp_path / "dist" / "game" / "game"], check=True, timeout=60)
    assert Path("names").read_text() == "L square"


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(
        r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page].read_text(encoding="utf-8")
    ):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert heading in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
            ]
