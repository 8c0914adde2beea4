"""The core's session, in Python's terms. Every host is a thin adapter over it."""

from tdg_runtime.session.events import Gesture, Match, Progress, Stats, Tap
from tdg_runtime.session.session import Session
from tdg_runtime.session.weights import Context

__all__ = ["Context", "Gesture", "Match", "Progress", "Session", "Stats", "Tap"]
