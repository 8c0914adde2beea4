"""Publishing and rolling back, in a folder and in a real bucket."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from servers import TDG, eventually, running, s3_server
from shapes import SHAPES, pack_of
from test_cli import tdg

from tdg_runtime import InputError
from tdg_runtime.hub import Follower

pytest.importorskip("obstore")
from hubs import FORMS

from tdg_runtime.hub.repository import Repository

pytestmark = pytest.mark.extras


def test_each_refusal_keeps_its_reason(site):
    assert (site.publish(1, threshold=0.5).stage, site.status().live) == ("refused", None)
    assert [site.publish(4).stage for _ in range(2)] == ["promoted", "unchanged"]
    pack_of(*FORMS[:4]).save(site.data / "fewer.yaml")
    (site.data / "broken.yaml").write_text("gestures: [")
    site.publish("fewer")
    site.publish("broken")
    reasons = [run.reason for run in site.status().runs]
    assert (
        "Cannot read this YAML" in reasons[0]
        and "lacks 'L'" in reasons[1]
        and "below the threshold" in reasons[4]
    )
    assert site.publish("fewer", may_drop_gestures=True).number == 2
    assert set(site.status().versions[0].data) == {
        str(site.data / "fewer.yaml"),
        str(site.data / "held-out.yaml"),
    }
    with pytest.raises(InputError, match="overlaps"):
        site.publish("held-out")


@pytest.mark.parametrize("name", ["..", "../x", "a/b", "A", "", "a\n"])
def test_a_name_cannot_leave_the_repository(site, name):
    assert "cannot be a name" in site.publish(5, name).reason
    assert not list(site.data.with_name("hub").iterdir())


def test_rollbacks_go_further_back_each_time(site):
    for known in (2, 3, 4):
        site.publish(known)
    repository = Repository(site.place)
    assert [
        repository.rollback("spells"),
        repository.rollback("spells"),
        repository.rollback("spells", 3),
    ] == [2, 1, 3]
    repository.rollback("spells")
    with pytest.raises(InputError, match="no way back"):
        repository.rollback("spells")


KILLED = """
import itertools, os, sys
from tdg_runtime.cli import main
from tdg_runtime.hub.repository import Repository
writes, last = itertools.count(1), int(sys.argv.pop())
def dying(write):
    return lambda *arguments: (os._exit(9) if next(writes) == last else write(*arguments))
Repository._put, Repository._create = dying(Repository._put), dying(Repository._create)
main()
"""


def test_a_publish_that_is_killed_before_any_write_leaves_the_live_version_whole(site):
    site.publish(2)
    seen = []
    while subprocess.run(
        [sys.executable, "-c", KILLED, *site.command(5), str(len(seen) + 1)]
    ).returncode:
        seen.append(site.live())
    old, new = ((site.data / f"{known}.yaml").read_bytes() for known in (2, 5))
    assert seen[:-1] == [old] * (len(seen) - 1) and seen[-1] == new and len(seen) >= 6


def test_a_full_disk_leaves_the_live_version_whole(site):
    resource = pytest.importorskip("resource")
    site.publish(2)

    def nearly_full():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "File too large" in tdg(*site.command(5), status=1, preexec_fn=nearly_full)
    assert site.live() == (site.data / "2.yaml").read_bytes()


def race(site):
    """Every publish reads the same live version before any goes on, so all but one must look again."""
    site.publish(2)
    barrier, promote = threading.Barrier(2), Repository.promote

    def together(self, name, number, after, reason):
        if after.serial == 1:
            barrier.wait(30)
        return promote(self, name, number, after, reason)

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor() as pool:
        patch.setattr(Repository, "promote", together)
        stages = [run.stage for run in pool.map(site.publish, (5, 3))]
    assert stages[0] == "promoted" and site.live() == (site.data / "5.yaml").read_bytes()
    assert sorted(each.number for each in site.status().versions) == [1, 2, 3]


def test_of_two_publishes_at_once_the_better_ends_up_live(site):
    race(site)


def test_s3_does_all_that_a_folder_does(site, tmp_path, monkeypatch):
    with s3_server(tmp_path / "s3") as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        site.place = "s3://models/booth"
        race(site)
        assert Repository(site.place).names() == ["spells"]
        live = Repository(site.place).rollback("spells")
        with Follower("spells", site.place) as follower:
            assert follower.version.number == live and eventually(lambda: site.status().devices)


def test_new_data_starts_a_run(site, tmp_path, rng):
    def collect(forms):
        for name in forms:
            (tmp_path / "strokes" / name).mkdir(parents=True)
            np.savetxt(
                tmp_path / "strokes" / name / "1.csv",
                SHAPES[name],
                delimiter=",",
                header="x,y",
                comments="",
            )

    collect(FORMS[:3])
    Repository(site.place, create=True)
    with running(
        *TDG,
        *site.command(0)[:3],
        tmp_path / "strokes",
        *site.command(0)[4:],
        "--train",
        "pack",
        "--watch",
    ):
        eventually(lambda: Repository(site.place).latest_change("spells"))
        collect(FORMS[3:])
        eventually(lambda: site.status().live == 2)
    assert site.status().versions[0].metrics["F1"] == 1
