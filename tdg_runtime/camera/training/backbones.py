"""Detector backbones, Tiny-YOLO or ResNet. Both give features at 1/16 of the photo's size."""

from itertools import pairwise

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

from tdg_runtime.camera.training.layers import Residual, normed
from tdg_runtime.errors import TDGError

# For each residual block, each convolution's (outputs, inputs, kernel).
Plan = list[list[tuple[int, int, int]]]
# ImageNet's statistics for red, green and blue.
_MEAN, _DEVIATION = (
    (0.485, 0.456, 0.406),
    (0.229, 0.224, 0.225),
)


def tiny(width: int) -> tuple[nn.Module, int]:
    """Returns the layers and their output channels. Strides replace pooling, as they are faster."""
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise((3, width, 2 * width, 4 * width, 8 * width)):
        layers += [*normed(inputs, outputs, 3, 2), nn.LeakyReLU(0.1)]
        layers += [*normed(outputs, outputs, 3), nn.LeakyReLU(0.1)] if outputs > 2 * width else []
    return nn.Sequential(*layers), 8 * width


class _AsImageNet(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return (x.flip(1) - x.new_tensor(_MEAN)[:, None, None]) / x.new_tensor(_DEVIATION)[
            :, None, None
        ]


def resnet(plan: Plan) -> tuple[nn.Module, int]:
    layers = [_AsImageNet(), *normed(3, 64, 7, 2), nn.ReLU(), nn.MaxPool2d(3, 2, 1)]
    for number, block in enumerate(plan):
        inputs, outputs = block[0][1], block[-1][0]
        stride = 2 if number and inputs != outputs else 1
        strided = [kernel for *_, kernel in block].index(3)
        body = [
            layer
            for i, (out, into, kernel) in enumerate(block)
            for layer in (*normed(into, out, kernel, stride if i == strided else 1), nn.ReLU())
        ]
        layers.append(
            Residual(body[:-1], normed(inputs, outputs, 1, stride) if inputs != outputs else [])
        )
    return nn.Sequential(*layers), plan[-1][-1][0]


def pretrained(name: str) -> tuple[Plan, dict[str, Tensor]]:
    """Download the first three stages of a timm ResNet from the Hugging Face hub.

    They come as safetensors, so loading them runs no code.
    """
    try:
        weights = load_file(hf_hub_download(name, "model.safetensors"))
    except Exception as error:  # the hub, the network and the file each have errors of their own
        raise TDGError(
            f"Cannot fetch {name!r} from the Hugging Face hub: {str(error).splitlines()[0]} "
            "Check the name, or train without --backbone."
        ) from None
    try:
        plan, pairs = [], [("conv1", "bn1")]
        for block in (f"layer{stage}.{i}" for stage in (1, 2, 3) for i in range(40)):
            own = [
                (f"{block}.conv{i}", f"{block}.bn{i}")
                for i in (1, 2, 3)
                if f"{block}.conv{i}.weight" in weights
            ]
            if own:
                shapes = (weights[f"{convolution}.weight"].shape for convolution, _ in own)
                plan.append([(shape[0], shape[1], shape[2]) for shape in shapes])
                pairs += own + [(f"{block}.downsample.0", f"{block}.downsample.1")] * (
                    f"{block}.downsample.0.weight" in weights
                )
        network = resnet(plan)[0]
        modules = (
            each for each in network.modules() if isinstance(each, nn.Conv2d | nn.BatchNorm2d)
        )
        for module, prefix in zip(modules, (each for pair in pairs for each in pair), strict=True):
            module.load_state_dict({key: weights[f"{prefix}.{key}"] for key in module.state_dict()})
    except (KeyError, IndexError, ValueError, RuntimeError):
        raise TDGError(
            f"{name!r} is not a plain ResNet in timm's layout, as timm/resnet18.a1_in1k is."
        ) from None
    return plan, network.state_dict()
