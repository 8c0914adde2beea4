"""The files that we read and write."""

from tdg_runtime.formats.files import read_if_present, stamp, write_bytes
from tdg_runtime.formats.names import file_names
from tdg_runtime.formats.safe_yaml import convert, read_settings

__all__ = ["convert", "file_names", "read_if_present", "read_settings", "stamp", "write_bytes"]
