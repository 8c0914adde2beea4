"""What the pointer did in a part of the screen."""

import pygame

from tdg_runtime.pygame import pointer_report


def pressed(event: pygame.event.Event, area: pygame.Rect) -> tuple[float, float] | None:
    """The position of a press inside `area`, or `None` for any other event."""
    report = pointer_report(event)
    return (
        report.position
        if report and report.action == "press" and area.collidepoint(report.position)
        else None
    )


def scrolled(event: pygame.event.Event, area: pygame.Rect) -> int:
    """How many steps down the wheel turned over `area`."""
    over = event.type == pygame.MOUSEWHEEL and area.collidepoint(pygame.mouse.get_pos())
    return -int(event.y) if over else 0
