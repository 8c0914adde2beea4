"""Paths, and the space in which a device's paths are compared."""
