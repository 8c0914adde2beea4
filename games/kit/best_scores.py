"""The best score for each game, difficulty and set of gestures, in a file beside the recordings."""

import hashlib
from pathlib import Path
from typing import Literal

import msgspec

from tdg_runtime import GesturePack
from tdg_runtime.formats import as_document, parse_document, read_if_present, write_if_unchanged

FILE = "best-scores.json"
VERSION = 1


class _Document(msgspec.Struct):
    format: Literal["tdg-best-scores"]
    version: int
    scores: dict[str, int]


class BestScores:
    def __init__(self, folder: Path, game: str, pack: GesturePack) -> None:
        gestures = hashlib.sha256("\n".join(sorted(pack)).encode()).hexdigest()[:8]
        self._path, self._prefix = folder / FILE, f"{game} {gestures} "
        self._scores = self._parse(read_if_present(self._path))

    def get(self, difficulty: str) -> int:
        return self._scores.get(self._prefix + difficulty, 0)

    def offer(self, difficulty: str, score: int) -> bool:
        """Save `score` if it is a new best, and say whether it was.

        Other programs' saves are kept.
        """
        while True:
            self._scores = self._parse(found := read_if_present(self._path))
            if score <= self.get(difficulty):
                return False
            self._scores[self._prefix + difficulty] = score
            document = _Document("tdg-best-scores", VERSION, self._scores)
            if write_if_unchanged(self._path, found, as_document(document)):
                return True

    def _parse(self, data: bytes | None) -> dict[str, int]:
        if data is None:
            return {}
        return parse_document(self._path, data, "list of best scores", _Document, VERSION).scores
