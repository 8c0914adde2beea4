"""The recognisers that a report compares."""

import math

import numpy as np
import pytest
from shapes import pack_of, scribble, shape
from studies import record, rows
from test_cli import tdg

from tdg_runtime import Example, GesturePack, InputError, Recognizer
from tdg_runtime.packs.geometry import Path
from tdg_runtime.study import baselines
from tdg_runtime.study.report import make_report


def centred(points, count):
    even = Path.through(points).at(np.linspace(0, 1, count))
    return even - even.mean(axis=0)


def turned(points, angle):
    return points @ [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]


def slow_dollar_one(a, b):
    """Every whole degree is tried."""
    a, b = (
        turned(each, -math.atan2(each[0, 1], each[0, 0]))
        for each in (centred(a, 64), centred(b, 64))
    )
    a, b = (each / np.ptp(each, axis=0) for each in (a, b))
    return min(
        np.hypot(*(turned(a, angle) - b).T).mean() for angle in np.radians(np.arange(-45, 46))
    )


def slow_protractor(a, b):
    a, b = (centred(each, 16) / np.linalg.norm(centred(each, 16)) for each in (a, b))
    return math.acos(
        max((turned(a, angle) * b).sum() for angle in np.radians(np.arange(0, 360, 0.5)))
    )


def slow_dollar_p(a, b):
    a, b = (centred(each, 32) / np.ptp(centred(each, 32), axis=0).max() for each in (a, b))

    def greedy(ones, others, start):
        free, total = list(map(tuple, others)), 0
        for step in range(32):
            point = ones[(start + step) % 32]
            free.remove(nearest := min(free, key=lambda each: math.dist(point, each)))
            total += (1 - step / 32) * math.dist(point, nearest)
        return total

    return min(greedy(*way, start) for way in ((a, b), (b, a)) for start in range(0, 32, 5))


@pytest.mark.parametrize(
    ("name", "slow", "slack"),
    [
        ("$1", slow_dollar_one, 0.005),
        ("Protractor", slow_protractor, 1e-3),
        ("$P", slow_dollar_p, 1e-3),
    ],
)
def test_a_baseline_agrees_with_its_slow_twin(rng, name, slow, slack):
    pack, drawn = GesturePack(), [scribble(rng) for _ in range(8)]
    for i, each in enumerate(drawn[3:]):
        pack.add(str(i), each)
    distances = baselines.IN_THE_PLANE[name](pack)
    for query in drawn[:3]:
        assert distances(Example((query,))) == pytest.approx(
            [slow(query, each) for each in drawn[3:]], abs=slack
        )


def test_dollar_p_ignores_the_order_and_direction_of_strokes():
    one, two = np.array([(0.0, 0), (100, 100)]), np.array([(100.0, 0), (0, 100)])
    pack = pack_of("zigzag")
    pack.add("x", [one, two])
    zigzag, x = baselines.dollar_p(pack)(Example((two[::-1], one)))
    assert x < zigzag / 4  # not 0, since the points fall half a step apart


@pytest.mark.parametrize("matcher", (baselines.IN_THE_PLANE | baselines.IN_THE_CORE).values())
def test_a_straight_line_has_a_distance(matcher):
    assert np.isfinite(matcher(pack_of("right", "up", "L"))(Example((shape("right"),)))).all()


def as_ours(examples):
    recognizer = Recognizer(GesturePack().with_examples(examples), reject=False, threshold=0.2)
    return lambda stroke: recognizer.classify(stroke.strokes).name


def test_every_recogniser_gets_the_same_examples_and_trials(tmp_path, rng):
    alike = {"a": "square", "b": "circle", "c": "spiral", "d": "circle"}
    for who in "AB":
        record(tmp_path, who, "standard", rng, alike)
        record(tmp_path, who, "game", rng, alike, way=-1)
    report = make_report(
        [tmp_path], recognizers={"same": as_ours, "none": lambda _: lambda _: None}
    )

    def shares(name, **where):
        return [
            float(row["accuracy"]) for row in rows(report, "recognizers", recognizer=name, **where)
        ]

    assert (
        shares("same") == shares("tdg")
        and len(set(shares("tdg"))) > 3
        and set(shares("none")) == {0}
    )
    # The game's strokes are backwards, to which only $P is blind.
    assert min(shares("$P", condition="game")) > max(shares("Penny Pincher", condition="game"))
    assert {row["less_ours"] for row in rows(report, "recognizer_means", recognizer="same")} == {
        "0"
    }
    assert len({row["recognizer"] for row in rows(report, "recognizer_costs")}) == 8


def test_a_researchers_recogniser_from_a_file(tmp_path, rng):
    record(tmp_path, "A", "standard", rng)
    (tmp_path / "mine.py").write_text("def first(examples):\n    return lambda _: examples[0][0]\n")
    asked = ("report", tmp_path, "--out", tmp_path / "page.html", "--recognizer")
    assert "first 33.3%" in tdg(*asked, tmp_path / "mine.py:first")
    assert "no function 'last'" in tdg(*asked, tmp_path / "mine.py:last", status=1)
    with pytest.raises(InputError, match="name or None"):
        make_report([tmp_path], recognizers={"pair": lambda _: lambda _: ("a", 1)})
