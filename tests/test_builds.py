"""The same core, interpreted, compiled, called from C, and on other processors."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tdg_runtime import native

ROOT = Path(__file__).parents[1]
EXAMPLE_SAYS = ["stroke: check", "stream: circle"]
# Small, since the interpreter takes a millisecond for a block of cells.
PROBE = """
import json, sys
import numpy as np
import bodies
from shapes import CROSSES, crosses, pack_of, play, shape, stream
from tdg_runtime import Recognizer, Runtime, Steadier
from tdg_runtime.synthetic import synthesise

rng, small = np.random.default_rng(0), {"resample_count": 8, "threshold": 0.2}
pack = pack_of("L", "zigzag")
runtime = Runtime(pack, None, sources=1, **small)
found = play(runtime, *stream("zigzag", "L", rate=30))
pack.merge(crosses())
ranks = Recognizer(pack, **small).rank(CROSSES["X"])
skeleton = Recognizer(bodies.pack_of("skeleton", bodies.skeleton, rng), resample_count=4, threshold=1)
ranks += skeleton.rank(bodies.skeleton("wave", rng, heading=40))
learned = Recognizer(pack_of("L", "right"), resample_count=4, count_rule="scores").classify(shape("L"))
steadier = Steadier()
numbers = [steadier.update(point) for point in rng.normal(size=(99, 2))][-1]
numbers += (learned.threshold, *synthesise(shape("star"), rng)[0][3], found[0].start, found[0].end)
found += ranks
json.dump([[each.name for each in found], [*(each.score for each in found), *numbers]], sys.stdout)
"""


def probe(**environment):
    command = [sys.executable, "-c", PROBE]
    return json.loads(
        subprocess.check_output(command, cwd=ROOT / "tests", env=os.environ | environment)
    )


def run_example(library, scratch, target=(), launcher=()):
    from toolchain.linking import zig

    options = [
        f"-I{ROOT / 'tdg_runtime' / 'native'}",
        f"-L{library.parent}",
        "-ltdg",
        "-lm",
        "-Wall",
        "-Werror",
    ]
    zig("cc", *target, ROOT / "examples" / "spells.c", *options, "-o", scratch / "spells")
    environment = os.environ | {"LD_LIBRARY_PATH": str(library.parent)}
    lines = subprocess.check_output([*launcher, scratch / "spells"], env=environment, text=True)
    return [line.partition(",")[0] for line in lines.splitlines()]


def test_the_interpreted_core_agrees_with_the_compiled_one():
    (names, numbers), (same_names, same_numbers) = probe(), probe(TDG_CORE="python")
    assert names[:3] == ["zigzag", "L", "X"] and names == same_names
    assert numbers == pytest.approx(same_numbers, rel=1e-3, abs=1e-5)


def test_the_header_and_the_bindings_are_up_to_date():
    from toolchain.building import generated

    for path, text in generated().items():
        assert path.read_text(encoding="utf-8") == text


@pytest.mark.skipif(sys.platform != "linux", reason="it links as Linux does")
def test_the_c_example_runs(tmp_path):
    assert run_example(Path(native.CHOSEN), tmp_path) == EXAMPLE_SAYS


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.mark.builds
@needs("qemu-x86_64")
@pytest.mark.parametrize("processor", ["Nehalem", "Haswell"])
def test_older_processors_get_a_width_that_they_can_run(processor, tmp_path):
    from toolchain.building import library_for

    target, launcher = ("-mcpu=baseline",), ("qemu-x86_64", "-cpu", processor)
    assert run_example(library_for("linux-x86_64"), tmp_path, target, launcher) == EXAMPLE_SAYS


@pytest.mark.builds
def test_the_library_that_is_shipped_agrees_with_the_one_that_is_tested():
    from toolchain.building import library_for
    from toolchain.targets import this_system

    names, numbers = probe(TDG_CORE=str(library_for(this_system())))
    assert probe() == [names, pytest.approx(numbers, rel=1e-3, abs=1e-5)]


@pytest.mark.builds
@needs("qemu-aarch64")
def test_the_c_example_runs_on_arm(tmp_path):
    from toolchain.building import library_for

    target, launcher = (
        ("-target", "aarch64-linux-gnu"),
        ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"),
    )
    assert run_example(library_for("linux-arm64"), tmp_path, target, launcher) == EXAMPLE_SAYS
