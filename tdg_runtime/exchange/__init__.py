"""Gestures to and from other programs' files."""
