import numpy as np
import pytest

from tdg_runtime import FileError
from tdg_runtime.formats.streams import read_samples
from tdg_runtime.formats.truth import Truth, read_truth

CLEAN = "t,x,y\n0,1.5,2\n0.25,-3,4\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").upper(),
        'Time, X, Y\n0, "1,5", 2\n"0,25", -3, 4',
        "My recording, take 2\n\n" + CLEAN.replace("\n", "\n,,\n"),
        "t,x,y,remarks\n0,1.5,2,fine\n0.25,-3,4,\n",
        "y,t,x\n2,0,1.5\n4,0.25,-3\n",
        ",t,x,y,\n0,0,1.5,2,\n1,0.25,-3,4,\n",
    ],
)
def test_csv_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    times, points = read_samples(tmp_path / "a.csv")
    assert (times.tolist(), points.tolist()) == ([0, 0.25], [[1.5, 2], [-3, 4]])


def test_an_empty_cell_is_a_dropout(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN + "0.5,,\n")
    assert np.isnan(read_samples(tmp_path / "a.csv").points[2]).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no header"),
        (b"Hello, there\nHow, are you\n", "no header"),
        (b"t,x,y\n", "no samples"),
        (b"t,x,y\n0,1,2\n\n1,two,3\n", "line 4: 'two' in column 'x'"),
        (b"t,x,y\n0,1\n", "line 2: The row has 2 cells"),
        (b"t,x,y\n0,1,5,2\n", "line 2: The row has 4 cells"),
        (b't,x,y\n0.5,"1,200",2\n', "line 2: .* thousands"),
        (b"t;x;y\n0,5;1.200;2\n", "line 2: .* thousands"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_an_unreadable_csv_is_named_with_the_cause(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(FileError, match=rf"a\.csv.*{cause}"):
        read_samples(tmp_path / "a.csv")


def test_truth_keeps_names_as_text(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Kind;Gesture;Start;End\nGesture;8;0,5;1\nignore;火;2;3\n", encoding="utf-8"
    )
    assert read_truth(tmp_path / "a.csv") == [Truth("8", 0.5, 1, False), Truth("火", 2, 3, True)]
