"""How a game describes itself to the kit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

import pygame

from tdg_games.kit.hand import Hand
from tdg_games.kit.rules import Rules, Settings
from tdg_games.kit.theme import Theme


class View(Protocol):
    def draw(self, screen: pygame.Surface, t: float) -> None:
        """`t` drives decoration only, and stands still under reduced motion."""

    def draw_hud(self, screen: pygame.Surface) -> None: ...


@dataclass(frozen=True)
class Arcade:
    """A game's second mode. It has the same view and the same bot."""

    rules: type[Rules[Any]]
    pack: str
    pitch: str
    """One line that describes it on the title screen."""
    victory: str
    defeat: str
    """`victory` and `defeat` are the headings of the results screen."""


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    blurb: str
    theme: Theme
    pack: str
    """The built-in pack that it uses unless given another."""
    settings: type[Settings]
    rules: type[Rules[Any]]
    view: Callable[[Any], View]
    poster: Callable[[pygame.Surface, pygame.Vector2, float], None]
    """Draws a small moving picture around a point, for the launcher."""
    bot: Callable[[Any, Hand], Iterator[None]]
    """Plays a round, yielding once a frame."""
    modes: dict[str, dict[str, Any]] = field(
        default_factory=lambda: {"Collect": {}, "Short round": {"short": True}}
    )
    """The title screen's buttons for Collect, and the settings that each changes."""
    arcade: Arcade | None = None
