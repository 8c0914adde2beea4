"""A ready-made screen on which a player invents a gesture."""

from time import perf_counter

import numpy as np
import pygame

from tdg_runtime.arrays import Floats
from tdg_runtime.errors import InputError
from tdg_runtime.jobs import Job, pause
from tdg_runtime.pygame.drawing import draw_stroke
from tdg_runtime.pygame.ghost import sketch
from tdg_runtime.pygame.input import SHORTEST_GESTURE, GestureInput
from tdg_runtime.pygame.lettering import BLUE, DIM, EDGE, GOLD, NIGHT, PALE, RED, write
from tdg_runtime.pygame.pointers import pointer_report
from tdg_runtime.recognizer import Recognizer

SLICE = 0.004  # seconds of learning in a frame
SLOT = 96  # pixels across each example's thumbnail
TAKEN = 0.6  # a drawing that matches another gesture with this confidence is refused


class RecordScreen:
    """Has the player draw `name` `examples` times, and swaps it into `gestures`' pack.

    Until `done`, pass events to this `process` instead of to `gestures`, and call `update` on both.
    """

    def __init__(self, gestures: GestureInput, name: str, examples: int = 2) -> None:
        if not (isinstance(examples, int) and 1 <= examples <= 8):
            raise InputError(f"examples must be from 1 to 8, not {examples!r}.")
        self.pack = gestures.pack.copy()
        """Once `recorded`, the pack with the new gesture, for you to save."""
        self.pack.add(name, [(0, 0), (1, 1)])  # raises now if the name is invalid
        self.pack.remove(name)
        self.done = self.recorded = False
        self._gestures, self._name, self._wanted = gestures, name, examples
        self._note, self._note_color = "Make it in one stroke.", DIM
        self._pointer: str | None = None
        self._line: list[tuple[float, float]] = []
        self._drawn: list[Floats] = []
        self._kept: list[pygame.Surface] = []
        self._shade = pygame.Surface((0, 0))
        self._cancel = pygame.Rect(0, 0, 0, 0)
        self._job = Job(self._collect_examples)
        gestures.cancel()

    def process(self, event: pygame.event.Event) -> None:
        report = pointer_report(event)
        escape = event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE
        if escape or (
            report and report.action == "press" and self._cancel.collidepoint(report.position)
        ):
            self.done = not self.recorded
        elif report and report.action == "press":
            self._pointer, self._line = report.source, [report.position]
        elif report and report.source == self._pointer:
            self._line.append(report.position)
            if report.action == "release":
                self._drawn.append(np.array(self._line, np.float64))
            if report.action != "move":
                self._pointer, self._line = None, []

    def update(self) -> None:
        self.done = self.done or self._job.work_until(perf_counter() + SLICE)

    def draw(self, surface: pygame.Surface) -> None:
        area = surface.get_rect()
        if self._shade.get_size() != area.size:
            self._shade = pygame.Surface(area.size)
            self._shade.fill(NIGHT)
            self._shade.set_alpha(235)
        surface.blit(self._shade, area)
        title = (
            f"Draw “{self._name}” again" if self._kept else f"Draw your gesture for “{self._name}”"
        )
        write(
            surface, "Learning it" if self.recorded else title, 48, PALE, center=(area.centerx, 64)
        )
        write(surface, self._note, 28, self._note_color, center=(area.centerx, 108))
        self._cancel = write(
            surface, "Cancel (Esc)", 24, DIM, bottomright=(area.right - 24, area.bottom - 24)
        ).inflate(24, 24)
        for i in range(self._wanted):
            slot = pygame.Rect(0, 0, SLOT, SLOT)
            slot.midbottom = (
                area.centerx + round((i - (self._wanted - 1) / 2) * (SLOT + 16)),
                area.bottom - 24,
            )
            pygame.draw.rect(surface, GOLD if i == len(self._kept) else EDGE, slot, 2, 14)
            if i < len(self._kept):
                surface.blit(self._kept[i], slot.inflate(-16, -16))
        draw_stroke(surface, self._line, BLUE, 7, glow=True)

    def _collect_examples(self) -> None:
        pack, name = self.pack, self._name
        while len(self._kept) < self._wanted:
            recognizer = Recognizer(pack, reject=False, **self._gestures.settings) if pack else None
            while not self._drawn:
                pause()
            points = self._drawn.pop(0)
            match = recognizer.classify(points) if recognizer else None
            if np.ptp(points, axis=0).max() < SHORTEST_GESTURE:
                self._note, self._note_color = "Draw it larger.", RED
            elif match and match.name != name and match.confidence >= TAKEN:
                self._note = f"That is too like “{match.name}”. Try another shape."
                self._note_color = RED
            else:
                self._note, self._note_color = "Good.", GOLD
                if self._kept and not (match and match.name == name and match.accepted):
                    self._note = "That was a different shape, so it starts again from this one."
                    pack.remove(name)
                    self._kept.clear()
                pack.add(name, points)
                self._kept.append(sketch([points], (SLOT - 16, SLOT - 16), BLUE))
        self.recorded = True
        self._gestures.swap(pack)
        while self._gestures.swapping:
            pause()
