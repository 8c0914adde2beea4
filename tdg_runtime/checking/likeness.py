"""Finds gestures that are too alike, and examples that are unlike the rest of their gesture."""

from collections.abc import Iterator
from statistics import median
from time import perf_counter

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.checking.finding import Finding
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.synthetic import perform

ATTEMPTS = 12  # synthetic attempts at each gesture
SLOPPINESS = 2.0  # twice `perform`'s default distortion
LEAN = 0.2  # random slant, as a share of its size, for an example that `perform` cannot draw
# `closeness` above which a pair is confusable; docs/figures.md tests it on real attempts.
CLOSE = 0.2
MOST_PAIRS = 2  # findings for one gesture, or a group of similar ones would get one for every pair
# An example is odd if its `_gap` is this many times its gesture's median. docs/figures.md tests
# that on misfiled examples.
ODD = 4.0


class LikenessChecks:
    def __init__(self, pack: GesturePack) -> None:
        self._pack, self._recognizer = pack, Recognizer(pack, reject=False, beta=1)
        costs = []
        for name in pack:
            breathe()
            began = perf_counter()
            self._recognizer.classify(pack.examples(name)[0].strokes)
            costs.append(perf_counter() - began)
        self.stroke_ms = median(costs) * 1000

    def closeness(self) -> dict[tuple[str, str], float]:
        """How near each pair is to being confused, from 0 to 1.

        It is the mean, over sloppy attempts at one gesture, of the score for that gesture over the
        score for the other. A key has the later gesture first.
        """
        rng, closeness = np.random.default_rng(0), dict[tuple[str, str], float]()
        order = {name: i for i, name in enumerate(self._pack)}
        for name in self._pack:
            examples = self._pack.examples(name)
            shares: dict[str, float] = {}
            for attempt in range(ATTEMPTS):
                breathe()
                example = examples[attempt * len(examples) // ATTEMPTS]
                drawn = sloppy(example, rng)
                scores = {match.name: match.score for match in self._recognizer.rank(drawn)}
                own = scores.pop(name, 0.0)
                for other, score in scores.items():
                    shares[other] = shares.get(other, 0) + min(own / max(score, 1e-9), 1) / ATTEMPTS
            for other, share in shares.items():
                pair = (name, other) if order[name] > order[other] else (other, name)
                closeness[pair] = max(share, closeness.get(pair, 0))
        return closeness

    def confusable(self) -> Iterator[Finding]:
        close = [(size, pair) for pair, size in self.closeness().items() if size > CLOSE]
        named = dict.fromkeys(self._pack, 0)
        for size, (newer, older) in sorted(close, reverse=True):
            if named[newer] < MOST_PAIRS:
                named[newer] += 1
                yield Finding(
                    "confusable",
                    (newer, older),
                    f"“{newer}” and “{older}” {'will' if size > 3 * CLOSE else 'may'} be confused.",
                    "Give one an extra corner or loop, or start it from its other end.",
                    size,
                )

    def odd_examples(self) -> Iterator[Finding]:
        for name in self._pack:
            examples = self._pack.examples(name)
            if len(examples) < 2:
                continue
            gaps = [self._gap(name, index) for index in range(len(examples))]
            usual = median(gaps) if len(gaps) > 2 else 0
            for index, gap in enumerate(gaps):
                if gap > max(1.5, ODD * usual) and (len(gaps) > 2 or index):
                    yield Finding(
                        "odd example",
                        (name,),
                        f"Example {index + 1} of “{name}” is unlike the other{'s' * (len(gaps) > 2)}.",
                        "Delete it if it was a slip. If it is another way to do it, add a second like it.",
                        gap,
                        index,
                        "delete example",
                    )

    def _gap(self, name: str, index: int) -> float:
        """An example's distance to the nearest other example of its gesture, in thresholds."""
        breathe()
        strokes = self._pack.examples(name)[index].strokes
        self._recognizer.enable([name])
        distances, best = self._recognizer.distances(strokes), self._recognizer.rank(strokes)
        self._recognizer.enable()
        return float(np.sort(distances)[1]) / best[0].threshold if best else 0.0


def sloppy(example: Example, rng: np.random.Generator) -> list[Floats]:
    """A distorted copy of an example's strokes, as a careless player might draw it."""
    points = example.points
    if len(example.strokes) == 1 and np.ptp(points, axis=0).any():
        return [perform(points, rng, sloppiness=SLOPPINESS).points]
    centre, stops = points.mean(axis=0), np.cumsum([len(each) for each in example.strokes])
    axes = points.shape[1]
    lean = (points - centre) @ rng.normal(0, LEAN / np.sqrt(axes), (axes, axes))
    return np.split(points + lean, stops[:-1])
