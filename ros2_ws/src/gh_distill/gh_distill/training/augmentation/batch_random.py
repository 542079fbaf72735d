"""Random numbers for a batch, made on its device."""

import torch
from torch import Tensor


class BatchRandom:
    """Each method gives one draw of the given shape for every sample. `strength` scales spreads and chances."""

    def __init__(self, count: int, seed: int, device: torch.device, strength: float = 1.0) -> None:
        self.count, self.device, self.strength = count, device, strength
        self.generator = torch.Generator(device).manual_seed(seed)

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return low + (high - low) * torch.rand(self.count, *shape, generator=self.generator, device=self.device)

    def normal(self, spread: float, *shape: int) -> Tensor:
        return spread * self.strength * torch.randn(self.count, *shape, generator=self.generator, device=self.device)

    def chance(self, probability: float | Tensor) -> Tensor:
        return self.uniform(0, 1) < probability * min(1.0, self.strength)
