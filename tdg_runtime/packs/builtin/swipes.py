"""Straight lines, four or eight ways."""

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.builtin.pen import Pen

_ACROSS, _UPRIGHT = {"left": -100, "right": 100}, {"up": -100, "down": 100}


def four() -> dict[str, list[Floats]]:
    ends = {name: (x, 0) for name, x in _ACROSS.items()} | {
        name: (0, y) for name, y in _UPRIGHT.items()
    }
    return {name: [Pen((0, 0), end).points] for name, end in ends.items()}


def eight() -> dict[str, list[Floats]]:
    return four() | {
        f"{first}_{second}": [Pen((0, 0), (x * 0.7, y * 0.7)).points]
        for first, y in _UPRIGHT.items()
        for second, x in _ACROSS.items()
    }
