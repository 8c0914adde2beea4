"""Which gestures a game is looking for."""

from collections.abc import Iterable, Mapping

from tdg_runtime.errors import InputError, unknown
from tdg_runtime.packs.pack import GesturePack

# The gestures that are switched on, or their weights. `None` is all of them.
Context = Iterable[str] | Mapping[str, float] | None


def is_weight(value: object) -> bool:
    return isinstance(value, int | float) and (value == 0 or 0.01 <= value <= 100)


def as_weights(gestures: Context, known: GesturePack) -> dict[str, float] | None:
    if gestures is None:
        return None
    names = [gestures] if isinstance(gestures, str) else gestures
    weights = dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, 1.0)
    for name, weight in weights.items():
        if name not in known:
            raise InputError(unknown("gesture", name, known))
        if not is_weight(weight):
            raise InputError(
                f"A weight must be 0, or from 0.01 to 100, but {name!r} has {weight!r}."
            )
    return weights
