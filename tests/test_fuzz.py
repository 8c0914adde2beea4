"""Every reader takes a damaged file, and either reads it or raises one of our errors.

`FUZZ_ROUNDS=20000 pytest tests/test_fuzz.py` goes on for longer.
"""

import io
import os
import random
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from peers import bundle, message, stroke
from shapes import crosses, pack_of

from tdg_runtime import GesturePack, Recognizer, Runtime, TDGError
from tdg_runtime.evaluation.recordings import Rerun
from tdg_runtime.exchange.exporting import export
from tdg_runtime.exchange.importing import Importer
from tdg_runtime.recording import Recording
from tdg_runtime.study.report import make_report

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 150))
STORED = Path(__file__).parent / "stored"
ODD = [
    b"",
    b"0",
    b"-1",
    b"1e308",
    b"1e-320",
    b"9" * 30,
    b"nan",
    b"inf",
    b"null",
    b"[]",
    b"{}",
    b'""',
    b"\0",
    b"\xff",
    b"\n",
    b"[" * 50,
]
GRT = b"""GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0
DatasetName: a
InfoText: b
NumDimensions: 2
TotalNumTrainingExamples: 1
NumberOfClasses: 1
ClassIDsAndCounters:
1 1
UseExternalRanges: 0
LabelledTimeSeriesTrainingData:
************TIME_SERIES************
ClassID: 1
TimeSeriesLength: 3
TimeSeriesData:
0 0
1 2
3 1
"""


def damaged(data, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        spans = [
            each.span()
            for each in re.finditer(rb"[\w.]+" if chance.random() < 0.5 else rb"\d[\d.]*", data)
        ]
        start = chance.randrange(len(data) + 1)
        start, stop = (
            chance.choice(spans)
            if spans and chance.random() < 0.7
            else (start, start + chance.choice([0, 1, 4, 40]))
        )
        data = (
            data[:start]
            + chance.choice([*ODD, data[start:stop] * 2, chance.randbytes(stop - start)])
            + data[stop:]
        )
    return data


def exported(kind):
    return next(export(crosses(), kind))[1]


def zipped():
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("X/1.xml"), exported("xml"), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def use_pack(path):
    pack = GesturePack.load(path)
    Runtime(pack, sources=1, threshold=0.1)
    Recognizer(pack, threshold=0.1).classify(pack.examples(pack.names[0])[0].strokes)


def use_import(path):
    Recognizer(Importer().take([path]), threshold=0.1)


def use_recording(path):
    use_import(path)
    assert Rerun(Recording.load(path)).events is not None


READERS = {
    "pack.yaml": (lambda: (STORED / "pack-1.yaml").read_bytes(), use_pack, 1),
    "play.tdg.jsonl": (lambda: (STORED / "recording-1.tdg.jsonl").read_bytes(), use_recording, 5),
    "report.tdg.jsonl": (
        lambda: (STORED / "recording-1.tdg.jsonl").read_bytes(),
        lambda path: make_report([path]),
        8,
    ),
    "X.csv": (lambda: exported("csv"), use_import, 1),
    "X.xml": (lambda: exported("xml"), use_import, 1),
    "X.svg": (lambda: exported("svg"), use_import, 1),
    "X.grt": (lambda: GRT, use_import, 1),
    "X.zip": (zipped, use_import, 1),
}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_file_is_read_or_refused(name, tmp_path):
    (make, use, cost), chance, path = READERS[name], random.Random(0), tmp_path / name
    path.write_bytes(whole := make())
    use(path)
    for _ in range(ROUNDS // cost):
        path.write_bytes(damaged(whole, chance))
        with suppress(TDGError):
            use(path)


def test_the_bridge_outlasts_damaged_packets(peer, start_bridge):
    start_bridge(pack_of("L", "square"))
    chance, cursor = random.Random(0), [("alive", 1), ("set", 1, 0.5, 0.5), ("fseq", -1)]
    packets = [
        *stroke("L")[::20], message("/tdg/stroke/end", "a"), message("/tdg/player", "a", 1.0, 1),
        message("/tdg/watch", 1), message("/tdg/confirm", "L", "a"), message("/tdg/enable", "L", 2.0),
        message("/tdg/leave", "a"), message("/wek/inputs", 1.0, 2.0), message("/any", 1.0, 2.0),
        message("/VMC/Ext/Con/Pos", "a", *[0.5] * 7),
        bundle(message("/tuio/2Dcur", *each) for each in cursor),
    ]  # fmt: skip
    for _ in range(ROUNDS * 10):
        packet = bytearray(chance.choice(packets).dgram)
        for _ in range(chance.choice([0, 1, 2])):
            start = chance.randrange(0, len(packet), 4)
            packet[start : start + 4] = chance.choice(
                [chance.randbytes(4), b"\x7f\x80\0\0", b"\xff" * 4, b"", b",ds\0"]
            )
            packet += b"\0" * 4 * (not packet)
        peer.send(bytes(packet))
    peer.until(
        lambda: (
            peer.send(message("/tdg/enable"), *stroke("square", f"new {chance.random()}"))
            or any(each[0] == "square" for each in peer.got("/tdg/gesture"))
        )
    )
