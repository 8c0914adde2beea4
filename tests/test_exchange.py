import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from shapes import shape
from test_cli import tdg

from tdg_runtime import FileError, GesturePack, Recognizer
from tdg_runtime.exchange.exporting import export
from tdg_runtime.exchange.importing import Importer

NAMES = (
    "8",
    "no",
    "null",
    "&",
    "a/b",
    "火",
    "=1+1",
    "<b>",
    "..",
    "CON",
    "a",
    "A",
    "f1",
    "100%",
    "a~b",
    "streams",
)
GRT = """GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0
DatasetName: waves
InfoText: Two made-up series
NumDimensions: 3
TotalNumTrainingExamples: 2
NumberOfClasses: 2
ClassIDsAndCounters:
1\t1
7\t1
UseExternalRanges: 0
LabelledTimeSeriesTrainingData:
************TIME_SERIES************
ClassID: 1
TimeSeriesLength: 2
TimeSeriesData:
0\t0\t0
1\t2\t3e-1
************TIME_SERIES************
ClassID: 7
TimeSeriesLength: 2
TimeSeriesData:
5\t5\t5
4\t4\t4
"""


def contents(pack):
    return {
        name: [[s.tolist() for s in each.strokes] for each in pack.examples(name)] for name in pack
    }


def imported(folder, **files):
    for name, text in files.items():
        path = folder / ".".join(name.replace("__", "/").rsplit("_", 1))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())
    return Importer().take([folder])


def exported(pack, kind, folder):
    for path, data in export(pack, kind):
        assert folder.resolve() in (folder / path).resolve().parents
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return folder


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("kind", ["csv", "xml"])
def test_what_is_exported_imports_the_same(tmp_path, rng, kind, zipped):
    pack = GesturePack()
    for name in NAMES:
        pack.add(name, rng.normal(size=(5, 2)), times=np.arange(5) / 8)
        pack.add(name, [rng.normal(size=(n, 2)) for n in (3, 1, 4)])
    source = exported(pack, kind, tmp_path / "out")
    back = Importer().take(
        [Path(shutil.make_archive(tmp_path / "a", "zip", source)) if zipped else source]
    )
    assert contents(back) == contents(pack)
    assert [each.times and each.clock.tolist() for each in back.examples("火")] == [
        [0, 0.125, 0.25, 0.375, 0.5],
        None,
    ]


def test_svg_cards_import_as_their_gestures(tmp_path, town):
    town = town.copy()
    town.rename("star", "<b>&")
    back = Importer().take([exported(town, "svg", tmp_path)])
    assert sorted(back) == sorted(town)
    assert all(
        Recognizer(town).classify(back.examples(name)[0].strokes).score < 1e-3
        for name in ("<b>&", "car")
    )


def test_svg_follows_transforms_curves_and_subpaths(tmp_path):
    svg = """<svg xmlns="http://www.w3.org/2000/svg"><defs><path d="M0 0L9 9" stroke="red"/></defs>
    <rect width="99" height="99"/><g transform="translate(10 0) scale(2)" style="stroke:#000">
    <path d="m0 0 h10 v10 z M0 20 a5 5 0 0 1 10 0"/><path display="none" d="M1 1L2 2"/></g></svg>"""
    triangle, arc = imported(tmp_path, hat_svg=svg).examples("hat")[0].strokes
    assert triangle.tolist() == [[10, 0], [30, 0], [30, 20], [10, 0]]
    assert np.hypot(*(arc - (20, 40)).T) == pytest.approx(10, abs=1e-4)
    assert arc[:, 1].min() == pytest.approx(30)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n-3,4\n",
        "\ufeffX;Y\r\n1,5;2\r\n;\r\n-3;4\r\n",
        "My swipe, take 2\n\nleft\ttop\n\n1.5\t2\n-3\t4",
        "Frame,Time (ms),y,x,pressure\n1,0,2,1.5,0.4\n2,16,4,-3,0.9\n",
        "timestamp,x,y\n2026-01-01 10:00,1.5,2\n2026-01-01 10:01,-3,4\n",
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, text):
    assert contents(imported(tmp_path, swipe__1_CSV=text)) == {"swipe": [[[[1.5, 2], [-3, 4]]]]}


def test_files_in_one_folder_are_named_by_their_stems(tmp_path):
    pack = imported(
        tmp_path,
        up1_csv="x,y\n0,1\n0,0",
        up2_csv="x,y\n0,2\n0,0",
        tap_csv="x,y\n1,1",
        left_csv="x,y\n1,0\n0,0",
        notes_txt="Hello",
    )
    assert {name: len(pack.examples(name)) for name in pack} == {"left": 1, "up": 2}


def test_grt(tmp_path):
    pack = imported(tmp_path, waves_txt=GRT)
    assert (pack.device, contents(pack)) == (
        "generic",
        {"1": [[[[0, 0, 0], [1, 2, 0.3]]]], "7": [[[[5] * 3, [4] * 3]]]},
    )


def test_a_recording_gives_the_strokes_of_known_intent(tmp_path):
    tdg("play", "standard", "--autoplay", "--headless", "--seed", 1, "--out", tmp_path)
    pack = Importer().take([tmp_path])
    assert Recognizer(pack).classify(shape("house")).name == "house"
    assert len(pack) == 10


LAUGHS = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a_csv", "Hello\nthere\n", r"a\.csv, line 1: There is no header"),
        ("a_csv", "x;y\n1,200;2\n3;4\n", r"a\.csv, line 2: .* thousands"),
        ("a_xml", LAUGHS + '<Gesture Name="&b;"/>', "entities"),
        ("a_svg", LAUGHS + "<svg>&b;</svg>", "entities"),
        ("a_svg", '<svg><g id="a"><use href="#a"/></g></svg>', "clones"),
        ("a_svg", "<svg>" + "<g>" * 5000 + "</g>" * 5000 + "</svg>", r"a\.svg: "),
        ("a_svg", "<svg><text>Hi</text></svg>", "no paths"),
        ("a_xml", '<Gesture><Point X="1"/></Gesture>', "X and Y"),
        ("a_xml", "<Gesture><Point", "line 1"),
        ("a_grt", GRT[:-4], "line 18: This time series is damaged"),
        ("a_grt", GRT.rpartition("************TIME")[0], "should hold 2"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(FileError, match=cause):
        imported(tmp_path, **{name: text})


def test_a_zip_bomb_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a/1.csv", b"0" * 20_000_000)
    with pytest.raises(FileError, match="would unpack to 19 MB"):
        Importer().take([tmp_path / "a.zip"])


def test_nothing_is_overwritten_unasked(tmp_path):
    cards, pack = tmp_path / "cards", tmp_path / "pack.yaml"
    tdg("export", "town", "--format", "png", "--out", cards)
    assert (cards / "star.png").read_bytes().startswith(b"\x89PNG")
    assert "exists already" in tdg("export", "town", "--format", "png", "--out", cards, status=1)
    (tmp_path / "up.csv").write_text("x,y\n0,1\n0,0")
    GesturePack.builtin("town").save(pack)
    assert "--add adds" in tdg("import", tmp_path / "up.csv", "--out", pack, status=1)
    assert "11 gestures" in tdg("import", tmp_path / "up.csv", "--out", pack, "--add")


@pytest.mark.parametrize(("name", "count"), [("dollar1", 2880), ("mmg", 4798)])
def test_the_public_sets_import_whole(data, name, count):
    importer = Importer()
    assert (len(importer.take([data / f"{name}.zip"])), importer.count) == (16, count)
