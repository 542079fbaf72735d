"""Fits a network to examples. The same examples and seed give the same weights."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from gh_core.errors import GhostHandsError
from gh_policy.action_spaces import ActionSpace
from gh_policy.checkpoint import NetworkSpec, Weights
from gh_policy.encoding.examples import Examples
from gh_policy.models.networks import Network, Operations
from gh_policy.models.recipes import Recipe
from gh_policy.training.optimiser import CosineAdamW

ROUNDS = 40
"""How many times the validation loss is taken."""
MAX_GRADIENT_NORM = 1.0
WEIGHT_DECAY = 1e-2
GRIP_WEIGHT = 0.2
MIN_DEVIATION = 0.01
"""A feature that barely varies in the data is not blown up by normalising."""
TORCH = Operations(functional.linear, torch.relu, torch.tanh, torch.sigmoid)


class Fitted(NamedTuple):
    spec: NetworkSpec
    weights: Weights
    """Those that had the lowest validation loss, unless the recipe keeps the last."""
    record: dict[str, float | int]


def fit(
    recipe: Recipe,
    space: ActionSpace,
    training: Examples,
    validation: Examples,
    seed: int,
    advance: Callable[[], object] = lambda: None,
) -> Fitted:
    """`advance` is called `ROUNDS` times."""
    latest = training.frames[:, -1].astype(float)
    spec = NetworkSpec(
        encoder=recipe.encoder,
        hidden=recipe.hidden,
        window=recipe.window,
        mean=latest.mean(axis=0).tolist(),
        deviation=np.maximum(latest.std(axis=0), MIN_DEVIATION).tolist(),
        actions=space,
    )
    torch.set_num_threads(1)  # More threads change the order of sums, and are no faster on networks this small.
    torch.manual_seed(seed)
    network = Network(len(spec.mean), recipe.hidden, recipe.window, training.actions[0].size)
    weights, record = _descend(network, recipe, _tensors(training, spec), _tensors(validation, spec), advance)
    return Fitted(spec, weights, {"seed": seed, **record})


def _tensors(examples: Examples, spec: NetworkSpec) -> tuple[Tensor, Tensor]:
    frames = (torch.from_numpy(examples.frames) - torch.tensor(spec.mean)) / torch.tensor(spec.deviation)
    return frames, torch.from_numpy(examples.actions)


def _descend(
    network: Network,
    recipe: Recipe,
    training: tuple[Tensor, Tensor],
    validation: tuple[Tensor, Tensor],
    advance: Callable[[], object],
) -> tuple[Weights, dict[str, float]]:
    weights = {
        name: torch.empty(shape).uniform_(-(fan_in**-0.5), fan_in**-0.5).requires_grad_()
        for name, shape, fan_in in network.parameters()
    }
    per_round = -(-recipe.steps // ROUNDS)
    optimiser = CosineAdamW(weights.values(), recipe.learning_rate, WEIGHT_DECAY, per_round * ROUNDS)
    best_loss, best_step, best = float("inf"), 0, Weights()
    frames, actions = training
    for done in range(1, ROUNDS + 1):
        for batch in torch.randint(len(frames), (per_round, recipe.batch_size)):
            inputs = frames[batch]
            if recipe.history_noise:
                inputs[:, :-1] += recipe.history_noise * torch.randn_like(inputs[:, :-1])
            optimiser.step(_loss(network.run(weights, inputs, TORCH), actions[batch], recipe), MAX_GRADIENT_NORM)
        with torch.no_grad():
            loss = float(_loss(network.run(weights, validation[0], TORCH), validation[1], recipe))
        if loss < best_loss or (recipe.keeps_last and math.isfinite(loss)):
            best_loss, best_step = loss, done * per_round
            best = {name: tensor.detach().numpy().copy() for name, tensor in weights.items()}
        advance()
    if not best_step:
        raise GhostHandsError("Training diverged: the validation loss was never finite. Check the data for NaN.")
    return best, {"steps": per_round * ROUNDS, "chosen_step": best_step, "validation_loss": best_loss}


def _loss(outputs: Tensor, actions: Tensor, recipe: Recipe) -> Tensor:
    outputs, motion_loss = (
        outputs.view(actions.shape),
        functional.l1_loss if recipe.absolute_error else functional.mse_loss,
    )
    grip = functional.binary_cross_entropy_with_logits(outputs[..., -1], (actions[..., -1] > 0).float())
    return motion_loss(outputs[..., :-1].tanh(), actions[..., :-1]) + GRIP_WEIGHT * grip
