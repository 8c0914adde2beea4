"""The ready-made packs: for each gesture, one curve for each common way of drawing it."""

from collections.abc import Callable, Mapping, Sequence

from tdg_runtime.packs.builtin import lemarchand, shapes, swipes, town
from tdg_runtime.packs.examples import Points

BUILTIN: dict[str, Callable[[], Mapping[str, Sequence[Points]]]] = {
    "shapes": shapes.gestures,
    "swipes": swipes.four,
    "swipes8": swipes.eight,
    "town": town.gestures,
    "lemarchand": lemarchand.gestures,
}
OPTIONS = {"shapes": shapes.OPTIONS}
