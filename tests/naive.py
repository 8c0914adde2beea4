"""A slow, obvious twin of each kernel."""

import math

import numpy as np


def clean(points):
    kept = []
    for point in points:
        if np.isfinite(point).all() and not (kept and (point == kept[-1]).all()):
            kept.append(point)
    return np.array(kept)


def arcs(points):
    return np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]


def resample(points, steps, start=0, end=None):
    along = arcs(points)
    targets = np.linspace(start, along[-1] if end is None else end, steps + 1)
    return np.column_stack([np.interp(targets, along, axis) for axis in points.T])


def unit(vector):
    return vector / np.linalg.norm(vector)


def describe(points, steps, stretch=0):
    plain = resample(points, steps)
    spreads = ((plain[1:] + plain[:-1]) / 2).std(axis=0)
    even = plain / np.maximum(spreads / spreads.max(), 0.5) ** stretch
    vectors = np.diff(even, axis=0)
    shape = (even[1:] + even[:-1]) / 2
    shape -= shape.mean(axis=0)
    shape /= np.sqrt((shape**2).sum(axis=1).mean())
    return (
        [unit(v) for v in vectors],
        shape,
        unit(abs(np.diff(plain, axis=0)).sum(axis=0)),
        unit(np.ptp(plain, axis=0)),
    )


def shape_distance(a, b, steps):
    p, q = describe(a, steps)[1], describe(b, steps)[1]
    return np.mean(
        [((q[max(i - 1, 0) : i + 2] - p[i]) ** 2).sum(axis=1).min() for i in range(steps)]
    )


def penny_pincher(a, b, settings):
    pairs = zip(
        describe(a, settings.resample_count, settings.stretch)[0],
        describe(b, settings.resample_count, settings.stretch)[0],
        strict=True,
    )
    return np.mean([1 - u @ v for u, v in pairs])


def jackknife(a, b, settings):
    n = settings.resample_count
    (u, p, *outline), (v, q, *other) = (
        describe(a, n, settings.stretch),
        describe(b, n, settings.stretch),
    )
    table = np.full((n + 1, n + 1), np.inf)
    table[0, 0] = 0
    for i in range(n):
        for j in range(n):
            if abs(i - j) <= round(settings.band * n):
                cost = ((p[i] - q[j]) ** 2).sum()
                if settings.cost == "inner-product":
                    cost = 1 - u[i] @ v[j] + settings.shape_weight * cost
                table[i + 1, j + 1] = cost + min(table[i, j], table[i, j + 1], table[i + 1, j])
    score = table[n, n] / n
    if not settings.corrections:
        return score
    if settings.cost == "inner-product":
        score *= np.exp(settings.corner_weight * abs(np.log(angularity(u) / angularity(v))))
    return score / (outline[0] @ other[0]) / (outline[1] @ other[1])


def angularity(directions):
    span = max(round(0.08 * len(directions)), 1)
    bends = np.linalg.norm(np.subtract(directions[span:], directions[:-span]), axis=1)
    bends = bends[span // 2 : len(bends) - span // 2]
    return (np.mean(bends**2) + 0.03) / (np.mean(bends) ** 2 + 0.03)


def lower_bound(query, template, radius):
    total = 0
    for i, value in enumerate(query):
        near = template[max(i - radius, 0) : i + radius + 1]
        total += ((np.clip(value, near.min(axis=0), near.max(axis=0)) - value) ** 2).sum()
    return total


def angular_dp(points, tolerance, start, end):
    """The indices kept from `start` up to, but without, `end`."""

    def weight(i):
        a, b, c = points[start], points[i], points[end]
        share = np.clip((b - a) @ (c - a) / ((c - a) @ (c - a)), 0, 1) if (a != c).any() else 0
        angle = math.acos(np.clip(unit(b - a) @ unit(c - b), -1, 1))
        return np.linalg.norm(a + share * (c - a) - b) * angle / math.pi

    split = max(range(start + 1, end), key=weight, default=None)
    if split is None or weight(split) <= tolerance:
        return [start]
    return angular_dp(points, tolerance, start, split) + angular_dp(points, tolerance, split, end)


def machete(path, template, corners, start_angle):
    """For each step of `path`: the row of (score, cost, length, start), and the corrected score."""
    columns = [unit(v) for v in np.diff(corners, axis=0)]
    chord = template[-1] - template[0]
    spanned = np.linalg.norm(chord) / np.linalg.norm(np.ptp(template, axis=0))
    expected = np.linalg.norm(chord) / arcs(template)[-1]
    row = [(math.inf, 0, 0, 0)] * len(columns)
    for i in range(1, len(path)):
        step = path[i] - path[i - 1]
        size = np.linalg.norm(step)
        fresh = ((1 - math.cos(math.radians(start_angle))) ** 2, 0, 0, i - 1)
        above, row = [fresh, *row], [fresh]
        for j, column in enumerate(columns):
            _, cost, length, start = min(above[j + 1], above[j], row[j], key=lambda cell: cell[0])
            cost += size * (1 - unit(step) @ column) ** 2
            row.append((cost / (length + size), cost, length + size, start))
        row = row[1:]
        span = path[row[-1][3] : i + 1]
        openness = np.linalg.norm(span[-1] - span[0]) / arcs(span)[-1]
        by_openness = 1 + (1 - spanned) * (max(openness, expected) / min(openness, expected) - 1)
        by_direction = 1 + min(1, 2 * spanned) / 2 * (1 - unit(span[-1] - span[0]) @ unit(chord))
        yield row, row[-1][0] * min(by_openness, 2) * min(by_direction, 2)


def proposals(steps):
    """Machete's pruning: the (start, end) of each minimum under half of the usual score."""
    usual, scores, found = 0.2, [math.inf, math.inf], []
    for i, (row, corrected) in enumerate(steps):
        usual += (row[-1][0] - usual) / 512
        if scores[-2] >= scores[-1] < min(corrected, max(usual / 2, 0.02)):
            found.append((steps[i - 1][0][-1][3], i))
        scores.append(corrected)
    return found


def noise_estimate(points, size):
    """The mean magnitude of the Hann-windowed Nyquist bin, by a whole FFT for each sample."""
    padded = np.r_[np.repeat(points[:1], size, axis=0), points]
    hann = (1 - np.cos(2 * np.pi * np.arange(size) / size))[:, None] / 2
    windows = [padded[i + 1 : i + 1 + size] for i in range(size // 2 - 1, len(points))]
    magnitudes = [abs(np.fft.fft(window * hann, axis=0)[size // 2]) for window in windows]
    return np.mean(magnitudes) * math.sqrt(math.pi / 2 / (hann**2).sum())


def moving_average(samples, alpha, first):
    smoothed = [first]
    for sample in samples:
        smoothed.append(alpha * sample + (1 - alpha) * smoothed[-1])
    return np.array(smoothed)


def path_error(truth, noise, alpha):
    smoothed = moving_average((truth + noise)[1:], alpha, truth[0])
    return abs(abs(np.diff(smoothed)).sum() - abs(np.diff(truth)).sum())


def thin(points, dead_zones):
    kept = [points[0]]
    for point, dead_zone in zip(points[1:], dead_zones[1:], strict=True):
        if np.linalg.norm(point - kept[-1]) > dead_zone:
            kept.append(point)
    return np.array(kept)


def step_costs(stream, template):
    """The best summed cost of the whole template, ending at each step. A step is (direction, posture)."""
    table = np.full((len(stream) + 2, len(template)), np.inf)
    for t, (direction, posture) in enumerate(stream, 2):
        for j, (own_direction, own_posture) in enumerate(template):
            cost = 1.6 * (1 - direction @ own_direction) + min(
                ((posture - own_posture) ** 2).sum(), 1
            )
            before = (
                min(table[t - 1, j - 1], table[t, j - 1] + 1, table[t - 2, j - 1] + 0.1) if j else 0
            )
            table[t, j] = min(before + cost, table[t - 1, j] + 0.7)
    return table[2:, -1]
