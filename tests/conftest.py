import os
import shutil
import subprocess
from contextlib import ExitStack, closing
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_addoption(parser):
    parser.addoption(
        "--checked", action="store_true", help="run on the bounds-checked build of the core"
    )


def pytest_configure(config):
    """In a checkout, an edit to the core is compiled before the tests start."""
    if "TDG_CORE" not in os.environ and find_spec("toolchain"):
        from toolchain.building import refresh

        os.environ["TDG_CORE"] = str(refresh(config.getoption("checked")))


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def town():
    from tdg_runtime import GesturePack

    return GesturePack.builtin("town")


@pytest.fixture(scope="session")
def data():
    if not DATA.is_dir():
        pytest.skip("the public recordings are not in ../shared/data")
    return DATA


@pytest.fixture
def display():
    """The name of a real X display."""

    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield ":" + server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def peer():
    from peers import Peer

    end = Peer()
    with end.socket:
        yield end


@pytest.fixture
def start_bridge(peer, tmp_path):
    """Starts a bridge in this process, which `peer` then runs as it sends and waits."""
    from tdg_runtime import GesturePack
    from tdg_runtime.osc.bridge import Bridge, listen
    from tdg_runtime.osc.pack_reloader import PackReloader
    from tdg_runtime.osc.sending import Sender

    with ExitStack() as running:

        def start(pack="town", **options):
            running.close()
            if isinstance(pack, GesturePack):
                pack.save(tmp_path / "pack.yaml")
                pack = str(tmp_path / "pack.yaml")
            log, inbox = [], running.enter_context(listen(str(peer.bridge_port)))
            bridge = Bridge(
                inbox,
                Sender([str(peer.port)]),
                PackReloader(pack, None, log.append),
                log.append,
                **options,
            )
            running.callback(bridge.recorder.close)
            bridge.log, peer.pump = log, bridge.step
            return bridge

        yield start


@pytest.fixture
def booth(tmp_path, monkeypatch):
    """This machine, as a device that has followed nothing yet."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TDG_DEVICE", "Booth 1")


@pytest.fixture
def site(booth, tmp_path):
    from hubs import make_site

    return make_site(tmp_path)


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """A folder with a `detector` and a `classifier`, made for real by the commands, and their data."""
    from filelock import FileLock

    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "tiny models"
    with FileLock(f"{folder}.lock"):
        if not (folder / "classifier" / "model.json").exists():
            _make_tiny_models(folder)
    return folder


def _make_tiny_models(folder):
    import scenes
    from test_cli import tdg

    from tdg_runtime.camera.boxes import write_photos

    rng, alone = np.random.default_rng(0), {"env": os.environ | {"OMP_NUM_THREADS": "1"}}
    write_photos(folder / "photos", scenes.photos(rng, 200))
    write_photos(folder / "other photos", scenes.photos(rng, 30))
    clips = [
        frame for name in [*scenes.MOVES] * 12 for frame in scenes.move(scenes.room(rng), name, rng)
    ]
    video = scenes.write_video(folder / "takes.avi", clips)
    assert "Saved 36 clips" in tdg(
        "camera",
        "record",
        *scenes.MOVES,
        "--source",
        video,
        "--seconds",
        1,
        "--out",
        folder / "clips",
    )
    for kind, data, options in (
        ("detector", "photos", ()),
        ("classifier", "clips", ("--frames", 8, "--detector", folder / "detector")),
    ):
        tdg(
            "camera",
            "train",
            kind,
            folder / data,
            "--size",
            "tiny",
            "--epochs",
            20,
            "--out",
            folder / f"{kind} run",
            *options,
            **alone,
        )
        assert "agrees" in tdg(
            "camera", "export", folder / f"{kind} run", "--out", folder / kind, **alone
        )


@pytest.fixture
def godot(tmp_path):
    from engine_projects import GodotProject

    return GodotProject(tmp_path)


@pytest.fixture(scope="session")
def obeying_godot(tmp_path_factory):
    from engine_projects import GodotProject, Obeying

    project = GodotProject(tmp_path_factory.mktemp("godot"))
    with closing(
        Obeying(project.command("--headless", "--script", "obey.gd"), project.environment)
    ) as engine:
        yield engine


@pytest.fixture(scope="session")
def obeying_mono(tmp_path_factory):
    from engine_projects import compile_unity

    with closing(
        compile_unity(tmp_path_factory.mktemp("unity"), "ENABLE_LEGACY_INPUT_MANAGER")
    ) as engine:
        yield engine


@pytest.fixture
def playing(tmp_path):
    from players import start

    return partial(start, tmp_path)
