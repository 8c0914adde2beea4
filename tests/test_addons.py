"""`tdg engine install` and `zip`, and each platform's rules for the libraries that they give."""

import hashlib
import io
import os
import re
import struct
import subprocess
import zipfile

import numpy as np
import pytest
import yaml
from engine_projects import gestures, install, needs_godot
from shapes import pack_of
from test_builds import EXAMPLE_SAYS, needs, run_example
from test_cli import tdg

from tdg_runtime import GesturePack
from tdg_runtime.addons import contents, installing


def test_a_folder_that_is_no_project_is_refused(tmp_path):
    assert "not a Unity project" in tdg("engine", "install", "unity", tmp_path, status=1)


def test_installing_again_restores_missing_files_and_keeps_edited_ones(tmp_path):
    install("unity", tmp_path)
    package = tmp_path / "Packages" / "com.tdg.runtime"
    (package / "package.json").unlink()
    (package / "Runtime" / "GestureBridge.cs").write_text("// mine")
    assert "Kept your edited" in install("unity", tmp_path)
    assert (package / "Runtime" / "GestureBridge.cs").read_text() == "// mine"
    assert (package / "package.json").read_bytes() == (
        contents.ENGINES / "unity" / "package.json"
    ).read_bytes()


@pytest.mark.parametrize("engine", contents.LAYOUTS)
def test_an_addon_carries_its_licence(engine):
    assert b"Permission is hereby granted" in contents.addon_files(engine, {})["LICENSE"]


def test_files_of_an_older_addon_go_unless_they_were_edited(tmp_path):
    list(
        installing.install("godot", tmp_path, {"old.gd": b"a", "edited.gd": b"b", "ink.gd": b"c\n"})
    )
    home = tmp_path / "addons" / "tdg"
    for name, data in {"edited.gd": b"mine", "old.gd.uid": b"", "ink.gd": b"c\r\n"}.items():
        (home / name).write_bytes(data)
    assert install("godot", tmp_path) == ""
    assert [(home / name).exists() for name in ("old.gd", "old.gd.uid", "edited.gd")] == [0, 0, 1]


def test_yaml_packs_get_json_copies_that_are_not_overwritten_once_edited(tmp_path):
    original, copy = tmp_path / "a b" / "spells.YAML", tmp_path / "a b" / "spells.json"
    original.parent.mkdir()
    pack_of("L").save(original)
    (tmp_path / "level.yaml").write_text("speed: 3")
    (tmp_path / "broken.yaml").write_text("format: tdg-pack")
    assert re.search(
        "Copied .*spells.json.*\n.*no JSON copy.*broken.yaml", install("godot", tmp_path)
    )
    assert [path.name for path in tmp_path.glob("*.json")] == []
    for edited, expected in ((original, ("L", "circle")), (copy, ("L", "circle"))):
        pack_of("L", "circle").save(edited) if edited == original else copy.write_text(
            copy.read_text() + " "
        )
        pack_of(*expected, *["up"] * (edited == copy)).save(original)
        os.utime(copy, (0, 0))
        words = install("godot", tmp_path)
        assert (GesturePack.load(copy).names, "changes of its own" in words) == (
            expected,
            edited == copy,
        )


def test_a_pack_in_godots_own_axes_can_be_flipped_once_and_for_all(tmp_path):
    pack = GesturePack("controller")
    pack.add("thrust", [(0, 0, 0), (0, 0.1, -0.5)])
    pack.save(tmp_path / "wand.yaml")
    assert "--flip-z" in install("godot", tmp_path)
    install("godot", tmp_path, flip_z=True)
    install("godot", tmp_path)
    np.testing.assert_equal(
        GesturePack.load(tmp_path / "wand.json").examples("thrust")[0].points[1], (0, 0.1, 0.5)
    )


@pytest.mark.parametrize(
    ("platform", "expected"),
    [
        ("windows", {"Editor": "Windows", "Win64": "x86_64"}),
        ("macos", {"Editor": "OSX", "OSXUniversal": "AnyCPU"}),
        ("linux", {"Editor": "Linux", "Linux64": "x86_64"}),
        ("android", {"Android": "ARM64"}),
    ],
)
def test_unity_is_told_which_platform_each_library_is_for(platform, expected):
    files = contents.addon_files("unity", {platform: b""})
    settings = yaml.safe_load(files[f"Plugins/{platform}/{contents.LIBRARY_NAMES[platform]}.meta"])
    enabled = {
        next(iter(each["first"].values())): each["second"]["settings"]
        for each in settings["PluginImporter"]["platformData"]
        if each["second"]["enabled"]
    }
    assert {target: own.get("OS", own["CPU"]) for target, own in enabled.items()} == expected


@pytest.mark.builds
@needs_godot
def test_the_zip_is_all_that_a_project_needs(godot, tmp_path):
    tdg("engine", "zip", "godot", "--out", tmp_path / "addon.zip")
    for name in ("addons", ".godot"):
        (godot.folder / name).rename(tmp_path / name)
    with zipfile.ZipFile(tmp_path / "addon.zip") as archive:
        archive.extractall(godot.folder)
    named = re.findall(
        r'res://(.*)"', (godot.folder / "addons/tdg/core/tdg.gdextension").read_text()
    )
    assert len(named) == 4 and all((godot.folder / each).exists() for each in named)
    assert gestures(godot.play("open()\nawait draw(STAR)")) == ["star"]
    assert "Kept" not in tdg("engine", "install", "godot", godot.folder)


@pytest.mark.builds
@needs("readelf")
def test_the_android_library_keeps_androids_rules(tmp_path):
    (library := tmp_path / "libtdg_core.so").write_bytes(contents.game_libraries()["android"])
    layout = subprocess.check_output(["readelf", "-hldVW", library], text=True)
    assert re.findall(r"(?:NEEDED|SONAME).*\[(.*)\]", layout) == [
        "libc.so",
        "libm.so",
        library.name,
    ]
    assert set(re.findall(r"LOAD.* (\w+)\n", layout)) == {"0x4000"}
    start, size = re.search(r"GNU_RELRO +\w+ (\w+) \w+ \w+ (\w+)", layout).groups()
    assert (int(start, 16) + int(size, 16)) % 0x4000 == 0
    assert "AArch64" in layout and not re.search("TEXTREL|TLS|GLIBC|RWE", layout)


@pytest.mark.builds
@needs("qemu-aarch64")
def test_the_android_library_computes_the_same_with_another_c_library(tmp_path):
    """There is no Android here, so glibc goes by the names of its libraries."""
    for name in ("libtdg.so", "libtdg_core.so"):
        (tmp_path / name).write_bytes(contents.game_libraries()["android"])
    (stand_ins := tmp_path / "system").mkdir()
    for name in ("libc.so", "libm.so"):
        (stand_ins / name).symlink_to(f"/usr/aarch64-linux-gnu/lib/{name}.6")
    launcher = (
        "qemu-aarch64",
        "-L",
        "/usr/aarch64-linux-gnu",
        "-E",
        f"LD_LIBRARY_PATH={tmp_path}:{stand_ins}",
    )
    assert (
        run_example(tmp_path / "libtdg.so", tmp_path, ("-target", "aarch64-linux-gnu"), launcher)
        == EXAMPLE_SAYS
    )


@pytest.mark.builds
def test_the_mac_library_has_both_processors_and_apple_silicons_is_signed():
    library = contents.game_libraries()["macos"]
    assert struct.unpack_from(">2I", library) == (0xCAFEBABE, 2)
    parts = {
        kind: library[at : at + size]
        for kind, _, at, size, _ in struct.iter_unpack(">5I", library[8:48])
    }
    assert list(parts) == [0x1000007, 0x100000C] and all(
        b"tdg_godot_entry" in each for each in parts.values()
    )
    arm = parts[0x100000C]
    directory = arm.rindex(struct.pack(">I", 0xFADE0C02))
    hashes, _, _, count, signed, _, _, _, page = struct.unpack_from(">5I4B", arm, directory + 16)
    pages = io.BytesIO(arm[:signed])
    expected = b"".join(hashlib.sha256(pages.read(2**page)).digest() for _ in range(count))
    assert count > 10 and arm[directory + hashes :].startswith(expected) and not pages.read()
