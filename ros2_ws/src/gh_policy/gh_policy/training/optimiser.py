"""AdamW with a cosine schedule, through PyTorch's functional form.

`torch.optim`'s classes import its compiler, and wrap each step. For networks this small, that is a third of the time.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim.adamw import adamw

_SETTINGS: dict[str, Any] = {
    "beta1": 0.9,
    "beta2": 0.999,
    "eps": 1e-8,
    "fused": True,
    "amsgrad": False,
    "maximize": False,
}


class CosineAdamW:
    def __init__(self, weights: Iterable[Tensor], learning_rate: float, weight_decay: float, steps: int) -> None:
        self._weights = list(weights)
        self._means, self._squares = (list(map(torch.zeros_like, self._weights)) for _ in range(2))
        self._counts = [torch.zeros(()) for _ in self._weights]
        self._rates = (learning_rate * (1 + math.cos(math.pi * step / steps)) / 2 for step in range(steps))
        self._weight_decay = weight_decay

    def step(self, loss: Tensor, max_gradient_norm: float) -> None:
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._weights, max_gradient_norm, foreach=True)
        gradients = [weight.grad for weight in self._weights if weight.grad is not None]
        state = self._means, self._squares, list[Tensor](), self._counts
        with torch.no_grad():
            adamw(self._weights, gradients, *state, lr=next(self._rates), weight_decay=self._weight_decay, **_SETTINGS)
        for weight in self._weights:
            weight.grad = None
