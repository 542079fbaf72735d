"""What each network is trained to lessen. An unknown label is NaN, and costs nothing."""

import torch
from torch import Tensor
from torch.nn import functional

from gh_distill.data.labels import PINCH_POINT, POINTS, TIPS
from gh_distill.model.heads import Candidates, Landmarks, cell_centres
from gh_distill.model.plan import CELL, CROP
from gh_distill.training.augmentation.tiles import Tile
from gh_teleop.reading import PALM

IMPORTANCE = torch.ones(POINTS)
IMPORTANCE[TIPS], IMPORTANCE[[*PALM, 12, 16, 20, PINCH_POINT]] = 5.0, 1.5
IMPORTANCE /= IMPORTANCE.sum()
CELLS = CROP // CELL


def _negative_log_likelihoods(found: Landmarks, points: Tensor) -> Tensor:
    """Gaussian, for each point and axis, without the constant."""
    return ((found.points - points.nan_to_num())[..., :2].square() / found.variances + found.variances.log()) / 2


def _flag_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    return (
        functional.binary_cross_entropy_with_logits(logits, wanted.nan_to_num(), reduction="none") * wanted.isfinite()
    )


def sample_losses(found: Landmarks, crops: Tile) -> Tensor:
    """How unlikely the model finds each sample's label. Half is its worse fingertip, which a mean would hide."""
    known, each = crops.points[..., 0].isfinite(), _negative_log_likelihoods(found, crops.points).sum(dim=-1)
    weights = known * IMPORTANCE.to(crops.points.device)
    mean = (each * weights).sum(dim=1) / weights.sum(dim=1).clamp(min=1e-6)
    worse_tip = torch.where(known, each, mean[:, None])[:, TIPS].amax(dim=1)
    flags = _flag_loss(found.pinch, crops.pinched) + functional.softplus(-found.presence)
    return (mean + worse_tip + flags) / 2


def landmark_loss(found: Landmarks, crops: Tile, absent: Tensor) -> Tensor:
    points = crops.points.masked_fill(absent[:, None, None], torch.nan)
    known = points.isfinite() * IMPORTANCE.to(points.device)[:, None]
    # Weighing each term by its own sigma keeps hard points from being given up on (Seitzer et al., ICLR 2022).
    plain = _negative_log_likelihoods(found, points) * known[..., :2]
    placing = 6 * (plain * found.variances.detach().sqrt()).sum()
    placing += (plain.sum() - placing).detach()  # The gradient stays. The weighed value would rise as sigmas shrink.
    depth = (found.points - points.nan_to_num())[..., 2].abs() * known[..., 2]
    # Telling the cells which of them should vote speeds up the start.
    axis = cell_centres(1, CELLS, points.device)[0]
    x, y = (-((axis - (points[..., :2, None].nan_to_num() + 1) * CELLS / 2) ** 2) / 0.8).softmax(dim=-1).unbind(dim=2)
    voting = -((y[..., None] * x[..., None, :]).flatten(2) * found.log_votes).sum(dim=-1) * known[..., 0]
    flags = _flag_loss(found.presence, (~absent).float()) + _flag_loss(found.pinch, crops.pinched) * ~absent
    return (placing + 2 * depth.sum() + 0.5 * voting.sum() + 0.4 * flags.sum()) / len(points)


def finder_loss(found: Candidates, crops: Tile, absent: Tensor) -> Tensor:
    centre, side, angle = (
        (crops.region[:, :2, None] + 1) * CROP / 2,
        crops.region[:, 2:3] * CROP / 2,
        crops.region[:, 3],
    )
    distances = (cell_centres(CELLS, CELLS, side.device) * CELL - centre).square().sum(dim=1)
    near = (-distances / (2 * (0.11 * side).clamp(min=0.55 * CELL) ** 2)).exp() * ~absent[:, None]
    # Squaring the miss keeps the many easy cells from drowning the few hard ones.
    scoring = _flag_loss(found.scores, near) * (found.scores.sigmoid() - near).square()
    wanted = torch.stack([angle.sin(), angle.cos()], dim=1)[..., None]
    errors = 3 * (found.centres - centre).abs().sum(dim=1) / side + 2 * (found.log_sides - side.log()).abs()
    errors += 0.5 * ((found.directions - wanted.nan_to_num()).abs() * wanted.isfinite()).sum(dim=1)
    return (1.5 * scoring.sum() + (errors * near / near.sum(dim=1, keepdim=True).clamp(min=0.5)).sum()) / len(side)
