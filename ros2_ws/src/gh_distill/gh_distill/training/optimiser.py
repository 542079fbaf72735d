"""Muon (Jordan et al., 2024) for the hidden convolutions, and AdamW for the rest.

PyTorch's own Muon takes matrices only, and works in bfloat16, which most laptops' CPUs have to emulate.
"""

from typing import Any

import torch
from torch import Tensor

from gh_distill.model.network import Network

MOMENTUM = 0.92
ADAM_SHARE = 0.4
"""AdamW's learning rate over Muon's."""


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: list[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                average = self.state[weight].setdefault("average", torch.zeros_like(weight))
                average.lerp_(weight.grad, 1 - MOMENTUM)
                update = orthogonalised(weight.grad.lerp(average, MOMENTUM).flatten(1))
                weight.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update.view(weight.shape), alpha=group["lr"])


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with every singular value brought near 1 by Newton-Schulz steps."""
    result: Tensor = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = result @ result.T
        result = torch.addmm(result, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), result, beta=3.4445)
    return result


def optimisers_for(network: Network, rate: float, weight_decay: float) -> list[torch.optim.Optimizer]:
    hidden: list[Tensor] = [weight for weight in network.layers[:-1].parameters() if weight.ndim == 4]
    rest = [weight for weight in network.parameters() if not any(weight is other for other in hidden)]
    return [Muon(hidden, rate, weight_decay), torch.optim.AdamW(rest, rate * ADAM_SHARE, weight_decay=0.0, fused=True)]


def schedule(step: int, steps: int) -> float:
    """A short warm-up, a plateau, then a straight line down to nothing."""
    return min((step + 1) / min(100, 1 + steps // 10), 1.0, (steps - step) / (0.8 * steps))
