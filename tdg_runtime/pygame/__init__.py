"""Gestures as pygame events."""

from tdg_runtime.packs.pictures import project
from tdg_runtime.pygame.camera import CameraInput
from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.fonts import render_text
from tdg_runtime.pygame.ghost import Ghost, fit, sketch
from tdg_runtime.pygame.input import SHORTEST_GESTURE, GestureInput
from tdg_runtime.pygame.pointers import (
    DOUBLE_TAP,
    GESTURE,
    HAND_MOTION,
    LONG_PRESS,
    NO_GESTURE,
    TAP,
    Report,
    pointer_report,
)
from tdg_runtime.pygame.record_screen import RecordScreen
from tdg_runtime.pygame.window import open_window, save_screenshot

__all__ = [
    "DOUBLE_TAP",
    "GESTURE",
    "HAND_MOTION",
    "LONG_PRESS",
    "NO_GESTURE",
    "SHORTEST_GESTURE",
    "TAP",
    "CameraInput",
    "GestureInput",
    "Ghost",
    "RecordScreen",
    "Report",
    "draw_stroke",
    "fit",
    "open_window",
    "pointer_report",
    "project",
    "render_text",
    "save_screenshot",
    "sketch",
]
