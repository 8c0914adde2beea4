"""The settings of a training run."""

from typing import Annotated, Literal

import msgspec

Size = Literal["tiny", "small", "large"]
EPOCHS = {"detector": 40, "classifier": 100}


class Recipe(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    kind: Literal["detector", "classifier"]
    data: list[str]
    held_out: list[str] = []
    """Paths of the test data. If empty, a part of `data` is held out."""
    size: Size = "small"
    epochs: Annotated[int, msgspec.Meta(ge=0, le=100_000)] = 0
    """0 means the default in `EPOCHS`."""
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    optimizer: Literal["adam", "sgd"] = "adam"
    rate: Literal["fixed", "decay", "cyclic"] = "cyclic"
    backbone: str | None = None
    frames: Annotated[int, msgspec.Meta(ge=8, le=32)] = 32
    seconds: Annotated[float, msgspec.Meta(ge=0.2, le=30)] | None = None
    detector: str | None = None
    per_class: Annotated[int, msgspec.Meta(ge=2)] | None = None

    def __post_init__(self) -> None:
        self.epochs = self.epochs or EPOCHS[self.kind]
