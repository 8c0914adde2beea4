"""Measures and reports."""

import itertools
import re
import shutil
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from scipy import stats
from shapes import SHAPES, pack_of, scribble, shape, stream
from studies import record, rows

from tdg_runtime import Example, Recognizer
from tdg_runtime.evaluation.dataset import read_person
from tdg_runtime.recording import (
    Found,
    Label,
    Prompt,
    PromptEnd,
    Recorder,
    Recording,
    Review,
    Sample,
    Stroke,
)
from tdg_runtime.study import coverage, global_measures, relative_measures
from tdg_runtime.study.improving import improve
from tdg_runtime.study.plots import Axis
from tdg_runtime.study.report import make_report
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


def test_speed_measures_do_not_depend_on_the_frame_rate(data, rng):
    pack = read_person(data / "mouse" / "p43").examples

    def at(rate):
        def stamped(each):  # pygame's events get the time of the frame that takes them
            return Example((each.points,), (np.ceil(each.clock * rate + rng.random()) / rate,))

        sets = [list(map(stamped, pack.examples(name))) for name in pack]
        return np.mean([relative_measures(each)[-2:] for each in sets], axis=0)

    assert at(30) == pytest.approx(at(60), rel=0.01) and at(144) == pytest.approx(at(60), rel=0.01)


def test_the_rows_of_strokes_add_up_to_the_reports_figures(tmp_path, rng):
    record(tmp_path, "A", "standard", rng)
    record(tmp_path, "A", "game", rng, way=-1)
    report = make_report([tmp_path])
    strokes = rows(report, "strokes", condition="game")
    assert [row["trial"] for row in strokes] == [str(i + 1) for i in range(12)]
    assert {row["order"] for row in rows(report, "strokes")} == {"1", "2"}
    assert {(row["right"], row["counted"]) for row in strokes} == {("0", "TRUE")}
    assert {row["outcome"] for row in rows(report, "strokes", condition="standard")} == {"right"}
    measures = rows(report, "measures", condition="game")
    assert len(measures) == 16
    for each in (each for each in measures if each["measure"] != "mean measure"):
        column = [float(row[each["measure"].replace(" ", "_")]) for row in strokes]
        assert np.mean(column) == pytest.approx(float(each["value"]))


@pytest.mark.parametrize(
    ("failures", "confidence", "advice"),
    [(2, 0.6, None), (2, 0.95, None), (6, 0.95, "tdg review"), (6, 0.6, "more distinct")],
)
def test_a_redesign_is_advised_only_on_evidence(tmp_path, failures, confidence, advice):
    recorder, points = Recorder(tmp_path, pack_of("L", "square"), game="game"), shape("L").tolist()
    for i in range(1, 13):
        verdict = ("square", confidence) if i <= failures else ("L", 0.9)
        times = list(range(len(points)))
        recorder.write(Stroke(i, i, "mouse", times, points, True, "L", i, 1, *verdict))
    recorder.close(20)
    told = [line for line in make_report([tmp_path]).findings if line.startswith("“L”")]
    assert [advice in line for line in told] == [True] * bool(advice)


def test_six_participants_are_too_few_for_three_conditions(tmp_path, rng):
    for number, (condition, sloppiness) in itertools.product(
        range(6), zip("abc", (0.5, 1.5, 3), strict=True)
    ):
        record(tmp_path, f"P{number}", condition, rng, sloppiness=sloppiness)
    told = " ".join(make_report([tmp_path]).findings)
    assert "6, where 3 pairs of conditions take at least 7" in told and "may be chance" not in told


def test_an_axis_holds_its_values_between_round_ticks(rng):
    for low, width in zip(rng.normal(0, 50, 300), 10 ** rng.uniform(-3, 5, 300), strict=True):
        axis = Axis.over(low, low + width)
        assert axis.low <= low and low + width <= axis.high and 3 <= len(axis.ticks) <= 6
    assert [words for _, words in Axis.over(0.83, 1, True).ticks] == [
        "80%",
        "85%",
        "90%",
        "95%",
        "100%",
    ]


def test_neighbouring_plots_share_a_scale(tmp_path, rng):
    for who in "ABC":
        record(tmp_path, who, "game", rng, sloppiness=3)
    plots = make_report([tmp_path]).html.split("<figcaption>")
    ticks = {each.split("<")[0]: re.findall(r'y="18">([^<]*)', each) for each in plots}
    assert ticks["In play"] == ticks["From other people&#39;s"] and "100%" in ticks["In play"]
    assert ticks["Shape error"] == ticks["Shape variability"] != ticks["Duration"]
