"""Reading the networks' output maps. gh_tinytrack's heads.cpp does the same."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from gh_distill.data.labels import POINTS
from gh_distill.model.plan import CELL

REACH, USUAL_SIGMA, LEAST_SIGMA = 0.25, 0.04, 0.004
USUAL_SIDE, RARE = 48.0, -4.0
"""These centre and scale the raw outputs, so that an untrained network's small ones are fair guesses."""


class Landmarks(NamedTuple):
    """In the crop's own coordinates, -1 to 1."""

    points: Tensor
    """Batch x points x 3."""
    variances: Tensor
    """Batch x points x 2."""
    presence: Tensor
    pinch: Tensor
    """Both are logits."""
    log_votes: Tensor
    """Batch x points x cells: how much each cell's guess counted."""


class Candidates(NamedTuple):
    """Each cell's guess at a region, in input pixels. Cells are the last axis."""

    scores: Tensor
    """Logits."""
    centres: Tensor
    log_sides: Tensor
    directions: Tensor
    """Sine and cosine of the angle."""


def cell_centres(rows: int, columns: int, device: torch.device) -> Tensor:
    """2 x cells: x and y, in cells."""
    y, x = torch.meshgrid(torch.arange(rows, device=device), torch.arange(columns, device=device), indexing="ij")
    return torch.stack([x.flatten(), y.flatten()]) + 0.5


def read_landmarks(maps: Tensor) -> Landmarks:
    """Every cell guesses every point, with a deviation, and a softmax weighs the guesses.

    The variance is that of the whole mixture, so cells that disagree, as between two fingers, raise it.
    """
    cells = cell_centres(maps.shape[2], maps.shape[3], maps.device) * (2 / maps.shape[3]) - 1
    flat = maps.float().flatten(2).contiguous()
    votes, offsets, depths, spreads, flags = flat.tensor_split([POINTS * n for n in (1, 3, 4, 6)], dim=1)
    log_votes = votes.log_softmax(dim=-1)
    weights = log_votes.exp()
    guesses = cells[:, None] + REACH * offsets.view(len(maps), 2, POINTS, -1)
    places = (weights[:, None] * guesses).sum(dim=-1)
    disagreement = (weights[:, None] * (guesses - places[..., None]).square()).sum(dim=-1)
    spread = (weights[:, None] * spreads.view(len(maps), 2, POINTS, -1)).sum(dim=-1).clamp(max=4)
    variances = disagreement + (USUAL_SIGMA * spread.exp()).square() + LEAST_SIGMA**2
    points = torch.cat([places, REACH * (weights * depths).sum(dim=-1)[:, None]], dim=1)
    presence, pinch = flags[:, :2].mean(dim=-1).unbind(dim=1)
    return Landmarks(points.transpose(1, 2), variances.transpose(1, 2), presence, pinch, log_votes)


def read_candidates(maps: Tensor) -> Candidates:
    flat = maps.float().flatten(2)
    centres = (cell_centres(maps.shape[2], maps.shape[3], maps.device) + flat[:, 1:3]) * CELL
    return Candidates(flat[:, 0] + RARE, centres, flat[:, 3] + math.log(USUAL_SIDE), flat[:, 4:6])
