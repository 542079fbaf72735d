"""Shifting, cropping, turning and mirroring a batch, with its points."""

import math
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gh_distill.kernels import load_kernel
from gh_distill.model.plan import CROP
from gh_distill.training.augmentation.batch_random import BatchRandom
from gh_distill.training.augmentation.tiles import TILE, Tile


class Jitter(NamedTuple):
    """Standard deviations."""

    shift: float
    """In half sides of the crop."""
    log_zoom: float
    turn: float
    any_turn: float
    """The chance of a turn by any angle."""


FOLLOWING = Jitter(shift=0.075, log_zoom=0.1, turn=0.2, any_turn=0.04)
"""How far the landmarker's crop is off, coming from the frame before or from the finder."""
SEARCHING = Jitter(shift=0.25, log_zoom=0.12, turn=0.35, any_turn=0.4)
ROUGH, ROUGH_CHANCE = 2.3, 0.2
"""Some crops are this many times further off."""
DISTORTION = 0.05
"""Of each term of the warp: it stretches and shears."""


class Warp(NamedTuple):
    """From each tile's coordinates to its crop's."""

    linear: Tensor
    """Batch x 2 x 2."""
    shift: Tensor
    """Batch x 1 x 2."""
    zoom: Tensor
    turn: Tensor
    mirror: Tensor
    """-1 or 1. These three are what `linear` was made of, before its distortion."""

    def packed(self) -> Tensor:
        """A row for each, as the kernel reads it."""
        return torch.cat([field.reshape(len(field), -1) for field in self], dim=1)


def centred(tiles: Tile) -> Tile:
    margin, zoom = (TILE - CROP) // 2, TILE / CROP
    scale = torch.tensor([zoom, zoom, zoom, 1], device=tiles.region.device)
    pixels = tiles.pixels[..., margin:-margin, margin:-margin] / 255
    return tiles._replace(pixels=pixels, points=tiles.points * zoom, region=tiles.region * scale)


def moved(tiles: Tile, jitter: Jitter, rand: BatchRandom) -> Tile:
    """Crops with pixels from 0 to 1, and places in their own coordinates."""
    warp = warp_in_kernel if tiles.pixels.is_cuda and load_kernel() else warp_in_torch
    return warp(tiles, random_warp(jitter, rand))


def random_warp(jitter: Jitter, rand: BatchRandom) -> Warp:
    rough = torch.where(rand.chance(ROUGH_CHANCE), ROUGH, 1.0)
    turn = torch.where(rand.chance(jitter.any_turn), rand.uniform(-math.pi, math.pi), rand.normal(jitter.turn) * rough)
    zoom = (rand.normal(jitter.log_zoom) * rough.sqrt()).exp() * TILE / CROP
    mirror = torch.where(rand.chance(0.5), -1.0, 1.0)
    rotation = torch.stack([turn.cos() * mirror, -turn.sin(), turn.sin() * mirror, turn.cos()], dim=1).view(-1, 2, 2)
    linear = (rotation + rand.normal(DISTORTION, 2, 2) * rough[:, None, None].sqrt()) * zoom[:, None, None]
    shift = (rand.normal(jitter.shift, 1, 2) * rough[:, None, None]).clamp(-0.85, 0.85)
    return Warp(linear, shift, zoom, turn, mirror)


def warp_in_kernel(tiles: Tile, warp: Warp) -> Tile:
    pixels, points, region = torch.ops.gh_distill.warp(warp.packed(), tiles.pixels, tiles.points, tiles.region, CROP)
    return tiles._replace(pixels=pixels, points=points, region=region)


def sampling_grid(warp: Warp) -> Tensor:
    axis = (torch.arange(CROP, device=warp.linear.device) + 0.5) * (2 / CROP) - 1
    places = torch.stack(torch.meshgrid(axis, axis, indexing="xy")).view(2, -1)
    inverse = torch.linalg.inv(warp.linear)
    grid: Tensor = (inverse @ places).sub_(inverse @ warp.shift.mT)
    return grid.mT.view(-1, CROP, CROP, 2)


def warp_in_torch(tiles: Tile, warp: Warp) -> Tile:
    linear, shift, zoom, turn, mirror = warp
    pixels = functional.grid_sample(tiles.pixels.float(), sampling_grid(warp), align_corners=False).div_(255)
    flat = tiles.points[..., :2] @ linear.mT + shift
    points = torch.cat([flat, tiles.points[..., 2:] * zoom[:, None, None]], dim=-1)
    centre, side, angle = tiles.region[:, None, :2], tiles.region[:, 2], tiles.region[:, 3]
    x, y = (centre @ linear.mT + shift)[:, 0].unbind(dim=1)
    region = torch.stack([x, y, side * zoom, angle * mirror + turn], dim=1)
    return tiles._replace(pixels=pixels, points=points, region=region)
