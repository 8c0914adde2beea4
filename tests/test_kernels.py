"""Each kernel agrees with its twin in naive.py, on seeded random input."""

import naive
import numpy as np
import pytest
from shapes import pack_of

from tdg_runtime import Settings
from tdg_runtime.compiled import kernel
from tdg_runtime.filtering import pitch_pipe
from tdg_runtime.lanes import allocate, store
from tdg_runtime.matching.jackknife import fill_envelopes, lower_bound
from tdg_runtime.matching.templates import Query, Templates
from tdg_runtime.spotting import machete
from tdg_runtime.spotting.angular_dp import corners
from tdg_runtime.spotting.sketches import Sketches
from tdg_runtime.spotting.trail import Trail
from tdg_runtime.training.learning import learn
from tdg_runtime.trajectory import Path, resample


def wander(rng, count, axes):
    heading = rng.normal(size=(count + 8, axes))
    steps = np.column_stack([np.convolve(axis, np.hanning(9), "valid") for axis in heading.T])
    return steps.cumsum(axis=0)


@pytest.mark.parametrize("axes", [1, 2, 7])
def test_trace(rng, axes):
    points = np.repeat(wander(rng, 40, axes), rng.integers(1, 3, 40), axis=0)
    points[[0, 9, 20], 0] = np.nan, np.inf, -np.inf
    path = Path.through(points)
    np.testing.assert_array_equal(path.points, naive.clean(points))
    np.testing.assert_allclose(path.arcs, naive.arcs(naive.clean(points)))


@pytest.mark.parametrize("first", [0, 50, 1000])
def test_resample_from_a_ring(rng, first):
    points, out = wander(rng, 50, 3), np.empty((17, 3))
    ring, arcs, slots = np.zeros((64, 3)), np.zeros(64), np.arange(first, first + 50) % 64
    ring[slots], arcs[slots] = points, naive.arcs(points)
    start, end = np.sort(rng.uniform(0, arcs.max(), 2))
    resample(ring, arcs, 63, first, first + 49, start, end, out)
    np.testing.assert_allclose(out, naive.resample(points, 16, start, end))


@pytest.mark.parametrize("axes", [2, 3, 20])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shape_weight": 0, "corrections": False},
        {"cost": "euclidean"},
        {"band": 0},
        {"band": 1},
        {"matcher": "penny-pincher"},
    ],
    ids=str,
)
def test_scores_and_the_nearest_template(rng, axes, options):
    settings = Settings(resample_count=12, **options)
    twin = naive.jackknife if settings.matcher == "jackknife" else naive.penny_pincher
    paths = [wander(rng, 30, axes) for _ in range(37)]
    templates, other = (
        Templates([Path.through(each) for each in paths], settings),
        Query(settings, axes),
    )
    for _ in range(3):
        points = wander(rng, 25, axes)
        expected = np.array([twin(points, each, settings) for each in paths])
        templates.query.set(Path.through(points))
        scores = np.concatenate(
            [templates.block_scores(templates.query, block) for block in range(3)]
        )
        np.testing.assert_allclose(scores, expected, rtol=1e-4)
        assert templates.nearest(templates.query, 0, 37)[0] == expected.argmin()
        assert templates.nearest(templates.query, 14, 19)[0] == 14 + expected[14:19].argmin()
        assert templates.nearest(templates.query, 0, 37, expected.min() * 0.99)[0] == -1
        other.set(Path.through(paths[5]))
        assert templates.compare(templates.query, other) == pytest.approx(expected[5], rel=1e-4)


def test_lower_bound(rng):
    features = rng.normal(size=(17, 10, 2, 3)).astype(np.float32)
    out, bank = allocate(1), allocate(1, 3, 10, 2, 3)
    bank[0, 0] = np.moveaxis(features[:16], 0, -1)
    fill_envelopes(bank, 0, 2)
    kernel(lambda query, bank, out: store(out, (0,), lower_bound(query, bank, 0)))(
        features[16], bank, out
    )
    np.testing.assert_allclose(
        out[0], [naive.lower_bound(features[16], each, 2) for each in features[:16]], rtol=1e-5
    )


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("axes", [2, 5])
def test_angular_dp(rng, axes, closed):
    points = wander(rng, 80, axes)
    path = Path.through(np.r_[points, points[:1]] if closed else points)
    last = len(path.points) - 1
    expected = [*naive.angular_dp(path.points, 0.01 * path.diagonal, 0, last), last]
    assert np.flatnonzero(corners(path, 0.01, 100)).tolist() == expected
    assert 2 < corners(path, 0.001, 6).sum() <= 6


@pytest.mark.parametrize("axes", [2, 4])
def test_machete(rng, axes):
    templates = [Path.through(wander(rng, rng.integers(6, 16), axes)) for _ in range(18)]
    steps = np.concatenate([np.diff(each.points, axis=0) for each in templates[::3]])
    path = Path.through((steps + rng.normal(0, 0.2, steps.shape)).cumsum(axis=0))
    ring, arcs, count = np.zeros((128, axes)), np.zeros(128), len(path.arcs)
    ring[:count], arcs[:count] = path
    spotter = machete.Machete(machete.Blades(templates, 30, allocate(2) + 1), ring, arcs)
    found = []
    for newest in range(1, count):
        proposals = spotter.proposals[: spotter.step(newest, 0, 2)].tolist()
        found += [(template, newest - 1 - age, newest - 1) for template, age in proposals]

    expected, at_rest, under_way = [], [], []
    for i, template in enumerate(templates):
        outline = template.points[corners(template, machete.TOLERANCE, 65)]
        rows = list(naive.machete(path.points, template.points, outline, 30))
        expected += [(i, *span) for span in naive.proposals(rows)]
        cells = [
            (cell[0], i, column, count - 1 - cell[3]) for column, cell in enumerate(rows[-1][0])
        ]
        under_way += sorted(cell for cell in cells if cell[3] >= 2)[:1]
        at_rest.append(rows[-1][1])
    assert sorted(found) == sorted(expected) != []
    best = [match for _, *match in sorted(under_way) if match[0] not in (3, 4)]
    assert spotter.under_way(2, 1.0, range(3, 5)) == best[:6]
    flushed = spotter.proposals[: spotter.flush(), 0]
    assert np.argmin(at_rest) in flushed or min(at_rest) > 0.08
    assert all(at_rest[i] < 0.2 for i in flushed)


def test_sifting_keeps_the_proposals_of_about_the_right_shape(rng):
    templates, path = [wander(rng, 20, 2) for _ in range(40)], wander(rng, 100, 2)
    trail = Trail(learn(pack_of("L"), {}))
    trail.points[:100], trail.arcs[:100], trail.first, trail.newest = path, naive.arcs(path), 10, 99
    proposals = np.c_[rng.integers(0, 40, 300), rng.integers(1, 99, 300)]
    expected = [
        [template, age]
        for template, age in proposals.tolist()
        if 4 <= age <= 89 and naive.shape_distance(path[99 - age :], templates[template], 16) < 0.5
    ]
    kept = Sketches([Path.through(each) for each in templates]).sift(proposals, trail, 99)
    assert proposals[:kept].tolist() == expected != []


def test_pitch_pipes_noise_estimate_and_filter(rng):
    points = wander(rng, 300, 3) + rng.normal(0, 0.5, (300, 3))
    pipe, smoothed = pitch_pipe.PitchPipe(3, smoothing=0.6), []
    for point in points:
        noise = pipe.update(point)
        smoothed.append(pipe.smoothed.copy())
    assert noise == pytest.approx(naive.noise_estimate(points, pitch_pipe.WINDOW))
    assert noise == pytest.approx(0.5, rel=0.25)
    np.testing.assert_allclose(smoothed, naive.moving_average(points[1:], 0.4, points[0]))


@pytest.mark.parametrize("noise", [0.05, 0.3, 1.0])
def test_pitch_pipes_search_finds_what_a_grid_does(noise):
    states = np.zeros(1, pitch_pipe.STATE)
    states["amplitudes"], states["noise"] = (1, 0.3, 0.1), noise
    for _ in range(pitch_pipe.SEARCH_STEPS):
        pitch_pipe.tune(states)
    angles = 2 * np.pi * np.arange(480) / 32
    truth = np.cos(angles) + 0.3 * np.cos(2 * angles) + 0.1 * np.cos(3 * angles)
    white = np.random.default_rng(0).standard_normal(480) * noise
    best = min(np.arange(0.05, 1, 0.01), key=lambda alpha: naive.path_error(truth, white, alpha))
    assert states["alpha"][0] == pytest.approx(best, abs=0.015)


def test_pitch_pipe_smooths_more_as_noise_grows(rng):
    circle = np.c_[np.cos(np.arange(900) / 20), np.sin(np.arange(900) / 20)]
    alphas = []
    for noise in (0, 0.03, 0.3):
        pipe = pitch_pipe.PitchPipe(2)
        for point in circle + rng.normal(0, noise, circle.shape):
            pipe.update(point)
        alphas.append(pipe.alpha)
    assert alphas[0] > 0.95 > alphas[1] > 0.5 > alphas[2]


def test_the_trail_keeps_what_leaves_the_dead_zone(rng):
    points = wander(rng, 200, 2) + rng.normal(0, 0.4, (200, 2))
    trail, dead_zones = Trail(learn(pack_of("L"), {"smoothing": 0})), []
    for i, point in enumerate(points):
        trail.extend(tuple(point), i / 60, 1.0, 1 / 60)
        dead_zones.append(trail.dead_zone)
    expected = naive.thin(points, dead_zones)
    assert 20 < len(expected) < 190
    np.testing.assert_array_equal(trail.between(0, trail.newest)[1], expected)
    np.testing.assert_allclose(trail.arcs[: trail.newest + 1], naive.arcs(expected))
