"""Plays synthetic strokes into the demo through pygame's own event queue."""

import numpy as np
import pygame

from tdg_runtime.arrays import Floats
from tdg_runtime.demo.board import Board, summary
from tdg_runtime.pygame.ghost import fit
from tdg_runtime.synthetic import perform

AREA = pygame.Rect(470, 220, 340, 340)


class ScriptedClock:
    def __init__(self) -> None:
        self.now = 0.0

    def __call__(self) -> float:
        return self.now


def play_script(board: Board, clock: ScriptedClock) -> bool:
    """Draw each gesture with the button and without, and print the results. True if all were right."""
    rng = np.random.default_rng(0)
    right = total = 0
    for held in (True, False):
        for name in board.pack:
            points = perform(fit(board.pack.examples(name)[0].points, AREA), rng, seconds=2).points
            found = _draw(board, clock, points, held)
            correct = [event.name for event in found] == [name]
            right, total = right + correct, total + 1
            verdict, mode = "ok" if correct else "WRONG", "with" if held else "without"
            result = ", ".join(map(summary, found)) or "nothing"
            print(f"{verdict:5} {name:16} {mode:>7} the button: {result}")
    print(f"{right} of {total} synthetic strokes were found correctly.")
    return right == total


def _draw(
    board: Board, clock: ScriptedClock, points: Floats, held: bool
) -> list[pygame.event.Event]:
    Event = pygame.event.Event
    pixels = [tuple(point) for point in points.round().astype(int).tolist()]
    events = [Event(pygame.MOUSEMOTION, pos=pixel, buttons=(held, 0, 0)) for pixel in pixels]
    if held:
        events.insert(0, Event(pygame.MOUSEBUTTONDOWN, pos=pixels[0], button=1))
        events.append(Event(pygame.MOUSEBUTTONUP, pos=pixels[-1], button=1))
    found = []
    for event in [Event(pygame.WINDOWLEAVE), *events, *[None] * 45]:
        if event is not None:
            pygame.event.post(event)
        clock.now += 1 / 60
        found += board.update()
    return found
