"""Gestures as pygame events."""

from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.ghost import Ghost
from tdg_runtime.pygame.input import GESTURE, NO_GESTURE, GestureInput

__all__ = ["GESTURE", "NO_GESTURE", "GestureInput", "Ghost", "draw_stroke"]
