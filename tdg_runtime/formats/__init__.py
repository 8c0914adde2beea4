"""The files that we read and write."""

from tdg_runtime.formats.safe_yaml import convert, read_settings

__all__ = ["convert", "read_settings"]
