"""The XML of the $1, $N and $P recognisers: one example a file, with times in milliseconds."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tdg_runtime.errors import FileError
from tdg_runtime.exchange.xml import parse_xml
from tdg_runtime.formats.tables import as_text
from tdg_runtime.packs.examples import Example


def parse(path: Path, data: bytes) -> tuple[str, Example]:
    root = parse_xml(path, data)
    if root.tag != "Gesture":
        raise FileError(f"{path}: This is not a $1, $N or $P gesture: it starts with no <Gesture>.")
    groups = root.findall("Stroke")
    try:
        tables = [
            np.array(
                [(each.attrib["X"], each.attrib["Y"], each.get("T", 0)) for each in points],
                np.float64,
            )
            for group in groups or [root]
            if (points := group.findall("Point"))
        ]
    except (KeyError, ValueError) as error:
        raise FileError(f"{path}: Each <Point> needs numbers as X and Y: {error}.") from None
    # $N and $P number their examples as "star~01", and $1 as "star01".
    name = root.get("Name") or path.stem
    name = name.rpartition("~")[0] or (name if groups else re.sub(r"\d+$", "", name)) or name
    timed = tables and tables[-1][-1, 2] > tables[0][0, 2]
    times = tuple((table[:, 2] - tables[0][0, 2]) / 1000 for table in tables) if timed else None
    return name, Example(tuple(table[:, :2] for table in tables), times)


def render(name: str, number: int, example: Example) -> bytes:
    root = ElementTree.Element(
        "Gesture", Name=f"{name}~{number:02}", NumPts=str(len(example.points))
    )
    clock = iter(np.rint(example.clock * 1000 * bool(example.times)).astype(int).tolist())
    for index, stroke in enumerate(example.strokes, 1):
        group = ElementTree.SubElement(root, "Stroke", index=str(index))
        for x, y in stroke.tolist():
            ElementTree.SubElement(group, "Point", X=as_text(x), Y=as_text(y), T=str(next(clock)))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
