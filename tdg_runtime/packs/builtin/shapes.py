"""Shapes that anyone can draw from their names, in the ways that people commonly do."""

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.builtin.pen import Pen

_CLOSED = ("circle", "triangle", "square", "heart", "star")
OPTIONS = {
    name: {"any_direction": True, "any_start": name in _CLOSED}
    for name in (*_CLOSED, "v", "caret", "zigzag", "check", "x")
}


def heart() -> Pen:
    left = Pen((50, 28)).curve((36, 4), (10, 4), (2, 34), (22, 68), (50, 98))
    return left.curve((78, 68), (98, 34), (90, 4), (64, 4), (50, 28))


def gestures() -> dict[str, list[Floats | list[Floats]]]:
    def lines(*corners: tuple[float, float]) -> Floats:
        return Pen(*corners).points

    def zigzag(legs: int, up: bool) -> Floats:
        return lines(*((25 * i, 70 * (i % 2 != up)) for i in range(legs + 1)))

    star = [(50, 0), (19, 95), (100, 36), (0, 36), (81, 95), (50, 0)]
    crossed = lines((0, 0), (80, 100), (80, 0), (0, 100))  # in one stroke, joined at a side
    return {
        "circle": [Pen().arc((50, 50), 50, 90, 360).points],
        "triangle": [lines((50, 0), (0, 88), (100, 88), (50, 0))],
        "square": [
            lines((0, 0), (0, 90), (90, 90), (90, 0), (0, 0)),
            lines((0, 0), (0, 70), (120, 70), (120, 0), (0, 0)),
        ],
        "v": [lines((0, 0), (45, 90), (90, 0))],
        "caret": [lines((0, 90), (45, 0), (90, 90))],
        "zigzag": [
            lines((0, 0), (90, 0), (0, 90), (90, 90)),
            *(zigzag(legs, up) for legs in (3, 4, 5, 6) for up in (True, False)),
        ],
        "check": [lines((0, 58), (30, 100), (100, 0))],
        "x": [
            [lines((0, 0), (80, 100)), lines((80, 0), (0, 100))],
            crossed,
            crossed * (-1, 1),
            lines((0, 0), (80, 100), (0, 100), (80, 0)),
        ],
        "heart": [heart().points],
        "star": [lines(*star)],
    }
