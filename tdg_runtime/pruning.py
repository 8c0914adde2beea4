"""Shrinks a pack to its best few examples."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from tdg_runtime.errors import InputError, unknown
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pack import GesturePack
from tdg_runtime.packs.selection import Selection
from tdg_runtime.recognizer import Recognizer
from tdg_runtime.session.uploads import dimensions_of

Method = Literal["hill-climb", "genetic", "random"]
Labelled = tuple[str, Example]
Track = Callable[[Sequence[Labelled]], Iterable[Labelled]]

HELD_OUT = 0.2  # share of the examples set aside to measure accuracy
CANDIDATES = 48  # examples of each gesture to choose from, or four times `keep` if that is more
MOST_COMPARISONS = 4_000_000  # candidates times trials, which bounds time and memory


@dataclass(frozen=True)
class Accuracy:
    """Accuracy on a number of `trials`, as shares from 0 to 1."""

    trials: int
    nearest: float
    """The right gesture was the nearest."""
    accepted: float
    """It also passed the threshold."""


@dataclass(frozen=True)
class Pruned:
    pack: GesturePack
    before: Accuracy
    after: Accuracy
    """Both are measured on held-out examples, which the selection never saw."""


def prune(
    pack: GesturePack,
    keep: int,
    method: Method = "hill-climb",
    *,
    seed: int = 0,
    track: Track = iter,
    **settings: Any,
) -> Pruned:
    """Keep `keep` examples of each gesture. `settings` are fields of `Settings`."""
    dimensions_of(pack)
    rng, used, aside = np.random.default_rng(seed), list[Labelled](), list[Labelled]()
    for name in pack:
        examples = _shuffled([(name, each) for each in pack.examples(name)], rng)
        count = max(min(round(len(examples) * HELD_OUT), len(examples) - _checked(keep)), 0)
        aside, used = aside + examples[:count], used + examples[count:]
    whole = pack.with_examples(used)
    chosen = select(whole, keep, method, seed=seed, track=track, **settings)
    return Pruned(chosen, accuracy(whole, aside, **settings), accuracy(chosen, aside, **settings))


def select(
    pack: GesturePack,
    keep: int,
    method: Method = "hill-climb",
    *,
    seed: int = 0,
    track: Track = iter,
    **settings: Any,
) -> GesturePack:
    """As `prune`, but from all of the examples, and with no measure of the outcome."""
    dimensions_of(pack)
    if method not in get_args(Method):
        raise InputError(unknown("method", method, get_args(Method)))
    rng, most = np.random.default_rng(seed), max(CANDIDATES, 4 * _checked(keep))
    groups = [_shuffled([(name, each) for each in pack.examples(name)], rng) for name in pack]
    if all(len(group) <= keep for group in groups):
        return pack.copy()
    candidates = [each for group in groups for each in group[:most]]
    tried = max(MOST_COMPARISONS // len(candidates) // len(groups), 4)
    trials = [each for group in groups for each in group[-tried:]]
    recognizer = Recognizer(pack.with_examples(candidates), **settings)
    distances = np.array([recognizer.distances(each.strokes) for _, each in track(trials)]).T.copy()

    numbers = {name: i for i, name in enumerate(pack)}
    owners, truth = (np.array([numbers[name] for name, _ in each]) for each in (candidates, trials))
    selection = Selection(
        distances,
        truth,
        [np.flatnonzero(owners == i) for i in numbers.values()],
        min(keep, max(map(len, groups))),
    )
    search = {
        "hill-climb": selection.hill_climb,
        "genetic": selection.evolve,
        "random": selection.at_random,
    }
    return pack.with_examples([candidates[row] for row in np.unique(search[method](rng))])


def accuracy(pack: GesturePack, trials: Sequence[Labelled], **settings: Any) -> Accuracy:
    recognizer = Recognizer(pack, reject=False, **settings)
    matches = ((name, recognizer.classify(example.strokes)) for name, example in trials)
    right = [match.accepted for name, match in matches if match and match.name == name]
    count = len(trials) or float("nan")
    return Accuracy(len(trials), len(right) / count, sum(right) / count)


def _checked(keep: int) -> int:
    if not (isinstance(keep, int) and keep > 0):
        raise InputError(f"keep must be a whole number above 0, not {keep!r}.")
    return keep


def _shuffled(examples: list[Labelled], rng: np.random.Generator) -> list[Labelled]:
    return [examples[i] for i in rng.permutation(len(examples))]
