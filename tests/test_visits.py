"""A participant's way through a study."""

import itertools
import random
from collections import Counter

import numpy as np
import pygame
import pytest
from shapes import pack_of
from studies import rows
from test_cli import tdg

from tdg_apps import study
from tdg_apps.study.protocol import Condition, Protocol
from tdg_apps.study.question_forms import Number
from tdg_apps.study.questions import NO_ANSWER
from tdg_games.kit.app import open_app
from tdg_games.kit.autoplay import bot_frames
from tdg_games.kit.round import Round
from tdg_runtime import FileError
from tdg_runtime.recording import (
    SUFFIX,
    PromptEnd,
    Recording,
    Sheet,
    find_recordings,
)
from tdg_runtime.study.report import make_report


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_each_condition_has_each_place_and_each_successor_equally_often(count):
    protocol = Protocol(
        title="t", consent="c", conditions=[Condition(str(i), "standard") for i in range(count)]
    )
    orders = [protocol.assign(f"P{i + 1}", [])[1] for i in range(len(protocol.orders()))]
    places = Counter(pair for order in orders for pair in enumerate(order))
    successors = Counter(pair for order in orders for pair in itertools.pairwise(order))
    assert (len(places), len(successors)) == (count**2, count * (count - 1))
    assert len(set(places.values())) == len(set(successors.values())) == 1
    assert protocol.assign("no number", orders[:1])[1] == orders[1]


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
        ("[left, no]", "[left, no], stop_if: [Left]", "'Left', which is not one of"),
        ("[left, no]", "[left, no], scale: [1, 7]", "just one of"),
        ("choices: [left, no]", "scale: [1, 100]", "2 to 21 points"),
        ("choices: [left, no]", "number: [9, 1]", "range that rises"),
        ("name: calm,", "name: calm, group: a,", "Everyone plays"),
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


OWN_QUESTIONS = """
title: Own
pack: few.yaml
consent: May we?
practice: false
workload: false
questions: [{ask: Hand, choices: [left, right]}, {ask: Age, number: [0, 120], stop_below: 18}]
after:
- {ask: Fun, scale: [1, 7], ends: [None, Lots]}
- {ask: Dizzy, choices: [yes, no], stop_if: [yes]}
conditions:
- {name: A, game: standard, group: first, settings: {samples: 1}}
- {name: B, game: standard, group: second, settings: {samples: 1}, after: [{ask: Errors, number: [0, 9]}]}
"""


def press(app, label):
    next(each for each in app.scene.menu.buttons if each.label == label).action()
    app.frame(0)


def type_in(app, text):
    pygame.event.post(pygame.event.Event(pygame.TEXTINPUT, text=text))
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0))
    app.frame(0)


@pytest.mark.parametrize("answer", ["Under 18", NO_ANSWER])
@pytest.mark.parametrize("name", ["three-settings", "templates"])
def test_someone_who_may_be_a_child_goes_no_further_and_leaves_nothing(name, answer, tmp_path):
    visit = study.prepare(name, "P1", tmp_path, None, bot=False)
    with open_app("", headless=True) as app:
        visit.start(app)
        for label in ("I agree", answer, "Close"):
            press(app, label)
        assert not app.running
    assert (visit.stopped_by, visit.finished, list(tmp_path.iterdir())) == (
        "How old are you?",
        False,
        [],
    )


def test_a_number_must_be_in_range_and_can_end_a_visit(protocol, tmp_path):
    protocol.write_text(OWN_QUESTIONS)
    visit = study.prepare(str(protocol), "P1", tmp_path / "out", None, bot=False)
    with open_app("", headless=True) as app:
        visit.start(app)
        press(app, "I agree")
        press(app, "left")
        type_in(app, "x175")
        assert isinstance(app.scene, Number)
        press(app, "Delete")
        type_in(app, ",5")
    assert (visit.sheet.answers["Age"], visit.stopped_by, visit.folder.exists()) == (
        17.5,
        "Age",
        False,
    )


def test_an_answer_after_a_condition_ends_the_visit_for_good(protocol, tmp_path, capsys):
    protocol.write_text(OWN_QUESTIONS.replace("group: second", "group: first"))
    visit = study.prepare(str(protocol), "P1", tmp_path, None, bot=True)
    with open_app("", headless=True) as app:
        visit.start(app)
        while not visit.sheet.after.get("A"):
            app.frame(0)
            study.bot_turn(app, visit, random.Random(0))
        press(app, "yes")
    study.run(str(protocol), "P1", tmp_path, None, bot=True, headless=True)
    assert "“Dizzy” ended the visit. What came before it is kept." in capsys.readouterr().out
    assert [Recording.load(each).header.condition for each in find_recordings(tmp_path)] == ["A"]


def test_a_study_between_participants_with_its_own_questions(protocol, tmp_path):
    protocol.write_text(OWN_QUESTIONS)
    for number in range(1, 9):
        study.run(str(protocol), f"P{number}", tmp_path, None, bot=True, headless=True)
    sheets = [Sheet.load(path) for path in sorted(tmp_path.glob("*/sheet*"))]
    assert [(each.group, each.order, each.workload) for each in sheets] == [
        ("first", ["A"], {}),
        ("second", ["B"], {}),
    ] * 4
    report = make_report([tmp_path])
    fun = [float(row["value"]) for row in rows(report, "answers_after", question="Fun")]
    assert fun == [each.after[each.order[0]]["Fun"] for each in sheets]
    (test,) = rows(report, "mann_whitney", measure="“Fun”")
    assert float(test["difference"]) == np.mean(fun[1::2]) - np.mean(fun[::2]) and test["p_holm"]
    assert len(rows(report, "answers_after", question="Errors")) == 4
    assert {row["group"] for row in rows(report, "strokes", condition="B")} == {"second"}
    assert "is missing" not in report.html and "NASA" not in report.html


def test_groups_and_their_orders_fill_evenly():
    conditions = [
        Condition(f"{group}{i}", "standard", group=group) for group in "ab" for i in range(3)
    ]
    protocol, taken = Protocol(title="t", consent="c", conditions=conditions), []
    for _ in range(12):
        taken.append(protocol.assign("no number", taken)[1])
    assert taken == [protocol.assign(f"P{i + 1}", [])[1] for i in range(12)]
    assert len(set(map(tuple, taken))) == 12 and [each[0][0] for each in taken] == ["a", "b"] * 6
