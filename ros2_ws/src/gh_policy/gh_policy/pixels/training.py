"""Trains the `pixels` model, on a GPU if there is one."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from gh_core.errors import GhostHandsError
from gh_policy.checkpoint import Weights
from gh_policy.pixels.examples import PixelExamples
from gh_policy.pixels.network import FAR, NEAR, PixelNetwork, Prediction, soft
from gh_policy.pixels.spec import PixelSpec
from gh_policy.training.fitting import GRIP_WEIGHT, MAX_GRADIENT_NORM, ROUNDS, WEIGHT_DECAY

STEPS, BATCH, LEARNING_RATE = 12_000, 128, 3e-3
STAGE_WEIGHT = 0.1
TINT = 0.02
"""The deviation by which training shifts a frame's chromas, as another light would."""
VALIDATION_BATCH = 512


def train_pixels(
    spec: PixelSpec,
    training: PixelExamples,
    validation: PixelExamples,
    seed: int,
    steps: int | None = None,
    advance: Callable[[], object] = lambda: None,
) -> tuple[Weights, dict[str, float]]:
    """`advance` is called `ROUNDS` times. The last weights are kept: they are the most precise."""
    torch.set_num_threads(1)  # More change the order of sums, and then the weights would depend on --workers.
    torch.manual_seed(seed)
    # Once it has freed a block this large, glibc stops handing each step's memory back. That halves a step's time.
    torch.empty(30 << 20, dtype=torch.uint8)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network, per_round = PixelNetwork(spec, training.actions.shape[-1]).to(device), -(-(steps or STEPS) // ROUNDS)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, per_round * ROUNDS, pct_start=0.1)
    columns = [torch.from_numpy(column).to(device) for column in training]
    for _ in range(ROUNDS):
        for rows in torch.randint(len(training.states), (per_round, BATCH), device=device):
            clouds, states, *targets = (column[rows] for column in columns)
            clouds = clouds.float()
            clouds[..., 3:5] += TINT * torch.randn(BATCH, 1, 1, 2, device=device)
            optimiser.zero_grad()
            torch.autograd.backward(_loss(network(clouds, states), *targets))
            torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM, foreach=True)
            optimiser.step()
            schedule.step()
        advance()
    if not math.isfinite(loss := _score(network, validation, device)):
        raise GhostHandsError("Training diverged: the validation loss is not finite. Try another --seed.")
    weights = {name: tensor.cpu().contiguous().numpy() for name, tensor in network.state_dict().items()}
    return weights, {"seed": seed, "steps": per_round * ROUNDS, "validation_loss": loss}


def _loss(predicted: Prediction, actions: Tensor, ways: Tensor, stages: Tensor) -> Tensor:
    motion = functional.l1_loss(predicted.actions[..., :-1], actions[..., :-1])
    grip = functional.binary_cross_entropy_with_logits(predicted.actions[..., -1], (actions[..., -1] > 0).float())
    miss = predicted.way - ways
    # A millimetre matters close to the target, and a centimetre does not far from it.
    shift = (miss[:, :3].abs().sum(-1) / (ways[:, :3].norm(dim=-1) + 2 * NEAR + FAR / 2)).mean()
    turn = soft(miss[:, 3:], 1.0).abs().sum(-1).mean()
    stage = functional.cross_entropy(predicted.stage, stages)
    return torch.stack((2 * motion, GRIP_WEIGHT * grip, shift, turn / 2, STAGE_WEIGHT * stage)).sum()


@torch.no_grad()
def _score(network: PixelNetwork, examples: PixelExamples, device: torch.device) -> float:
    batches = zip(
        *(torch.split(torch.from_numpy(column).to(device), VALIDATION_BATCH) for column in examples), strict=True
    )
    losses = (
        float(_loss(network(clouds.float(), states), *targets)) * len(states) for clouds, states, *targets in batches
    )
    return sum(losses) / len(examples.states)
