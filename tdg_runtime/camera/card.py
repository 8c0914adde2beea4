"""The model card, `model.json`: a network's input format and the meaning of its outputs."""

from typing import Annotated, Literal

import msgspec

VERSION = 1
CARD, GRAPH, WEIGHTS, ONNX = "model.json", "model.xml", "model.bin", "model.onnx"
Side = Annotated[int, msgspec.Meta(ge=8, le=1024)]


class Card(msgspec.Struct, kw_only=True):
    format: Literal["tdg-camera-model"] = "tdg-camera-model"
    version: int = VERSION
    kind: Literal["detector", "classifier"]
    labels: list[str]
    width: Side
    height: Side
    channels: Literal[1, 3] = 3
    """1 for grey, or 3 for BGR. Values are from 0 to 255, and the network scales them."""
    frames: Annotated[int, msgspec.Meta(ge=1, le=64)] = 1
    seconds: Annotated[float, msgspec.Meta(ge=0, le=60)] = 0.0
    """How long a gesture's clip lasts."""
    centred: bool = False
    """Whether the training clips were cropped around the hand."""
    metrics: dict[str, float] = {}

    @property
    def input_shape(self) -> tuple[int, ...]:
        return (
            1,
            *[self.frames] * (self.kind == "classifier"),
            self.height,
            self.width,
            self.channels,
        )
