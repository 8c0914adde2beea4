"""Combines two sets of changes to one pack, as version control does for text."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from tdg_runtime.errors import PackError
from tdg_runtime.jobs import breathe
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.options import Options

if TYPE_CHECKING:
    from tdg_runtime.packs.pack import GesturePack

Value = TypeVar("Value")
Named = tuple[str, Example]
_DIGESTS: WeakKeyDictionary[Example, bytes] = WeakKeyDictionary()


def merged(base: "GesturePack", ours: "GesturePack", theirs: "GesturePack") -> "GesturePack":
    """Three-way merge: `ours` plus the changes from `base` to `theirs`. Ours wins a conflict."""
    if ours.device != theirs.device:
        # We have added no examples, so switching to their device loses nothing.
        if {*_examples(ours), *ours.ordinary} <= {
            *_examples(base),
            *base.ordinary,
        }:
            return theirs.copy()
        if theirs.dimensions is not None:
            raise PackError(f"One is for a {ours.device}, and the other for a {theirs.device}.")
    base, theirs = base.with_y_axis(ours.y_axis), theirs.with_y_axis(ours.y_axis)
    packs = base, ours, theirs
    result = ours.with_examples(_merged_examples(*map(_examples, packs)))
    result.strictness = _pick(*(pack.strictness for pack in packs))
    result.use = _pick(*(pack.use for pack in packs))
    for name in result:
        before = asdict(base.options(name) if name in base else Options())
        own, other = (asdict(pack.options(name)) if name in pack else before for pack in packs[1:])
        result.set_options(name, **{key: _pick(before[key], own[key], other[key]) for key in own})
    ordinary = _merged_examples(*([("", each) for each in pack.ordinary] for pack in packs))
    if tuple(each for _, each in ordinary) != ours.ordinary:
        result.clear_ordinary()
        for _, each in ordinary:
            result.add_ordinary(each.strokes, times=each.times)
    return result


def _pick(base: Value, ours: Value, theirs: Value) -> Value:
    return theirs if ours == base else ours


def _examples(pack: "GesturePack") -> Iterator[Named]:
    return ((name, each) for name in pack for each in pack.examples(name))


def _merged_examples(
    base: Iterable[Named], ours: Iterable[Named], theirs: Iterable[Named]
) -> list[Named]:
    """Ours keep their order, and new ones of theirs follow. Examples are told apart by content."""
    keyed = [
        [((name, _digest(each)), each) for name, each in side] for side in (base, ours, theirs)
    ]
    counts = [Counter(key for key, _ in side) for side in keyed]
    kept: list[Named] = []
    taken = Counter[tuple[str, bytes]]()
    for key, example in keyed[1] + keyed[2]:
        if taken[key] < _pick(*(count[key] for count in counts)):
            taken[key] += 1
            kept.append((key[0], example))
    return kept


def _digest(example: Example) -> bytes:
    if example not in _DIGESTS:
        breathe()
        digest = hashlib.sha256()
        for array in (*example.strokes, *(example.times or ())):
            digest.update(repr(array.shape).encode() + (array + 0.0).tobytes())  # -0.0 becomes 0.0
        _DIGESTS[example] = digest.digest()
    return _DIGESTS[example]
