"""A gesture's options, and how a pack is played."""

from dataclasses import dataclass
from typing import Literal

Use = Literal["either", "button", "no button"]


@dataclass(frozen=True, kw_only=True)
class Options:
    any_rotation: bool = False
    """It may be rotated: in the plane for 2D, and about the vertical axis for 3D."""
    any_direction: bool = False
    any_start: bool = False
    """A closed shape may start at any point on it."""
    either_hand: bool = False
    """Its mirror image counts too."""
    size_matters: bool = False
    """Its size must be within a factor of about 1.5 of its examples'."""
    held: bool | None = None
    """It is a still pose of a hand or skeleton. With `None`, a hand's examples decide."""
