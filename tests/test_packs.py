import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from shapes import SHAPES, pack_of
from test_cli import tdg

from tdg_runtime import FileError, GesturePack, InputError, PackError, Recognizer

ODD_NAMES = [
    "8",
    "no",
    "null",
    "&",
    "a/b",
    "火",
    "=1+1",
    "<b>",
    " padded ",
    "a: b",
    "1e3",
    "~",
    "<<",
    "'",
    "\u2028x",
    "x" * 200,
]


def contents(pack):
    def listed(arrays):
        return arrays and [array.tolist() for array in arrays]

    return (
        pack.device,
        pack.y_axis,
        [
            (name, [(listed(e.strokes), listed(e.times)) for e in pack.examples(name)])
            for name in pack
        ],
    )


@pytest.fixture
def saved(tmp_path):
    pack_of("L", "square").save(tmp_path / "pack.yaml")
    return tmp_path / "pack.yaml"


@pytest.mark.parametrize("axes", [1, 2, 63])
def test_a_pack_comes_back_exactly(tmp_path, rng, axes):
    pack = GesturePack("generic", y_axis="down")
    for name in ODD_NAMES:
        pack.add(
            name,
            rng.normal(size=(5, axes)) * 10.0 ** rng.integers(-6, 12),
            times=1.8e9 + rng.random(5),
        )
        pack.add(name, [rng.normal(size=(3, axes)), rng.integers(0, 9, (1, axes))])
    pack.save(tmp_path / "pack.yaml")
    assert contents(GesturePack.load(tmp_path / "pack.yaml")) == contents(pack)
    assert list(yaml.safe_load((tmp_path / "pack.yaml").read_bytes())["gestures"]) == ODD_NAMES


def test_a_version_1_pack_opens():
    pack = GesturePack.load(Path(__file__).parent / "stored" / "pack-1.yaml")
    assert contents(pack) == (
        "pointer",
        "down",
        [
            ("check", [([[[0, 50], [30, 90], [100, 0]]], [[0, 0.2, 0.45]])]),
            ("no", [([[[0, 0], [100, 100]], [[100, 0], [0, 100]]], None)]),
        ],
    )


def test_examples_are_copies_without_unusable_samples():
    points, pack = np.array([(0, 0), (np.nan, 1), (5, 5), (9, 9.0)]), GesturePack()
    pack.add("line", points, times=[0, 1, 2, np.inf])
    points[:] = 0
    assert contents(pack)[2] == [("line", [([[[0, 0], [5, 5]]], [[0, 2]])])]


def test_removing_the_last_example_removes_the_gesture():
    pack = pack_of("L", "L", "square")
    pack.remove("L", 0)
    assert len(pack.examples("L")) == 1
    pack.remove("L", 0)
    assert pack.names == ("square",)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda pack: pack.add("", SHAPES["L"]), "name"),
        (lambda pack: pack.add(8, SHAPES["L"]), "name"),
        (lambda pack: pack.add("a\nb", SHAPES["L"]), "one line"),
        (lambda pack: pack.add("a", [(0, 0, 0), (1, 1, 1)]), "3 coordinates"),
        (lambda pack: pack.add("a", SHAPES["L"], times=[0, 1]), "times"),
        (lambda pack: pack.add("a", np.ones((100_001, 2))), "limit"),
        (lambda pack: pack.remove("sqare"), "Did you mean 'square'"),
        (lambda pack: pack.remove("square", 3), "index 3"),
        (lambda pack: GesturePack("mouse"), "pointer"),
        (lambda pack: GesturePack("rotation").add("a", SHAPES["L"]), "groups of 4"),
        (lambda pack: GesturePack.builtin("twon"), "Did you mean 'town'"),
        (lambda pack: Recognizer("spells.yaml"), "GesturePack.load"),
    ],
)
def test_misuse_names_its_cause_and_changes_nothing(misuse, message):
    pack = pack_of("square")
    with pytest.raises((PackError, InputError), match=message):
        misuse(pack)
    assert contents(pack) == contents(pack_of("square"))


def test_a_bom_and_crlf_change_nothing(saved):
    saved.write_bytes(b"\xef\xbb\xbf" + saved.read_bytes().replace(b"\n", b"\r\n"))
    assert contents(GesturePack.load(saved)) == contents(pack_of("L", "square"))


def test_a_pack_cut_off_anywhere_is_refused(saved):
    whole = saved.read_bytes().rstrip()
    for length in range(len(whole)):
        saved.write_bytes(whole[:length])
        with pytest.raises(FileError, match=r"pack\.yaml"):
            GesturePack.load(saved)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version: 1", "version: 3\nnovelty: 1", "version 3.*upgrade"),
        ("end: end", "", "truncated"),
        ("pointer", "!!python/object/apply:os.getcwd []", "line 3.*tags"),
        ("pointer", "&a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]", "aliases"),
        ("pointer", "[" * 100_000, "nest"),
        ("pointer", "pointr", "Did you mean 'pointer'"),
        ("square:", "L:", "'L' appears twice"),
        ("200 200", "200 oops", "Example 1 of 'L'"),
        ("200 200", "200", "Example 1 of 'L'"),
        ("timed", "timd", "timd"),
        ("pointer", "\0", "characters"),
    ],
    ids=lambda text: text[:20].replace("\0", ""),
)
def test_a_bad_file_is_named_with_the_cause(saved, old, new, cause):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(FileError, match=rf"pack\.yaml.*{cause}"):
        GesturePack.load(saved)


def test_damaged_files_raise_only_our_error(saved, rng):
    whole, refused = np.frombuffer(saved.read_bytes(), np.uint8), 0
    for _ in range(400):
        damaged = whole.copy()
        damaged[rng.integers(0, len(whole), 2)] = rng.choice(list(b"\xff\n :-[{&*!|?0e."), 2)
        saved.write_bytes(damaged.tobytes())
        try:
            GesturePack.load(saved)
        except FileError:
            refused += 1
    assert refused > 200


def test_missing_files_and_folders_are_named(tmp_path):
    with pytest.raises(FileError, match=r"absent\.yaml: (No such file|File not found)"):
        GesturePack.load(tmp_path / "absent.yaml")
    with pytest.raises(FileError, match="Could not save"):
        pack_of("L").save(tmp_path / "absent" / "pack.yaml")


@pytest.mark.parametrize("killed", [False, True], ids=["disk full", "killed"])
@pytest.mark.skipif(sys.platform == "win32", reason="only Unix can limit a file's size")
def test_a_failed_save_leaves_the_old_pack_whole(saved, killed):
    # Past the size limit, a write fails if the signal is ignored, and kills the process if not.
    script = f"""if True:
        import resource, signal
        from tdg_runtime import GesturePack
        pack = GesturePack.builtin("town")
        signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        pack.save("pack.yaml")
    """
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=saved.parent, capture_output=True, text=True
    )
    assert result.returncode == -signal.SIGXFSZ if killed else "Could not save" in result.stderr
    assert GesturePack.load(saved).names == ("L", "square")
    assert killed or list(saved.parent.iterdir()) == [saved]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs Unix's links and permissions")
def test_saving_keeps_a_link_and_the_permissions(saved):
    saved.chmod(0o600)
    link = saved.with_name("link.yaml")
    link.symlink_to(saved)
    pack_of("up").save(link)
    assert GesturePack.load(saved).names == ("up",)
    assert saved.stat().st_mode & 0o777 == 0o600


def rich_pack():
    pack = GesturePack.load(Path(__file__).parent / "stored" / "pack-1-options.yaml")
    for name in ("8", "no", "null", "a/b", "火", "=1+1", '"<b>\\', "🔥"):
        pack.add(name, [(0, 0.1), (1 / 3, 1e-7), (5, 1e12)], times=[0, 0.5, 1])
    pack.use = "button"
    return pack


def test_json_has_the_same_schema_and_the_same_pack_as_yaml(tmp_path):
    as_json, as_yaml = tmp_path / "pack.JSON", tmp_path / "pack.yaml"
    rich_pack().save(as_json)
    rich_pack().save(as_yaml)
    assert json.loads(as_json.read_bytes()) == yaml.safe_load(as_yaml.read_bytes())
    assert GesturePack.load(as_json).as_file(as_yaml) == as_yaml.read_bytes()
    as_json.write_text(
        "\ufeff" + json.dumps(json.loads(as_json.read_bytes()), indent="\t"), "utf-8"
    )
    assert GesturePack.load(as_json).as_file(as_yaml) == as_yaml.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-40], "Cannot read this JSON"),
        (lambda text: text.replace('"no":', '"8":'), "'8' appears twice"),
        (lambda text: text.replace('"version":2', '"version":3'), "upgrade"),
        (lambda text: '{"a":' + "[" * 10**6, "Cannot read this JSON"),
        (lambda text: '{"name": "my game"}', "not a gesture pack"),
    ],
)
def test_a_bad_json_pack_is_named_with_the_cause(tmp_path, spoil, cause):
    (path := tmp_path / "pack.json").write_text(spoil(rich_pack().as_file(path).decode()), "utf-8")
    with pytest.raises(FileError, match=rf"pack\.json.*{cause}"):
        GesturePack.load(path)


def test_the_commands_take_json(tmp_path):
    rich_pack().save(tmp_path / "old.json")
    tdg("import", "old.json", "--out", "new.json", cwd=tmp_path)
    assert json.loads((tmp_path / "new.json").read_bytes())["gestures"].keys() == set(rich_pack())
    tdg("prune", "new.json", "--keep", "1", cwd=tmp_path)
    assert "Findings" in tdg("check", "new.pruned.json", cwd=tmp_path)
