"""The ten gestures of Sleepy Town (Taranta 2020, chapter 12), each about 100 units across."""

import math

from tdg_runtime.arrays import Floats
from tdg_runtime.packs.builtin.pen import Pen, Point


def gestures() -> dict[str, list[Floats]]:
    pens = {
        "ampersand": [ampersand()],
        "arrow": [_arrow(head=36), _arrow(head=20)],
        "at": [at()],
        "car": [_car(width=72), _car(width=50)],
        "eight": [eight()],
        "flower": [_flower(4, first=165), _flower(4, first=195), _flower(5, first=165)],
        "house": [_house()],
        "spiral": [spiral(turns=2.9), spiral(turns=3.4)],
        "star": [star()],
        "triangle_chain": [_triangle_chain()],
    }
    return {name: [pen.points for pen in ways] for name, ways in pens.items()}


def ampersand() -> Pen:
    top = [(46, 66), (24, 34), (23, 10), (37, 0), (51, 10), (46, 32)]
    return Pen((74, 100)).curve(*top, (20, 54), (5, 76), (13, 96), (36, 97), (58, 82), (74, 60))


def _arrow(head: float) -> Pen:
    return Pen((0, 43), (62, 43), (62, 50 - head), (100, 50), (62, 50 + head), (62, 57), (0, 57))


def at() -> Pen:
    inner = Pen().arc((48, 50), 18, 35, 345).lines((67, 36))
    return inner.curve((69, 58), (79, 66), (92, 56), (94, 34)).arc((49, 50), 49, 35, 290)


def _car(width: float) -> Pen:
    left = Pen().arc((14, 58), 14, 90, 360)
    return left.lines((14, 4), (14 + width, 4)).arc((14 + width, 58), 14, 90, 360)


def eight() -> Pen:
    down = [(30, 0), (9, 8), (8, 30), (30, 48), (54, 66), (54, 91), (30, 100)]
    return Pen((50, 6)).curve(*down, (6, 91), (7, 66), (30, 48), (51, 30), (52, 8))


def _flower(petals: int, first: float) -> Pen:
    """Clockwise, from the notch that lies at the angle `first`."""

    def polar(radius: float, degrees: float) -> Point:
        return 50 + radius * math.cos(math.radians(degrees)), 50 - radius * math.sin(
            math.radians(degrees)
        )

    pen, width = Pen(polar(19, first)), 360 / petals
    outline = [(34, 0.07), (46, 0.27), (50, 0.5), (46, 0.73), (34, 0.93), (19, 1)]
    for petal in range(petals):
        pen.curve(*(polar(radius, first - (petal + along) * width) for radius, along in outline))
    return pen


def _house() -> Pen:
    return Pen((0, 44), (0, 100), (66, 100), (66, 44), (0, 44), (33, 0), (66, 44))


def spiral(turns: float) -> Pen:
    return Pen().arc((50, 50), 5, 70 + 360 * turns, -360 * turns, growth=10)


def star() -> Pen:
    return Pen((19, 95), (50, 0), (81, 95), (0, 36), (100, 36), (19, 95))


def _triangle_chain() -> Pen:
    first = [(46, 66), (46, 24), (30, 42)]
    second = [(78, 42), (78, 0), (62, 20)]
    return Pen((0, 32), (0, 66), *first, *second, (100, 20), (100, 84), (36, 84))
