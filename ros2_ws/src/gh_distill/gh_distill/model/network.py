"""The plans in PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval

from gh_distill.model.plan import FINDER, LANDMARKER, Operation, Step

LEAST_CONTRAST = 0.04


def standardised(pictures: Tensor) -> Tensor:
    """What a network is given, from RGB between 0 and 1. It makes exposure and contrast not matter."""
    flat = pictures.flatten(1)
    mean = flat.mean(dim=1, keepdim=True)
    centred = flat - mean
    deviation = torch.linalg.vector_norm(centred, dim=1, keepdim=True) / flat.shape[1] ** 0.5
    return centred.div_(deviation + LEAST_CONTRAST).view_as(pictures)


class Network(nn.Module):
    def __init__(self, plan: list[Step], normalised: bool = True) -> None:
        super().__init__()
        self.plan, self.layers, inputs = plan, nn.ModuleList(), 3
        for step in plan:
            self.layers.append(_layer(step, inputs, normalised and len(self.layers) < len(plan) - 1))
            inputs = step.channels

    def forward(self, pictures: Tensor) -> Tensor:
        results = [pictures]
        for step, layer in zip(self.plan, self.layers, strict=True):
            result = layer(results[-1])
            if step.plus:
                result += results[step.plus]
            results.append(functional.relu(result, inplace=True) if step.relu else result)
        return results[-1]

    def convolutions(self) -> list[nn.Conv2d]:
        """In order, each with its normalisation folded in. Those that have none are the network's own."""
        self.eval()
        return [
            fuse_conv_bn_eval(*layer) if isinstance(layer, nn.Sequential) else layer
            for layer in self.layers
            if isinstance(layer, nn.Sequential | nn.Conv2d)
        ]


def _layer(step: Step, inputs: int, normalised: bool) -> nn.Module:
    if step.operation is Operation.ENLARGE:
        return nn.Upsample(scale_factor=2)
    convolution = nn.Conv2d(inputs, step.channels, step.kernel, step.stride, step.kernel // 2, bias=not normalised)
    return nn.Sequential(convolution, nn.BatchNorm2d(step.channels)) if normalised else convolution


class Model(nn.Module):
    """The finder says roughly where a hand is. The landmarker looks closely, and then follows it alone."""

    sigma_scale: Tensor
    """What the landmarker's deviations are multiplied by, so that they hold on pictures that it has not seen."""

    def __init__(self, normalised: bool = True) -> None:
        super().__init__()
        self.finder, self.landmarker = Network(FINDER, normalised), Network(LANDMARKER, normalised)
        self.register_buffer("sigma_scale", torch.ones(()))
        with torch.no_grad():
            for network in (self.finder, self.landmarker):
                for parameter in network.layers[-1].parameters():
                    parameter.mul_(0.1)
