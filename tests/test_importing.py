"""Takes, names, packs, and the other files that apps and people write."""

import json
import os
import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest
from shapes import pack_of, stream
from test_cli import tdg
from test_columns import EPOCH, ROWS, T, X, Y, text_of
from test_exchange import contents, exported, imported

from tdg_runtime import FileError, GesturePack, Recognizer
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.formats import read_settings
from tdg_runtime.formats.layout import ColumnChoices
from tdg_runtime.formats.streams import read_samples

STORED = Path(__file__).parent / "stored"
TAKE = text_of("x,y", X, Y)
CIRCLE = np.cos(ROWS / 59 * 2 * np.pi), np.sin(ROWS / 59 * 2 * np.pi)


def counts(pack):
    return {name: len(pack.examples(name)) for name in pack}


@pytest.mark.parametrize("path", [(X, Y), CIRCLE], ids=["open", "closed"])
@pytest.mark.parametrize("between", ["\n", ",,\n", "t,x,y\n"])
@pytest.mark.parametrize("period", [0, 1.2, 5, np.nan], ids=["restarts", "runs", "pauses", "none"])
def test_ten_takes_with_a_line_between_them(tmp_path, path, between, period):
    takes = [text_of("", T + period * i, *path) for i in range(10)]
    pack = imported(tmp_path, star_csv="t,x,y\n" + between.join(takes))
    assert contents(pack) == {"star": [[np.c_[path].tolist()]] * 10}


def test_a_stray_empty_line_parts_nothing(tmp_path):
    lines = text_of("t,x,y", T, X, Y).splitlines(keepends=True)
    pack = imported(
        tmp_path,
        a_csv="".join([*lines[:30], "\n", *lines[30:]]),
        b_csv="\n".join(lines),
        c_csv=TAKE.replace(f"{Y[20]}\n", f"{Y[20]}\n\n"),
    )
    assert counts(pack) == {"a": 1, "b": 1, "c": 1}


def test_the_user_can_say_where_takes_part(tmp_path):
    (tmp_path / "two.csv").write_text(TAKE + "\n" + TAKE)
    (tmp_path / "one.csv").write_text(TAKE.replace(f"{Y[20]}\n", f"{Y[20]}\n\n"))
    for take, expected in ((None, [1, 2]), ("lines", [2, 2]), ("none", [1, 1])):
        importer = Importer(columns=ColumnChoices(take=take))
        assert list(counts(importer.take([tmp_path])).values()) == expected
        assert ("Empty lines were read past" in "".join(importer.readings)) == (1 in expected)


@pytest.mark.parametrize(
    ("header", "marks", "period", "expected"),
    [
        ("label", ["8", "NA"] * 5, 1.2, {"8": 5, "NA": 5}),
        ("gesture", ["star"] * 5 + ["car"] * 5, 0, {"star": 5, "car": 5}),
        ("Class", ["star"] * 10, 5, {"star": 10}),
        ("spell", ["fire", "ice"] * 5, 1.2, {"fire": 5, "ice": 5}),
        ("trial_no", range(10), 1.2, {"all": 10}),
    ],
)
def test_ten_takes_with_a_column_to_part_them(tmp_path, header, marks, period, expected):
    takes = [text_of("", [mark] * 60, T + period * i, X, Y) for i, mark in enumerate(marks)]
    assert counts(imported(tmp_path, all_csv=f"{header},t,x,y\n" + "".join(takes))) == expected


def test_takes_of_several_strokes(tmp_path):
    take = text_of("", X[:30], Y[:30], [0] * 30) + "\n" + text_of("", X[:30], -Y[:30], [1] * 30)
    pack = imported(tmp_path, cross_csv="x,y,stroke_id\n" + "\n".join([take] * 3))
    assert [len(each.strokes) for each in pack.examples("cross")] == [2, 2, 2]


def test_a_stream_of_takes_gets_one_clock(tmp_path):
    (tmp_path / "a.csv").write_text("t,x,y\n" + "\n".join([text_of("", T, X, Y)] * 3))
    assert (np.diff(read_samples(tmp_path / "a.csv").times) > 0).all()


def test_webcam_poses_are_an_example_a_row(data):
    pack = Importer().take([data / "takes" / "poses.csv"])
    assert (pack.device, pack.dimensions, set(counts(pack).values())) == ("hand", 63, {60})
    few = pack.with_examples((name, each) for name in pack for each in pack.examples(name)[::12])
    recognizer = Recognizer(few, reject=False)
    named = [recognizer.classify(pack.examples(name)[5].strokes).name for name in pack]
    assert named == list(pack)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("star1 car1 old__star1", {"star": 2, "car": 1}),
        ("star1 old__star1", {"star": 2}),
        ("star1 car__1", {"star": 1, "car": 1}),
        ("star__take1 star__take2 car__take1", {"star": 2, "car": 1}),
        ("star__star-fast star__star-slow car__2026-01-02T10", {"star": 2, "car": 1}),
    ],
)
def test_gestures_are_named_by_files_or_by_folders(tmp_path, files, expected):
    assert counts(imported(tmp_path, **{f"{name}_csv": TAKE for name in files.split()})) == expected


def test_names_in_doubt_are_asked_for(tmp_path):
    with pytest.raises(FileError, match=r"'car' or of 'ann'.*--names"):
        imported(tmp_path, ann__star1_csv=TAKE, ann__car1_csv=TAKE, bob__star1_csv=TAKE)
    assert sorted(Importer(named_by="files").take([tmp_path])) == ["car", "star"]
    assert sorted(Importer(named_by="folders").take([tmp_path])) == ["ann", "bob"]


@pytest.mark.parametrize("dimensions", [1, 2, 3, 4, 7])
def test_any_pack_survives_export_and_import(tmp_path, rng, dimensions):
    pack = GesturePack("generic", y_axis="down")
    for number, step in enumerate([None, 1e-3, 0.02, 1, 0]):
        count = rng.integers(3, 150)
        points = rng.choice([0, 1, 0.5], dimensions) * np.arange(count)[:, None]
        points[:, -1] = np.arange(count)
        times = None if step is None else EPOCH * (number % 2) + step * np.arange(count)
        pack.add(f"g{number}", points, times=times)
    back = Importer().take([exported(pack, "csv", tmp_path)])
    assert contents(back) == contents(pack)
    for name in pack:
        np.testing.assert_array_equal(back.examples(name)[0].times, pack.examples(name)[0].times)


@pytest.mark.parametrize(
    "unseen",
    [
        *(f"<{tag}>LINE/></{tag}>" for tag in ("symbol", "mask", "marker", "clipPath", "pattern")),
        'LINE opacity="0"/>',
        'LINE style="opacity:0.0"/>',
        'LINE stroke-opacity="0"/>',
        '<g opacity="0">LINE opacity="1"/></g>',
        '<style>.guide {opacity: 0}</style>LINE class="guide"/>',
    ],
)
def test_what_an_svg_does_not_show_is_no_stroke(tmp_path, unseen):
    unseen = unseen.replace("LINE", '<path d="M5 5L9 9" fill="none" stroke="red"')
    start, seen = '<svg xmlns="http://www.w3.org/2000/svg">', '<path d="M0 0H9" stroke="red"/>'
    pack = imported(tmp_path, a_svg=f"{start}{unseen}{seen}</svg>")
    assert contents(pack) == {"a": [[[[0, 0], [9, 0]]]]}
    with pytest.raises(FileError, match="no paths"):
        imported(tmp_path, a_svg=f"{start}{unseen}</svg>")


@pytest.fixture
def tuned(tmp_path):
    pack = pack_of("L", "square").with_y_axis("up")
    pack.strictness = "strict"
    pack.set_options("L", either_hand=True)
    pack.set_options("square", any_start=True)
    pack.add_ordinary(np.c_[X, Y], times=T)
    (tmp_path / "packs").mkdir()
    pack.save(tmp_path / "packs" / "tuned.yaml")
    (tmp_path / "packs" / "settings.yaml").write_text("samples: 3")
    return tmp_path / "packs" / "tuned.yaml"


@pytest.mark.parametrize("place", ["file", "folder", "zip"])
def test_a_pack_is_imported_whole(tmp_path, tuned, place):
    archive = Path(shutil.make_archive(tmp_path / "a", "zip", tuned.parent))
    source = {"file": tuned, "folder": tuned.parent, "zip": archive}[place]
    Importer().take([source]).save(tmp_path / "out.yaml")
    assert (tmp_path / "out.yaml").read_text() == tuned.read_text()


def test_adding_a_pack_changes_no_setting_and_says_what_was_not_taken(tmp_path, tuned):
    pack_of("L").save(out := tmp_path / "out.yaml")
    said = tdg("import", tuned, "--out", out, "--add")
    assert "strictness, 'strict'. It stays 'normal'" in said and "either_hand=True for 'L'" in said
    pack = GesturePack.load(out)
    assert (pack.strictness, pack.y_axis, len(pack.ordinary)) == ("normal", "down", 1)
    assert pack.options("square").any_start and not pack.options("L").either_hand
    np.testing.assert_array_equal(*(each.points for each in pack.examples("L")))


def test_of_packs_that_disagree_the_first_holds(tmp_path, tuned):
    pack_of("L").save(plain := tmp_path / "plain.yaml")
    (table := tmp_path / "L.csv").write_text(TAKE)
    pack = (importer := Importer()).take([table, tuned, plain])
    assert (pack.strictness, pack.options("L").either_hand) == ("strict", True)
    assert [note.startswith(str(plain)) for note in importer.not_taken] == [True, True]
    np.testing.assert_array_equal(pack.examples("L")[0].points, np.c_[X, -Y])


def test_a_pack_among_other_files_is_named_and_not_taken(tuned):
    (tuned.parent / "wave.csv").write_text(TAKE)
    assert (importer := Importer()).take([tuned.parent]).names == ("wave",)
    assert "tuned.yaml" in importer.left_out[0]


def test_pruning_a_zipped_pack_keeps_its_settings(tmp_path, tuned):
    archive = shutil.make_archive(tmp_path / "a", "zip", tuned.parent)
    tdg("prune", archive, "--keep", 1, "--out", tmp_path / "out.yaml")
    assert (tmp_path / "out.yaml").read_text() == tuned.read_text()


def test_each_command_reads_a_phones_clock_and_takes_the_same_options(tmp_path):
    def write(path, *names):
        times, points = stream(*names)
        nanoseconds = EPOCH * 10**9 + np.rint(times * 1e9).astype(int)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text_of("timestamp,y,x,tilt", nanoseconds, *points.T[::-1], np.sin(times)))

    for name in ("circle", "zigzag"):
        write(tmp_path / "examples" / name / "1.csv", name)
    write(played := tmp_path / "streams" / "1.csv", "zigzag")
    played.with_name("1.truth.csv").write_text("gesture,start,end,kind\nzigzag,0,1,gesture\n")
    played.with_name("2.csv").touch()
    pack, plane = tmp_path / "pack.yaml", ("--coordinates", "x,y")
    assert "'tilt'" in tdg("import", tmp_path / "examples", "--out", pack, status=1)
    said = tdg("import", tmp_path / "examples", "--out", pack, *plane)
    assert "Time: timestamp, in nanoseconds. Coordinates: x, y. Not used: tilt." in said
    event = json.loads(tdg("replay", pack, played, "--json", "--time-unit", "ns"))
    assert event["name"] == "zigzag" and 0.5 < event["end"] - event["start"] < 3
    assert json.loads(tdg("eval", tmp_path, "--json", *plane))["f1"] == 1


@pytest.mark.parametrize("empty", [b"", b'{"format":"tdg-rec'])
def test_an_empty_recording_is_left_out_and_named(tmp_path, empty):
    os.utime(shutil.copy(STORED / "recording-1.tdg.jsonl", tmp_path), (EPOCH / 2, EPOCH / 2))
    (tmp_path / "z.tdg.jsonl").write_bytes(empty)
    note = "z.tdg.jsonl: The recording is empty."
    assert (importer := Importer()).take([tmp_path]) and note in importer.left_out[0]
    assert note in tdg("review", tmp_path, "--headless")
    assert note in tdg("report", tmp_path, "--out", tmp_path / "r.html") + (
        tmp_path / "r.html"
    ).read_text("utf-8")
    assert "first attempts" in tdg("eval", tmp_path)
    assert note in tdg("eval", tmp_path / "z.tdg.jsonl", status=1)


class Settings(msgspec.Struct):
    continuous: bool
    inflation: float
    samples: int | None
    names: list[str]
    flags: dict[str, bool]


def test_settings_take_yamls_spellings_where_they_are_not_text(tmp_path):
    text = "continuous: yes\ninflation: .5\nsamples: ~\nnames: [no, .5, ~]\nflags: {on: Off}"
    (tmp_path / "a.yaml").write_text(text)
    assert read_settings(tmp_path / "a.yaml", Settings) == Settings(
        True, 0.5, None, ["no", ".5", "~"], {"on": False}
    )
    (tmp_path / "a.yaml").write_text(text.replace("yes", "maybe"))
    with pytest.raises(FileError, match="continuous"):
        read_settings(tmp_path / "a.yaml", Settings)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a.png,0.1,0.2,0.5,1", [20, 20, 100, 100]),
        ("a.png,-4,20,100,103", [0, 20, 100, 100]),
        ("one/b.png,1,2,3,4", [1, 2, 3, 4]),
        ("a.png,1,2,3,4\na.png,300,20,400,90", "line 3: The box lies outside"),
        ("a.png,1,2,3,4\na.png,0.1,0.2,0.5,1", "line 3: This box runs from 0 to 1"),
        ("b.png,1,2,3,4", "line 2: 'b.png' fits both one/b.png and two/b.png"),
    ],
)
def test_boxes_are_converted_or_their_row_is_named(tmp_path, rows, expected):
    cv2 = pytest.importorskip("cv2")
    from tdg_runtime.camera.boxes import read_photos

    for path in (tmp_path / name for name in ("one/a.png", "one/b.png", "two/b.png")):
        path.parent.mkdir(exist_ok=True)
        cv2.imwrite(str(path), np.zeros((100, 200, 3), np.uint8))
    (tmp_path / "boxes.csv").write_text(f"image,xmin,ymin,xmax,ymax\n{rows}\n")
    if isinstance(expected, str):
        with pytest.raises(FileError, match=expected):
            read_photos(tmp_path)
    else:
        assert read_photos(tmp_path)[0].boxes.tolist() == [expected]
