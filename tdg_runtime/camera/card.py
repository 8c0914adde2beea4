"""What goes with a network: how to feed it, and what its outputs mean."""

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
    """Grey, or blue, green and red. Values are from 0 to 255, and the network scales them."""
    frames: Annotated[int, msgspec.Meta(ge=1, le=64)] = 1
    seconds: Annotated[float, msgspec.Meta(ge=0, le=60)] = 0.0
    """How long a gesture's clip lasts."""
    centred: bool = False
    """Whether its clips had the hand shifted to the centre."""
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
