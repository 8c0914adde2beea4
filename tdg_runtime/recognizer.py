"""Classifies a stroke whose start and end are known."""

import struct
from collections.abc import Collection
from typing import Any

import numpy as np

from tdg_runtime.arrays import Singles
from tdg_runtime.core import interface as tdg
from tdg_runtime.native import check, core, pointer
from tdg_runtime.packs.examples import Points, as_strokes, check_dimensions
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.session import Context, Match, Progress, Session
from tdg_runtime.session.uploads import drawing_arguments
from tdg_runtime.session.weights import as_weights

_FLOAT = np.dtype(np.float64)
_classify = core.classify
_MATCH_FIELDS = struct.Struct("qqdddq").unpack


class Recognizer:
    """Classifies strokes. With `reject=False`, any stroke that moves gets the nearest gesture.

    Learning happens here, and later changes to `pack` have no effect. `settings` are fields of
    `Settings`. One recognizer serves one thread at a time.
    """

    def __init__(self, pack: GesturePack, *, reject: bool = True, **settings: Any) -> None:
        self._session = session = Session(pack, None, streams=False, sources=1, **settings)
        self._reject, self._settings, self._match = bool(reject), settings, tdg.Match()
        self._handle = session.handle
        self._source = session.numbers["default"]
        self._names = session.learned.names
        self._row = (session.dimensions,)
        self._weights: dict[str, float] | None = None
        self._player: tuple[float, bool] | None = None

    def __getstate__(self) -> tuple[Any, ...]:
        """The core's state is not pickled, so a copy learns the pack again."""
        return (
            self._session.learned.taught,
            self._reject,
            self._settings,
            self._weights,
            self._player,
        )

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        pack, reject, settings, weights, player = state
        Recognizer.__init__(self, pack, reject=reject, **settings)
        self.enable(weights)
        if player:
            self.orient(*player)

    def enable(self, gestures: Context = None) -> None:
        """Choose only among these gestures, or with `None` among all. A mapping gives weights."""
        self._weights = as_weights(gestures, self._session.learned.taught)
        self._session.enable(self._weights)

    def orient(self, heading: float = 0, mirrored: bool = False) -> None:
        """Say by how many degrees the player has turned, and whether to swap left and right."""
        self._session.orient(heading, mirrored)
        self._player = heading, mirrored

    def classify(self, points: Points) -> Match | None:
        """Classify (n, m) points, or a list of such strokes. `None` if they are no gesture."""
        data, count, breaks, cuts = self._drawing(points)
        if code := _classify(
            self._handle, self._source, data, count, breaks, cuts, self._reject, self._match
        ):
            check(code)
        return self._read_match()

    def rank(self, points: Points) -> list[Match]:
        """A match for every gesture, best first, accepted or not. A tap gives an empty list."""
        matches: list[Match] = []
        for index in range(check(core.rank(self._handle, self._source, *self._drawing(points)))):
            core.ranked(self._handle, index, self._match)
            matches += filter(None, [self._read_match()])
        return matches

    def distances(self, points: Points) -> Singles:
        """The distance to every example, in the pack's order. `classify` picks the lowest."""
        out = np.empty(self._session.learned.taught.example_count)
        check(
            core.distances(
                self._handle, self._source, *self._drawing(points), pointer(out), len(out)
            )
        )
        return out.astype(np.float32)

    def progress(self, points: Points, among: Collection[str] | None = None) -> list[Progress]:
        """The gestures that an unfinished stroke may become, the likeliest first."""
        arguments = *self._drawing(points)[:2], *self._session.chosen(among)
        return self._session.guesses(core.progress_of(self._handle, self._source, *arguments))

    def _drawing(self, points: Points) -> tuple[Any, int, Any, int]:
        if type(points) is np.ndarray and points.shape[1:] == self._row and points.dtype == _FLOAT:
            # The usual case, which needs no copy.
            return (
                pointer(np.ascontiguousarray(points)),
                len(points),
                None,
                0,
            )
        strokes = as_strokes(points)
        check_dimensions(strokes, self._session.dimensions)
        return drawing_arguments(strokes)

    def _read_match(self) -> Match | None:
        gesture, example, score, confidence, threshold, skipped = _MATCH_FIELDS(self._match)
        if gesture < 0:
            return None
        # This costs a third as much as `Match(...)`, which matters when matching takes 5 µs.
        return tuple.__new__(
            Match, (self._names[gesture], score, confidence, example, skipped, threshold)
        )
