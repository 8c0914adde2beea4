"""What the middle of the studio shows."""

from typing import TYPE_CHECKING

import pygame

from tdg_apps.studio.pads import Sample
from tdg_games.kit.menu import Button
from tdg_runtime import Example

if TYPE_CHECKING:
    from tdg_apps.studio.scene import Studio


class Tab:
    title = ""
    streaming = False

    def __init__(self, studio: "Studio") -> None:
        self.studio, self.document, self.analyst, self.pad = (
            studio,
            studio.document,
            studio.analyst,
            studio.pad,
        )

    @property
    def prompt(self) -> str:
        return ""

    def buttons(self) -> list[Button]:
        return []

    def take(self, take: Example) -> None: ...

    def sample(self, sample: Sample | None) -> None: ...

    def handle(self, event: pygame.event.Event) -> None: ...

    def update(self) -> None: ...

    def draw(self, screen: pygame.Surface) -> None: ...
