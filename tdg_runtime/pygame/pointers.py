"""pygame's mouse, pen and touch events, as one kind of report."""

from typing import NamedTuple

import pygame

from tdg_runtime.recording.records import Action

MOUSE = "mouse"
# Games number their event types upwards from USEREVENT, so ours are at the top of the range.
GESTURE = pygame.NUMEVENTS - 40
"""Has the attributes of a `Gesture`."""
NO_GESTURE = GESTURE + 1
"""A stroke that was no gesture. Its `name` is "", and `nearest` is the gesture that came closest."""
HAND_MOTION = GESTURE + 2
"""A hand in front of a camera is at `pos`. It has no button."""
TAP, DOUBLE_TAP, LONG_PRESS = GESTURE + 3, GESTURE + 4, GESTURE + 5
"""Each has `pos` and `source`."""

_FINGER_ACTIONS: dict[int, Action] = {
    pygame.FINGERDOWN: "press",
    pygame.FINGERMOTION: "move",
    pygame.FINGERUP: "release",
}
_MOUSE_TOUCH_ID = -1  # SDL's mark on a finger that it made from the mouse


class Report(NamedTuple):
    source: str
    action: Action
    position: tuple[float, float]


def pointer_report(event: pygame.event.Event, button: int = pygame.BUTTON_LEFT) -> Report | None:
    """Any pointer's event as a `Report`, or `None` for other events.

    SDL may report one touch or pen as both a mouse and a finger. The duplicate gives `None`.
    """
    if event.type in _FINGER_ACTIONS:
        screen, device = pygame.display.get_surface(), getattr(event, "touch_id", 0)
        if screen is None or device == _MOUSE_TOUCH_ID:
            return None
        position = (event.x * screen.get_width(), event.y * screen.get_height())
        return Report(f"finger {device}.{event.finger_id}", _FINGER_ACTIONS[event.type], position)
    if event.type == HAND_MOTION:
        return Report("hand", "hover", event.pos)
    if getattr(event, "touch", False):
        return None
    if event.type == pygame.MOUSEMOTION:
        held = not hasattr(event, "buttons") or event.buttons[button - 1]
        return Report(MOUSE, "move" if held else "hover", event.pos)
    if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button == button:
        return Report(
            MOUSE, "press" if event.type == pygame.MOUSEBUTTONDOWN else "release", event.pos
        )
    return None


class CapturedMouse:
    """Gives a captured mouse a position, by adding up its motion from the middle of the screen."""

    def __init__(self, always: bool | None) -> None:
        self._always, self._place = always, pygame.Vector2()
        self.active = False

    def follow(self, event: pygame.event.Event, report: Report, continuous: bool) -> Report:
        """`report`, with the summed position in place of its own if the mouse is captured."""
        was, self.active = self.active, _is_captured() if self._always is None else self._always
        if not self.active:
            return report
        if (report.action == "press" and not continuous) or not was:
            screen = pygame.display.get_surface()
            self._place = pygame.Vector2(screen.get_rect().center if screen else (0, 0))
        self._place += getattr(event, "rel", (0, 0))
        return report._replace(position=(self._place.x, self._place.y))


def _is_captured() -> bool:
    """pygame captures a mouse that is grabbed and hidden, and pygame-ce also on request."""
    if not pygame.display.get_surface():
        return False
    asked = getattr(pygame.mouse, "get_relative_mode", bool)()
    return bool(asked or (pygame.event.get_grab() and not pygame.mouse.get_visible()))
