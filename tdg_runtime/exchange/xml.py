"""Parses XML with entities forbidden, since they can fill memory or read other files."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from tdg_runtime.errors import FileError

LARGEST = 16 * 2**20


def parse_xml(path: Path, data: bytes) -> Element:
    if len(data) > LARGEST:
        raise FileError(f"{path}: One gesture's XML may be at most {LARGEST // 2**20} MB.")
    try:
        return ElementTree.fromstring(data)
    except DefusedXmlException:
        raise FileError(f"{path}: XML entities are not allowed. Remove its <!DOCTYPE>.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise FileError(f"{path}: Cannot read this XML: {error}.") from None
