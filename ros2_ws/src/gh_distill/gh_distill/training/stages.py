"""Training one of the two networks, step by step."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from gh_core.errors import GhostHandsError
from gh_distill.model.heads import read_candidates, read_landmarks
from gh_distill.model.network import Network, standardised
from gh_distill.training import scoring
from gh_distill.training.augmentation import geometry, tiles
from gh_distill.training.augmentation.appearance import composed
from gh_distill.training.augmentation.backgrounds import backgrounds
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tile_cache import LazyTiles, tiles_for
from gh_distill.training.config import Config
from gh_distill.training.corpus import Item, chances, hands_in
from gh_distill.training.losses import finder_loss, landmark_loss
from gh_distill.training.optimiser import optimisers_for, schedule

MAX_BACKGROUNDS = 4096


@dataclass(frozen=True)
class Stage:
    name: str
    framing: tiles.Framing
    takes: int
    """How many framings of each real picture."""
    jitter: geometry.Jitter
    absent_share: float
    loss: Callable[[Tensor, tiles.Tile, Tensor], Tensor]
    score: Callable[[Network, list[Item]], scoring.Figures]


FINDER = Stage(
    "finder",
    tiles.wide,
    4,
    geometry.SEARCHING,
    0.1,
    lambda maps, crops, absent: finder_loss(read_candidates(maps), crops, absent),
    scoring.score_finder,
)
LANDMARKER = Stage(
    "landmarker",
    tiles.close_up,
    1,
    geometry.FOLLOWING,
    0.07,
    lambda maps, crops, absent: landmark_loss(read_landmarks(maps), crops, absent),
    scoring.score_landmarker,
)


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class DivergedError(GhostHandsError):
    """The loss is no longer a number."""


class Batches:
    """A step's batch depends on the seed and the step's number alone, so a resumed run is the same run."""

    def __init__(self, stage: Stage, items: list[Item], config: Config, steps: int, device: torch.device) -> None:
        self._stage, self._config, self._device, hands = stage, config, device, hands_in(items)
        self._bounds = chances(hands, config.real_share).cumsum()[:-1]
        self._takes = np.array([1 if item.sample.synthetic else stage.takes for item in hands])
        self._tiles = (
            LazyTiles(hands, stage.framing, budget=0)
            if config.low_memory
            else tiles_for(hands, stage.framing, self._takes, steps * config.batch, device)
        )
        count = min(MAX_BACKGROUNDS, 8 + steps * config.batch // 32)
        self._backgrounds = backgrounds(items, count, np.random.default_rng(config.seed)).to(device)

    def at(self, step: int) -> tuple[Tensor, tiles.Tile, Tensor]:
        """The pictures, their labels, and which of them show no hand."""
        config, rng = self._config, np.random.default_rng([self._config.seed, step])
        drawn = np.searchsorted(self._bounds, rng.random(config.batch))
        batch = self._tiles.batch(drawn, rng.integers(self._takes[drawn]))
        rand = BatchRandom(config.batch, int(rng.integers(2**62)), self._device, config.augmentation)
        crops = geometry.moved(batch.to(self._device), self._stage.jitter, rand)
        absent = rand.uniform(0, 1) < self._stage.absent_share
        return composed(crops, absent, self._backgrounds, rand), crops, absent


class Learner:
    def __init__(self, stage: Stage, network: Network, config: Config, steps: int, half: torch.dtype | None) -> None:
        """`half` is the type for mixed precision."""
        self._stage, self._steps, self._half = stage, steps, half
        self._network = network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.optimisers = optimisers_for(network, config.rate, config.weight_decay)
        self._scaler = torch.GradScaler(next(network.parameters()).device.type, enabled=half is torch.float16)

    def learn(self, step: int, pictures: Tensor, crops: tiles.Tile, absent: Tensor) -> float:
        inputs = standardised(pictures).contiguous(memory_format=torch.channels_last)
        with torch.autocast(inputs.device.type, self._half, enabled=self._half is not None):
            maps = self._network.train()(inputs)
        loss = self._stage.loss(maps, crops, absent)
        if not loss.isfinite():
            raise DivergedError(f"Training diverged at step {step}. Start again with a lower --learning-rate.")
        self._network.zero_grad()
        torch.autograd.backward(self._scaler.scale(loss))
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * schedule(step, self._steps)
            self._scaler.step(optimiser)
        self._scaler.update()
        return loss.item()


def half_precision(device: torch.device) -> torch.dtype | None:
    if device.type != "cuda":
        return None
    return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
