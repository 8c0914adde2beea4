"""The files that we read and write."""

from tdg_runtime.formats.files import (
    as_document,
    parse_document,
    read_if_present,
    stamp,
    write_bytes,
    write_if_unchanged,
)
from tdg_runtime.formats.names import file_names
from tdg_runtime.formats.safe_yaml import convert, read_settings

__all__ = [
    "as_document",
    "convert",
    "file_names",
    "parse_document",
    "read_if_present",
    "read_settings",
    "stamp",
    "write_bytes",
    "write_if_unchanged",
]
