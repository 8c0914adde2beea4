"""Gestures over OSC. docs/osc.md has the protocol."""

from tdg_runtime.osc.listener import Listener
from tdg_runtime.osc.sending import forward, resolve

__all__ = ["Listener", "forward", "resolve"]
