"""Gestures as pygame events."""

from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.ghost import Ghost, fit
from tdg_runtime.pygame.input import GESTURE, NO_GESTURE, GestureInput
from tdg_runtime.pygame.pointers import Report, pointer_report
from tdg_runtime.pygame.window import open_window, save_screenshot

__all__ = [
    "GESTURE",
    "NO_GESTURE",
    "GestureInput",
    "Ghost",
    "Report",
    "draw_stroke",
    "fit",
    "open_window",
    "pointer_report",
    "save_screenshot",
]
