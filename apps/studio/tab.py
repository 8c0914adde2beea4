"""The base class of the tabs in the middle of the studio."""

import pygame

from tdg_apps.studio.pads import Sample
from tdg_apps.studio.state import StudioState
from tdg_games.kit.menu import Button
from tdg_runtime import Example


class Tab:
    title = ""
    streaming = False

    def __init__(self, state: StudioState) -> None:
        self.state = state
        self.document = state.document
        self.checker = state.checker
        self.pad = state.pad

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
