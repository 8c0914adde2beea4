"""Measures, statistics, reports, and a participant's way through a study."""

import csv
import io
import itertools
import random
import shutil
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats
from shapes import SHAPES, pack_of, scribble, shape, stream
from test_cli import tdg

from tdg_apps import study
from tdg_apps.study.protocol import Condition, Protocol
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.round import Round
from tdg_runtime import Example, FileError, GesturePack, Recognizer
from tdg_runtime.recording import (
    SUFFIX,
    Found,
    Label,
    Prompt,
    PromptEnd,
    Recorder,
    Recording,
    Review,
    Sample,
    Stroke,
    find_recordings,
)
from tdg_runtime.study import coverage, global_measures, relative_measures
from tdg_runtime.study.improving import improve
from tdg_runtime.study.report import make_report
from tdg_runtime.study.statistics import compare, estimate, holm
from tdg_runtime.synthetic import perform


def timed(points, seconds=1.0):
    points = np.array(points, float)
    arcs = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    return Example((points,), (arcs / arcs[-1] * seconds,))


def test_a_longer_slower_line_against_a_line():
    found = relative_measures([timed([(7, 7), (69, 7)], 4)], timed([(0, 0), (31, 0)]), scaled=False)
    offsets = abs(np.arange(32) - 15.5)
    assert found._asdict() == pytest.approx(
        {
            "shape_error": 8, "shape_variability": offsets.std(ddof=1), "length_error": 31,
            "size_error": 0, "bending_error": 0, "bending_variability": 0,
            "time_error": 3, "time_variability": np.linspace(0, 3, 32).std(ddof=1),
            "speed_error": 31 - 62 / 4, "speed_variability": 0,
        }
    )  # fmt: skip


def test_a_corner_against_a_line():
    found = relative_measures(
        [timed([(0, 0), (15, 0), (15, 16)])], timed([(0, 0), (31, 0)]), scaled=False
    )
    assert (found.size_error, found.length_error) == pytest.approx((240, 0))
    assert (found.bending_error, found.bending_variability) == pytest.approx(
        (np.pi / 60, np.pi / 2 / 30**0.5)
    )


def test_scaled_measures_know_no_unit_and_have_a_geometric_mean(rng):
    drawn = [perform(shape("zigzag"), rng, seconds=rng.uniform(1, 2)) for _ in range(5)]
    small, large = (
        relative_measures([Example((p * k,), (t * k,)) for t, p in drawn]) for k in (1, 7)
    )
    assert small == pytest.approx(large) and min(small) > 0
    assert small.geometric_mean == pytest.approx(stats.gmean(small))


def test_global_measures_with_angles_either_side_of_180_degrees():
    rise = 10 * np.tan(np.radians(10))
    found = global_measures([timed([(0, 0), (10, rise)], 1), timed([(0, 0), (10, -rise)], 3)])
    assert found == pytest.approx((10 * rise, 10 / np.cos(np.radians(10)), 2, 200))


def test_coverage_is_of_form_alone():
    turn = np.linspace(0, 2 * np.pi * 31 / 32, 1000)
    circle, backwards = (timed(np.c_[np.cos(turn), way * np.sin(turn)]) for way in (1, -1))
    moved = timed(circle.points @ [[0, 5], [-5, 0]] + 9)
    assert coverage([circle, moved]) == pytest.approx(0, abs=1e-6)
    assert coverage([circle, backwards]) == pytest.approx(2, abs=0.01)
    assert coverage([circle], [moved, backwards]) == pytest.approx(1, abs=0.01)


def columns(*values):
    return {name: dict(enumerate(own)) for name, own in zip("abc", values, strict=False)}


def test_statistics_of_eight_people_who_all_agree():
    base = np.arange(8.0)
    found = compare(columns(base, 2 * base + 1, 4 * base + 3))
    assert (found.chi_squared, found.p, found.effect) == pytest.approx((16, np.exp(-8), 1))
    assert [(pair.p, pair.effect) for pair in found.differing] == [
        pytest.approx((3 * 2 / 2**8, 1))
    ] * 3
    assert (estimate([1, 2, 3]).low, estimate([1, 2, 3]).high) == pytest.approx(
        (-0.484, 4.484), abs=1e-3
    )


def test_holms_correction_keeps_the_order_and_stops_at_one():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.02, 0.6, 0.02]) == pytest.approx([1, 0.08, 1, 0.08])


def test_the_signed_rank_test_is_exact_with_ties(rng):
    for _ in range(5):
        changes = rng.choice([-2, -1, 1, 2, 3], 9)
        ranks = stats.rankdata(abs(changes))
        sums = abs(np.array(list(itertools.product([-1, 1], repeat=9))) @ ranks)
        assert compare(columns(0 * changes, changes)).pairs[0].p == pytest.approx(
            np.mean(sums >= abs(ranks @ np.sign(changes)))
        )


def test_too_few_or_identical_participants_give_no_false_certainty():
    few = compare(columns(range(5), range(1, 10), range(2, 11)))
    assert (few.participants, few.p, [pair.p for pair in few.pairs]) == (5, None, [None] * 3)
    assert compare(columns(*[range(9)] * 3)).p == 1


NAMES = {"=1+1": "circle", "<b>&": "zigzag", "火": "square"}


def record(
    folder, participant, condition, rng, shapes=NAMES, sloppiness=1.0, scale=1, way=1, **header
):
    pack = GesturePack()
    for name, form in shapes.items():
        pack.add(name, SHAPES[form])
    header = {"canvas": (1280 * scale, 720 * scale), **header}
    recorder, recognizer = (
        Recorder(folder, pack, game=condition, participant=participant, **header),
        Recognizer(pack, threshold=0.2),
    )
    for i, name in enumerate(pack.names * 4, 1):
        times, points = perform(
            shape(shapes[name])[::way] * scale, rng, sloppiness=sloppiness, rate=20
        )
        match = recognizer.classify(points)
        verdict = (match.name, match.confidence) if match else (None, 0.0)
        recorder.write(
            Stroke(i, i, "mouse", times.tolist(), points.tolist(), True, name, i, 1, *verdict)
        )
    recorder.close(20)
    return recorder.path


def rows(report, table, **where):
    return [
        row
        for row in csv.DictReader(io.StringIO(report.tables[table]))
        if where.items() <= row.items()
    ]


def test_a_report_finds_a_real_difference_and_keeps_names_as_text(tmp_path, rng):
    for number in range(7):
        for condition, sloppiness in (("standard", 0.5), ("<i>game", 2.5)):
            record(tmp_path, f"@<script>{number}", condition, rng, sloppiness=sloppiness)
    report, tags = make_report([tmp_path]), Counter()
    assert any(
        "varied most in “<i>game”" in line and "unlikely to be chance" in line
        for line in report.findings
    )
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.update([tag])
    parser.feed(report.html)
    assert tags["path"] >= 168 and not (tags["script"] or tags["i"] or tags["link"] or tags["img"])
    assert {row["intended"] for row in rows(report, "confusions")} == {"'=1+1", "<b>&", "火"}
    assert rows(report, "measures")[0]["participant"] == "'@<script>0"
    assert float(rows(report, "wilcoxon", measure="shape error")[0]["p_holm"]) == pytest.approx(
        2 / 2**7
    )


def test_a_report_says_what_it_left_out_and_is_right_without_it(tmp_path, rng):
    record(tmp_path, "A", "game", rng)
    record(tmp_path, "B", "standard", rng, scale=2)
    shutil.copy(record(tmp_path, "A", "standard", rng), tmp_path / "copy.tdg.jsonl")
    cut = record(tmp_path, "C", "standard", rng)
    cut.write_bytes(cut.read_bytes()[:-200])
    record(tmp_path, "D", "standard", rng, {"other": "L"})
    record(tmp_path, "A", "game", rng, way=-1, practice=True)
    record(tmp_path, "A", "game", rng, way=-1, synthetic=True)
    (tmp_path / "junk.tdg.jsonl").write_text("junk")
    report = make_report([tmp_path])
    for words in (
        "copies of other",
        "was cut short",
        "another pack (other)",
        "practice rounds: 1",
        "junk.tdg.jsonl",
        "2 screen sizes",
        "“game” is missing for B, C",
        "Too few participants",
        "Synthetic.",
    ):
        assert words in report.html
    assert report.findings[0] == "100.0% of first attempts were recognised: 47 of 47."
    assert [row["accuracy"] for row in rows(report, "accuracy_in_play", synthetic="TRUE")] == ["0"]
    assert {row["p_holm"] for row in rows(report, "wilcoxon")} == {""}
    lengths = [
        float(row["value"]) for row in rows(report, "measures", measure="length", synthetic="FALSE")
    ]
    assert max(lengths) < 1.15 * min(lengths)


def test_accuracy_by_examples_tests_no_stroke_on_itself_and_no_writer_on_their_own(tmp_path, rng):
    record(tmp_path, "A", "one", rng, {"x": "L", "y": "circle"})
    record(tmp_path, "B", "one", rng, {"x": "circle", "y": "L"})
    record(tmp_path, "C", "two", rng, {"x": "zigzag", "y": "zigzag"})
    report = make_report([tmp_path])

    def share(**where):
        return float(rows(report, "accuracy_by_examples", **where)[0]["accuracy"])

    assert share(participant="A", examples_by="own", examples="1") == 1
    assert share(participant="A", examples_by="others", examples="5") == 0
    assert share(participant="C", examples_by="own", examples="3") < 0.8


def test_reviewed_errors_are_counted_apart_from_guessed_ones(tmp_path, rng):
    recording = Recording.load(record(tmp_path, "A", "game", rng, way=-1))
    Review(recording).set(recording.all(Stroke)[0], Label("misfire"))
    report = make_report([tmp_path])
    assert rows(report, "error_kinds", kind="misfire")[0]["reviewed"] == "1"
    assert sum(int(row["guessed"]) for row in rows(report, "error_kinds")) == 11
    assert "0 of 11" in report.findings[0]


def test_a_streams_errors_are_against_the_stretch_that_fits_best(tmp_path, rng):
    times, points = stream("zigzag", pause=0, steady=True)
    points = np.r_[
        np.linspace(points[0] + (0, 300), points[0], 61)[:-1],
        points,
        np.linspace(points[-1], points[-1] - (0, 300), 61)[1:],
    ]
    recorder, end = (
        Recorder(tmp_path, pack_of("zigzag", "circle"), game="chase"),
        1 + float(times[-1]),
    )
    recorder.write(Prompt(0, 1, "zigzag"))
    for i, point in enumerate(points.tolist()):
        recorder.write(Sample(i / 60, "mouse", "hover", point, True))
    for each in (
        Found(end + 0.3, "mouse", "zigzag", 0.9, 1.2, end),
        PromptEnd(end + 1, 1, "done"),
        Found(9, "mouse", "circle", 0.6, 7, 8),
        Prompt(10, 2, "circle"),
        PromptEnd(19, 2, "given up"),
    ):
        recorder.write(each)
    recorder.close(30)
    (row,) = rows(make_report([tmp_path]), "streams")
    expected = {
        "f1": 0.5,
        "false_a_minute": 2,
        "start_error": 0.2,
        "end_error": 0,
        "latency_median": 0.3,
        "length_error": 0.2 / times[-1],
    }
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=0.05)


def test_improving_is_measured_on_people_that_it_did_not_use(tmp_path, rng):
    for number in range(5):
        record(tmp_path, f"P{number}", "game", rng, way=-1)
    improved = improve([tmp_path], 2)
    assert (improved.before.accepted, improved.after.accepted, improved.after.trials) == (0, 1, 12)
    assert Recognizer(improved.pack).classify(SHAPES["zigzag"]).name == "<b>&"
    assert Recognizer(improved.pack).classify(scribble(rng)) is None


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_each_condition_has_each_place_and_each_successor_equally_often(count):
    protocol = Protocol(
        title="t", consent="c", conditions=[Condition(str(i), "standard") for i in range(count)]
    )
    orders = [protocol.order_for(f"P{i + 1}", []) for i in range(len(protocol.orders()))]
    places = Counter(pair for order in orders for pair in enumerate(order))
    successors = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert (len(places), len(successors)) == (count**2, count * (count - 1))
    assert len(set(places.values())) == len(set(successors.values())) == 1
    assert protocol.order_for("no number", orders[:1]) == orders[1]


PROTOCOL = """
title: Small
pack: few.yaml
consent: May we?
questions: [{ask: Hand, choices: [left, no]}]
baseline: {name: calm, game: standard, settings: {samples: 2}}
conditions: [{name: rushed, game: lemarchand, templates: 2, settings: {samples: 1}}]
"""


@pytest.fixture
def protocol(tmp_path):
    pack_of("circle", "zigzag").save(tmp_path / "few.yaml")
    (tmp_path / "study.yaml").write_text(PROTOCOL)
    return tmp_path / "study.yaml"


def test_a_study_resumes_in_mid_round_and_its_results_make_a_report(protocol, tmp_path):
    out, chance = tmp_path / "out", random.Random(0)
    visit = study.prepare(str(protocol), "../P1", out, None, bot=True)
    with open_app("", headless=True) as app:
        visit.start(app)
        while not isinstance(app.scene, Round) or visit.setup.options.practice:
            app.frame(0)
            study.bot_turn(app, visit, chance)
        for _ in bot_frames(app, visit.setup, played := app.scene):
            app.frame(1 / 60, draw=False)
            if played.rules.completed == 3:
                break
    assert "has finished" in tdg(
        "study", protocol, "--participant", "../P1", "--out", out, "--autoplay", "--headless"
    )
    recordings = [Recording.load(path) for path in find_recordings(out)]
    counted = [each for each in recordings if not each.header.practice]
    assert Counter(each.header.condition for each in counted for _ in each.all(PromptEnd)) == {
        "calm": 4,
        "rushed": 2,
    }
    assert len(recordings) == 5
    (rushed,) = (each for each in counted if each.header.condition == "rushed")
    assert [len(each.times) for each in rushed.pack().examples("circle")] == [1, 1]

    page = tmp_path / "report.html"
    assert "Bots: 100.0%" in tdg("report", out, "--out", page)
    assert "Raw NASA-TLX" in page.read_text(encoding="utf-8")
    assert len((tmp_path / "report-tables" / "workload.csv").read_text().splitlines()) == 1 + 2 * 7
    with pytest.raises(FileError, match="a bot"):
        study.prepare(str(protocol), "../P1", out, None, bot=False)


def test_a_study_names_an_empty_recording_once_and_carries_on(protocol, tmp_path, capsys):
    (empty := tmp_path / "out" / "P1" / f"crashed{SUFFIX}").parent.mkdir(parents=True)
    empty.touch()
    study.run(str(protocol), "P1", tmp_path / "out", None, bot=True, headless=True)
    printed = capsys.readouterr()
    assert printed.err.count(f"Left out {empty}: ") == 1 and "has finished" in printed.out


def test_only_a_report_needs_scipy(protocol, tmp_path):
    (tmp_path / "scipy.py").write_text("raise ModuleNotFoundError(name='scipy')")
    out, options = tmp_path / "out", {"cwd": tmp_path}  # which `python -m` searches first
    taking_part = ("--participant", "P1", "--out", out, "--samples", 5, "--autoplay", "--headless")
    assert "has finished" in tdg("study", protocol, *taking_part, **options)
    assert "Wrote improved.yaml" in tdg("improve", out, **options)
    assert 'pip install ".[study]"' in tdg("report", out, status=1, **options)


def test_nothing_is_stored_without_consent(protocol, tmp_path):
    visit = study.prepare(str(protocol), "P1", tmp_path / "out", None, bot=False)
    with open_app("", headless=True) as app:
        visit.start(app)
        app.scene.menu.buttons[-1].action()
        assert not app.running
    assert not any((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("lemarchand", "chess", "no game 'chess'"),
        ("templates: 2", "templates: 3", "needs 3 templates"),
        ("samples: 1", "sample: 1", "unknown field `sample`"),
        ("rushed", "calm", "both 'calm'"),
    ],
)
def test_a_bad_protocol_is_refused_before_anyone_starts(protocol, tmp_path, old, new, cause):
    protocol.write_text(PROTOCOL.replace(old, new))
    with pytest.raises(FileError, match=cause):
        study.prepare(str(protocol), "P1", tmp_path / "out", None, bot=False)


@pytest.mark.parametrize("name", ["three-settings", "templates"])
def test_the_built_in_protocols_have_six_orders(name, tmp_path):
    assert (
        len(
            {
                tuple(study.prepare(name, f"P{i}", tmp_path, None, bot=False).sheet.order)
                for i in range(6)
            }
        )
        == 6
    )
