"""The files that we read and write."""

from tdg_runtime.formats.safe_yaml import read_settings

__all__ = ["read_settings"]
