"""Each stage of the core, interpreted, agrees with its twin in naive.py on seeded random input.

test_builds.py shows that the compiled core agrees with the interpreted one.
"""

import naive
import numpy as np
import pytest

from tdg_runtime import Settings
from tdg_runtime.core import interface as tdg
from tdg_runtime.core.devices import Device
from tdg_runtime.core.filtering import pitch_pipe
from tdg_runtime.core.filtering.pitch_pipe import PitchPipe
from tdg_runtime.core.geometry import vectors
from tdg_runtime.core.geometry.path import Path
from tdg_runtime.core.geometry.space import PLACE, Space
from tdg_runtime.core.lanes import FAR, Lanes, splat
from tdg_runtime.core.matching.bank import Bank, method_of
from tdg_runtime.core.matching.jackknife import fill_envelopes, lower_bound
from tdg_runtime.core.spotting import segments
from tdg_runtime.core.spotting.angular_dp import simplify
from tdg_runtime.core.spotting.coarse_test import CoarseShapeTest
from tdg_runtime.core.spotting.machete import UNDER_WAY, Machete
from tdg_runtime.core.spotting.step_cutter import StepCutter, StepSpace
from tdg_runtime.core.spotting.step_matcher import StepMatcher
from tdg_runtime.core.spotting.step_templates import StepTemplates
from tdg_runtime.core.spotting.trail import Trail
from tdg_runtime.core.training import vkm
from tdg_runtime.core.training.random import Random
from tdg_runtime.session.config import config_for


def wander(rng, count, axes):
    heading = rng.normal(size=(count + 8, axes))
    steps = np.column_stack([np.convolve(axis, np.hanning(9), "valid") for axis in heading.T])
    return steps.cumsum(axis=0)


def path_of(points):
    path = Path(None, *points.shape)
    path.trace(points)
    return path


def plain_space(axes):
    space = Space(None, Device(None, tdg.DEVICE_POINTER, axes))
    for origin in range(0, axes, space.width):
        space.add_vector(PLACE, origin, origin)
    return space


def corners(path, tolerance, most):
    kept = np.zeros(most, int)
    return kept[: simplify(path.rows, tolerance * path.diagonal, kept)]


@pytest.mark.parametrize("axes", [1, 2, 7])
def test_trace(rng, axes):
    points = np.repeat(wander(rng, 40, axes), rng.integers(1, 3, 40), axis=0)
    points[[0, 9, 20], 0] = np.nan, np.inf, -np.inf
    path = path_of(points)
    np.testing.assert_array_equal(path.rows, naive.clean(points))
    np.testing.assert_allclose(path.arcs[: path.count], naive.arcs(naive.clean(points)))


@pytest.mark.parametrize("first", [0, 50, 1000])
def test_resample_from_a_ring(rng, first):
    points, out, ring = wander(rng, 50, 3), np.empty((17, 3)), Path(None, 64, 3)
    ring.first, ring.last, ring.mask, slots = (
        first,
        first + 49,
        63,
        np.arange(first, first + 50) % 64,
    )
    ring.points[slots], ring.arcs[slots] = points, naive.arcs(points)
    start, end = np.sort(rng.uniform(0, ring.length, 2))
    ring.resample(start, end, out)
    np.testing.assert_allclose(out, naive.resample(points, 16, start, end))


@pytest.mark.parametrize("count", [1, 2, 3, 10, 101])
def test_quantiles(rng, count):
    values = rng.integers(0, 30, count).astype(float)
    for share in (0, 0.2, 0.5, 1):
        assert vectors.quantile(values.copy(), share) == pytest.approx(np.quantile(values, share))


@pytest.mark.parametrize("axes", [2, 3, 17])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shape_weight": 0, "corrections": False},
        {"cost": "euclidean"},
        {"band": 0},
        {"band": 0.5},
        {"matcher": "penny-pincher"},
    ],
    ids=str,
)
def test_scores_and_the_nearest_template(rng, axes, options):
    options = {"resample_count": 7, **options}
    settings, method = Settings(**options), method_of(config_for("pointer", axes, options))
    twin = naive.jackknife if settings.matcher == "jackknife" else naive.penny_pincher
    paths, bank = (
        [wander(rng, 30, axes) for _ in range(21)],
        Bank(None, plain_space(axes), method, 21, True),
    )
    for i, points in enumerate(paths):
        bank.query.describe(path_of(points))
        bank.put(i, bank.query)
    for i in range(bank.envelopes):
        bank.fill_envelope(i)
    points = wander(rng, 25, axes)
    expected = np.array([twin(points, each, settings) for each in paths])
    bank.query.describe(path_of(points))
    bank.score_all(bank.query, 0, 21)
    np.testing.assert_allclose([bank.score(i) for i in range(21)], expected, rtol=1e-4)
    assert bank.nearest(bank.query, 0, 21, FAR)[0] == expected.argmin()
    assert bank.nearest(bank.query, 14, 19, FAR)[0] == 14 + expected[14:19].argmin()
    assert bank.nearest(bank.query, 0, 21, expected.min() * 0.99)[0] == -1


def test_lower_bound(rng):
    features = rng.normal(size=(17, 10, 6)).astype(np.float32)
    block = np.array([[Lanes(features[:16, i, k]) for k in range(6)] for i in range(10)])
    low, high = block.copy(), block.copy()
    for step in range(10):
        fill_envelopes(block, 2, step, low[step], high[step])
    expected = [naive.lower_bound(features[16], each, 2) for each in features[:16]]
    np.testing.assert_allclose(lower_bound(features[16], low, high, 1).values, expected, rtol=1e-5)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("axes", [2, 5])
def test_angular_dp(rng, axes, closed):
    points = wander(rng, 80, axes)
    path = path_of(np.r_[points, points[:1]] if closed else points)
    expected = [*naive.angular_dp(path.rows, 0.01 * path.diagonal, 0, path.last), path.last]
    assert corners(path, 0.01, 100).tolist() == expected
    assert len(corners(path, 0.01, len(expected) - 1)) == 0


@pytest.mark.parametrize("axes", [2, 4])
def test_machete(rng, axes):
    paths = [path_of(wander(rng, rng.integers(6, 12), axes)) for _ in range(18)]
    steps = np.concatenate([np.diff(each.rows, axis=0) for each in paths[::3]])
    points = (steps + rng.normal(0, 0.2, steps.shape)).cumsum(axis=0)
    templates = segments.MacheteTemplates(None, 18, axes, 30)
    assert all(templates.simplify(i, each) for i, each in enumerate(paths))
    templates.allocate()
    for i, each in enumerate(paths):
        templates.fill(i, each)
    ring, found = Path(None, 128, axes), []
    ring.points[: len(points)], ring.arcs[: len(points)], ring.mask = (
        points,
        naive.arcs(points),
        127,
    )
    machete = Machete(None, templates, [splat(1), splat(1)], ring)
    for ring.last in range(1, len(points)):
        proposals = zip(machete.proposed[: machete.step(0, 2)], machete.proposed_ages, strict=False)
        found += [(template, ring.last - 1 - age, ring.last - 1) for template, age in proposals]

    expected, at_rest, under_way = [], [], []
    for i, path in enumerate(paths):
        rows = list(
            naive.machete(points, path.rows, path.rows[corners(path, segments.TOLERANCE, 65)], 30)
        )
        expected += [(i, *span) for span in naive.proposals(rows)]
        cells = [
            (cell[0], i, column, ring.last - cell[3]) for column, cell in enumerate(rows[-1][0])
        ]
        under_way += sorted(cell for cell in cells if cell[3] >= 2)[:1]
        at_rest.append(rows[-1][1])
    assert sorted(found) == sorted(expected) != []
    best = [
        tuple(match)
        for score, *match in sorted(under_way)
        if match[0] not in (3, 4) and score < UNDER_WAY
    ]
    matches = [None] * 3
    assert (
        [each[:3] for each in matches[: machete.find_under_way(2, 3, 5, matches)]] == best[:3] != []
    )
    flushed = machete.proposed[: machete.flush()]
    assert np.argmin(at_rest) in flushed or min(at_rest) > 0.08
    assert all(at_rest[i] < 0.2 for i in flushed)


def test_step_matcher(rng):
    def steps(count):
        directions = np.cumsum(rng.normal(size=(count, step_space.axes)), axis=0)
        postures = rng.normal(0, 0.15, (count, step_space.posture_axes))
        return [
            (naive.unit(each), posture) for each, posture in zip(directions, postures, strict=True)
        ]

    def taken(step):
        walk.direction[:], walk.posture[:] = step
        return walk

    space = Space(None, Device(None, tdg.DEVICE_SKELETON, 12))
    for vector in range(5):
        space.add_vector(min(vector + 1, 2), 0, 0)
    step_space = StepSpace(None, space)
    walk, templates = StepCutter(None, step_space), StepTemplates(None, step_space, 3)
    examples, stream = [steps(count) for count in (2, 7, 4)], steps(12)
    stream[3:3] = examples[1][::2]
    for i, example in enumerate(examples):
        templates.describe(i, len(example), 1.0)
    templates.allocate()
    for i, example in enumerate(examples):
        for column, step in enumerate(example):
            templates.put(i, column, taken(step))
    matcher, costs = StepMatcher(None, templates), []
    for age, step in enumerate(stream):
        matcher.advance(0, taken(step), age)
        costs.append(matcher.costs[0].values[:3])
    expected = [naive.step_costs(stream, example) for example in examples]
    np.testing.assert_allclose(np.transpose(costs), expected, rtol=1e-4)


def test_sketches_pass_the_proposals_of_about_the_right_shape(rng):
    templates, points = [wander(rng, 20, 2) for _ in range(40)], wander(rng, 100, 2)
    coarse_test, path = CoarseShapeTest(None, plain_space(2), 40), path_of(points)
    path.first = 10
    for i, each in enumerate(templates):
        coarse_test.put(i, path_of(each))
    proposals = np.c_[rng.integers(0, 40, 300), rng.integers(0, 99, 300)].tolist()
    expected = [
        10 <= first <= 95 and naive.shape_distance(points[first:], templates[i], 16) < 0.5
        for i, first in proposals
    ]
    assert [coarse_test.plausible(i, path, first, 99) for i, first in proposals] == expected
    assert any(expected)


def test_pitch_pipes_noise_estimate_and_filter(rng):
    points = wander(rng, 300, 3) + rng.normal(0, 0.5, (300, 3))
    pipe, smoothed = PitchPipe(None, 3, tdg.FILTER_EXPONENTIAL, 0.6, False), []
    for point in points:
        pipe.update(point)
        smoothed.append(pipe.smoothed.copy())
    assert pipe.noise == pytest.approx(naive.noise_estimate(points, pitch_pipe.WINDOW))
    assert pipe.noise == pytest.approx(0.5, rel=0.25)
    np.testing.assert_allclose(smoothed, naive.moving_average(points[1:], 0.4, points[0]))


@pytest.mark.parametrize("noise", [0.05, 0.3, 1.0])
def test_pitch_pipes_search_finds_what_a_grid_does(noise):
    pipe = PitchPipe(None, 1, tdg.FILTER_EXPONENTIAL, -1, False)
    pipe.amplitudes[:], pipe.noise = (1, 0.3, 0.1), noise
    for _ in range(pitch_pipe.SEARCH_STEPS):
        pipe.tune()
    angles = 2 * np.pi * np.arange(480) / 32
    truth = np.cos(angles) + 0.3 * np.cos(2 * angles) + 0.1 * np.cos(3 * angles)
    white = np.random.default_rng(0).standard_normal(480) * noise
    best = min(np.arange(0.05, 1, 0.01), key=lambda alpha: naive.path_error(truth, white, alpha))
    assert pipe.alpha == pytest.approx(best, abs=0.015)


def test_pitch_pipe_smooths_more_as_noise_grows(rng):
    circle = np.c_[np.cos(np.arange(900) / 20), np.sin(np.arange(900) / 20)]
    alphas = []
    for noise in (0, 0.03, 0.3):
        pipe = PitchPipe(None, 2, tdg.FILTER_EXPONENTIAL, -1, False)
        for point in circle + rng.normal(0, noise, circle.shape):
            pipe.update(point)
        alphas.append(pipe.alpha)
    assert alphas[0] > 0.95 > alphas[1] > 0.5 > alphas[2]


def test_the_trail_keeps_what_leaves_the_dead_zone(rng):
    points = wander(rng, 200, 2) + rng.normal(0, 0.4, (200, 2))
    trail, dead_zones = Trail(None, plain_space(2), config_for("pointer", 2, {"smoothing": 0})), []
    for i, point in enumerate(points):
        trail.extend(point, i / 60, 1.0, 1 / 60)
        dead_zones.append(trail.dead_zone)
    expected = naive.thin(points, dead_zones)
    assert 20 < len(expected) < 190
    np.testing.assert_array_equal([trail.sample(i) for i in range(trail.path.count)], expected)
    np.testing.assert_allclose(trail.path.arcs[: trail.path.count], naive.arcs(expected))


def test_random_numbers_are_even_normal_and_unrelated():
    chance = Random(None, 0)
    uniform, normal = np.array([(chance.uniform(), chance.normal()) for _ in range(20_000)]).T
    assert np.histogram(uniform, 10, (0, 1))[0] == pytest.approx([2000] * 10, rel=0.08)
    assert (normal.mean(), normal.std(), np.mean(abs(normal) < 1)) == pytest.approx(
        (0, 1, 0.68), abs=0.025
    )
    assert abs(np.corrcoef(uniform[1:], uniform[:-1])[0, 1]) < 0.025


def test_the_crowd_scales_are_those_of_the_simulation():
    """9.1.2.1: examples lie in a unit ball, and attempts are wanted out to 1.2 times its radius."""
    rng, (trials, most, dimensions) = np.random.default_rng(0), (4000, 10, 6)
    offsets = rng.normal(size=(trials, most, dimensions))
    radii = rng.random((trials, most, 1)) ** (1 / dimensions)
    offsets *= radii / np.linalg.norm(offsets, axis=-1, keepdims=True)
    # A trial's distance from the centre is spread evenly, and weighted by its shell's volume.
    radius = np.linspace(0, 3, trials)
    weight = radius ** (dimensions - 1)
    offsets[..., 0] -= radius[:, None]
    distances = np.minimum.accumulate(np.linalg.norm(offsets, axis=-1), axis=1)
    wanted, scales = weight * (radius < 1.2), np.arange(0.5, 2, 0.025)
    accepted = distances.T[:, None] < scales[:, None]
    f1 = 2 * (accepted * wanted).sum(-1) / ((accepted * weight).sum(-1) + wanted.sum())
    peaks = [np.median(scales[row >= row.max() - vkm.FLAT_PEAK]) for row in f1]
    np.testing.assert_allclose(np.minimum.accumulate(peaks), vkm.CROWD_SCALES)
