"""The ready-made packs: for each gesture, one curve for each common way of drawing it."""

from collections.abc import Callable

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.builtin import lemarchand, town

BUILTIN: dict[str, Callable[[], dict[str, list[Floats]]]] = {
    "town": town.gestures,
    "lemarchand": lemarchand.gestures,
}
