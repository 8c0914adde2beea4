"""SVG: a drawing's outlines come in as strokes, and a gesture goes out as a card."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import FileError
from tdg_runtime.exchange.cards import BOX, CAPTION, INK, PAPER, SIZE, TEXT, WIDTH
from tdg_runtime.exchange.xml import parse_xml
from tdg_runtime.packs.examples import Example
from tdg_runtime.packs.pictures import arrowhead, fit_lines

LARGEST = 2**20  # bytes; a gesture is a few curves, and parsing is slow
# Tags whose content shows only where something refers to it.
_NEVER_DRAWN = {"symbol", "mask", "marker", "clipPath", "pattern", "font"}
_ALONG = np.linspace(0, 1, 17)[1:]  # where each curve is sampled, from 0 to 1


def parse(path: Path, data: bytes) -> Example:
    """Each subpath becomes a stroke.

    If any shape has an outline, shapes without one are ignored.
    """
    if len(data) > LARGEST:
        raise FileError(f"{path}: One gesture's SVG may be at most {LARGEST // 2**20} MB.")
    root = parse_xml(path, data)
    for parent in list(root.iter()):
        parent[:] = [child for child in parent if _tag(child) not in _NEVER_DRAWN]
    if any(_tag(each) == "use" for each in root.iter()):
        raise FileError(f"{path}: It has clones (<use>). Unlink them, and save it again.")
    try:
        drawing = svgelements.SVG.parse(io.BytesIO(ElementTree.tostring(root)), on_error="raise")
        shapes = list(_visible_shapes(drawing))
        outlined = [each for each in shapes if _shows(each.stroke) and each.stroke_width]
        strokes = [stroke for shape in outlined or shapes for stroke in _strokes(shape)]
    except Exception as error:  # svgelements has no error of its own
        raise FileError(f"{path}: Cannot read this SVG: {error!r}.") from None
    if not strokes:
        raise FileError(f"{path}: It has no paths. Turn text and pictures into paths first.")
    return Example(tuple(strokes))


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _visible_shapes(element: Any) -> Iterator[Any]:
    if float(str(element.values.get("opacity", 1)).rstrip("%").replace("inherit", "1")) <= 0:
        return  # unlike `visibility`, a child cannot override this
    if isinstance(element, svgelements.Group):
        for child in element:
            yield from _visible_shapes(child)
    elif isinstance(element, svgelements.Shape):
        paints = [
            each for each in (element.stroke, element.fill) if each and each.value is not None
        ]
        clear = paints and not any(map(_shows, paints))
        if not clear and element.values.get("visibility") not in ("hidden", "collapse"):
            yield element


def _shows(paint: Any) -> bool:
    return bool(paint and paint.value is not None and paint.alpha)


def _strokes(shape: Any) -> list[Floats]:
    strokes: list[list[Floats]] = []
    for segment in abs(svgelements.Path(shape)):  # abs applies its transforms
        if isinstance(segment, svgelements.Move):
            strokes.append([np.array([tuple(segment.end)])])
        elif isinstance(segment, svgelements.Linear):
            strokes[-1].append(np.array([tuple(segment.end)]))
        else:
            strokes[-1].append(np.array(segment.npoint(_ALONG)))
    return [
        np.concatenate(parts).astype(np.float64).round(6) for parts in strokes if len(parts) > 1
    ]


def render(name: str, lines: list[Floats]) -> bytes:
    def add(tag: str, **attributes: object) -> ElementTree.Element:
        return ElementTree.SubElement(
            root, tag, {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        )

    def listed(points: Floats) -> str:
        return " ".join(f"{x:.2f},{y:.2f}" for x, y in points.tolist())

    width, height = SIZE
    root = ElementTree.Element(
        "svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {width} {height}"
    )
    add("rect", width=width, height=height, rx=28, fill=PAPER)
    for line in fit_lines(lines, BOX):
        add(
            "polyline",
            points=listed(line),
            fill="none",
            stroke=INK,
            stroke_width=WIDTH,
            stroke_linecap="round",
            stroke_linejoin="round",
        )
        add("circle", cx=f"{line[0, 0]:.2f}", cy=f"{line[0, 1]:.2f}", r=1.3 * WIDTH, fill=INK)
        head = arrowhead(line, 2.8 * WIDTH)
        add("polygon", points=listed(head + (head[1] - head.mean(axis=0)) * 0.6), fill=INK)
    size = round(min(40, 1.7 * width / len(name)), 1)
    add(
        "text",
        x=width / 2,
        y=CAPTION + size / 3,
        fill=TEXT,
        font_size=size,
        font_family="sans-serif",
        text_anchor="middle",
    ).text = name
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8"))
