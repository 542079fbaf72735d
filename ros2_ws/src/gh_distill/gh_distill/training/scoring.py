"""A model's figures on samples as they are, with nothing augmented."""

from collections.abc import Iterator

import torch
from torch import Tensor

from gh_distill.data.labels import TIPS
from gh_distill.model.heads import read_candidates, read_landmarks
from gh_distill.model.network import Model, Network, standardised
from gh_distill.model.plan import CROP
from gh_distill.training.augmentation.geometry import centred
from gh_distill.training.augmentation.tiles import Framing, Tile, close_up, stacked, tile_of, wide
from gh_distill.training.corpus import Item
from gh_distill.training.losses import sample_losses

BATCH = 64
TWO_SIGMA = 0.9545
FOUND_WITHIN = 0.25
"""Of the region's side."""

Figures = dict[str, float]


def _outputs(network: Network, items: list[Item], framing: Framing) -> Iterator[tuple[Tensor, Tile]]:
    device = next(network.parameters()).device
    network.eval()
    for first in range(0, len(items), BATCH):
        crops = centred(stacked([tile_of(item, framing) for item in items[first : first + BATCH]]).to(device))
        with torch.no_grad():
            maps = network(standardised(crops.pixels[:, :3].contiguous()))
        yield maps, crops


def losses_of(model: Model, items: list[Item]) -> Iterator[float]:
    for maps, crops in _outputs(model.landmarker, items, close_up):
        found = read_landmarks(maps)
        yield from sample_losses(found._replace(variances=found.variances * model.sigma_scale**2), crops).tolist()


def score_landmarker(network: Network, items: list[Item]) -> Figures:
    """`tip_error` is the median, as a fraction of the region's side. `sigma_scale` makes two sigma mean 95%."""
    errors, sigmas, pinches = [], [], []
    for maps, crops in _outputs(network, items, close_up):
        found, known = read_landmarks(maps), crops.points[:, TIPS, 0].isfinite()
        errors.append((found.points - crops.points)[:, TIPS, :2][known])
        sigmas.append(found.variances[:, TIPS][known].sqrt())
        pinches.append(((found.pinch > 0) == crops.pinched)[crops.pinched.isfinite()])
    if not sum(map(len, errors)):
        return {}
    error, sigma, right = torch.cat(errors), torch.cat(sigmas), torch.cat(pinches)
    return {
        "tip_error": float(error.norm(dim=1).median() / 2),
        "mean_tip_error": float(error.norm(dim=1).mean() / 2),
        "sigma_scale": float((error.abs() / sigma).quantile(TWO_SIGMA) / 2),
        **({"pinch_accuracy": float(right.float().mean())} if len(right) else {}),
    }


def score_finder(network: Network, items: list[Item]) -> Figures:
    hits = 0
    for maps, crops in _outputs(network, items, wide):
        found = read_candidates(maps)
        best = found.centres.take_along_dim(found.scores.argmax(dim=1)[:, None, None], dim=2)[..., 0] * 2 / CROP - 1
        hits += int(((best - crops.region[:, :2]).norm(dim=1) < FOUND_WITHIN * crops.region[:, 2]).sum())
    return {"found": hits / len(items)} if items else {}
