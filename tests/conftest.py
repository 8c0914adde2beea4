import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")

from tdg_runtime import GesturePack

DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture(scope="session")
def town():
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
    from tdg_runtime.osc.bridge import Bridge, listen
    from tdg_runtime.osc.library import Library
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
                Library(pack, None, log.append),
                log.append,
                **options,
            )
            running.callback(bridge.logbook.close)
            bridge.log, peer.pump = log, bridge.step
            return bridge

        yield start
