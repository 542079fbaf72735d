"""Samples as equal squares, a little larger than a network's input, for the device to augment."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from gh_distill.data.labels import Origin
from gh_distill.model.plan import CROP
from gh_distill.regions import Region, cut
from gh_distill.training.corpus import Item

TILE = 128
OUTSIDE = (128, 128, 128, 0)
"""A tile's fourth channel is 0 outside the picture, 128 on its background and 255 on the hand."""
FINDER_SIDES = (18.0, 110.0)
"""The finder learns hands whose regions are between these many of its pixels."""


class Tile(NamedTuple):
    """One tile, or a batch of them. Places are in the tile's own coordinates, -1 to 1."""

    pixels: Tensor
    points: Tensor
    """NaN where unknown, like the rest."""
    region: Tensor
    """x, y, side and angle."""
    pinched: Tensor
    pasting: Tensor
    """The chance of being pasted on another background."""

    def to(self, device: torch.device) -> "Tile":
        return Tile(*(field.to(device) for field in self))


Framing = Callable[[Region, np.random.Generator], Region]


def close_up(region: Region, _: np.random.Generator) -> Region:
    return region._replace(side=region.side * TILE / CROP)


def wide(region: Region, rng: np.random.Generator) -> Region:
    return Region(region.x, region.y, region.side * TILE / math.exp(rng.uniform(*np.log(FINDER_SIDES))))


def tile_of(item: Item, framing: Framing, take: int = 0) -> Tile:
    (picture, matte), label = item.store.pictures(item.sample.number), item.sample.label
    region = label.region()
    frame = framing(region, np.random.default_rng([item.sample.number, take]))
    layers = cv2.cvtColor(picture, cv2.COLOR_RGB2RGBA)
    layers[..., 3] = 128 if matte is None else 128 + (matte >> 1)
    pixels = cut(np.asarray(layers, np.uint8), frame, TILE, OUTSIDE)
    x, y, _ = frame.local(np.array([[region.x, region.y, 0.0]]))[0]
    angle = region.angle - frame.angle if label.oriented else math.nan
    small = picture.shape[0] * picture.shape[1] < 0.35 * frame.side**2  # Its own edges would give the hand away.
    return Tile(
        torch.from_numpy(np.ascontiguousarray(pixels.transpose(2, 0, 1))),
        torch.tensor(frame.local(label.points), dtype=torch.float32),
        torch.tensor([x, y, 2 * region.side / frame.side, angle], dtype=torch.float32),
        torch.tensor(math.nan if label.pinched_origin is Origin.NONE else float(label.pinched)),
        torch.tensor(0.0 if matte is None else 1.0 if small or item.sample.synthetic else 0.55),
    )


def stacked(tiles: Sequence[Tile]) -> Tile:
    return Tile(*(torch.stack(field) for field in zip(*tiles, strict=True)))
