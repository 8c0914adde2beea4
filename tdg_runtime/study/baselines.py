"""Published recognisers, which reports set beside ours. No game uses them.

Each takes a pack, and gives a function from a stroke to its distance from every example, in the
pack's order. Points in the plane are complex numbers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tdg_runtime.arrays import Singles
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.study.measures import Plane

Distances = Callable[[Example], Singles]
Matcher = Callable[[GesturePack], Distances]

OURS = "tdg"
GOLDEN = (5**0.5 - 1) / 2
SEARCHED, FINEST = np.radians(45), np.radians(2)  # $1's turn each way, and where it stops searching
CLOUD = 32  # points, for $P
CLOUD_STARTS = np.arange(0, CLOUD, int(CLOUD**0.5))
# The point that each start matches at each step.
CLOUD_ORDERS = np.arange(CLOUD)[:, None] + CLOUD_STARTS
TAKEN = 2**31 - 1  # larger than any gap
# As the dissertation ran them: 16 points, and a warping window of 2. A threshold saves learning one.
PENNY_PINCHER: dict[str, Any] = {
    "matcher": "penny-pincher",
    "resample_count": 15,
    "stretch": 0,
    "threshold": 1,
}
JACKKNIFE: dict[str, Any] = {
    "resample_count": 15,
    "band": 0.13,
    "stretch": 0,
    "shape_weight": 0,
    "corner_weight": 0,
    "threshold": 1,
}


def dollar_one(pack: GesturePack) -> Distances:
    """Wobbrock, Wilson and Li 2007: the mean gap between matching points, at the best rotation."""

    def prepared(stroke: Example) -> Plane:
        points = _upright(_evenly(stroke, 64))
        width, height = (max(np.ptp(each), 1e-9) for each in (points.real, points.imag))
        return np.asarray(points.real / width + 1j * points.imag / height, np.complex64)

    templates = _templates(pack, prepared).T.copy()
    template_squares = abs(templates) ** 2

    def distances(stroke: Example) -> Singles:
        points = prepared(stroke)[:, None]
        squares, products = abs(points) ** 2 + template_squares, 2 * points.conj() * templates
        dots, crosses = products.real.copy(), products.imag.copy()

        def at(angles: Singles) -> Singles:
            gaps = squares - dots * np.cos(angles) - crosses * np.sin(angles)
            return np.asarray(np.sqrt(abs(gaps)).sum(axis=0) / len(points))

        # A golden-section search, for all templates at once.
        width, low = 2 * float(SEARCHED), np.full(templates.shape[1], -SEARCHED, np.float32)
        left, right = at(low + (1 - GOLDEN) * width), at(low + GOLDEN * width)
        while width > FINEST:
            lower = left < right
            low, width = np.where(lower, low, low + (1 - GOLDEN) * width), width * GOLDEN
            new = at(np.where(lower, low + (1 - GOLDEN) * width, low + GOLDEN * width))
            left, right = np.where(lower, new, right), np.where(lower, left, new)
        return np.asarray(np.minimum(left, right))

    return distances


def protractor(pack: GesturePack) -> Distances:
    """Li 2010: the angle between two strokes as vectors, at the best rotation."""

    def prepared(stroke: Example) -> Plane:
        points = _evenly(stroke, 16)
        return np.asarray(points / (np.linalg.norm(points) or 1))

    templates = _templates(pack, prepared)
    return lambda stroke: np.arccos(abs(templates @ prepared(stroke).conj()).clip(max=1), dtype="f")


def dollar_p(pack: GesturePack) -> Distances:
    """Vatavu, Anthony and Wobbrock 2012: each point is greedily matched with the nearest free one."""

    def prepared(stroke: Example) -> Plane:
        points = _evenly(stroke, CLOUD, joined=False)
        size = max(np.ptp(points.real), np.ptp(points.imag), 1e-300)
        return np.asarray(points / size, np.complex64)

    templates = _templates(pack, prepared).T.copy()
    xs, ys, count = templates.real.copy(), templates.imag.copy(), templates.shape[1]
    numbers = np.arange(CLOUD, dtype=np.int32)[:, None, None]
    weights = (1 - np.arange(CLOUD, dtype=np.float32) / CLOUD) / CLOUD / 1e6
    # All searches run side by side: from each start, each way round, for each template.
    searches = np.arange(len(CLOUD_STARTS) * 2 * count)
    taken, offered = np.empty((2, CLOUD, len(searches)), np.int32)
    nearest, ways = np.empty_like(taken), np.empty((CLOUD, CLOUD, 2 * count), np.int32)
    across, down = np.empty((2, CLOUD, CLOUD, count), np.float32)

    def distances(stroke: Example) -> Singles:
        points = prepared(stroke)[:, None, None]
        np.square(np.subtract(points.real, xs, out=across), out=across)
        np.square(np.subtract(points.imag, ys, out=down), out=down)
        gaps = np.sqrt(np.add(across, down, out=across), out=across)
        # A gap in millionths, with the free point's number in its low bits: one minimum finds both.
        ways[..., :count] = np.multiply(gaps, 1e6, out=gaps)
        ways[..., count:] = ways[..., :count].swapaxes(0, 1)
        np.add(np.multiply(ways, CLOUD, out=ways), numbers, out=ways)
        taken.fill(0)
        for step, matched in enumerate(CLOUD_ORDERS):
            ways.take(matched, 1, offered.reshape(CLOUD, -1, 2 * count), "wrap")
            np.minimum.reduce(np.maximum(offered, taken, out=offered), out=nearest[step])
            taken.put((nearest[step] & (CLOUD - 1)) * len(searches) + searches, TAKEN)
        return np.asarray((weights @ nearest.astype(np.float32)).reshape(-1, count).min(axis=0))

    return distances


def published(settings: dict[str, Any]) -> Matcher:
    """Our core with the dissertation's settings. Strokes are joined, and gestures have no options."""

    def matcher(pack: GesturePack) -> Distances:
        plain = GesturePack(pack.device, y_axis=pack.y_axis)
        for name in pack:
            for each in pack.examples(name):
                plain.add_checked(name, Example((each.points,)))
        recognizer = Recognizer(plain, **settings)
        return lambda stroke: recognizer.distances(stroke.points)

    return matcher


def ours(pack: GesturePack) -> Distances:
    recognizer = Recognizer(pack, threshold=0.2)
    return lambda stroke: recognizer.distances(stroke.strokes)


IN_THE_PLANE: dict[str, Matcher] = {"$1": dollar_one, "Protractor": protractor, "$P": dollar_p}
IN_THE_CORE: dict[str, Matcher] = {
    "Penny Pincher": published(PENNY_PINCHER),
    "Jackknife": published(JACKKNIFE),
    OURS: ours,
}


def _templates(pack: GesturePack, prepared: Callable[[Example], Plane]) -> Plane:
    return np.array([prepared(each) for name in pack for each in pack.examples(name)])


def _evenly(stroke: Example, count: int, joined: bool = True) -> Plane:
    """Evenly spaced points about their centroid. Unless `joined`, none lies between two strokes."""
    points = stroke.points @ (1, 1j)
    steps = abs(np.diff(points))
    if not joined:
        steps[np.cumsum([len(each) for each in stroke.strokes[:-1]], dtype=int) - 1] = 0
    arcs = np.concatenate([[0], steps.cumsum()])
    even = np.interp(np.arange(count) * (arcs[-1] / (count - 1)), arcs, points)
    return np.asarray(even - even.mean())


def _upright(points: Plane) -> Plane:
    """Turned so that the first point lies on the x axis."""
    return np.asarray(points * np.exp(-1j * np.angle(points[0])))
