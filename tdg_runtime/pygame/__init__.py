"""Gestures as pygame events."""

from tdg_runtime.pictures import project
from tdg_runtime.pygame.camera import CameraInput
from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.ghost import Ghost, fit, sketch
from tdg_runtime.pygame.input import GESTURE, NO_GESTURE, GestureInput
from tdg_runtime.pygame.pointers import HAND_MOTION, Report, pointer_report
from tdg_runtime.pygame.record_screen import RecordScreen
from tdg_runtime.pygame.window import get_ready, open_window, save_screenshot

__all__ = [
    "GESTURE",
    "HAND_MOTION",
    "NO_GESTURE",
    "CameraInput",
    "GestureInput",
    "Ghost",
    "RecordScreen",
    "Report",
    "draw_stroke",
    "fit",
    "get_ready",
    "open_window",
    "pointer_report",
    "project",
    "save_screenshot",
    "sketch",
]
