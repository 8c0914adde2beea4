"""What a designer can say of one gesture, and of how a pack is played."""

from dataclasses import dataclass
from typing import Literal

Use = Literal["either", "button", "no button"]


@dataclass(frozen=True, kw_only=True)
class Options:
    any_rotation: bool = False
    """In the plane, or in space about the vertical."""
    any_direction: bool = False
    any_start: bool = False
    """For a closed shape: from any point on it."""
    either_hand: bool = False
    """Its mirror image counts too."""
    size_matters: bool = False
    """It must be within about half again of its examples' size."""
    held: bool | None = None
    """A hand's or a skeleton's pose, and no movement. `None` has a hand's examples tell."""
