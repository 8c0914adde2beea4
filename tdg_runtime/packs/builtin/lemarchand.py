"""The forty symbols of Lemarchand's Prototype, after the list in Taranta 2020, 5.4."""

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.builtin import town
from tdg_runtime.packs.builtin.pen import Pen
from tdg_runtime.packs.builtin.shapes import heart


def gestures() -> dict[str, list[Floats]]:
    shapes = {name: pen.points for name, pen in (_figures() | _letters() | _signs()).items()}
    for name, pen in _left_brackets().items():
        shapes[f"left_{name}"], shapes[f"right_{name}"] = pen.points, pen.points * (-1, 1)
    return {name: [points] for name, points in shapes.items()}


def _figures() -> dict[str, Pen]:
    return {
        "star": town.star(),
        "spiral": town.spiral(turns=2.25),
        "arrow": Pen((0, 50), (100, 50), (68, 24), (68, 76), (100, 50)),
        "caret": Pen((0, 90), (40, 0), (80, 90)),
        "check": Pen((0, 55), (30, 95), (100, 0)),
        "triangle": Pen((50, 0), (0, 88), (100, 88), (50, 0)),
        "square": Pen((0, 0), (90, 0), (90, 90), (0, 90), (0, 0)),
        "heart": heart(),
        "pigtail": Pen((0, 92)).curve((42, 74), (68, 30), (50, 0), (32, 30), (58, 74), (100, 92)),
        "curly": Pen((0, 0)).curve(
            (28, 18),
            (38, 48),
            (27, 60),
            (18, 44),
            (50, 8),
            (82, 44),
            (73, 60),
            (62, 48),
            (72, 18),
            (100, 0),
        ),
    }


def _left_brackets() -> dict[str, Pen]:
    brace = Pen((42, 0)).curve((25, 5), (20, 20), (18, 42), (0, 50))
    return {
        "brace": brace.curve((18, 58), (20, 80), (25, 95), (42, 100)),
        "bracket": Pen((48, 0), (0, 0), (0, 100), (48, 100)),
        "paren": Pen().arc((75, 50), 75, 140, 80),
    }


def _letters() -> dict[str, Pen]:
    def bowl() -> Pen:
        return Pen().arc((26, 25), 25, 30, 330).lines((51, 2))

    return {
        "two": Pen().arc((34, 28), (30, 28), 165, -205).lines((2, 100), (70, 100)),
        "three": Pen().arc((30, 24), (28, 24), 150, -245).arc((30, 74), (32, 26), 95, -245),
        "six": Pen((56, 0)).curve((26, 14), (5, 50)).arc((33, 72), 28, 180, 340),
        "eight": town.eight(),
        "a": bowl().lines((51, 38)).curve((55, 48), (66, 50)),
        "b": Pen((0, 0), (0, 100)).arc((28, 72), 28, 170, -325),
        "e": Pen((4, 48)).arc((44, 50), (42, 48), 3, 315),
        "g": bowl().arc((26, 76), (25, 24), 0, -165),
        "h": Pen((0, 0), (0, 100)).arc((26, 68), 26, 180, -180).lines((52, 100)),
        "m": Pen((0, 0), (0, 70))
        .arc((25, 26), 25, 180, -180)
        .lines((50, 70))
        .arc((75, 26), 25, 180, -180)
        .lines((100, 70)),
        "q": bowl().lines((51, 100), (72, 78)),
        "x": Pen((0, 0), (80, 100), (80, 0), (0, 100)),
        "y": Pen((0, 0))
        .arc((25, 24), 25, 180, 180)
        .lines((50, 0))
        .arc((27, 76), (23, 24), 0, -160),
    }


def _signs() -> dict[str, Pen]:
    infinity = [
        (26, 2),
        (2, 10),
        (2, 38),
        (26, 46),
        (50, 24),
        (74, 2),
        (98, 10),
        (98, 38),
        (74, 46),
        (50, 24),
    ]
    return {
        "ampersand": town.ampersand(),
        "at": town.at(),
        "alpha": Pen((100, 0)).curve((70, 48), (32, 74), (2, 38), (32, 2), (70, 28), (100, 76)),
        "question": Pen().arc((30, 26), (28, 26), 175, -235).curve((32, 60), (30, 100)),
        "division": Pen((0, 70)).curve((14, 36), (4, 0)).lines((100, 0)),
        "infinity": Pen((50, 24)).curve(*infinity),
        "sum": Pen((76, 0), (0, 0), (44, 50), (0, 100), (76, 100)),
        "sigma": Pen((100, 0)).arc((36, 36), 36, 90, 350),
        "tilde": Pen((0, 32)).curve((24, 2), (50, 18), (76, 34), (100, 4)),
        "transistor": Pen((0, 60), (28, 60), (28, 10), (72, 10), (72, 60), (100, 60)),
        "resistor": Pen(
            (0, 25), (18, 25), (28, 0), (43, 50), (58, 0), (73, 50), (82, 25), (100, 25)
        ),
    }
