"""What a check finds, and the change that puts it right."""

from dataclasses import dataclass
from typing import Literal

from tdg_runtime.packs.pack import GesturePack

Kind = Literal[
    "confusable", "odd example", "not found", "set off", "inside", "cost", "takeover", "closed"
]
Fix = Literal["", "delete example", "button only", "any_start"]
FIX_LABELS: dict[Fix, str] = {
    "delete example": "Delete the example",
    "button only": "My game uses a button",
    "any_start": "Let it start anywhere",
}


@dataclass(frozen=True)
class Finding:
    kind: Kind
    gestures: tuple[str, ...]
    """The gestures concerned, starting with the one to change."""
    problem: str
    advice: str
    size: float
    """Larger is worse, among findings of one kind."""
    example: int | None = None
    fix: Fix = ""

    def apply(self, pack: GesturePack) -> None:
        """Apply its `fix`, if it has one, to the pack that was checked."""
        if self.fix == "delete example":
            pack.remove(self.gestures[0], self.example)
        elif self.fix == "button only":
            pack.use = "button"
        elif self.fix == "any_start":
            pack.set_options(self.gestures[0], any_start=True, any_direction=True)
