"""From recordings of play to a better pack."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tdg_runtime.core.interface import MOST_EXAMPLES
from tdg_runtime.errors import FileError, PackError
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.pruning import HELD_OUT, Accuracy, accuracy, select
from tdg_runtime.recording import NEEDS_REVIEW
from tdg_runtime.study.corpus import Attempt, Track, gather
from tdg_runtime.study.mislabels import like_another_gesture

FEWEST_PEOPLE = 4  # for whole participants to be set aside


@dataclass(frozen=True)
class Improved:
    pack: GesturePack
    before: Accuracy
    after: Accuracy
    notes: list[str]


def improve(
    folders: Sequence[Path],
    keep: int,
    base: GesturePack | None = None,
    track: Track = lambda items, _: items,
) -> Improved:
    """Each gesture keeps its first example, which is the one that games show, and gains up to `keep`."""
    corpora, notes = gather(folders, track)
    corpus, rng = corpora[0], np.random.default_rng(0)
    base = corpus.pack if base is None else base.with_y_axis(corpus.pack.y_axis)
    attempts = [each for each in corpus.attempts if each.fair and each.gesture in base]
    if base.dimensions != corpus.pack.dimensions or (corpus.cells and not attempts):
        raise PackError("The recordings are of other gestures than the pack's.")
    if corpus.synthetic or len(corpora) > 1:
        notes.append(
            "These are bots' strokes, so people may not gain."
            if corpus.synthetic
            else "Left out the bots' recordings."
        )
    everyone = sorted({each.participant for each in attempts})
    attempts = [attempts[i] for i in rng.permutation(len(attempts))]
    aside: list[Attempt] = attempts[: round(len(attempts) * HELD_OUT)]
    if len(everyone) >= FEWEST_PEOPLE:
        strangers = {
            everyone[i] for i in rng.permutation(len(everyone))[: round(len(everyone) * HELD_OUT)]
        }
        aside = [each for each in attempts if each.participant in strangers]
        notes.append(
            f"Set aside all the strokes of {len(strangers)} of {len(everyone)} participants."
        )
    unused, aside = set(aside), [each for each in aside if each.scorable]
    if unused and not aside:
        raise FileError(f"{folders[0]}: There is no recording to test on. {NEEDS_REVIEW}")
    if not aside:
        raise FileError(
            f"{folders[0]}: There are too few drawn strokes to learn from and to test on."
        )
    offered = [each for each in attempts if each not in unused and each.mark != "malformed"]
    doubtful = like_another_gesture(base, offered)
    used = [(each.gesture, each.example) for each in offered if each not in doubtful]
    if doubtful:
        notes.append(
            f"Did not learn {len(doubtful)} strokes that look like another gesture. To have one "
            "learned, confirm it in `tdg review`."
        )
    own = [(name, each) for name in base for each in base.examples(name)]
    chosen = select(
        base.with_examples((own + used)[:MOST_EXAMPLES]),
        keep,
        track=lambda each: track(each, "Choosing"),
    )
    kept = [
        (name, each)
        for name in base
        for each in dict.fromkeys((base.examples(name)[0], *chosen.examples(name)))
    ]
    pack, trials = base.with_examples(kept), [(each.gesture, each.example) for each in aside]
    return Improved(
        pack,
        accuracy(base, trials),
        accuracy(pack, trials),
        [each for each in corpus.notes if each.startswith("Left out")] + notes,
    )
