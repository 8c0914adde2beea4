"""What the two networks share."""

from typing import Any

from torch import Tensor, nn


def normed(
    inputs: int,
    outputs: int,
    kernel: int,
    stride: Any = 1,
    groups: int = 1,
    axes: int = 2,
) -> list[nn.Module]:
    """A convolution over 2 or 3 `axes`, followed by batch normalisation."""
    convolution, norm = (nn.Conv2d, nn.BatchNorm2d) if axes == 2 else (nn.Conv3d, nn.BatchNorm3d)
    return [
        convolution(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False),
        norm(outputs),
    ]


class Residual(nn.Module):
    def __init__(self, body: list[nn.Module], shortcut: list[nn.Module]) -> None:
        super().__init__()
        self.body, self.shortcut = nn.Sequential(*body), nn.Sequential(*shortcut)

    def forward(self, x: Tensor) -> Tensor:
        total: Tensor = self.body(x) + self.shortcut(x)
        return total.relu()
