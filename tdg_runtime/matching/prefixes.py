"""Which gestures an unfinished path may become, and how far along it is."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError, unknown
from tdg_runtime.jobs import breathe
from tdg_runtime.lanes import FAR, WIDTH
from tdg_runtime.matching.templates import Templates
from tdg_runtime.matching.vocabulary import Vocabulary, confidence
from tdg_runtime.space.kernels import turn
from tdg_runtime.space.space import Player
from tdg_runtime.trajectory import Path

SHARES = np.linspace(0, 1, WIDTH + 1)[1:]  # one block of lanes is one template's beginnings
MOST_EXAMPLES, MOST_WAYS = 3, 32  # of one gesture
TIE = 0.15  # of the threshold. The beginnings of a straight line differ only in length
_ALONG = np.linspace(0, 1, 49)


@dataclass(frozen=True, slots=True)
class Progress:
    name: str
    share: float
    """How much of its path has been covered, from 0 to 1."""
    confidence: float
    """How well the path so far fits, from 0.5 to 1."""
    rest: Floats = field(repr=False, compare=False)
    """(n, m) points from here to its end. It is empty unless the input is plain 2D or 3D."""


class Prefixes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._chosen: list[int] = []
        self._blocks: dict[str, range] = {}
        for name, own in vocabulary.gestures.items():
            breathe()
            count = vocabulary.variants[own[-1]].number + 1
            numbers = set(np.linspace(0, count - 1, MOST_EXAMPLES).round().tolist())
            ways = [
                i
                for i in own
                if vocabulary.variants[i].number in numbers and not vocabulary.motionless[i]
            ]
            first = len(self._chosen)
            self._chosen += ways[:MOST_WAYS]
            self._blocks[name] = range(first, len(self._chosen))
        paths = [vocabulary.paths[i] for i in self._chosen or [0] for _ in SHARES]
        settings = replace(
            vocabulary.settings,
            resample_count=16,
            matcher="jackknife",
            stretch=0,
            corrections=False,
        )
        self._templates = Templates(
            paths, settings, vocabulary.space, np.resize(SHARES, len(paths)).tolist()
        )
        self.query = self._templates.query

    def rank(
        self,
        length: float,
        here: Floats,
        player: Player,
        leniency: float,
        names: Iterable[str] | None = None,
    ) -> list[Progress]:
        """For the path that `query` describes, which is `length` long and ends `here`."""
        vocabulary, found = self._vocabulary, []
        for name in self._blocks if names is None else names:
            if name not in self._blocks:
                raise InputError(unknown("gesture", name, self._blocks))
            blocks = self._blocks[name]
            if not blocks or (handicap := vocabulary.handicap(self._chosen[blocks[0]])) >= FAR / 2:
                continue
            threshold = vocabulary.thresholds[self._chosen[blocks[0]]] * leniency / handicap
            index, score = self._templates.nearest(
                self.query, blocks.start * WIDTH, blocks.stop * WIDTH, threshold
            )
            if index >= 0:
                path = vocabulary.paths[self._chosen[index // WIDTH]]
                tied = SHARES[
                    self._templates.block_scores(self.query, index // WIDTH)
                    <= score + TIE * threshold
                ]
                share = (
                    float(np.clip(length / path.length, tied[0], tied[-1]))
                    if len(tied) > 2
                    else float(SHARES[index % WIDTH])
                )
                found.append(
                    Progress(
                        name,
                        share,
                        confidence(score / threshold),
                        self._rest(path, share, length, here, player),
                    )
                )
        return sorted(found, key=lambda each: (-each.confidence, each.name))

    def _rest(
        self, path: Path, share: float, length: float, here: Floats, player: Player
    ) -> Floats:
        space = self._vocabulary.space
        if not (space.plain and space.dimensions in (2, 3)):
            return np.empty((0, space.dimensions))
        ahead = path.at(share + (1 - share) * _ALONG)
        rest: Floats = here + (ahead - ahead[0]) * length / (share * path.length)
        if player.mirrored:
            rest[:, 0] *= -1
        if player.heading:
            turn(rest, space.compass, player.heading)
        return rest
