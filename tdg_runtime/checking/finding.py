from dataclasses import dataclass
from typing import Literal

Kind = Literal["confusable", "odd example", "set off", "inside", "cost"]


@dataclass(frozen=True)
class Finding:
    kind: Kind
    gestures: tuple[str, ...]
    """The one to change comes first."""
    problem: str
    advice: str
    size: float
    """Larger is worse, among findings of one kind."""
    example: int | None = None
