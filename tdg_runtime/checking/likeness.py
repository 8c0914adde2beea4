"""What follows from how alike the examples are."""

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

ATTEMPTS = 12  # at each gesture
SLOPPINESS = 2.0
LEAN = 0.2  # of its size, by which a drawing of several strokes is slanted instead
CLOSE = 0.2  # an attempt's score for its own gesture over that for another
MOST_PAIRS = 2  # for one gesture; a crowd of like gestures would give a finding for every pair
ODD = 4.0  # times as far from its nearest fellow as the others are from theirs


class Likeness:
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
        """For each pair, how near sloppy attempts at one come to being taken for the other."""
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
        """An example's score against its nearest fellow, over the threshold."""
        breathe()
        strokes = self._pack.examples(name)[index].strokes
        self._recognizer.enable([name])
        distances, best = self._recognizer.distances(strokes), self._recognizer.rank(strokes)
        self._recognizer.enable()
        return float(np.sort(distances)[1]) / best[0].threshold if best else 0.0


def sloppy(example: Example, rng: np.random.Generator) -> list[Floats]:
    points = example.points
    if len(example.strokes) == 1 and np.ptp(points, axis=0).any():
        return [perform(points, rng, sloppiness=SLOPPINESS).points]
    centre, stops = points.mean(axis=0), np.cumsum([len(each) for each in example.strokes])
    axes = points.shape[1]
    lean = (points - centre) @ rng.normal(0, LEAN / np.sqrt(axes), (axes, axes))
    return np.split(points + lean, stops[:-1])
